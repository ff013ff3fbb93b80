#include "sandbox/server_writes.hpp"

#include <span>

#include "core/error.hpp"
#include "core/text.hpp"
#include "dbt/jinja_calls.hpp"
#include "dbt/jinja_pieces.hpp"
#include "sql/writes.hpp"

namespace firedamp::sandbox {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kOwnRelation = "firedamp_this";

std::string WithoutSpans(std::string text, std::string_view opener, std::string_view closer) {
  for (std::size_t at = 0; (at = text.find(opener, at)) != std::string::npos;) {
    const std::size_t end = text.find(closer, at);
    text.replace(at, end == std::string::npos ? end : end + closer.size() - at, " ");
  }
  return text;
}

// Strings and quoted names become empty words.
Words BareWords(const sql::Tokens& tokens) {
  Words words;
  for (const sql::Token& token : tokens) words.push_back(token.Is(token.text) ? token.text : "");
  return words;
}

std::string WriteAt(std::span<const std::string> words) {
  static const std::set<std::string> kAlone = {"nextval",
                                               "setval",
                                               "truncate",
                                               "drop_relation",
                                               "rename_relation",
                                               "truncate_relation",
                                               "create_schema",
                                               "drop_schema",
                                               "create_table_as",
                                               "create_view_as",
                                               "get_create_table_as_sql",
                                               "get_create_view_as_sql",
                                               "expand_target_column_types",
                                               "alter_column_type"};
  static const std::set<std::string> kPairs = {
      "insert into",      "delete from",  "merge into",  "lock table",  "refresh materialized",
      "grant all",        "grant select", "grant usage", "revoke all",  "revoke select",
      "insert overwrite", "copy into",    "load data",   "export data", "execute immediate",
      "replace table"};
  static const std::set<std::string> kModifiers = {
      "or",     "replace",   "temp",     "temporary", "unlogged", "materialized",
      "unique", "transient", "external", "secure",    "dynamic"};
  static const std::set<std::string> kObjects = {
      "table",    "view",      "schema", "index",   "function",  "procedure",
      "sequence", "extension", "type",   "trigger", "role",      "database",
      "stage",    "task",      "stream", "pipe",    "warehouse", "catalog"};
  const auto word = [&](std::size_t at) { return at < words.size() ? words[at] : ""; };
  if (kAlone.contains(words[0])) return words[0];
  const std::string pair = words[0] + " " + word(1);
  if (kPairs.contains(pair) || (pair == "for update" && word(2) != "in")) return pair;
  if (words[0] == "update" && word(1) != "in" &&
      Has(words.first(std::min<std::size_t>(words.size(), 14)), "set")) {
    return "update";
  }
  if (words[0] != "create" && words[0] != "drop" && words[0] != "alter") return "";
  std::size_t at = 1;
  while (kModifiers.contains(word(at))) ++at;
  return kObjects.contains(word(at)) ? words[0] + " " + word(at) : "";
}

std::string FirstWrite(std::span<const std::string> words) {
  for (; !words.empty(); words = words.subspan(1)) {
    if (std::string write = WriteAt(words); !write.empty()) return write;
  }
  return "";
}

bool RunsStatements(const std::string& code) {
  const Words words = dbt::WordsOf(code);
  return Has(words, "run_query") || Has(words, "add_query") || Contains(code, ".execute(") ||
         Contains(ReplaceAll(code, " ", ""), "statement(");
}

// What stands in plain SQL for a piece of a hook, unless it is Jinja that does more than name a
// relation.
std::optional<std::string> AsPlainSql(const dbt::JinjaPiece& piece) {
  using Kind = dbt::JinjaPiece::Kind;
  if (piece.kind == Kind::kText) return piece.source;
  if (piece.kind == Kind::kComment) return "";
  const std::string inside = Join(piece.tokens, "");
  if (piece.kind != Kind::kExpression) return std::nullopt;
  if (inside == "this") return kOwnRelation;
  const bool is_lookup = (inside.starts_with("ref(") || inside.starts_with("source(")) &&
                         inside.ends_with(')') && std::ranges::count(piece.tokens, "(") == 1;
  const bool is_name = Has(std::array{"this.name", "this.table", "this.identifier"}, inside);
  return is_lookup || is_name ? std::optional<std::string>("firedamp_other") : std::nullopt;
}

[[noreturn]] void RefuseCode(const std::string& name, const std::string& file, std::string_view why,
                             std::string_view remedy) {
  Fail(
      "{} ({}) {}, and on a server Firedamp runs nothing that could write outside its scratch "
      "schemas. {}.",
      name, file, why, remedy);
}

// Those that dbt itself may call for any node, in place of its own.
std::vector<const dbt::Macro*> Overrides(const dbt::Manifest& manifest,
                                         const dbt::Project& project) {
  const auto unprefixed = [](const std::string& name) {
    const std::size_t prefix = name.find("__");
    return prefix == std::string::npos ? name : name.substr(prefix + 2);
  };
  std::set<std::string> built_in;
  for (const auto& [id, macro] : manifest.macros) {
    if (IsBuiltIn(macro)) built_in.insert(unprefixed(macro.name));
  }
  bool redirects_dbt = false;
  for (const Json& rule : Member(project.settings, "dispatch")) {
    redirects_dbt |= TextOf(rule, "macro_namespace") == "dbt";
  }
  std::vector<const dbt::Macro*> overrides;
  for (const auto& [id, macro] : manifest.macros) {
    const bool is_seen = macro.package == project.name || (redirects_dbt && !IsBuiltIn(macro));
    const bool is_for_duckdb = macro.name.starts_with("duckdb__");
    if (is_seen && !is_for_duckdb && built_in.contains(unprefixed(macro.name)))
      overrides.push_back(&macro);
  }
  return overrides;
}

void RefuseOwnMaterialization(const dbt::Node& node, const dbt::Manifest& manifest) {
  const std::string start = "macro." + node.package + ".materialization_" + node.materialized + "_";
  const auto own = manifest.macros.lower_bound(start);
  const bool is_own = own != manifest.macros.end() && own->first.starts_with(start);
  static const std::set<std::string> kBuiltIn = {
      "table", "view", "incremental", "ephemeral", "seed", "snapshot", "test", "materialized_view"};
  if (is_own || !kBuiltIn.contains(node.materialized)) {
    RefuseCode(node.name, node.file, "has a custom materialization, " + node.materialized,
               "Give it one of dbt's for this target, or disable it");
  }
}

void RefuseForeignKeys(const dbt::Node& node) {
  if (!IsTrue(Member(node.config, "contract"), "enforced")) return;
  std::vector<Json> lists = {Member(node.rest, "constraints")};
  for (const Json& column : Member(node.rest, "columns"))
    lists.push_back(Member(column, "constraints"));
  for (const Json& list : lists) {
    for (const Json& constraint : list) {
      const bool refers = TextOf(constraint, "type") == "foreign_key" ||
                          Has(dbt::WordsOf(TextOf(constraint, "expression")), "references");
      if (!refers || Trim(TextOf(constraint, "to")).starts_with("ref(")) continue;
      RefuseCode(
          node.name, node.file, "has a foreign key that would lock one of your tables",
          "Name the key's table with `to: ref(...)`, or disable the contract for this target");
    }
  }
}

}  // namespace

bool WriteFinder::StaysWithItsNode(const std::string& hook) const {
  std::string sql;
  for (const dbt::JinjaPiece& piece : dbt::SplitTemplate(host_, hook)) {
    const std::optional<std::string> plain = AsPlainSql(piece);
    if (!plain) return false;
    sql += *plain;
  }
  return WritesOnlyTo(parser_.Parse(sql), kOwnRelation);
}

std::string WriteFinder::FindWrite(const std::string& code) const {
  std::string text;
  for (const dbt::JinjaPiece& piece : dbt::SplitTemplate(host_, code)) {
    // A macro's own name may be one that writes.
    const bool is_inert = piece.kind == dbt::JinjaPiece::Kind::kComment || piece.IsTag({"macro"});
    text += is_inert ? " " : Lower(piece.source);
  }
  for (const char* function : {".update(", "truncate("}) text = ReplaceAll(text, function, "(");
  // Where statements are run, a string may be one.
  const sql::Tokens tokens = RunsStatements(text) ? sql::Tokens() : parser_.Parse(text).tokens;
  return FirstWrite(tokens.empty()
                        ? dbt::WordsOf(WithoutSpans(WithoutSpans(text, "/* ", "*/"), "-- ", "\n"))
                        : BareWords(tokens));
}

void WriteFinder::RefuseWritesWhileCompiling(const dbt::Manifest& manifest,
                                             const dbt::Project& project) const {
  const dbt::JinjaCalls calls(host_, manifest);
  for (const dbt::Node* node : manifest.InOrder()) {
    if (node->kind == dbt::Kind::kHook) continue;
    const std::string arguments = Dump(Member(Member(node->rest, "test_metadata"), "kwargs"));
    std::string code = node->raw_code + "\n{{ " + arguments + " }}";
    // A hook that is set in the model's own file does not run with it.
    for (const std::string& hook : HooksOf(*node)) {
      if (!hook.empty()) code = ReplaceAll(code, hook, "");
    }
    code = calls.Expand(code);
    const bool is_inert =
        TextOf(node->rest, "resource_type") == "analysis" && !RunsStatements(code);
    const std::string write = is_inert ? "" : FindWrite(code);
    if (write.empty()) continue;
    RefuseCode(
        node->name, node->file, fmt::format("runs `{}`, itself or through a macro", write),
        "Move that statement to a hook, which is skipped, or disable the node for this target");
  }
  for (const dbt::Macro* macro : Overrides(manifest, project)) {
    const std::string write = FindWrite(calls.Expand(macro->sql));
    if (write.empty()) continue;
    RefuseCode(macro->name, macro->file,
               fmt::format("replaces a macro of dbt's, and runs `{}`", write),
               "Use a checkout without that macro");
  }
}

void WriteFinder::RefuseWritesWhileBuilding(const dbt::Manifest& manifest) const {
  for (const dbt::Node* node : manifest.InOrder()) {
    if (!node->HoldsData() || node->kind == dbt::Kind::kSource) continue;
    RefuseOwnMaterialization(*node, manifest);
    RefuseForeignKeys(*node);
    const std::string header = TextOf(node->config, "sql_header");
    if (!header.empty() && !WritesOnlyTo(parser_.Parse(header), kOwnRelation)) {
      RefuseCode(node->name, node->file, "has a sql_header that does more than SET",
                 "Move the rest to a hook, which is skipped");
    }
    for (const char* key : {"location_root", "base_location_root", "base_location_subpath",
                            "storage_uri", "grant_access_to"}) {
      if (Member(node->config, key).empty()) continue;
      RefuseCode(node->name, node->file,
                 fmt::format("has a {}, which reaches beyond its table", key),
                 "Leave that out for this target");
    }
    if (Member(node->config, "options").contains("path")) {
      RefuseCode(node->name, node->file, "stores its files at a fixed path",
                 "Leave that option out for this target");
    }
    for (const auto& [property, value] : Member(node->config, "properties").items()) {
      if (!Contains(Lower(property), "location")) continue;
      RefuseCode(node->name, node->file, "stores its files at a fixed " + property,
                 "Leave that property out for this target");
    }
  }
}

}  // namespace firedamp::sandbox
