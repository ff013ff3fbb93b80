#include "hunt/experiment.hpp"

#include "core/engine_message.hpp"
#include "core/text.hpp"

namespace firedamp::hunt {
namespace {

constexpr int kRepeatsForChance = 4;

// An engine's message may quote a value of the user's, so only its kind is kept.
std::string KindOfError(const std::string& message) {
  if (std::string kind = KindOfEngineError(message); !kind.empty()) return kind;
  return message.starts_with("its ") ? message : "the engine raised an error";
}

void CheckAgainstChance(replay::Replay& replay, int worker, replay::Request request,
                        Experiment& experiment) {
  const replay::Pipeline& pipeline = replay.pipeline();
  for (int repeat = 1; repeat <= kRepeatsForChance; ++repeat) {
    std::set<replay::UnitId> doubted = experiment.trial.fired;
    std::erase_if(doubted,
                  [&](replay::UnitId test) { return !pipeline[test].limits.follows_chance; });
    if (doubted.empty()) return;
    request.scope = pipeline.Upstream(doubted);
    request.seed = repeat / (kRepeatsForChance + 3.0);
    replay::Request control{.scope = request.scope, .seed = request.seed};
    for (const replay::UnitId id : *request.scope) {
      if (pipeline[id].limits.is_volatile) control.rebuild.insert(id);
    }
    experiment.unstable.merge(replay.Run(worker, control).fired);
    request.through_dbt = false;
    replay::Trial again = replay.Run(worker, request);
    if (again.needs_dbt) {
      request.through_dbt = true;
      again = replay.Run(worker, request);
      ++repeat;  // Each takes seconds.
    }
    experiment.trial.ran_out_of_time |= again.ran_out_of_time;
    for (const replay::UnitId test : doubted) {
      if (!again.fired.contains(test) || experiment.unstable.contains(test))
        experiment.trial.fired.erase(test);
    }
  }
}

// With no scope.
replay::Request RequestWithComparisons(const replay::Pipeline& pipeline, const Planned& planned) {
  replay::Request request = planned.ToRequest();
  request.compare_with_full_refresh = request.second_run;
  const bool is_damage = !request.second_run || planned.arrival == faults::Arrival::kDamage;
  request.find_repaired = is_damage && planned.catalogue == faults::Catalogue::kFull &&
                          planned.change.action != faults::Change::Action::kDelete;
  if (planned.arrival != faults::Arrival::kDamage) return request;
  for (const auto& [column, value] : planned.change.set)
    request.restamped.insert({pipeline[planned.edit.unit].id, column});
  return request;
}

std::set<replay::UnitId> StillToRun(const replay::Pipeline& pipeline, const replay::Edit& edit,
                                    const Settled& settled) {
  std::set<replay::UnitId> worth =
      pipeline.WorthRunning(pipeline.Spread({{edit.unit, edit.at_most}}));
  if (settled.units == nullptr) return worth;
  std::erase_if(worth,
                [&](replay::UnitId id) { return id != edit.unit && settled.units->contains(id); });
  return pipeline.Upstream(worth);
}

// A few rows may change nothing by luck, as when none of them is the largest.
bool IsRepairedInEveryRow(replay::Replay& replay, int worker, const Planned& planned) {
  if (planned.IsSecondRun() || planned.change.where == "true") return true;
  const faults::Table table = faults::TableOf(replay.pipeline(), planned.edit.unit);
  const replay::Edit edit = EditOf(table, InEveryRow(table, planned.change));
  return replay
      .Try(worker, {.edits = {edit},
                    .scope = std::set{table.unit},
                    .find_repaired = true,
                    .ignore_constraints = true})
      .repaired;
}

std::string DetailOf(const std::vector<UnlikeFullRefresh>& unlike) {
  std::vector<std::string> models;
  models.reserve(unlike.size());
  for (const UnlikeFullRefresh& each : unlike) models.push_back(each.model);
  return fmt::format("{} then {} from a full refresh", ListSome(models, 3),
                     models.size() == 1 ? "differs" : "differ");
}

}  // namespace

Experiment RunExperiment(replay::Replay& replay, int worker, replay::Request request,
                         bool through_dbt) {
  request.through_dbt = through_dbt;
  Experiment experiment{replay.Try(worker, request), {}, through_dbt};
  if (!experiment.trial.needs_dbt) CheckAgainstChance(replay, worker, request, experiment);
  return experiment;
}

Experiment RunPlanned(replay::Replay& replay, int worker, const Planned& planned, bool prune,
                      bool through_dbt, const Settled& settled) {
  const replay::Pipeline& pipeline = replay.pipeline();
  const replay::Edit& edit = planned.edit;
  replay::Request request = RequestWithComparisons(pipeline, planned);
  request.prune = prune;
  if (request.second_run) {
    request.scope = ReachOf(pipeline, planned);
  } else if (prune) {
    request.scope = StillToRun(pipeline, edit, settled);
    request.find_repaired &= settled.fired.empty();
  }
  Experiment experiment = RunExperiment(replay, worker, request, through_dbt);
  experiment.trial.fired.insert(settled.fired.begin(), settled.fired.end());
  experiment.arrival = planned.arrival;
  replay::Trial& trial = experiment.trial;
  if (through_dbt && (request.second_run || (request.find_repaired && trial.fired.empty()))) {
    std::set<replay::UnitId> needed = {edit.unit};
    for (const replay::UnitId id :
         request.second_run ? *request.scope : std::set<replay::UnitId>()) {
      if (pipeline[id].code.later_run) needed.insert(id);
    }
    request.scope = pipeline.Upstream(needed);
    const replay::Trial replayed = replay.Run(worker, request);
    trial.repaired = replayed.repaired && trial.fired.empty();
    trial.unlike_full_refresh = replayed.unlike_full_refresh;
  }
  trial.repaired = trial.repaired && IsRepairedInEveryRow(replay, worker, planned);
  // A model that this input does not feed is judged with its own.
  std::erase_if(trial.unlike_full_refresh, [&](const auto& each) {
    return !pipeline.Upstream({each.first}).contains(edit.unit);
  });
  return experiment;
}

Outcome OutcomeOf(const replay::Pipeline& pipeline, const Experiment& experiment) {
  const replay::Trial& trial = experiment.trial;
  Outcome outcome{.through_dbt = experiment.through_dbt && trial.changed};
  for (const replay::UnitId test : trial.fired) outcome.fired.push_back(pipeline[test].id);
  for (const replay::UnitId test : experiment.unstable)
    outcome.unstable.push_back(pipeline[test].id);
  for (const auto& [model, rows] : trial.unlike_full_refresh)
    outcome.unlike_full_refresh.push_back(
        {pipeline[model].name, rows.incremental, rows.full_refresh});
  const auto conclude = [&](Verdict verdict, std::string detail) {
    outcome.if_uncaught = verdict;
    outcome.detail = std::move(detail);
    return outcome;
  };
  if (trial.timed_out && experiment.through_dbt)
    return conclude(Verdict::kTimedOut, "dbt was stopped");
  if (trial.timed_out) {
    return conclude(
        Verdict::kTimedOut,
        pipeline[*trial.timed_out].name +
            (trial.ran_out_of_time ? " was cancelled" : " was stopped, as its rows multiplied"));
  }
  if (trial.breaks_constraint)
    return conclude(Verdict::kNoOp, "the raw table would refuse it: " + trial.refused);
  if (!trial.refused.empty())
    return conclude(Verdict::kNoOp, "the column cannot hold such a value");
  if (!trial.errors.empty()) {
    const auto& [unit, message] = *trial.errors.begin();
    return conclude(Verdict::kBrokeTheRun,
                    fmt::format("{} failed: {}", pipeline[unit].name, KindOfError(message)));
  }
  const bool is_unlike = !outcome.unlike_full_refresh.empty();
  if (experiment.arrival == faults::Arrival::kNothing && !is_unlike)
    return conclude(Verdict::kNoOp, "no model then differs from a full refresh");
  if (!trial.changed) return conclude(Verdict::kNoOp, "no row changed");
  if (trial.undone) return conclude(Verdict::kUndone, "the rebuild replaced the damaged rows");
  outcome.handled =
      trial.repaired || (experiment.arrival == faults::Arrival::kSoundRows && !is_unlike);
  if (trial.repaired)
    return conclude(Verdict::kUndone, "the models repair it, so the last of them are unchanged");
  if (outcome.handled)
    return conclude(Verdict::kUndone, "no model then differs from a full refresh");
  return conclude(Verdict::kSurvived, is_unlike ? DetailOf(outcome.unlike_full_refresh) : "");
}

}  // namespace firedamp::hunt
