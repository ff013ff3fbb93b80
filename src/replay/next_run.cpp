#include "replay/next_run.hpp"

#include <fmt/chrono.h>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "replay/materialization.hpp"
#include "replay/next_snapshot.hpp"

namespace firedamp::replay {
namespace {

std::vector<Period> PeriodsOfNextRun(const Unit& model) {
  return LatestPeriods(*model.node,
                       std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

std::string Within(const dbt::Node& node, const Period& period) {
  return fmt::format("{0} >= '{1}' and {0} < '{2}'", TextOf(node.config, "event_time"),
                     period.start, period.end);
}

// dbt filters each parent that names an event_time. On DuckDB it leaves the alias to the model.
std::string SelectPeriod(const Pipeline& pipeline, UnitId id, const RelationNamer& relation_of,
                         const Period& period, const warehouse::Engine& engine) {
  return pipeline[id].code.later_run->sql.Render([&](UnitId parent) {
    for (const std::string& declared : pipeline[id].node->parents) {
      const auto position = pipeline.positions.find(declared);
      if (position == pipeline.positions.end() || position->second != parent) continue;
      const dbt::Node* node = pipeline[parent].node;
      for (const dbt::Node* source : pipeline[parent].sources) {
        if (source->id == declared) node = source;
      }
      if (TextOf(node->config, "event_time").empty()) continue;
      return fmt::format("(select * from {} where {}){}", relation_of(parent),
                         Within(*node, period),
                         engine.name() == "duckdb" ? "" : fmt::format(" period_{}", parent));
    }
    return relation_of(parent);
  });
}

// The statements that bring a batch into a table. Predicates may use dbt's aliases.
class IncrementalStatements {
 public:
  IncrementalStatements(const Unit& model, const NextRun& next, bool is_duckdb, std::string table,
                        std::string batch)
      : model_(model),
        config_(model.node->config),
        stored_(next.stored.columns),
        keys_(next.run.unique_key),
        is_duckdb_(is_duckdb),
        table_(std::move(table)),
        batch_(std::move(batch)),
        columns_(Join(QuotedNames(stored_), ", ")) {
    const Json& older = Member(config_, "predicates");
    for (const std::string& predicate :
         Strings(older.empty() ? Member(config_, "incremental_predicates") : older))
      predicates_ += fmt::format(" and ({})", predicate);
  }

  std::vector<std::string> For(LaterRun::Strategy strategy, const Period& period) const {
    if (strategy == LaterRun::Strategy::kAppend) return {Insert()};
    if (strategy == LaterRun::Strategy::kDeleteInsert) return {DeleteByKey(), Insert()};
    if (strategy == LaterRun::Strategy::kMerge || !is_duckdb_) return {Merge()};
    const std::string within = " where " + Within(*model_.node, period);
    return {"delete from " + table_ + within + predicates_, Insert() + within};
  }

 private:
  std::string Insert() const {
    return fmt::format("insert into {0} ({1}) select {1} from {2}", table_, columns_, batch_);
  }

  std::string KeysMatch(const char* stored) const {
    std::vector<std::string> matches;
    for (const std::string& key : keys_)
      matches.push_back(fmt::format("dbt_internal_source.{0} = {1}.{0}", key, stored));
    return matches.empty() ? "false" : Join(matches, " and ");
  }

  std::string DeleteByKey() const {
    if (!is_duckdb_) {
      return fmt::format(
          "delete from {0} as dbt_internal_dest where ({1}) in (select distinct {1} from {2} as "
          "dbt_internal_source){3}",
          table_, Join(keys_, ", "), batch_, predicates_);
    }
    if (!Member(config_, "unique_key").is_array()) {
      return fmt::format("delete from {0} where ({1}) in (select ({1}) from {2}){3}", table_,
                         keys_.at(0), batch_, predicates_);
    }
    return fmt::format(
        "delete from {} as dbt_incremental_target where exists (select 1 from {} as "
        "dbt_internal_source where {}){}",
        table_, batch_, KeysMatch("dbt_incremental_target"), predicates_);
  }

  std::string Condition(const char* key) const {
    const std::vector<std::string> conditions = Strings(Member(config_, key));
    return conditions.empty() || !is_duckdb_ ? "" : " and (" + Join(conditions, ") and (") + ")";
  }

  std::string Merge() const {
    std::vector<std::string> updates = Strings(Member(config_, "merge_update_columns"));
    const bool are_listed = !updates.empty();
    std::vector<std::string> excluded = Strings(Member(config_, "merge_exclude_columns"));
    for (std::string& name : excluded) name = Lower(name);
    std::vector<std::string> values;
    for (const warehouse::Column& column : stored_) {
      values.push_back("dbt_internal_source." + column.Quoted());
      if (!are_listed && !Has(excluded, Lower(column.name))) updates.push_back(column.Quoted());
    }
    for (std::string& name : updates) name = fmt::format("{0} = dbt_internal_source.{0}", name);
    return fmt::format(
        "merge into {} as dbt_internal_dest using {} as dbt_internal_source on {}{} when matched{} "
        "then update set {} when not matched{} then insert ({}) values ({})",
        table_, batch_, KeysMatch("dbt_internal_dest"), predicates_,
        Condition("merge_update_condition"), Join(updates, ", "),
        Condition("merge_insert_condition"), columns_, Join(values, ", "));
  }

  const Unit& model_;
  const Json& config_;
  const warehouse::Columns& stored_;
  const std::vector<std::string>& keys_;
  bool is_duckdb_;
  std::string table_;
  std::string batch_;
  std::string columns_;
  std::string predicates_;
};

// dbt widens a varchar(n) column that longer text arrives for, unless a contract fixes its type.
std::string CopyOfStoredRows(const DescribedTable& stored, const warehouse::Dialect& dialect) {
  std::vector<std::string> values;
  for (const warehouse::Column& column : stored.columns) {
    const bool widens =
        column.family == warehouse::Family::kText && Contains(Lower(column.type), "var");
    values.push_back(widens
                         ? dialect.Cast(column.Quoted(), column.family) + " as " + column.Quoted()
                         : column.Quoted());
  }
  return fmt::format("select {} from {}", Join(values, ", "), stored.relation);
}

}  // namespace

Place PlaceBeside(const Unit& unit, std::string_view purpose) {
  return {unit.place.slot, fmt::format("firedamp_{}_{:x}", purpose, Hash64(unit.id))};
}

std::vector<Period> LatestPeriods(const dbt::Node& model, std::chrono::sys_seconds now) {
  using std::chrono::days, std::chrono::hours, std::chrono::sys_days;
  const std::string size = TextOf(model.config, "batch_size");
  const std::chrono::year_month_day today{std::chrono::floor<days>(now)};
  const auto start = [&](int later) {
    std::chrono::sys_seconds time = sys_days(today) + days(later);
    if (size == "hour") time = std::chrono::floor<hours>(now) + hours(later);
    if (size == "month")
      time = sys_days(today.year() / today.month() / 1 + std::chrono::months(later));
    if (size == "year") time = sys_days((today.year() + std::chrono::years(later)) / 1 / 1);
    return fmt::format("{:%Y-%m-%d %H:%M:%S}+00:00", fmt::gmtime(time.time_since_epoch().count()));
  };
  std::vector<Period> periods;
  for (int later = -std::stoi(TextOf(model.config, "lookback", "1")); later <= 0; ++later)
    periods.push_back({start(later), start(later + 1)});
  return periods;
}

std::string TakeNextRun(const Pipeline& pipeline, UnitId id, const NextRun& next,
                        const RelationNamer& relation_of, const warehouse::Engine& engine,
                        sandbox::Scratch& scratch) {
  const Unit& unit = pipeline[id];
  const LaterRun& run = next.run;
  const Place batch_place = PlaceBeside(unit, "batch");
  if (unit.node->kind == dbt::Kind::kSnapshot) {
    const std::string source = scratch.Put(batch_place, run.sql.Render(relation_of), false);
    return scratch.Put(next.place, NextSnapshot(unit, engine.dialect(), source), false);
  }
  std::string table =
      scratch.Put(next.place, CopyOfStoredRows(next.stored, engine.dialect()), false);
  const auto with_this = [&](UnitId other) { return other == id ? table : relation_of(other); };
  const bool is_microbatch = run.replayed_as == LaterRun::Strategy::kMicrobatch;
  for (const Period& period : is_microbatch ? PeriodsOfNextRun(unit) : std::vector<Period>(1)) {
    const std::string batch =
        scratch.Put(batch_place,
                    is_microbatch ? SelectPeriod(pipeline, id, with_this, period, engine)
                                  : run.sql.Render(with_this),
                    false);
    const IncrementalStatements statements(unit, next, engine.name() == "duckdb", table, batch);
    for (const std::string& sql : statements.For(run.replayed_as, period))
      scratch.connection().Execute(sql);
  }
  return table;
}

std::string FullRefreshOf(const Pipeline& pipeline, UnitId id, const RelationNamer& relation_of,
                          const warehouse::Engine& engine) {
  const Unit& model = pipeline[id];
  if (model.code.later_run->replayed_as != LaterRun::Strategy::kMicrobatch)
    return model.code.sql.Render(relation_of);
  const Period all{TextOf(model.node->config, "begin").substr(0, 10),
                   PeriodsOfNextRun(model).back().end};
  return fmt::format("select * from (\n{}\n) batches where {}",
                     SelectPeriod(pipeline, id, relation_of, all, engine),
                     Within(*model.node, all));
}

}  // namespace firedamp::replay
