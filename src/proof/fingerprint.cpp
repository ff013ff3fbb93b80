#include "proof/fingerprint.hpp"

#include <fmt/core.h>

#include <array>
#include <ranges>
#include <set>

#include "core/hash.hpp"
#include "core/text.hpp"

namespace firedamp::proof {
namespace {

// Whether a node can affect tests that dbt does not know to be downstream of it.
bool ActsAtADistance(const dbt::Node& node, const std::set<std::string>& source_tables) {
  return node.materialized == "external" || !Member(node.config, "pre-hook").empty() ||
         !Member(node.config, "post-hook").empty() ||
         source_tables.contains(Lower(node.identifier));
}

std::set<std::string> TablesOfSources(const dbt::Manifest& manifest) {
  std::set<std::string> tables;
  for (const auto& [id, node] : manifest.nodes) {
    if (node.kind == dbt::Kind::kSource && node.enabled) tables.insert(Lower(node.identifier));
  }
  return tables;
}

// Tests, raw inputs and hooks, with everything upstream of them.
std::vector<const dbt::Node*> NodesThatMatter(const dbt::Manifest& manifest) {
  std::vector<const dbt::Node*> children_first = manifest.InOrder();
  std::ranges::reverse(children_first);
  const std::set<std::string> source_tables = TablesOfSources(manifest);
  std::set<std::string> upstream;
  for (const auto& [id, function] : manifest.functions) {
    upstream.insert(function.parents.begin(), function.parents.end());
  }
  std::vector<const dbt::Node*> found;
  for (const dbt::Node* each : children_first) {
    const dbt::Node& node = *each;
    const bool always = node.kind == dbt::Kind::kTest || node.kind == dbt::Kind::kSource ||
                        node.kind == dbt::Kind::kSeed || node.kind == dbt::Kind::kHook;
    if (always || upstream.contains(node.id) ||
        (node.HoldsData() && ActsAtADistance(node, source_tables))) {
      found.push_back(&node);
      upstream.insert(node.parents.begin(), node.parents.end());
    }
  }
  return found;
}

constexpr const char* kUpstream = "upstream";

// Gives each test one digest of all that its status depends on. Two proofs that were merged line by
// line then still show whether each test was measured on the merged code.
void DigestUpstream(const dbt::Manifest& manifest,
                    const std::vector<const dbt::Node*>& children_first,
                    const std::map<std::string, std::vector<std::string>>& uses,
                    Fingerprint& fingerprint) {
  const std::set<std::string> source_tables = TablesOfSources(manifest);
  std::map<std::string, std::string> digests;
  std::set<std::string> for_all = {Dump(fingerprint.at("project"))};
  for (const dbt::Node* node : std::views::reverse(children_first)) {
    std::set<std::string> parts = {Dump(fingerprint.at(node->id))};
    for (const std::string& parent : node->parents) parts.insert(parent + digests[parent]);
    for (const std::string& id :
         uses.contains(node->id) ? uses.at(node->id) : std::vector<std::string>())
      parts.insert(id + Dump(fingerprint.at(id)));
    digests[node->id] = Digest(Dump(parts));
    const bool is_built = node->HoldsData() && node->kind != dbt::Kind::kSource;
    if (node->kind == dbt::Kind::kHook || (is_built && ActsAtADistance(*node, source_tables)))
      for_all.insert(digests[node->id]);
  }
  for (const auto& [id, function] : manifest.functions) {
    for (const std::string& parent : function.parents) for_all.insert(digests[parent]);
  }
  const std::string shared = Digest(Dump(for_all));
  for (const dbt::Node* node : children_first) {
    if (node->kind == dbt::Kind::kTest)
      fingerprint[node->id][kUpstream] = Digest(digests[node->id] + shared).substr(0, 16);
  }
}

std::map<std::string, std::string> TakeOutUpstream(Fingerprint& fingerprint) {
  std::map<std::string, std::string> upstream;
  for (auto& [id, digests] : fingerprint) {
    if (const auto digest = digests.extract(kUpstream)) upstream[id] = digest.mapped();
  }
  return upstream;
}

// The proof is committed, and a digest of a weak password gives it away.
bool MayHoldACredential(const std::string& variable) {
  const std::string name = Lower(variable);
  const auto mentioned = [&](const char* word) { return Contains(name, word); };
  return std::ranges::any_of(std::array{"secret", "pass", "pwd", "token", "key", "credential",
                                        "auth", "dsn", "conn", "url", "uri"},
                             mentioned);
}

bool NamesTheRun(const std::string& variable) {
  return variable.starts_with("DBT_CLOUD_") || variable.starts_with("DBT_ENV_CUSTOM_ENV_") ||
         variable.starts_with("GITHUB_") || variable.starts_with("CI_") ||
         variable.starts_with("AIRFLOW_CTX_") || variable == "USER" || variable == "HOME";
}

std::string Title(const std::string& id) {
  static const std::map<std::string, std::string> kKinds = {
      {"var", "variable"}, {"env", "environment variable"}, {"operation", "hook"}};
  if (id == "project") return "the project";
  const std::string kind = id.substr(0, id.find('.'));
  const auto spelled = kKinds.find(kind);
  return (spelled == kKinds.end() ? kind : spelled->second) + " " + ShortName(id);
}

std::string WhatChanged(const dbt::Digests& before, const dbt::Digests& now) {
  static const std::map<std::string, std::string> kAspects = {
      {"sql", "SQL"}, {"config", "configuration"}, {"columns", "contract"}, {"parents", "inputs"}};
  dbt::Digests both = before;
  both.insert(now.begin(), now.end());
  std::vector<std::string> changed;
  for (const auto& [aspect, digest] : both) {
    if (before.contains(aspect) && now.contains(aspect) && now.at(aspect) == digest) continue;
    const auto spelled = kAspects.find(aspect);
    changed.push_back(spelled == kAspects.end() ? aspect : spelled->second);
  }
  return fmt::format("its {} changed", Join(changed, " and "));
}

// A generic test's id ends in a hash of its arguments, so an edit looks like a new test.
std::string WithoutHash(const std::string& id) {
  const std::vector<std::string> parts = Split(id, '.');
  const bool hashed = parts.size() > 3 && parts[0] == "test";
  return hashed ? id.substr(0, id.rfind('.')) : id;
}

}  // namespace

Fingerprint TakeFingerprint(Host& host, const dbt::Manifest& manifest,
                            const Surroundings& surroundings) {
  const fs::path& root = surroundings.root;
  const auto code = dbt::DigestCode(host, manifest, root, surroundings.vars);
  const Json settings = Json::array(
      {Member(surroundings.settings, "dispatch"), Member(surroundings.settings, "quoting")});
  Fingerprint fingerprint;
  fingerprint["project"] = {{"adapter", surroundings.adapter},
                            {"settings", dbt::DigestPortably(Dump(settings), root)}};
  const std::vector<const dbt::Node*> nodes = NodesThatMatter(manifest);
  std::map<std::string, std::vector<std::string>> uses;
  for (const dbt::Node* node : nodes) {
    const dbt::NodeCode& of_node = code.at(node->id);
    dbt::Digests& own = fingerprint[node->id] = of_node.own;
    if (node->kind == dbt::Kind::kSeed) own["rows"] = surroundings.digest_seed(*node);
    for (const auto& [id, digest] : of_node.shared) {
      fingerprint[id] = {{id.starts_with("var.") ? "value" : "code", digest}};
      uses[node->id].push_back(id);
    }
    for (const std::string& name : of_node.environment) {
      if (MayHoldACredential(name) || NamesTheRun(name)) continue;
      const std::optional<std::string> value = surroundings.get_env(name);
      fingerprint["env." + name] = {{"value", value ? dbt::DigestPortably(*value, root) : "unset"}};
      uses[node->id].push_back("env." + name);
    }
  }
  DigestUpstream(manifest, nodes, uses, fingerprint);
  return fingerprint;
}

std::vector<Change> Compare(Fingerprint before, Fingerprint now) {
  const std::map<std::string, std::string> upstream_before = TakeOutUpstream(before);
  const std::map<std::string, std::string> upstream_now = TakeOutUpstream(now);
  std::multimap<std::string, std::string> gone;
  for (const auto& [id, digests] : before) {
    if (!now.contains(id)) gone.emplace(WithoutHash(id), id);
  }
  std::vector<Change> changes;
  for (const auto& [id, digests] : now) {
    auto earlier = before.find(id);
    if (const auto twin = gone.find(WithoutHash(id));
        earlier == before.end() && twin != gone.end()) {
      earlier = before.find(twin->second);
      gone.erase(twin);
    }
    if (earlier == before.end()) {
      changes.push_back({id, "added", Title(id) + " is new"});
    } else if (earlier->second != digests) {
      changes.push_back({id, "changed", Title(id) + ": " + WhatChanged(earlier->second, digests)});
    } else if (earlier->first != id) {
      changes.push_back({id, "changed", Title(id) + ": its id changed"});
    }
  }
  for (const auto& [stem, id] : gone) {
    const bool is_test = id.starts_with("test.");
    changes.push_back(
        {id, "removed", Title(id) + (is_test ? " is gone or disabled" : " is gone or unused")});
  }
  // Any other change explains this one, unless two branches were merged.
  const bool is_explained = !changes.empty();
  for (const auto& [id, digest] : upstream_before) {
    if (is_explained || !upstream_now.contains(id) || upstream_now.at(id) == digest) continue;
    changes.push_back({id, "changed", Title(id) + ": what it reads changed on another branch"});
  }
  std::ranges::sort(changes, {}, &Change::id);
  return changes;
}

std::string ShortName(const std::string& id) {
  std::string stem = WithoutHash(id);
  const std::size_t kind_end = stem.find('.');
  if (kind_end == std::string::npos) return stem;
  const bool has_package = !id.starts_with("var.") && !id.starts_with("env.");
  const std::size_t package_end = has_package ? stem.find('.', kind_end + 1) : std::string::npos;
  return stem.substr((package_end == std::string::npos ? kind_end : package_end) + 1);
}

}  // namespace firedamp::proof
