#include "dbt/manifest.hpp"

#include <set>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::dbt {
namespace {

constexpr int kOldestManifest = 7;

Kind KindOf(const std::string& resource_type) {
  static const std::map<std::string, Kind> kKinds = {
      {"source", Kind::kSource},     {"seed", Kind::kSeed},         {"model", Kind::kModel},
      {"snapshot", Kind::kSnapshot}, {"test", Kind::kTest},         {"unit_test", Kind::kUnitTest},
      {"operation", Kind::kHook},    {"exposure", Kind::kExposure},
  };
  const auto found = kKinds.find(resource_type);
  return found == kKinds.end() ? Kind::kOther : found->second;
}

Node ParseNode(const std::string& id, Json entry) {
  Node node{
      .id = id, .name = TextOf(entry, "name"), .kind = KindOf(TextOf(entry, "resource_type"))};
  node.package = TextOf(entry, "package_name");
  node.file = TextOf(entry, "original_file_path");
  node.schema_file = TextOf(entry, "patch_path");
  if (const std::size_t scheme = node.schema_file.find("://"); scheme != std::string::npos) {
    node.schema_file.erase(0, scheme + 3);
  }
  node.relation = TextOf(entry, "relation_name");
  node.database = TextOf(entry, "database");
  node.schema = TextOf(entry, "schema");
  node.identifier = TextOf(entry, "identifier", TextOf(entry, "alias", node.name));
  node.is_python = TextOf(entry, "language") == "python";
  node.raw_code = TextOf(entry, "raw_code");
  if (Member(entry, "compiled_code").is_string()) node.compiled_code = entry["compiled_code"];
  for (const std::string& parent : Strings(Member(Member(entry, "depends_on"), "nodes"))) {
    if (!Has(node.parents, parent)) node.parents.push_back(parent);
  }
  node.macros = Strings(Member(Member(entry, "depends_on"), "macros"));
  node.config = Member(entry, "config");
  node.materialized = TextOf(node.config, "materialized");
  node.enabled = Member(node.config, "enabled") != false;
  if (node.kind == Kind::kModel && !Member(entry, "version").is_null()) {
    node.name += ".v" + TextOf(entry, "version");
  }
  if (entry.is_object()) {
    for (const char* key : {"raw_code", "compiled_code", "config", "extra_ctes"}) entry.erase(key);
    node.rest = std::move(entry);
  }
  return node;
}

// dbt 2 reads a source from its external_location, but gives a table's name as its relation.
void ReadFromLocation(Node& source) {
  std::string location = TextOf(source.config, "external_location",
                                TextOf(Member(source.config, "meta"), "external_location"));
  if (source.kind != Kind::kSource || location.empty()) return;
  location = ReplaceAll(location, "{name}", source.name);
  location = ReplaceAll(location, "{identifier}", source.identifier);
  location = ReplaceAll(location, "{schema}", source.schema);
  const bool is_sql = Contains(location, "(") || location.starts_with('\'');
  source.relation = is_sql ? location : "'" + location + "'";
}

void CheckVersion(const Json& document, const std::string& where) {
  const std::string schema = TextOf(Member(document, "metadata"), "dbt_schema_version");
  const std::size_t at = schema.rfind("manifest/v");
  if (at == std::string::npos || !Member(document, "nodes").is_object()) {
    Fail("{} is not a dbt manifest. Run `dbt parse` to write it again.", where);
  }
  if (std::strtol(schema.c_str() + at + 10, nullptr, 10) < kOldestManifest) {
    Fail("{} was written by a dbt older than 1.3. Upgrade dbt and run it again.", where);
  }
}

}  // namespace

bool Node::IsFileSource() const {
  const bool reads_files = relation.starts_with('\'') || Contains(relation, "(");
  return kind == Kind::kSource && reads_files && !relation.starts_with('"') &&
         !relation.starts_with('`');
}

const Node* Manifest::Find(const std::string& id) const {
  const auto found = nodes.find(id);
  return found == nodes.end() ? nullptr : &found->second;
}

std::vector<const Node*> Manifest::InOrder() const {
  std::map<std::string, int> waiting_for;
  std::map<std::string, std::vector<std::string>> children;
  std::set<std::string> ready;
  for (const auto& [id, node] : nodes) {
    for (const std::string& parent : node.parents) {
      if (!nodes.contains(parent)) continue;
      ++waiting_for[id];
      children[parent].push_back(id);
    }
    if (waiting_for[id] == 0) ready.insert(id);
  }
  std::vector<const Node*> ordered;
  for (std::size_t placed = 0; placed < nodes.size(); ++placed) {
    if (ready.empty())
      Fail("The project's models depend on each other in a cycle. Run `dbt compile`.");
    const Node& node = nodes.at(ready.extract(ready.begin()).value());
    if (node.enabled) ordered.push_back(&node);
    for (const std::string& child : children[node.id]) {
      if (--waiting_for[child] == 0) ready.insert(child);
    }
  }
  return ordered;
}

Manifest ParseManifest(Json document, const std::string& where) {
  CheckVersion(document, where);
  Manifest manifest{.dbt_version = TextOf(document["metadata"], "dbt_version"),
                    .invocation_id = TextOf(document["metadata"], "invocation_id")};
  const bool omits_locations = TextOf(document["metadata"], "adapter_type") == "duckdb" &&
                               !manifest.dbt_version.starts_with("1.");
  for (const char* section : {"nodes", "sources", "exposures", "unit_tests"}) {
    for (const auto& [id, entry] : document[section].items()) {
      manifest.nodes[id] = ParseNode(id, std::move(entry));
      if (omits_locations) ReadFromLocation(manifest.nodes[id]);
    }
  }
  for (const auto& [id, entry] : document["functions"].items()) {
    manifest.functions[id] = ParseNode(id, std::move(entry));
  }
  for (const Json& group : document["groups"])
    manifest.group_owners[TextOf(group, "name")] = Member(group, "owner");
  for (const auto& [id, versions] : document["disabled"].items()) {
    for (Json& entry : versions) {
      Node node = ParseNode(id, std::move(entry));
      node.enabled = false;
      if (node.kind == Kind::kTest) manifest.nodes.emplace(id, std::move(node));
    }
  }
  for (const auto& [id, entry] : document["macros"].items()) {
    manifest.macros[id] = {TextOf(entry, "name"), TextOf(entry, "package_name"),
                           TextOf(entry, "macro_sql"),
                           Strings(Member(Member(entry, "depends_on"), "macros")),
                           TextOf(entry, "original_file_path")};
  }
  return manifest;
}

Manifest ReadManifest(const std::filesystem::path& path) {
  return ParseManifest(ReadJsonFile(path), path.string());
}

}  // namespace firedamp::dbt
