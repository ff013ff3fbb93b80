#include "replay/later_run.hpp"

#include "core/text.hpp"
#include "dbt/jinja_calls.hpp"
#include "replay/limits.hpp"
#include "replay/next_run.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::replay {
namespace {

using Strategy = LaterRun::Strategy;

bool SetsAny(const dbt::Node& node, std::initializer_list<const char*> keys) {
  return std::ranges::any_of(keys,
                             [&](const char* key) { return !Member(node.config, key).empty(); });
}

void ConfigureSnapshot(const dbt::Node& node, LaterRun& run) {
  const std::string name = TextOf(node.config, "strategy");
  if (name != "timestamp" && name != "check")
    return run.GiveUp(fmt::format("its strategy, {}, is the project's own", name));
  run.strategy = name == "check" ? Strategy::kSnapshotCheck : Strategy::kSnapshotTimestamp;
  run.updated_at = TextOf(node.config, "updated_at");
  if (name == "check" && Member(node.config, "check_cols").is_array())
    run.check_cols = Strings(Member(node.config, "check_cols"));
  const std::string deletes = TextOf(node.config, "hard_deletes");
  if (deletes == "invalidate" || IsTrue(node.config, "invalidate_hard_deletes"))
    run.hard_deletes = LaterRun::HardDeletes::kInvalidate;
  if (deletes == "new_record") run.hard_deletes = LaterRun::HardDeletes::kNewRecord;
}

void ConfigureIncremental(const dbt::Node& node, const std::string& adapter, LaterRun& run) {
  std::string name = TextOf(node.config, "incremental_strategy", "default");
  if (name == "default") {
    name = run.unique_key.empty() || adapter == "spark" || adapter == "trino" ? "append"
           : adapter == "duckdb" || adapter == "postgres"                     ? "delete+insert"
                                                                              : "merge";
  }
  if (name == "merge" && run.unique_key.empty() && adapter == "bigquery") name = "append";
  if (name == "append") {
    run.strategy = Strategy::kAppend;
    return;
  }
  static const std::map<std::string, std::set<std::string>> kKnown = {
      {"duckdb", {"merge", "delete+insert", "microbatch"}},
      {"postgres", {"merge", "delete+insert", "microbatch"}},
      {"snowflake", {"merge"}},
      {"bigquery", {"merge"}}};
  if (!kKnown.contains(adapter) || !kKnown.at(adapter).contains(name))
    return run.GiveUp(fmt::format("replay does not know its strategy on {}", adapter));
  if (SetsAny(node, {"merge_clauses", "merge_update_set_expressions", "merge_on_using_columns"}))
    return run.GiveUp("it has merge clauses of its own");
  const bool has_conditions = SetsAny(node, {"merge_update_condition", "merge_insert_condition"});
  if (name != "microbatch" && run.unique_key.empty() && !has_conditions) {
    run.strategy = Strategy::kAppend;
    return;
  }
  run.strategy = name == "merge"        ? Strategy::kMerge
                 : name == "microbatch" ? Strategy::kMicrobatch
                                        : Strategy::kDeleteInsert;
  run.is_partial =
      has_conditions || SetsAny(node, {"incremental_predicates", "predicates",
                                       "merge_update_columns", "merge_exclude_columns"});
}

// The name of a macro by which the project changes how dbt writes such a table, or nothing.
std::string ReplacedMacro(const dbt::Manifest& manifest, bool is_snapshot) {
  std::set<std::string> built_in;
  const auto stem = [](const std::string& name) {
    return name.substr(Contains(name, "__") ? name.find("__") + 2 : 0);
  };
  for (const auto& [id, macro] : manifest.macros) {
    const bool matters = Contains(macro.file, is_snapshot ? "snapshot" : "incremental") ||
                         stem(macro.name) == "equals";
    if (dbt::IsBuiltIn(macro) && matters) built_in.insert(stem(macro.name));
  }
  built_in.erase("is_incremental");  // Its effect is in the compiled SQL.
  for (const auto& [id, macro] : manifest.macros) {
    if (!dbt::IsBuiltIn(macro) && built_in.contains(stem(macro.name))) return macro.name;
  }
  return "";
}

// An insert takes columns by name, and casts each to the type that the table has.
void SelectStoredColumns(const warehouse::Columns& selected, const Unit& model, LaterRun& run) {
  const warehouse::Columns& stored = model.clean.columns;
  if (selected.size() != stored.size() &&
      TextOf(model.node->config, "on_schema_change", "ignore") != "ignore")
    return run.GiveUp("a later run changes its columns");
  bool differs = selected.size() != stored.size();
  std::vector<std::string> values;
  for (const warehouse::Column& column : stored) {
    const auto found = std::ranges::find(selected, Lower(column.name),
                                         [](const auto& each) { return Lower(each.name); });
    if (found == selected.end()) return run.GiveUp("a later run lacks its column " + column.name);
    const bool is_alike =
        found->type == column.type ||
        (found->family == warehouse::Family::kText && column.family == found->family);
    if (!is_alike && TextOf(model.node->config, "on_schema_change") == "sync_all_columns")
      return run.GiveUp("a later run changes the type of " + column.name);
    differs |= !is_alike || found != selected.begin() + std::ssize(values);
    values.push_back(is_alike
                         ? column.Quoted()
                         : fmt::format("cast({0} as {1}) as {0}", column.Quoted(), column.type));
  }
  if (differs) run.sql.Wrap(fmt::format("select {} from (\n", Join(values, ", ")), "\n) arriving");
}

}  // namespace

std::optional<LaterRun> ConfiguredLaterRun(const dbt::Node& node, const std::string& adapter) {
  const bool is_snapshot = node.kind == dbt::Kind::kSnapshot;
  if (!is_snapshot && (node.materialized != "incremental" || IsTrue(node.config, "full_refresh")))
    return std::nullopt;
  LaterRun run{.unique_key = Strings(Member(node.config, "unique_key"))};
  std::erase(run.unique_key, "");
  if (is_snapshot) {
    ConfigureSnapshot(node, run);
  } else {
    ConfigureIncremental(node, adapter, run);
  }
  run.replayed_as = run.strategy;
  return run;
}

void CheckLaterRuns(Pipeline& pipeline, const dbt::Manifest& manifest, const Json& settings,
                    const warehouse::Engine& engine, sandbox::Scratch& shared) {
  const bool nulls_match = IsTrue(Member(settings, "flags"), "enable_truthy_nulls_equals_macro");
  for (Unit& unit : pipeline.nodes) {
    if (!unit.code.later_run) continue;
    LaterRun& run = *unit.code.later_run;
    const bool is_snapshot = unit.node->kind == dbt::Kind::kSnapshot;
    if (!unit.limits.needs_dbt.empty() && unit.limits.needs_dbt != kIsMicrobatch)
      run.GiveUp(unit.limits.needs_dbt);
    if (const std::string macro = ReplacedMacro(manifest, is_snapshot); !macro.empty())
      run.GiveUp("the project replaces dbt's macro " + macro);
    if (nulls_match && run.replayed_as != Strategy::kAppend)
      run.GiveUp("the project lets NULL keys match each other");
    if (unit.sample.is_sampled && run.strategy == Strategy::kOther) run.GiveUp(run.unknown_because);
    if (run.replayed_as == Strategy::kOther || is_snapshot) continue;
    const auto refusal = warehouse::Refusal([&] {
      const std::string sql =
          run.sql.Render([&](UnitId id) { return pipeline[id].clean.relation; });
      SelectStoredColumns(
          engine.Describe(shared.connection(), shared.Put(PlaceBeside(unit, "later"), sql, true)),
          unit, run);
    });
    if (refusal) run.GiveUp("replay cannot run its is_incremental() branch: " + *refusal);
  }
}

std::map<UnitId, std::string> UnreplayedLaterRuns(const Pipeline& pipeline) {
  std::map<UnitId, std::string> unreplayed;
  std::map<UnitId, UnitId> causes;  // For each unit that takes dbt, the first to do so.
  for (UnitId id = 0; id < pipeline.nodes.size(); ++id) {
    const Unit& unit = pipeline[id];
    const std::optional<LaterRun>& run = unit.code.later_run;
    if (run ? run->replayed_as == Strategy::kOther : !unit.limits.needs_dbt.empty())
      causes[id] = id;
    for (const UnitId parent : unit.parents) {
      if (causes.contains(parent)) causes.emplace(id, causes[parent]);
    }
    if (!run || !causes.contains(id)) continue;
    unreplayed[id] = causes[id] == id ? run->unknown_because
                                      : "only dbt can rebuild " + pipeline[causes[id]].name;
  }
  return unreplayed;
}

std::set<UnitId> SecondRunAfter(const Pipeline& pipeline, UnitId input) {
  std::set<UnitId> unreplayed;
  for (const auto& [id, why] : UnreplayedLaterRuns(pipeline)) unreplayed.insert(id);
  unreplayed = pipeline.Downstream(unreplayed);
  std::set<UnitId> reached = pipeline.Downstream({input});
  std::erase_if(reached, [&](UnitId id) { return unreplayed.contains(id); });
  return pipeline.Upstream(reached);
}

}  // namespace firedamp::replay
