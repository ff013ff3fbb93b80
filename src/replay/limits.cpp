#include "replay/limits.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "dbt/jinja_calls.hpp"
#include "replay/materialization.hpp"
#include "sql/tree.hpp"

namespace firedamp::replay {
namespace {

using WordSet = std::set<std::string>;

WordSet WordSetOf(std::string_view text) {
  const std::vector<std::string> words = dbt::WordsOf(text);
  return {words.begin(), words.end()};
}

bool SharesAny(const WordSet& words, std::initializer_list<const char*> wanted) {
  return std::ranges::any_of(wanted, [&](const char* word) { return words.contains(word); });
}

bool Mentions(const WordSet& words, const Unit& unit) {
  std::vector<std::string> names = {unit.place.identifier};
  if (unit.node != nullptr) names.push_back(unit.node->name);
  for (const dbt::Node* source : unit.sources) names.push_back(source->name);
  return std::ranges::any_of(names, [&](const std::string& name) {
    return std::ranges::all_of(dbt::WordsOf(name),
                               [&](const std::string& word) { return words.contains(word); });
  });
}

// The materializations, and the test wrapper, that the project replaces with its own.
WordSet Overridden(const dbt::Manifest& manifest, const std::string& project) {
  WordSet overridden;
  for (const auto& [id, macro] : manifest.macros) {
    if (macro.package != project) continue;
    if (macro.name.ends_with("get_test_sql")) overridden.insert("test");
    if (!macro.name.starts_with("materialization_")) continue;
    const std::size_t begin = macro.name.find('_') + 1;
    overridden.insert(macro.name.substr(begin, macro.name.rfind('_') - begin));
  }
  return overridden;
}

bool IsMicrobatch(const dbt::Node& node) {
  return node.materialized == "incremental" &&
         TextOf(node.config, "incremental_strategy") == "microbatch";
}

std::string OwnReason(const Unit& unit, const WordSet& overridden) {
  static const WordSet kReplayed = {"table",    "view", "ephemeral", "incremental",
                                    "snapshot", "test", "external",  "materialized_view"};
  const dbt::Node& node = *unit.node;
  if (node.is_python) return "it is a Python model";
  if (!kReplayed.contains(node.materialized) || overridden.contains(node.materialized)) {
    return fmt::format("its materialization, {}, is not one that replay knows", node.materialized);
  }
  if (!node.compiled_code && !IsMicrobatch(node)) return "dbt left no compiled SQL for it";
  if (!unit.code.unparsed_because.empty())
    return "its SQL cannot be parsed, because " + unit.code.unparsed_because;
  const std::string written = TextOf(node.config, "format") + TextOf(node.config, "location");
  if (node.materialized == "external" && !unit.children.empty() &&
      (Contains(written, "csv") || Contains(written, "json"))) {
    return "it is read back from a text file, which can change its types";
  }
  if (!unit.IsTest() && !TextOf(node.config, "sql_header").empty()) return "it has a sql_header";
  return HasForeignKey(node) ? kHasForeignKey : "";
}

// SQL can reach a table by a name in a string, which replay cannot aim at changed data.
std::string HiddenParent(const Pipeline& pipeline, const Unit& unit, const SqlTemplate& sql,
                         const sql::Tokens& tokens) {
  for (const UnitId parent : unit.parents) {
    if (Has(sql.holes, parent)) continue;
    for (const sql::Token& token : tokens) {
      if (token.kind != sql::Token::Kind::kWord &&
          Mentions(WordSetOf(token.text), pipeline[parent])) {
        return fmt::format("it names {} in a string, which replay cannot point at changed data",
                           pipeline[parent].name);
      }
    }
  }
  return "";
}

void MarkVolatility(Unit& unit, const WordSet& code) {
  static const WordSet kRandom = {"random", "rand", "uuid", "uuidv4", "uuidv7", "gen_random_uuid"};
  static const WordSet kCalls = {"now",
                                 "get_current_timestamp",
                                 "get_current_time",
                                 "transaction_timestamp",
                                 "clock_timestamp",
                                 "statement_timestamp"};
  static const WordSet kKeywords = {"current_timestamp", "current_time", "localtimestamp",
                                    "localtime"};
  const sql::Tokens& tokens = unit.code.tokens;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].kind != sql::Token::Kind::kWord) continue;
    const bool called = at + 1 < tokens.size() && tokens[at + 1].Is("(");
    const bool samples = tokens[at].Is("sample") && at > 0 && tokens[at - 1].Is("using");
    unit.limits.is_random |=
        samples || tokens[at].Is("tablesample") || (called && kRandom.contains(tokens[at].text));
    unit.limits.is_volatile |=
        kKeywords.contains(tokens[at].text) || (called && kCalls.contains(tokens[at].text));
  }
  unit.limits.is_random |=
      unit.node->is_python && SharesAny(code, {"random", "now", "uuid4", "sample"});
  unit.limits.reads_clock =
      unit.limits.is_volatile ||
      SharesAny(code, {"current_date", "today", "run_started_at", "now", "utcnow"});
  unit.limits.is_stamped = SharesAny(code, {"run_started_at", "invocation_id", "datetime"});
  unit.limits.is_volatile |= unit.limits.is_random;
}

void LimitLaterRun(const Pipeline& pipeline, Unit& unit, const WordSet& code, bool may_query) {
  LaterRun& run = *unit.code.later_run;
  if (const std::string why = HiddenParent(pipeline, unit, run.sql, run.tokens); !why.empty())
    run.GiveUp(why);
  unit.limits.reads_clock |= sql::HasWord(run.tokens, {"current_timestamp", "localtimestamp"});
  if (may_query && !run.are_queries_known) run.GiveUp(kQueriesData);
  if (IsMicrobatch(*unit.node) && SharesAny(code, {"event_time_start", "event_time_end", "render"}))
    run.GiveUp("its Jinja treats each batch in its own way");
}

void MarkWhatHooksTouch(const dbt::Node& owner, const dbt::JinjaCalls& calls, Pipeline& pipeline) {
  for (const std::string& hook : HooksOf(owner)) {
    const std::string code = calls.Expand(hook);
    if (!HasEffects(code)) continue;
    const WordSet words = WordSetOf(code);
    const bool about_owner = SharesAny(words, {"this", "set", "pragma"});
    for (Unit& unit : pipeline.nodes) {
      const bool touched = (unit.id == owner.id && about_owner) || Mentions(words, unit);
      if (touched && !unit.IsTest() && unit.limits.needs_dbt.empty()) {
        unit.limits.needs_dbt =
            fmt::format("a hook of {} may change it",
                        owner.kind == dbt::Kind::kHook ? "the project" : owner.name);
      }
    }
  }
}

// Data decides a relation's columns only through a PIVOT, or through what dbt must rebuild.
void JudgeQueriesForColumns(Unit& unit, const std::set<UnitId>& with_varying_columns) {
  const auto varies = [&](UnitId id) { return with_varying_columns.contains(id); };
  std::optional<LaterRun>& run = unit.code.later_run;
  if (run && run->asks_for_columns && std::ranges::any_of(unit.parents, varies))
    run->GiveUp(kQueriesData);
  if (!unit.limits.compile_queries) return;
  std::erase_if(*unit.limits.compile_queries, [&](const CompileQuery& query) {
    return query.sql.OnlyDescribes() && std::ranges::none_of(query.sql.holes, varies);
  });
}

}  // namespace

bool HasEffects(const std::string& hook) {
  static const WordSet kWrites = {"insert",
                                  "update",
                                  "delete",
                                  "truncate",
                                  "merge",
                                  "drop",
                                  "alter",
                                  "unique",
                                  "call",
                                  "error",
                                  "raise_compiler_error"};
  static const WordSet kHarmlessSettings = {"threads",        "memory_limit",
                                            "max_memory",     "enable_progress_bar",
                                            "temp_directory", "preserve_insertion_order"};
  for (const std::string& statement : Split(hook, ';')) {
    std::vector<std::string> words = dbt::WordsOf(statement);
    if (words.empty() || words[0] == "grant" || words[0] == "revoke" || words[0] == "comment")
      continue;
    words.resize(words.size() + 3);
    const bool is_setting =
        (words[0] == "set" || words[0] == "pragma") && !Trim(statement).starts_with('{');
    if (is_setting && !kHarmlessSettings.contains(words[1]) && !words[1].starts_with("s3_"))
      return true;
    if (Has(words, "copy") && !Has(words, "to")) return true;
    for (std::size_t at = 0; at + 3 < words.size(); ++at) {
      // By the time of a corruption, whatever is created only if it is missing is there.
      const bool creates = (words[at] == "table" || words[at] == "view") && Has(words, "create") &&
                           words[at + 1] != "if";
      if (creates || kWrites.contains(words[at])) return true;
    }
  }
  return false;
}

void MarkLimitsOfReplay(Host& host, const dbt::Manifest& manifest, Pipeline& pipeline) {
  const dbt::JinjaCalls calls(host, manifest);
  std::map<std::string, WordSet> overridden;
  std::set<std::string> querying;
  for (Unit& unit : pipeline.nodes) {
    if (unit.IsInput()) continue;
    const dbt::Node& node = *unit.node;
    if (!overridden.contains(node.package))
      overridden[node.package] = Overridden(manifest, node.package);
    const WordSet code = WordSetOf(calls.CodeOf(node));
    if (calls.RunsQueries(node)) querying.insert(unit.id);
    unit.limits.needs_dbt = OwnReason(unit, overridden[node.package]);
    if (unit.limits.needs_dbt.empty())
      unit.limits.needs_dbt = HiddenParent(pipeline, unit, unit.code.sql, unit.code.tokens);
    MarkVolatility(unit, code);
    if (unit.code.later_run) LimitLaterRun(pipeline, unit, code, querying.contains(unit.id));
  }
  for (const dbt::Node* node : manifest.InOrder()) MarkWhatHooksTouch(*node, calls, pipeline);
  std::set<UnitId> with_varying_columns;
  for (UnitId id = 0; id < pipeline.nodes.size(); ++id) {
    Unit& unit = pipeline.nodes[id];
    JudgeQueriesForColumns(unit, with_varying_columns);
    const bool queries = unit.limits.compile_queries ? !unit.limits.compile_queries->empty()
                                                     : querying.contains(unit.id);
    if (queries && unit.limits.needs_dbt.empty()) {
      unit.limits.needs_dbt = kQueriesData;
    } else {
      unit.limits.compile_queries.reset();
    }
    if (!unit.limits.needs_dbt.empty() ||
        sql::HasWord(unit.code.tokens, {"pivot", "pivot_wider"}) ||
        std::ranges::any_of(unit.parents,
                            [&](UnitId parent) { return with_varying_columns.contains(parent); }))
      with_varying_columns.insert(id);
    if (!unit.IsModel() || !IsMicrobatch(*unit.node)) continue;
    unit.limits.compile_queries.reset();
    if (unit.limits.needs_dbt.empty()) unit.limits.needs_dbt = kIsMicrobatch;
  }
}

}  // namespace firedamp::replay
