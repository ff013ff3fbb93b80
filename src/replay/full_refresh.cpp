#include "replay/full_refresh.hpp"

#include "replay/value_summary.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::replay {
namespace {

// Jinja leaves an invocation's id or start in the SQL as a constant.
bool IsFedByNothing(const Pipeline& pipeline, const Unit& model, const std::string& column) {
  const lineage::QueryLineage& lineage = model.node->compiled_code || !model.code.later_run
                                             ? model.lineage
                                             : model.code.later_run->lineage;
  const auto inputs = lineage.outputs.find(column);
  if (inputs == lineage.outputs.end()) return false;
  const auto copied = lineage.copies.find(column);
  if (copied == lineage.copies.end() || copied->second.node == model.id)
    return inputs->second.empty();
  const Unit& parent = pipeline[copied->second.node];
  return parent.IsModel() && parent.node->compiled_code &&
         IsFedByNothing(pipeline, parent, copied->second.column);
}

warehouse::Columns SteadyColumns(const Pipeline& pipeline, const Unit& model) {
  warehouse::Columns steady;
  for (std::size_t at = 0; at < model.clean.columns.size(); ++at) {
    const warehouse::Column& column = model.clean.columns[at];
    if (!model.limits.chance_columns->contains(at) && !MayStampTheRun(pipeline, model, column))
      steady.push_back(column);
  }
  return steady;
}

}  // namespace

bool MayStampTheRun(const Pipeline& pipeline, const Unit& model, const warehouse::Column& column) {
  return !IsNumber(column.family) && IsFedByNothing(pipeline, model, column.name);
}

std::optional<RowCounts> DifferenceFromFullRefresh(const Pipeline& pipeline, UnitId id,
                                                   const RelationNamer& relation_of,
                                                   const warehouse::Engine& engine,
                                                   sandbox::Scratch& scratch) {
  const Unit& model = pipeline[id];
  if (model.node->kind == dbt::Kind::kSnapshot || !model.limits.chance_columns) return std::nullopt;
  warehouse::Connection& connection = scratch.connection();
  const warehouse::Columns columns = SteadyColumns(pipeline, model);
  const auto compare = [&](const RelationNamer& namer) -> std::optional<RowCounts> {
    const std::string refreshed = scratch.Put(PlaceBeside(model, "refresh"),
                                              FullRefreshOf(pipeline, id, namer, engine), false);
    const std::vector<warehouse::Answer> both =
        connection.AskAll({SummaryQuestion(engine.dialect(), namer(id), columns),
                           SummaryQuestion(engine.dialect(), refreshed, columns)});
    const ValueSummary kept = SummaryIn(both[0].Get());
    const ValueSummary fresh = SummaryIn(both[1].Get());
    if (kept.Matches(fresh)) return std::nullopt;
    return RowCounts{kept.rows, fresh.rows};
  };
  std::optional<RowCounts> difference;
  warehouse::Refusal([&] {
    const bool is_microbatch = model.code.later_run->replayed_as == LaterRun::Strategy::kMicrobatch;
    if (is_microbatch && compare([&](UnitId unit) { return pipeline[unit].clean.relation; }))
      return;
    difference = compare(relation_of);
  });
  return difference;
}

}  // namespace firedamp::replay
