#include "hunt/plan.hpp"

#include "core/text.hpp"
#include "faults/arrivals.hpp"
#include "hunt/freshness_checks.hpp"
#include "hunt/reach.hpp"
#include "hunt/rows.hpp"
#include "replay/later_run.hpp"

namespace firedamp::hunt {
namespace {

using replay::UnitId;

bool IsRead(const replay::Pipeline& pipeline, UnitId input, std::size_t column) {
  return std::ranges::any_of(pipeline[input].children, [&](UnitId child) {
    return pipeline.Flow(child, {{input, {.columns = {column}}}}).Any();
  });
}

class Planner {
 public:
  Planner(replay::Replay& replay, ResultCache& cache, faults::Catalogue catalogue)
      : replay_(replay),
        pipeline_(replay.pipeline()),
        cache_(cache),
        catalogue_(catalogue),
        uses_(pipeline_),
        feeds_(faults::FeedsOf(pipeline_)) {}

  Plan For(UnitId input, int worker) const {
    Plan plan;
    if (pipeline_[input].clean.numbered.empty()) return plan;
    const faults::Table table = faults::TableOf(pipeline_, input);
    if (catalogue_ == faults::Catalogue::kClassic) {
      for (const faults::Corruption& each : Classic(table, worker))
        plan.corruptions.push_back(Ready(table, each, {}));
      return plan;
    }
    FreshnessChecks freshness(replay_.baseline().manifest, pipeline_[input],
                              replay_.connection(worker));
    std::vector<faults::ColumnFacts> facts;
    for (const faults::Corruption& each : Full(table, worker, facts, plan.left_out)) {
      Planned& planned = plan.corruptions.emplace_back(Ready(table, each, facts));
      if (!planned.IsSecondRun())
        planned.result.stale_sources = freshness.StaleAfter(table, each.change);
    }
    return plan;
  }

 private:
  std::vector<faults::Corruption> Classic(const faults::Table& table, int worker) const {
    return faults::PlanClassic(
        table, pipeline_[table.unit].name, [&](const std::string& condition) {
          return condition == "true" ? std::vector<std::int64_t>{1, 2, 3}
                                     : FirstRows(replay_.connection(worker), table, condition);
        });
  }

  std::vector<faults::Corruption> Full(const faults::Table& table, int worker,
                                       std::vector<faults::ColumnFacts>& arriving,
                                       std::vector<Note>& left_out) const {
    const std::string& name = pipeline_[table.unit].name;
    const auto feed = feeds_.find(table.unit);
    std::vector<faults::ColumnFacts> read;
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
      const warehouse::Column& column = table.columns[at];
      const faults::ColumnUse use = uses_.Of({table.unit, at});
      const bool is_read = IsRead(pipeline_, table.unit, at);
      const bool is_fed = feed != feeds_.end() && feed->second.Needs(column.name);
      if (!is_read && !is_fed)
        left_out.push_back({name + "." + column.name, "no model or test reads this column"});
      if (!is_read && !is_fed && !(feed != feeds_.end() && use.is_unique_key)) continue;
      arriving.push_back(faults::Survey(replay_.connection(worker), table, column));
      arriving.back().use = use;
      if (is_read) read.push_back(arriving.back());
    }
    ReachingRows rows(replay_, worker, table.unit, cache_);
    const auto choose = [&](const std::string& condition) { return rows.Choose(condition); };
    std::vector<faults::Corruption> all = faults::PlanFull(table, name, read, choose);
    if (feed != feeds_.end()) {
      std::ranges::move(faults::PlanArrivals(table, name, arriving, feed->second, choose),
                        std::back_inserter(all));
    }
    return all;
  }

  Planned Ready(const faults::Table& table, const faults::Corruption& corruption,
                const std::vector<faults::ColumnFacts>& facts) const {
    const std::string& name = pipeline_[table.unit].name;
    Planned planned{.result = {.id = corruption.name + ":" + name,
                               .name = corruption.name,
                               .table = name,
                               .story = corruption.story},
                    .change = corruption.change,
                    .edit = EditOf(table, corruption.change),
                    .arrival = corruption.arrival,
                    .catalogue = catalogue_};
    planned.result.second_run = planned.IsSecondRun();
    if (corruption.column) {
      planned.result.id += "." + *corruption.column;
      planned.result.column = {*corruption.column};
    }
    faults::UsualTest& usual = planned.result.usual_test =
        faults::UsualTestAgainst(corruption.name, corruption.column.value_or(""), facts);
    const dbt::Node* node = pipeline_[table.unit].node;
    if (usual.kind == "freshness" && (node == nullptr || node->kind != dbt::Kind::kSource))
      usual = {};
    return planned;
  }

  replay::Replay& replay_;
  const replay::Pipeline& pipeline_;
  ResultCache& cache_;
  faults::Catalogue catalogue_;
  faults::ColumnUses uses_;
  std::map<UnitId, faults::Feed> feeds_;
};

}  // namespace

Plan MakePlan(replay::Replay& replay, ResultCache& cache, const std::vector<UnitId>& inputs,
              faults::Catalogue catalogue) {
  const Planner planner(replay, cache, catalogue);
  std::vector<Plan> parts(inputs.size());
  replay.ForEach(inputs.size(),
                 [&](int worker, std::size_t at) { parts[at] = planner.For(inputs[at], worker); });
  Plan plan;
  for (Plan& part : parts) {
    for (Planned& planned : part.corruptions) {
      planned.result.order = plan.corruptions.size();
      plan.corruptions.push_back(std::move(planned));
    }
    std::ranges::move(part.left_out, std::back_inserter(plan.left_out));
  }
  TraceReach(replay.pipeline(), replay.baseline().manifest, plan.corruptions);
  if (catalogue == faults::Catalogue::kClassic) return plan;
  for (const auto& [id, why] : replay::UnreplayedLaterRuns(replay.pipeline()))
    plan.left_out.push_back(
        {replay.pipeline()[id].name, "no corruption tries its second run, since " + why});
  return plan;
}

std::set<UnitId> ReachOf(const replay::Pipeline& pipeline, const Planned& planned) {
  if (planned.IsSecondRun()) return replay::SecondRunAfter(pipeline, planned.edit.unit);
  std::set<UnitId> reach;
  for (const auto& [id, damage] : pipeline.Spread({{planned.edit.unit, planned.edit.at_most}}))
    reach.insert(id);
  return reach;
}

}  // namespace firedamp::hunt
