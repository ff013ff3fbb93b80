#include "replay/repair.hpp"

#include "core/text.hpp"
#include "replay/fingerprint.hpp"
#include "replay/full_refresh.hpp"

namespace firedamp::replay {

std::vector<UnitId> LastHolders(const Pipeline& pipeline, const Damages& spread) {
  const auto differs = [](const Damage& damage) { return damage.rows || !damage.columns.empty(); };
  std::vector<std::pair<std::size_t, UnitId>> by_depth;
  std::map<UnitId, std::size_t> depths;
  std::map<UnitId, std::set<std::size_t>> bad_values;  // By column.
  for (const auto& [id, damage] : spread) {
    const Unit& unit = pipeline[id];
    if (unit.IsTest()) continue;
    std::size_t depth = 0;
    std::set<std::size_t>& columns = bad_values[id] = damage.columns;
    for (const Edge& edge : unit.edges) {
      if (!depths.contains(edge.parent)) continue;
      depth = std::max(depth, depths[edge.parent] + 1);
      for (const auto& [read, fed] : edge.feeds) {
        if (bad_values[edge.parent].contains(read)) columns.insert(fed.begin(), fed.end());
      }
    }
    depths[id] = depth;
    // A child that only leaves a bad column behind has not repaired it.
    const Damages own = {{id, columns.empty() ? damage : Damage{.columns = columns}}};
    const bool passes_on = std::ranges::any_of(unit.children, [&](UnitId child) {
      return pipeline[child].IsModel() && differs(pipeline.Flow(child, own));
    });
    if (differs(damage) && (unit.is_exposed || !passes_on)) by_depth.emplace_back(depth, id);
  }
  std::ranges::sort(by_depth);
  std::vector<UnitId> holders;
  holders.reserve(by_depth.size());
  for (const auto& [depth, id] : by_depth) holders.push_back(id);
  return holders;
}

warehouse::Columns TellingColumns(const Pipeline& pipeline, UnitId holder, const Damage& possible,
                                  const lineage::ColumnSet& restamped, bool second_run) {
  const Unit& unit = pipeline[holder];
  lineage::ColumnSet stamps;
  if (!restamped.empty()) {
    stamps = pipeline.SharingValuesWith([&](const Unit& each) {
      std::vector<std::string> own;
      for (const lineage::ColumnRef& column : restamped) {
        if (column.node == each.id) own.push_back(column.column);
      }
      return own;
    });
  }
  warehouse::Columns telling;
  for (std::size_t at = 0; at < unit.clean.columns.size(); ++at) {
    const warehouse::Column& column = unit.clean.columns[at];
    const bool moves =
        second_run || (unit.limits.chance_columns && unit.limits.chance_columns->contains(at));
    const bool is_stamp = stamps.contains({unit.id, column.name}) ||
                          (moves && unit.IsModel() && MayStampTheRun(pipeline, unit, column));
    if ((possible.rows || possible.columns.contains(at)) && !is_stamp) telling.push_back(column);
  }
  return telling;
}

bool CleanValues::AreIn(const std::string& relation, const Unit& unit,
                        const warehouse::Columns& columns, const warehouse::Engine& engine,
                        warehouse::Connection& connection) {
  std::vector<std::string> key = QuotedNames(columns);
  key.push_back(unit.id);
  const bool is_rebuilt = relation != unit.clean.relation;
  const bool is_new = !summaries_.contains(key);
  std::vector<warehouse::Question> questions;
  if (is_rebuilt) questions.push_back(SummaryQuestion(engine.dialect(), relation, columns));
  if (is_new) questions.push_back(SummaryQuestion(engine.dialect(), unit.clean.relation, columns));
  const std::vector<warehouse::Answer> answers = connection.AskAll(questions);
  if (is_new) summaries_.emplace(key, SummaryIn(answers.back().Get()));
  if (summaries_.at(key).rows == 0) empty_.insert(unit.id);
  if (!is_rebuilt) return true;
  if (!SummaryIn(answers[0].Get()).Matches(summaries_.at(key))) return false;
  warehouse::Columns unsummarised = columns;
  std::erase_if(unsummarised, [](const warehouse::Column& column) {
    return column.family != warehouse::Family::kOther;
  });
  return unsummarised.empty() ||
         TakeFingerprint(engine, connection, relation, unsummarised)
             .HasSameRows(TakeFingerprint(engine, connection, unit.clean.relation, unsummarised));
}

// Most damage is not repaired, and the first holder shows that.
bool IsRepaired(const Pipeline& pipeline, const Request& request,
                const std::function<std::optional<std::string>(UnitId)>& relation_of,
                CleanValues& clean, const warehouse::Engine& engine,
                warehouse::Connection& connection) {
  const Damages spread = pipeline.Spread(request.MostDamage());
  std::vector<UnitId> holders = LastHolders(pipeline, spread);
  for (std::size_t at = 0; at < holders.size(); ++at) {
    const UnitId holder = holders[at];
    const Unit& unit = pipeline[holder];
    const std::optional<std::string> relation = unit.IsInput() ? std::nullopt : relation_of(holder);
    if (!relation) return false;
    const warehouse::Columns columns =
        TellingColumns(pipeline, holder, spread.at(holder), request.restamped, request.second_run);
    if (!clean.AreIn(*relation, unit, columns, engine, connection)) return false;
    // A model that keeps no row has repaired none, so its parents are the last to hold them.
    for (const UnitId parent : unit.parents) {
      if (clean.IsEmpty(unit) && spread.contains(parent) && !Has(holders, parent))
        holders.push_back(parent);
    }
  }
  return true;
}

}  // namespace firedamp::replay
