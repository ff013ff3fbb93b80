#include "sandbox/relocate.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "dbt/jinja_calls.hpp"
#include "dbt/jinja_pieces.hpp"
#include "sandbox/server_writes.hpp"

namespace firedamp::sandbox {
namespace {

constexpr std::array kHookKeys = {"pre-hook", "post-hook"};
constexpr const char* kMacroFilePrefix = "firedamp_macro_";

// Defines a macro in the root project, and renames any other of that name out of its way.
void ReplaceMacro(ProjectCopy& copy, const dbt::Manifest& manifest, const std::string& name,
                  std::string_view parameters, const std::string& body) {
  for (const auto& [id, macro] : manifest.macros) {
    if (macro.name != name || IsBuiltIn(macro)) continue;
    const fs::path file = copy.FileOf(macro.package, macro.file);
    std::string text;
    for (dbt::JinjaPiece& piece : dbt::SplitTemplate(copy.host(), ReadFile(file))) {
      if (piece.IsTag({"macro", name})) piece.source.insert(piece.source.find(name), "replaced_");
      text += piece.source;
    }
    WriteFile(file, text);
  }
  const std::vector<fs::path> folders = copy.project().Folders("macro-paths");
  if (folders.empty())
    Fail("The project's macro-paths is empty. Name a folder there, such as macros.");
  WriteFile(copy.Mirror(folders[0]) / (kMacroFilePrefix + name + ".sql"),
            fmt::format("{{% macro {}({}) %}}{}{{% endmacro %}}\n", name, parameters, body));
}

// By line, so that the order of keys, and all else in the file, stays as it is.
void RemoveProjectHooks(const fs::path& file) {
  std::string kept;
  bool in_hooks = false;
  for (const std::string& line : Split(ReadFile(file), '\n')) {
    const bool begins_key = !line.empty() && !Contains(" \t\r-#]", line.substr(0, 1));
    if (begins_key) in_hooks = Contains(line.substr(0, line.find(':')), "on-run-");
    if (!in_hooks) kept += line + "\n";
  }
  WriteFile(file, kept);
}

void RefuseProjectHooks(const dbt::Manifest& edited) {
  for (const dbt::Node* node : edited.InOrder()) {
    if (node->kind != dbt::Kind::kHook) continue;
    Fail("The hook {} cannot be skipped. In dbt_project.yml, start its key on a line of its own.",
         node->name);
  }
}

// A target_schema bypasses generate_schema_name. In a snapshot's own block the last config wins.
void MoveSnapshot(ProjectCopy& copy, const dbt::Node& snapshot, const std::string& schema) {
  const fs::path file = copy.FileOf(snapshot.package, snapshot.file);
  if (!snapshot.file.ends_with(".sql")) {
    Json document = ReadYamlFile(copy.host(), file);
    for (Json& entry : document["snapshots"]) {
      if (TextOf(entry, "name") == snapshot.name) entry["config"]["target_schema"] = schema;
    }
    return WriteFile(file, Dump(document, 2));  // JSON is YAML.
  }
  std::string text;
  bool is_inside = false;
  for (const dbt::JinjaPiece& piece : dbt::SplitTemplate(copy.host(), ReadFile(file))) {
    is_inside |= piece.IsTag({"snapshot", snapshot.name});
    if (piece.IsTag({"endsnapshot"}) && std::exchange(is_inside, false))
      text += fmt::format("\n{{{{ config(target_schema='{}') }}}}\n", schema);
    text += piece.source;
  }
  WriteFile(file, text);
}

void MoveSources(ProjectCopy& copy, const dbt::Manifest& manifest, const Locations& locations) {
  std::map<fs::path, Json> documents;
  for (const auto& [id, location] : locations) {
    const dbt::Node& source = *manifest.Find(id);
    if (source.kind != dbt::Kind::kSource) continue;
    const fs::path file = copy.FileOf(source.package, source.file);
    if (!documents.contains(file)) documents[file] = ReadYamlFile(copy.host(), file);
    for (Json& group : documents[file]["sources"]) {
      const bool holds_it = std::ranges::any_of(Member(group, "tables"), [&](const Json& table) {
        return TextOf(table, "name") == source.name;
      });
      if (!holds_it || TextOf(group, "name") != TextOf(source.rest, "source_name")) continue;
      if (!location.database.empty()) group["database"] = location.database;
      for (const char* alias : {"project", "dataset", "catalog"}) group.erase(alias);
      group["schema"] = location.schema;
    }
  }
  for (const auto& [file, document] : documents) WriteFile(file, Dump(document, 2));
}

// run_query goes through `statement` too. Until a node is compiled the caller is the project.
// After that it is dbt's materialization, or a macro of dbt's that the project replaces.
void GuardStatements(ProjectCopy& copy, const dbt::Manifest& manifest,
                     const warehouse::QueryGuard& guard, const std::string& prefix) {
  const auto marked = [](const std::string& sql) {
    return Dump(fmt::format("{} {}", warehouse::kQueryGuardComment, sql));
  };
  const std::string names = fmt::format("{{%- set before, after, prefix = {}, {}, {} -%}}",
                                        marked(guard.before), marked(guard.after), Dump(prefix));
  ReplaceMacro(copy, manifest, "statement",
               "name=None, fetch_result=False, auto_begin=True, language='sql'", names + R"(
{%- if execute -%}
  {%- set text = caller() -%}
  {%- set is_compiling = compiled_code is none and model.resource_type != 'seed' -%}
  {%- set is_dbts = name != 'run_query_statement' or '__dbt_' in text or prefix in text -%}
  {%- set is_guarded = is_compiling or not is_dbts -%}
  {%- if is_guarded -%}
    {%- set escaped = text | replace('\\', '\\\\') | replace("'", "''") -%}
    {%- do adapter.execute(before | replace('{}', escaped), auto_begin=auto_begin) -%}
  {%- endif -%}
  {%- call dbt.statement(name, fetch_result, auto_begin, language) -%}{{ text }}{%- endcall -%}
  {%- if is_guarded -%}{%- do adapter.execute(after) -%}{%- endif -%}
{%- endif -%})");
}

}  // namespace

void RestrictHooksAndQueries(ProjectCopy& copy, const dbt::Manifest& manifest,
                             const warehouse::Server& server, const WriteFinder& writes,
                             const std::string& prefix) {
  std::set<std::string> allowed;
  for (const dbt::Node* node : manifest.InOrder()) {
    if (node->kind == dbt::Kind::kHook)
      RemoveProjectHooks(copy.FileOf(node->package, "dbt_project.yml"));
    for (const char* key : kHookKeys) {
      for (const Json& hook : Member(node->config, key)) {
        if (writes.StaysWithItsNode(TextOf(hook, "sql"))) allowed.insert(TextOf(hook, "sql"));
      }
    }
  }
  ReplaceMacro(copy, manifest, "run_hooks", "hooks, inside_transaction=True",
               "{% set allowed = " + Dump(allowed) + R"( %}
{{ dbt.run_hooks(hooks | selectattr('sql', 'in', allowed) | list, inside_transaction) }})");
  // For a statement that is put together at run time, where reading the code cannot see it.
  if (const auto guard = server.GuardForQueries())
    return GuardStatements(copy, manifest, *guard, prefix);
  ReplaceMacro(copy, manifest, "run_query", "sql",
               R"(
{% set bare = modules.re.sub('(?s)--[^\\n]*|/[*].*?[*]/', ' ', sql | string) | lower %}
{% set reads = modules.re.match('[\\s(]*(select|with|values|show|describe)\\b[^;]*[;\\s]*$', modules.re.sub("'[^']*'", '', bare)) %}
{% if execute and not reads and '__dbt_' not in bare and ')" +
                   prefix + R"(' not in bare %}
  {% do exceptions.raise_compiler_error('Firedamp stopped a run_query that is not a query.') %}
{% endif %}
{% do return(dbt.run_query(sql)) %})");
}

void Relocate(ProjectCopy& copy, const dbt::Manifest& manifest, const Locations& locations,
              const std::string& fallback) {
  Json schemas = Json::object();
  for (const auto& [id, location] : locations) {
    const dbt::Node& node = *manifest.Find(id);
    if (node.kind != dbt::Kind::kSource && location.schema != fallback)
      schemas[id] = location.schema;
    if (node.kind == dbt::Kind::kSnapshot && !TextOf(node.config, "target_schema").empty()) {
      MoveSnapshot(copy, node, location.schema);
    }
  }
  ReplaceMacro(copy, manifest, "generate_schema_name", "custom_schema_name=none, node=none",
               fmt::format("{{% set schemas = {} %}}"
                           "{{{{ schemas.get(node.unique_id if node else '', '{}') }}}}",
                           Dump(schemas), fallback));
  MoveSources(copy, manifest, locations);
}

void VerifyRelocation(const dbt::Manifest& edited, const Locations& locations,
                      const std::string& prefix) {
  RefuseProjectHooks(edited);
  for (const dbt::Node* node : edited.InOrder()) {
    const auto location = locations.find(node->id);
    const bool is_placed =
        location != locations.end()
            ? node->schema == location->second.schema && node->database == location->second.database
            : node->kind == dbt::Kind::kSource || node->schema.empty() ||
                  Lower(node->schema).starts_with(prefix);
    if (is_placed) continue;
    Fail(
        "{} ({}) cannot be moved from the schema {} to a scratch schema, so nothing was run. Set "
        "its schema in the usual way, or disable it for this target.",
        node->name, node->file, node->schema);
  }
}

void EraseSkippedHooks(const WriteFinder& writes, dbt::Manifest& manifest) {
  std::erase_if(manifest.macros,
                [](const auto& macro) { return Contains(macro.second.file, kMacroFilePrefix); });
  for (auto& [id, node] : manifest.nodes) {
    // Or a hook's run_query would seem to be the model's, and leave the model to dbt.
    for (const std::string& hook : HooksOf(node)) {
      if (!writes.StaysWithItsNode(hook)) node.raw_code = ReplaceAll(node.raw_code, hook, "");
    }
    for (const char* key : kHookKeys) {
      if (!Member(node.config, key).is_array()) continue;
      std::erase_if(node.config[key].get_ref<Json::array_t&>(), [&](const Json& hook) {
        return !writes.StaysWithItsNode(TextOf(hook, "sql"));
      });
    }
  }
}

std::vector<std::string> NodesWithSkippedHooks(const WriteFinder& writes,
                                               const dbt::Manifest& manifest) {
  std::vector<std::string> names;
  for (const dbt::Node* node : manifest.InOrder()) {
    if (node->kind == dbt::Kind::kHook) {
      names.insert(names.begin(), node->name);
    } else if (!std::ranges::all_of(HooksOf(*node), [&](const std::string& hook) {
                 return writes.StaysWithItsNode(hook);
               })) {
      names.push_back(node->name);
    }
  }
  return names;
}

}  // namespace firedamp::sandbox
