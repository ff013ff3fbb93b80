#include "hunt/corruptions.hpp"

#include <cmath>

#include "core/clock.hpp"
#include "core/engine_message.hpp"
#include "core/hash.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "hunt/earlier_trials.hpp"

namespace firedamp::hunt {
namespace {

using replay::UnitId;

struct Job {
  const Planned* planned;
  std::string key;
  std::string key_of_change;  // Without what lies downstream.
  Settled settled;
  std::optional<Outcome> outcome;
  std::optional<UnitId> needs_dbt;
  std::string trouble;  // Why there is no outcome, though one was sought.
  bool is_over_budget = false;
};

class CorruptionRun {
 public:
  CorruptionRun(replay::Replay& replay, ResultCache& cache, Progress& progress,
                const Options& options, Hunt& hunt)
      : replay_(replay),
        pipeline_(replay.pipeline()),
        cache_(cache),
        earlier_(pipeline_, cache),
        progress_(progress),
        options_(options),
        hunt_(hunt) {}

  void Run(const std::vector<Planned>& plan) {
    const Stopwatch clock;
    std::vector<Job> jobs;
    jobs.reserve(plan.size());
    std::vector<Job*> waiting;
    for (const Planned& planned : plan) {
      Job& job = jobs.emplace_back(Job{&planned});
      if (IsWanted(job)) waiting.push_back(&job);
    }
    if (options_.budget_seconds) PutMostValuableFirst(waiting);
    hunt_.corruption_seconds = clock.Seconds();
    RunAll(waiting, options_.through_dbt);
    std::erase_if(waiting, [](const Job* job) { return !job->needs_dbt; });
    if (!waiting.empty() && IsAffordable(waiting)) RunAll(waiting, true);
    for (Job& job : jobs) {
      if (job.is_over_budget) hunt_.measured.scope = "budget";
      if (!job.trouble.empty())
        hunt_.measured.not_measured.push_back({job.planned->result.id, job.trouble});
      if (!job.outcome) continue;
      hunt_.measured.corruptions.push_back(job.planned->result);
      hunt_.measured.corruptions.back().outcome = std::move(*job.outcome);
    }
  }

 private:
  // Looks in the cache, under the keys of all that the damage can reach.
  bool IsWanted(Job& job) {
    const replay::Edit& edit = job.planned->edit;
    std::string basis = fmt::format(
        "{} {} {} {} {} {}", faults::kCatalogueVersion, static_cast<int>(job.planned->catalogue),
        static_cast<int>(job.planned->arrival), options_.through_dbt, options_.prune,
        ReplaceAll(edit.select.texts[0], pipeline_[edit.unit].clean.numbered, ""));
    if (replay_.local() != nullptr) basis += " local";
    job.key_of_change = Digest("change " + basis + pipeline_[edit.unit].key);
    job.settled = earlier_.Find(job.key_of_change);
    bool affected = !options_.changed;
    for (const UnitId id : ReachOf(pipeline_, *job.planned)) {
      basis += pipeline_[id].key;
      affected = affected || options_.changed->contains(id);
    }
    job.key = Digest(basis);
    const std::optional<Json> known = cache_.Find(job.key);
    if (!known) return affected;
    job.outcome = OutcomeFrom(*known);
    ++hunt_.reused;
    return false;
  }

  // By harm and reach for each node to rebuild. The more of a column's corruptions come before one,
  // the less it adds, so a short budget is spread over the project.
  void PutMostValuableFirst(std::vector<Job*>& jobs) const {
    std::map<const Job*, double> values;
    for (const Job* job : jobs) {
      const CorruptionResult& result = job->planned->result;
      values[job] = faults::HarmOf(result.name) * result.reach.Weight() /
                    std::sqrt(ReachOf(pipeline_, *job->planned).size());
    }
    const auto value_of = [&](const Job* job) { return values.at(job); };
    std::ranges::stable_sort(jobs, std::greater(), value_of);
    std::map<std::pair<std::string, std::vector<std::string>>, int> tried;
    for (const Job* job : jobs)
      values[job] /= ++tried[{job->planned->result.table, job->planned->result.column}];
    std::ranges::stable_sort(jobs, std::greater(), value_of);
  }

  bool IsAffordable(const std::vector<Job*>& jobs) {
    const replay::Unit& cause = pipeline_[*jobs[0]->needs_dbt];
    const std::optional<std::string> refusal = AffordDbt(
        replay_, progress_, options_, jobs.size(), "corruption",
        fmt::format("only dbt can rebuild {}, since {}", cause.name, cause.limits.needs_dbt));
    if (refusal) hunt_.measured.not_measured.push_back({cause.name, *refusal});
    return !refusal;
  }

  // Replay's null control passed over what only dbt can rebuild.
  void RunNullControlThroughDbt() {
    replay::Request control{.through_dbt = true};
    for (UnitId id = 0; id < pipeline_.nodes.size(); ++id) {
      if (!pipeline_[id].limits.needs_dbt.empty()) control.rebuild.insert(id);
    }
    if (control.rebuild.empty()) return;
    progress_.Stage("Running dbt with nothing corrupted", 0);
    replay::Trial trial = replay_.Run(0, control);
    if (trial.timed_out)
      Fail("dbt did not finish with nothing corrupted. Pass a longer --timeout.");
    for (const auto& [id, message] : trial.errors) trial.fired.insert(id);
    for (const UnitId id : pipeline_.Downstream(trial.fired)) {
      if (pipeline_[id].clean.is_green) unstable_.insert(pipeline_[id].id);
    }
  }

  void RunAll(const std::vector<Job*>& jobs, bool through_dbt) {
    if (jobs.empty()) return;
    if (through_dbt && !options_.IsOutOfTime()) RunNullControlThroughDbt();
    progress_.Stage(through_dbt ? "Running corruptions through dbt" : "Replaying corruptions",
                    jobs.size());
    const Stopwatch clock;
    replay_.ForEach(jobs.size(), [&](int worker, std::size_t at) {
      jobs[at]->is_over_budget = options_.IsOutOfTime();
      if (!jobs[at]->is_over_budget) RunOne(*jobs[at], worker, through_dbt);
      progress_.Step();
    });
    hunt_.corruption_seconds += clock.Seconds();
  }

  void RunOne(Job& job, int worker, bool through_dbt) {
    try {
      const Experiment experiment = RunPlanned(replay_, worker, *job.planned, options_.prune,
                                               through_dbt, through_dbt ? Settled() : job.settled);
      job.needs_dbt = experiment.trial.needs_dbt;
      if (job.needs_dbt) return;
      job.outcome = OutcomeOf(pipeline_, experiment);
      if (through_dbt)
        job.outcome->unstable.insert(job.outcome->unstable.end(), unstable_.begin(),
                                     unstable_.end());
      if (options_.prune) earlier_.Keep(job.key_of_change, experiment);
      // A busy machine can cause a time-out, so none is kept.
      if (!experiment.trial.ran_out_of_time) cache_.Keep(job.key, ToJson(*job.outcome));
    } catch (const warehouse::SqlError& error) {
      ThrowIfInterrupted();
      replay_.connection(worker).Execute("select 1");  // If it is gone, the hunt ends.
      job.trouble = std::string(kCouldNotRun) + EngineMessage(error.what());
    }
  }

  replay::Replay& replay_;
  const replay::Pipeline& pipeline_;
  ResultCache& cache_;
  EarlierTrials earlier_;
  Progress& progress_;
  const Options& options_;
  Hunt& hunt_;
  std::set<std::string> unstable_;
};

std::string Summary(const Outcome& outcome) {
  return outcome.fired.empty() ? NameOf(outcome.if_uncaught)
                               : "KILLED by " + Join(outcome.fired, ", ");
}

}  // namespace

std::optional<std::string> AffordDbt(const replay::Replay& replay, Progress& progress,
                                     const Options& options, std::size_t trials,
                                     const std::string& noun, const std::string& why) {
  const double rounds = std::ceil(static_cast<double>(trials) / replay.threads()) + 1;
  const double minutes = rounds * 2 * replay.baseline().dbt_seconds / 60;
  const std::string time = Count(std::llround(std::ceil(minutes)), "minute");
  if (minutes > options.dbt_minutes) {
    return fmt::format(
        "{} not run: {}. They would take about {}; pass --dbt-minutes {} to allow that, "
        "with room for a slower run",
        Count(trials, noun + " was", noun + "s were"), why, time,
        std::llround(std::ceil(minutes * 1.5)));
  }
  progress.Warn(fmt::format("{} must go through real dbt, which will take about {}: {}.",
                            Count(trials, noun), time, why));
  return std::nullopt;
}

void RunCorruptions(replay::Replay& replay, ResultCache& cache, Progress& progress,
                    const Options& options, const std::vector<Planned>& plan, Hunt& hunt) {
  CorruptionRun(replay, cache, progress, options, hunt).Run(plan);
}

void Verify(replay::Replay& replay, Progress& progress, std::size_t sample,
            const std::vector<Planned>& plan, Hunt& hunt) {
  std::vector<const CorruptionResult*> chosen;
  for (const CorruptionResult& result : hunt.measured.corruptions) {
    const Verdict verdict = result.outcome.if_uncaught;
    const bool has_effect = verdict != Verdict::kNoOp || !result.outcome.fired.empty();
    if (!result.outcome.through_dbt && has_effect && verdict != Verdict::kTimedOut)
      chosen.push_back(&result);
  }
  std::ranges::sort(chosen, {}, [](const CorruptionResult* result) { return Hash64(result->id); });
  chosen.resize(std::min(sample, chosen.size()));
  if (chosen.empty()) return;
  progress.Stage("Verifying through dbt", chosen.size());
  std::vector<std::string> by_dbt(chosen.size());
  ParallelFor(chosen.size(), replay.threads(), [&](int worker, std::size_t at) {
    const auto planned = std::ranges::find(plan, chosen[at]->order,
                                           [](const Planned& each) { return each.result.order; });
    by_dbt[at] =
        Summary(OutcomeOf(replay.pipeline(), RunPlanned(replay, worker, *planned, true, true)));
    progress.Step();
  });
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    if (by_dbt[at] == Summary(chosen[at]->outcome)) continue;
    hunt.measured.not_measured.push_back(
        {chosen[at]->id, fmt::format("replay and dbt disagree: replay gave {}, and dbt {}. Use "
                                     "--executor dbt on this project",
                                     Summary(chosen[at]->outcome), by_dbt[at])});
  }
  hunt.verified = chosen.size();
}

}  // namespace firedamp::hunt
