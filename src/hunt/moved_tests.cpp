#include "hunt/moved_tests.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "hunt/proposal_trials.hpp"
#include "replay/materialization.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::hunt {
namespace {

constexpr std::size_t kMostPlaces = 3;

std::string GenericNameOf(const replay::Unit& test) {
  return TextOf(Member(test.node->rest, "test_metadata"), "name");
}

std::optional<std::size_t> TestedColumn(const replay::Unit& test, const replay::Unit& model) {
  return model.ColumnAt(ReplaceAll(TextOf(test.node->rest, "column_name"), "\"", ""));
}

}  // namespace

std::vector<MovedTest> PlacesUpstream(const replay::Pipeline& pipeline, replay::UnitId test) {
  const replay::Unit& own = pipeline[test];
  std::vector<MovedTest> places;
  if (own.code.sql.holes.size() != 1 || !own.limits.needs_dbt.empty() ||
      !TextOf(own.node->config, "where").empty() ||
      !Has(std::array{"accepted_values", "not_null", "unique"}, GenericNameOf(own)))
    return places;
  const replay::Unit* unit = &pipeline[own.code.sql.holes[0]];
  std::optional<std::size_t> column = TestedColumn(own, *unit);
  const std::string tested = column ? unit->clean.columns[*column].Quoted() : "";
  while (column && places.size() < kMostPlaces) {
    const auto sources = unit->lineage.outputs.find(unit->clean.columns[*column].name);
    if (sources == unit->lineage.outputs.end() || sources->second.size() != 1) break;
    const replay::UnitId target = pipeline.positions.at(sources->second.begin()->node);
    unit = &pipeline[target];
    column = unit->ColumnAt(sources->second.begin()->column);
    const auto is_that_test = [&](replay::UnitId id) {
      return pipeline[id].IsTest() && GenericNameOf(pipeline[id]) == GenericNameOf(own) &&
             TestedColumn(pipeline[id], *unit) == column;
    };
    if (!column || std::ranges::any_of(unit->children, is_that_test)) break;
    MovedTest& moved =
        places.emplace_back(test, target, unit->clean.columns[*column].name, own.code.sql);
    moved.sql.holes[0] = target;
    moved.sql.texts[0] +=
        fmt::format("(select {} as {} from ", unit->clean.columns[*column].Quoted(), tested);
    moved.sql.texts[1].insert(0, ") moved");
  }
  return places;
}

bool IsGreenAndAlive(replay::Replay& replay, int worker, const MovedTest& moved,
                     solve::Catalog& catalog, std::size_t table) {
  const replay::Pipeline& pipeline = replay.pipeline();
  const dbt::Node& node = *pipeline[moved.test].node;
  const auto hold = replay.Hold(worker);
  replay::Replayer& replayer = replay.replayer(worker);
  const auto status_on = [&](const std::string& relation) {
    auto status = replay::TestStatus::kError;
    const std::string rows = moved.sql.Render([&](replay::UnitId) { return relation; });
    warehouse::Refusal([&] {
      status = replay::StatusOf(node, replayer.connection().Ask(replay::StatusQuestion(
                                          replay.engine().dialect(), node, rows)));
    });
    return status;
  };
  // A sample cannot show that it is green on all the data.
  const replay::Unit& target = pipeline[moved.target];
  if (target.sample.is_sampled || target.limits.follows_chance ||
      status_on(target.clean.relation) != replay::TestStatus::kPass)
    return false;
  const TryChanges attempt = [&](const InputChanges& changes) {
    replay::Request request = changes.ToRequest(pipeline);
    request.scope = pipeline.Upstream({moved.target});
    request.prune = false;
    const replay::Trial trial = replay.Run(worker, request);
    if (!trial.refused.empty() || !trial.errors.empty() || trial.timed_out || trial.needs_dbt)
      return TrialResult::kQuiet;
    const replay::TestStatus status = status_on(replayer.RelationOf(moved.target));
    return status == replay::TestStatus::kWarn || status == replay::TestStatus::kFail
               ? TrialResult::kFiredAsItIs
               : TrialResult::kQuiet;
  };
  solve::CleanData data(catalog, replay.engine().dialect(), replayer.connection());
  bool is_alive = false;
  solve::ProposeRows(
      replay.copy().host(), catalog, data, table, [&](const solve::Proposal& proposal) {
        return is_alive = SmallestFiring(pipeline, proposal, true, attempt).has_value();
      });
  return is_alive;
}

}  // namespace firedamp::hunt
