#include "hunt/decide.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "hunt/proposal_trials.hpp"
#include "hunt/reasons.hpp"
#include "hunt/search.hpp"
#include "hunt/tables_to_solve.hpp"
#include "solve/engine_rules.hpp"

namespace firedamp::hunt {
namespace {

constexpr int kMostTrialsThroughDbt = 4;
constexpr double kPatienceForProposals = 6;  // They are few, and one may add millions of rows.

// Runs the solver's proposals for one test.
struct ProposalRunner {
  replay::Replay& replay;
  int worker;
  replay::UnitId test;
  int trials_through_dbt;
  int trials = 0;
  bool is_unstable = false;
  bool was_cut_short = false;
  bool needed_dbt = false;

  TrialResult Run(const InputChanges& changes) {
    replay::Request request = changes.ToRequest(replay.pipeline());
    request.scope = replay.pipeline().Upstream({test});
    request.patience = kPatienceForProposals;
    ++trials;
    Experiment experiment = RunExperiment(replay, worker, request, false);
    const bool takes_dbt = experiment.trial.needs_dbt.has_value();
    needed_dbt |= takes_dbt;
    if (takes_dbt && trials_through_dbt-- > 0) {
      request.scope.reset();
      experiment = RunExperiment(replay, worker, request, true);
    }
    is_unstable |= experiment.unstable.contains(test);
    was_cut_short |= experiment.trial.ran_out_of_time;
    if (!experiment.trial.fired.contains(test)) return TrialResult::kQuiet;
    return takes_dbt ? TrialResult::kFiredAsItIs : TrialResult::kFired;
  }
};

Finding Alive(const replay::Pipeline& pipeline, const InputChanges& changes, Witness witness,
              int attempts) {
  Firing firing{.name = "directed", .story = witness.story};
  std::set<std::string> columns;
  for (const auto& [input, own] : changes.inputs) {
    if (firing.table.empty()) firing.table = pipeline[input].name;
    for (const faults::Change& change : own) {
      for (const auto& [name, value] : change.set) columns.insert(name);
    }
  }
  if (columns.size() == 1 && changes.inputs.size() == 1) firing.column = *columns.begin();
  return {.status = Status::kAlive,
          .firing = std::move(firing),
          .attempts = attempts,
          .witness = std::move(witness)};
}

bool SeesCollation(const replay::Pipeline& pipeline) {
  return std::ranges::any_of(pipeline.nodes, [](const replay::Unit& unit) {
    return sql::HasWord(unit.code.tokens, {"collate"}) ||
           std::ranges::any_of(unit.clean.columns, &warehouse::Column::is_collated);
  });
}

std::vector<MovedTest> MovesOf(const replay::Pipeline& pipeline,
                               const std::vector<replay::UnitId>& tests) {
  std::vector<MovedTest> moves;
  for (const replay::UnitId test : tests)
    std::ranges::move(PlacesUpstream(pipeline, test), std::back_inserter(moves));
  return moves;
}

}  // namespace

Decider::Decider(replay::Replay& replay, const config::Config& config,
                 const std::vector<replay::UnitId>& tests, bool may_use_dbt)
    : replay_(replay),
      config_(config),
      may_use_dbt_(may_use_dbt),
      moved_tests_(MovesOf(replay.pipeline(), tests)),
      rules_(
          solve::RulesOf(replay.engine(), replay.connection(0), SeesCollation(replay.pipeline()))),
      catalog_(
          TablesToSolve(replay.pipeline(), replay.engine().dialect(), rules_, config, moved_tests_),
          replay.copy().parser(), rules_, solve::ScalarFunctionsOf(rules_, replay.connection(0))),
      attempts_(replay, tests) {}

std::pair<solve::Proof, std::optional<Reason>> Decider::TryProof(int worker, replay::UnitId test) {
  const replay::Pipeline& pipeline = replay_.pipeline();
  solve::CleanData data(catalog_, replay_.engine().dialect(), replay_.connection(worker));
  const solve::Proof proof = solve::Prove(replay_.copy().host(), catalog_, test, &data);
  // A test that reads nothing may have been compiled from something that can change.
  const bool is_dead = proof.outcome == solve::Outcome::kImpossible &&
                       !(pipeline[test].parents.empty() && catalog_[test].varies_by_itself);
  if (!is_dead) return {proof, std::nullopt};
  const Places places(replay_.copy().host(), replay_.copy().project(), replay_.baseline().manifest);
  return {proof, ReasonFor(pipeline, test, proof, places)};
}

Decision Decider::Decide(int worker, replay::UnitId test) {
  auto [proof, reason] = TryProof(worker, test);
  if (reason && !proof.is_vacuous) reason->advice += AdviceToAdd(worker, test);
  std::set<std::string> obstacles = proof.obstacles;
  if (proof.outcome == solve::Outcome::kOverBudget) obstacles.insert(solve::kSolverBudget);
  Decision decision = reason ? Decision{{.status = Status::kDead, .reason = *reason}, true}
                             : FindWitness(worker, test, std::move(obstacles),
                                           proof.outcome != solve::Outcome::kNoSolver);
  if (decision.finding.status == Status::kUndecided) decision.may_be_kept &= !proof.was_interrupted;
  attempts_.Finish(test);
  return decision;
}

std::string Decider::AdviceToAdd(int worker, replay::UnitId test) {
  const replay::Pipeline& pipeline = replay_.pipeline();
  for (std::size_t at = 0; at < moved_tests_.size(); ++at) {
    const MovedTest& moved = moved_tests_[at];
    const std::size_t table = pipeline.nodes.size() + at;
    if (moved.test != test ||
        solve::Prove(replay_.copy().host(), catalog_, table).outcome == solve::Outcome::kImpossible)
      continue;
    if (!IsGreenAndAlive(replay_, worker, moved, catalog_, table)) break;
    return fmt::format(" To see bad data too, add it to {}.{}, where it passes today and can fail.",
                       pipeline[moved.target].name, moved.column);
  }
  return "";
}

Decision Decider::FindWitness(int worker, replay::UnitId test, std::set<std::string> obstacles,
                              bool has_solver) {
  const replay::Pipeline& pipeline = replay_.pipeline();
  WitnessWriter writer(replay_, worker, config_);
  ProposalRunner runner{replay_, worker, test, may_use_dbt_ ? kMostTrialsThroughDbt : 0};
  solve::CleanData data(catalog_, replay_.engine().dialect(), replay_.connection(worker));
  std::optional<InputChanges> found;
  const auto fires = [&](const solve::Proposal& proposal) {
    found = SmallestFiring(pipeline, proposal, runner.trials >= attempts_.AllowedFor(test),
                           [&](const InputChanges& changes) { return runner.Run(changes); });
    return found || runner.is_unstable;
  };
  const solve::Proposing proposing =
      has_solver ? solve::ProposeRows(replay_.copy().host(), catalog_, data, test, fires)
                 : solve::Proposing();
  if (runner.is_unstable) return {{Status::kUnstable}, true};
  if (found)
    return {Alive(pipeline, *found, writer.Write(*found, StoryOf(pipeline, *found), true),
                  runner.trials),
            true};

  const SearchResult search = Search(attempts_, worker, test);
  const int attempts = runner.trials + search.attempts;
  if (search.unstable) return {{Status::kUnstable}, true};
  if (search.fired)
    return {Alive(pipeline, search.fired->changes,
                  writer.Write(search.fired->changes, search.fired->story, false), attempts),
            true};

  obstacles.insert(proposing.obstacles.begin(), proposing.obstacles.end());
  const bool ran_out_of_time = runner.was_cut_short || search.ran_out_of_time;
  std::string why = fmt::format("no proof was found, and {} did not fire it",
                                Count(attempts, "change", "changes"));
  if (!obstacles.empty())
    why += ". In the way: " + ListSome({obstacles.begin(), obstacles.end()}, 5);
  if (ran_out_of_time) why += ". An attempt ran out of time: hunt again, with a higher --timeout";
  if (!has_solver) why += ". The solver is not installed: run `pip install z3-solver`";
  return {{.status = Status::kUndecided, .why = std::move(why), .attempts = attempts},
          has_solver && !ran_out_of_time && !proposing.was_interrupted,
          runner.needed_dbt && !may_use_dbt_};
}

}  // namespace firedamp::hunt
