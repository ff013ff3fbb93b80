#include "app/hunt_setup.hpp"
#include "config/config.hpp"
#include "core/text.hpp"
#include "hunt/conclude.hpp"
#include "hunt/experiment.hpp"
#include "hunt/masking.hpp"
#include "hunt/starting_state.hpp"
#include "report/hunt_text.hpp"

namespace firedamp::app {
namespace {

constexpr int kRowsShown = 10;

// The rows of `from` that `other` lacks.
report::ChangedRows RowsOnlyIn(replay::Replay& replay, const replay::Unit& input,
                               const std::string& from, const std::string& other,
                               const std::set<std::string>& masked) {
  warehouse::Connection& connection = replay.replayer(0).connection();
  std::vector<std::string> texts;
  std::vector<std::string> names;
  for (const warehouse::Column& column : input.clean.columns) {
    names.push_back(fmt::format("text_{}", names.size()));
    texts.push_back(replay.engine().dialect().Text(column) + " as " + names.back());
  }
  // EXCEPT ALL, which not every engine has: the copies of a row beyond those in the other table.
  const std::string difference = fmt::format(
      "(select *, row_number() over (partition by {1}, side order by side) as nth, sum(side) over "
      "(partition by {1}) as surplus from (select {0}, 1 as side from {2} firedamp_a union all "
      "select {0}, -1 "
      "from {3} firedamp_b) both_sides) counted where side = 1 and nth <= surplus",
      Join(texts, ", "), Join(names, ", "), from, other);
  report::ChangedRows changed{connection.Count(difference)};
  for (warehouse::Row& row : connection.Ask({names, difference, Join(names, ", "), kRowsShown})) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (row[at] && masked.contains(input.clean.columns[at].name)) row[at] = "(masked)";
    }
    changed.rows.push_back(std::move(row));
  }
  return changed;
}

Json RowsJson(const report::ChangedRows& changed) {
  Json rows = Json::array();
  for (const auto& row : changed.rows) {
    Json& values = rows.emplace_back(Json::array());
    for (const auto& value : row) values.push_back(value ? Json(*value) : Json());
  }
  return {{"count", changed.count}, {"rows", rows}};
}

}  // namespace

Outcome RerunOne(Session& session, HuntSetup& setup, const hunt::Options& options,
                 const std::string& id) {
  replay::Replay& replay = setup.replay;
  const std::vector<replay::UnitId> inputs = hunt::InputsToCorrupt(replay, options.catalogue);
  hunt::Measurements measured = hunt::StartingState(replay, inputs);
  const hunt::Plan plan = hunt::MakePlan(replay, setup.cache, inputs, options.catalogue);
  const auto planned = std::ranges::find(plan.corruptions, id,
                                         [](const hunt::Planned& each) { return each.result.id; });
  if (planned == plan.corruptions.end()) {
    Fail("There is no corruption '{}' in this catalogue. Give an id from the report, such as '{}'.",
         id, plan.corruptions.empty() ? "empty_table:orders" : plan.corruptions[0].result.id);
  }
  hunt::Experiment experiment =
      hunt::RunPlanned(replay, 0, *planned, options.prune, options.through_dbt);
  if (experiment.trial.needs_dbt)
    experiment = hunt::RunPlanned(replay, 0, *planned, options.prune, true);
  measured.corruptions = {planned->result};
  measured.corruptions[0].outcome = hunt::OutcomeOf(replay.pipeline(), experiment);

  const replay::Unit& input = replay.pipeline()[planned->edit.unit];
  const hunt::Report only{.scope = "only", .corruptions = hunt::Conclude(measured).corruptions};
  const hunt::JudgedCorruption& corruption = only.corruptions[0];
  const std::string damaged =
      experiment.trial.changed ? "(" + planned->edit.select.texts[0] + ")" : input.clean.relation;
  const std::set<std::string> masked = hunt::MaskedColumns(
      config::Load(session.host(), session.project().root), replay.pipeline(), planned->edit.unit);
  std::vector<std::string> columns;
  for (const warehouse::Column& column : input.clean.columns) columns.push_back(column.name);
  const report::ChangedRows removed =
      RowsOnlyIn(replay, input, input.clean.relation, damaged, masked);
  const report::ChangedRows added =
      RowsOnlyIn(replay, input, damaged, input.clean.relation, masked);
  Json entry = hunt::ToJson(corruption);
  entry.update({{"columns", columns}, {"removed", RowsJson(removed)}, {"added", RowsJson(added)}});
  return {.exit_code = corruption.IsMiss()   ? kFindings
                       : corruption.Counts() ? kNothingFound
                                             : kCannotTell,
          .document = {{"scope", only.scope}, {"corruptions", Json::array({entry})}},
          .text = report::OneCorruptionText(corruption, columns, removed, added),
          .hunt = std::make_shared<hunt::Report>(only)};
}

}  // namespace firedamp::app
