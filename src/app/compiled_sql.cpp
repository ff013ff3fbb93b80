#include "app/compiled_sql.hpp"

#include "core/hash.hpp"
#include "sandbox/compile.hpp"

namespace firedamp::app {
namespace {

constexpr int kCompiledCacheFormat = 1;

// What a model's compiled SQL is made from.
std::string CompiledFrom(const dbt::Manifest& manifest,
                         const std::map<std::string, std::string>& code, const dbt::Node& node) {
  std::string parts = code.contains(node.id) ? code.at(node.id) : "";
  for (const std::string& id : node.parents) {
    const dbt::Node* parent = manifest.Find(id);
    if (parent == nullptr) continue;
    parts += parent->IsEphemeral() ? CompiledFrom(manifest, code, *parent) : parent->relation;
  }
  return Digest(parts);
}

Json ReadCompiledCache(const fs::path& file) {
  const Json cache = fs::exists(file) ? Json::parse(ReadFile(file), nullptr, false) : Json();
  return Member(cache, "format") == kCompiledCacheFormat ? Member(cache, "models") : Json();
}

void CompileMissing(Session& session, const std::vector<dbt::Node*>& missing) {
  session.progress().Stage("Compiling a copy of the project, as dbt's last run left no SQL", 0);
  try {
    const dbt::Manifest compiled = sandbox::CompileInCopy(
        session.host(), session.project(), session.profile(), session.MakeStateDir());
    for (dbt::Node* node : missing) {
      const dbt::Node* twin = compiled.Find(node->id);
      if (twin != nullptr) node->compiled_code = twin->compiled_code;
    }
  } catch (const Error& error) {
    session.progress().Warn(fmt::format("Going on without column lineage. {}", error.what()));
  }
}

}  // namespace

void SupplyCompiledSql(Session& session, const std::map<std::string, std::string>& code,
                       const cause::ColumnNames& columns, dbt::Manifest& manifest) {
  const fs::path file = session.MakeStateDir() / "compiled.json";
  const Json before = ReadCompiledCache(file);
  std::map<dbt::Node*, std::string> keys;
  std::vector<dbt::Node*> missing;
  for (auto& [id, node] : manifest.nodes) {
    if (node.kind < dbt::Kind::kModel || node.is_python || !columns.contains(id)) continue;
    const std::string& key = keys[&node] = CompiledFrom(manifest, code, node);
    if (node.compiled_code) continue;
    if (const Json& entry = Member(before, id); TextOf(entry, "key") == key) {
      node.compiled_code = TextOf(entry, "sql");
    } else {
      missing.push_back(&node);
    }
  }
  if (!missing.empty()) CompileMissing(session, missing);
  Json after = before.is_object() ? before : Json::object();
  const std::vector<std::string> secrets = session.profile().Secrets();
  for (const auto& [node, key] : keys) {
    if (!node->compiled_code) continue;
    // SQL with a credential in it is compiled again, rather than stored.
    if (dbt::Redact(*node->compiled_code, secrets) != *node->compiled_code) continue;
    after[node->id] = {{"key", key}, {"sql", *node->compiled_code}};
  }
  if (after != before) WriteFile(file, Dump({{"format", kCompiledCacheFormat}, {"models", after}}));
}

}  // namespace firedamp::app
