#include "sandbox/confine.hpp"

#include "core/error.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"
#include "dbt/jinja_calls.hpp"
#include "sandbox/remote_access.hpp"
#include "sql/tree.hpp"
#include "warehouse/duckdb/engine.hpp"

namespace firedamp::sandbox {
namespace {

bool IsPlain(const ProjectFiles& files) {
  const std::string text = Lower(files.own_text);
  const std::vector<std::string> words = dbt::WordsOf(text);
  for (const char* word : {"sources", "snapshot", "incremental", "external", "hook", "pre_hook",
                           "post_hook", "run_query", "statement", "execute", "def", "sql_header",
                           "set_sql_header", "strategy", "pivot", "pivot_wider"}) {
    if (Has(words, word)) return false;
  }
  return !files.has_packages && !Contains(text, "on-run-");
}

bool IsRemote(const std::string& path) { return Contains(path, "://"); }

bool Escapes(const std::string& path, const ProjectCopy& copy) {
  const bool absolute = path.starts_with('/') || path.starts_with("~/");
  return IsRemote(path) || (absolute && !IsWithin(path, copy.folder()) && path != "/dev/null");
}

// The longest leading part of the path that the project spells out is the one to replace.
bool RedirectSomePrefix(const std::string& path, ProjectCopy& copy) {
  for (fs::path prefix = path; prefix.has_relative_path(); prefix = prefix.parent_path()) {
    if (copy.Redirect(prefix.string())) return true;
  }
  return false;
}

// Weakest first.
std::vector<const Json*> VarScopes(const dbt::Project& project) {
  const Json& declared = Member(project.settings, "vars");
  return {&declared, &Member(declared, project.name), &project.vars};
}

Json VarsOf(const dbt::Project& project) {
  Json vars = Json::object();
  for (const Json* scope : VarScopes(project)) {
    if (scope->is_object()) vars.update(*scope);
  }
  return vars;
}

// The code, and after it the values of the variables that it reads.
std::string WithVariables(const std::vector<std::string>& code, const ProjectCopy& copy) {
  const dbt::JinjaNames names = dbt::JinjaReader(copy.host()).NamesIn(code);
  std::string text = Join(code, "\n");
  for (const std::string& name : names.environment) {
    text += "\n" + GetEnv(name).value_or("");
  }
  // Every scope, since a package's code does not see the project's own.
  for (const std::string& name : names.vars) {
    for (const Json* scope : VarScopes(copy.project())) text += "\n" + TextOf(*scope, name);
  }
  return text;
}

// The absolute paths in code that writes files, and in the variables that it reads.
std::vector<std::string> PathsInWritingCode(const std::string& code, const ProjectCopy& copy) {
  const std::string text = WithVariables({code}, copy);
  std::vector<std::string> paths = PathsStartingWith("/", text);
  std::ranges::copy(PathsStartingWith("~/", text), std::back_inserter(paths));
  for (std::string& path : paths) {
    path.erase(std::min(path.find('{'), path.size()));
    while (path.ends_with('/')) path.pop_back();
  }
  // '/orders.csv', joined to a folder at run time, is no path of its own.
  std::erase_if(paths, [](const fs::path& path) {
    if (!path.has_relative_path()) return true;
    std::error_code unreadable;
    return path.is_absolute() && !fs::exists("/" / *path.relative_path().begin(), unreadable);
  });
  return paths;
}

// The code by which a node can run more than its own query.
std::string StatementsOf(const dbt::Node& node, const dbt::JinjaCalls& calls) {
  if (node.is_python) return node.raw_code;
  std::string code = calls.Expand(Join(HooksOf(node), ";\n"));
  const std::string own = calls.Expand(node.raw_code);
  if (Contains(own, "run_query") || Contains(own, "statement")) code += "\n" + own;
  return code;
}

bool RedirectCode(const dbt::Node& node, const dbt::JinjaCalls& calls, ProjectCopy& copy) {
  const std::string code = StatementsOf(node, calls);
  const std::vector<std::string> words = dbt::WordsOf(code);
  if (!node.is_python && !Has(words, "copy") && !Has(words, "export") && !Has(words, "attach"))
    return false;
  bool changed = false;
  for (const std::string& path : PathsInWritingCode(code, copy)) {
    changed = (Escapes(path, copy) && copy.Redirect(path)) || changed;
  }
  return changed;
}

// For a location that the project computes, or that is remote. The last config call wins.
void OverrideLocation(const dbt::Node& node, const std::string& location, const ProjectCopy& copy) {
  if (node.is_python) {
    Fail(
        "{} ({}) writes to {}, outside the project, and that cannot be redirected. Give it a "
        "relative location.",
        node.name, node.file, location);
  }
  const fs::path inside = copy.Mirror("/" + ReplaceAll(location, "://", "/"));
  fs::create_directories(inside.parent_path());
  const fs::path file = copy.FileOf(node.package, node.file);
  WriteFile(file, fmt::format("{}\n{{{{ config(location={}) }}}}\n", ReadFile(file),
                              Dump(inside.string())));
}

std::vector<const dbt::Node*> EscapingModels(const dbt::Manifest& manifest, ProjectCopy& copy) {
  std::vector<const dbt::Node*> escaping;
  for (const dbt::Node* node : manifest.InOrder()) {
    if (node->materialized != "external") continue;
    if (!TextOf(node->config, "plugin").empty() || IsTrue(node->config, "glue_register")) {
      Fail(
          "{} ({}) publishes through a plugin, which a private copy cannot contain. Disable "
          "that model for this target.",
          node->name, node->file);
    }
    if (Escapes(LocationOf(*node, copy), copy)) escaping.push_back(node);
  }
  return escaping;
}

void ImportSources(const dbt::Manifest& manifest, ProjectCopy& copy) {
  for (const dbt::Node* node : manifest.InOrder()) {
    if (!node->IsFileSource()) continue;
    for (const sql::Token& token : copy.parser().Parse(node->relation).tokens) {
      const bool is_path = token.kind == sql::Token::Kind::kString && Contains(token.text, "/");
      if (is_path && !Escapes(token.text, copy)) copy.Import(token.text);
    }
  }
}

// The views and macros that the copy's databases hold, which a model may read through.
std::string StoredCode(const ProjectCopy& copy) {
  const Json& target = copy.profile().target;
  std::vector<Json> databases(Member(target, "attach").begin(), Member(target, "attach").end());
  databases.push_back({{"path", TextOf(target, "path")}});
  std::string code;
  for (const Json& database : databases) {
    const std::string path = TextOf(database, "path");
    if (AttachmentType(database) != "duckdb" || !IsWithin(path, copy.folder()) || !fs::exists(path))
      continue;
    const auto reader = warehouse::DuckDb().Connect(copy.host(), {{"path", path}}, {});
    for (const warehouse::Row& row :
         reader->Query("select sql from duckdb_views() where not internal union all "
                       "select macro_definition from duckdb_functions() where not internal")) {
      code += row[0].value_or("") + "\n";
    }
  }
  return code;
}

RemoteReads FindRemoteReads(const dbt::Manifest& manifest, const dbt::JinjaCalls& calls,
                            const ProjectCopy& copy) {
  RemoteReads reads{.code = StoredCode(copy)};
  std::set<std::string> pieces;  // Many nodes call the same macros.
  for (const dbt::Node* node : manifest.InOrder()) {
    if (node->kind == dbt::Kind::kHook) continue;
    std::string code = node->raw_code;
    for (const std::string& hook : HooksOf(*node)) {
      if (!hook.empty()) code = ReplaceAll(code, hook, "");
    }
    pieces.insert({node->relation, code, calls.Expand(code).substr(code.size())});
    reads.has_python |= node->is_python;
  }
  reads.code += WithVariables({pieces.begin(), pieces.end()}, copy);
  return reads;
}

void LimitRemoteAccess(const dbt::Manifest& manifest, const dbt::JinjaCalls& calls,
                       ProjectCopy& copy) {
  std::map<const dbt::Node*, std::string> statements;
  bool attaches = false;
  for (const dbt::Node* node : manifest.InOrder()) {
    const std::string code = StatementsOf(*node, calls);
    if (!Trim(code).empty())
      attaches |= Has(dbt::WordsOf(statements[node] = WithVariables({code}, copy)), "attach");
  }
  const RemoteLimits limits =
      LimitsFor(FindRemoteReads(manifest, calls, copy), copy.profile().target);
  // Not always, since DuckDB downloads an extension when it first needs one.
  const bool offline = attaches && !limits.needs_network && WriteFence::StopsConnections();
  for (const dbt::Node* node : manifest.InOrder()) {
    const std::string write = UnstoppableWrite(statements[node], limits, offline);
    if (write.empty()) continue;
    Fail(
        "{} ({}) {}, which a private copy cannot contain. Make that statement depend on a "
        "variable, and turn it off with --vars.",
        node->name, node->file, write);
  }
  const std::set<std::string>& disabled = limits.disabled_filesystems;
  copy.LimitDbt(
      {.disabled_filesystems = Join({disabled.begin(), disabled.end()}, ","), .offline = offline});
}

}  // namespace

std::string LocationOf(const dbt::Node& node, const ProjectCopy& copy) {
  std::string location =
      TextOf(node.config, "location",
             fmt::format("{}/{}.{}", TextOf(copy.profile().target, "external_root", "."),
                         node.identifier, TextOf(node.config, "format", "parquet")));
  if (!Contains(location, "{{")) return location;
  // dbt-duckdb renders a location only as it builds the model.
  const Json names = {{"this",
                       {{"name", node.identifier},
                        {"identifier", node.identifier},
                        {"schema", node.schema},
                        {"database", node.database}}},
                      {"target", {{"name", copy.profile().target_name}}}};
  try {
    return copy.host().Call("jinja.render", {{"value", location},
                                             {"variables", VarsOf(copy.project())},
                                             {"where", node.file},
                                             {"names", names}});
  } catch (const Error&) {
    return location;  // It calls a macro. If it leads out of the copy, the fence stops the write.
  }
}

std::optional<dbt::Manifest> Confine(ProjectCopy& copy) {
  if (IsPlain(copy.files())) return std::nullopt;
  dbt::Manifest manifest = copy.MakeRunner().Parse();
  const dbt::JinjaCalls calls(copy.host(), manifest);
  bool changed = false;
  for (const dbt::Node* node : EscapingModels(manifest, copy)) {
    const std::string location = LocationOf(*node, copy);
    if (IsRemote(location) || !RedirectSomePrefix(location, copy)) {
      OverrideLocation(*node, location, copy);
    }
    changed = true;
  }
  for (const dbt::Node* node : manifest.InOrder())
    changed = RedirectCode(*node, calls, copy) || changed;
  if (changed) manifest = copy.MakeRunner().Parse();
  for (const dbt::Node* node : EscapingModels(manifest, copy)) {
    OverrideLocation(*node, LocationOf(*node, copy), copy);
  }
  ImportSources(manifest, copy);
  LimitRemoteAccess(manifest, calls, copy);
  return manifest;
}

}  // namespace firedamp::sandbox
