#include "mutate/mutate.hpp"

#include "core/clock.hpp"
#include "core/engine_message.hpp"
#include "core/hash.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "hunt/corruptions.hpp"
#include "hunt/decide.hpp"
#include "hunt/starting_state.hpp"
#include "mutate/judge.hpp"
#include "replay/effect.hpp"

namespace firedamp::mutate {
namespace {

struct Job {
  const Planned* planned;
  std::string key;
  std::optional<Outcome> outcome;
  std::string needs_dbt;
  std::string trouble;  // Why there is no outcome, though one was sought.
};

std::string VerdictInWords(const Outcome& outcome) {
  return hunt::NameOf(outcome.verdict) +
         (outcome.caught_by.empty() ? "" : " by " + Join(outcome.caught_by, ", "));
}

class MutantRun {
 public:
  MutantRun(replay::Replay& replay, hunt::ResultCache& cache, Progress& progress,
            const hunt::Options& options)
      : replay_(replay), cache_(cache), progress_(progress), options_(options), judge_(replay) {}

  Run Perform(const Plan& plan) && {
    const std::size_t wanted = std::min(plan.mutants.size(), options_.limit.value_or(SIZE_MAX));
    std::vector<Job> jobs;
    for (std::size_t at = options_.shard; at < wanted; at += options_.shards)
      jobs.push_back({&plan.mutants[at], KeyOf(plan.mutants[at])});
    std::vector<Job*> waiting;
    for (Job& job : jobs) {
      if (const std::optional<Json> known = cache_.Find(job.key)) job.outcome = OutcomeFrom(*known);
      if (!job.outcome) waiting.push_back(&job);
    }
    run_.reused = jobs.size() - waiting.size();
    RunAll(waiting, options_.through_dbt);
    std::erase_if(waiting, [](const Job* job) { return job->needs_dbt.empty(); });
    if (!waiting.empty() && IsAffordable(waiting)) RunAll(waiting, true);
    for (Job& job : jobs) {
      if (!job.trouble.empty())
        report_.not_measured.push_back({job.planned->mutant.id, job.trouble});
      if (job.outcome) report_.mutants.emplace_back(job.planned->mutant).outcome = *job.outcome;
    }
    Verify(jobs);
    return std::move(run_);
  }

 private:
  // Of the edit, and of all that it can reach.
  std::string KeyOf(const Planned& planned) {
    std::string& reach = reaches_[planned.model->unit];
    if (reach.empty()) {
      const replay::Pipeline& pipeline = replay_.pipeline();
      for (const replay::UnitId id : pipeline.Downstream({planned.model->unit}))
        reach += pipeline[id].key +
                 Join(replay::ExposuresOf(replay_.baseline().manifest, pipeline[id]), " ");
      for (const UnitTest& test : planned.model->unit_tests)
        reach += test.id + replay_.baseline().unit_tests.at(test.id).query;
      reach = Digest(reach);
    }
    return Digest(fmt::format("mutant 1 {} {} {}", options_.through_dbt, reach, planned.file_text));
  }

  bool IsAffordable(const std::vector<Job*>& jobs) {
    const std::optional<std::string> refusal =
        hunt::AffordDbt(replay_, progress_, options_, jobs.size(), "mutant", jobs[0]->needs_dbt);
    if (refusal) report_.not_measured.push_back({jobs[0]->planned->mutant.model, *refusal});
    return !refusal;
  }

  void RunAll(const std::vector<Job*>& jobs, bool through_dbt) {
    if (jobs.empty()) return;
    progress_.Stage(through_dbt ? "Running mutants through dbt" : "Replaying mutants", jobs.size());
    const Stopwatch clock;
    ParallelFor(jobs.size(), replay_.threads(), [&](int worker, std::size_t at) {
      RunOne(*jobs[at], worker, through_dbt);
      progress_.Step();
    });
    run_.seconds += clock.Seconds();
  }

  void RunOne(Job& job, int worker, bool through_dbt) {
    try {
      Judge::Result result = judge_.Run(worker, *job.planned, through_dbt);
      job.needs_dbt = result.needs_dbt;
      if (!job.needs_dbt.empty()) return;
      job.outcome = std::move(result.outcome);
      if (result.may_be_kept) cache_.Keep(job.key, ToJson(*job.outcome));
    } catch (const warehouse::SqlError& error) {
      ThrowIfInterrupted();
      replay_.replayer(worker).connection().Execute("select 1");  // If it is gone, the run ends.
      job.trouble = std::string(kCouldNotRun) + EngineMessage(error.what());
    }
  }

  void Verify(std::vector<Job> jobs) {
    std::erase_if(jobs, [](const Job& job) {
      return !job.outcome || job.outcome->through_dbt ||
             job.outcome->verdict == hunt::Verdict::kTimedOut;
    });
    std::ranges::sort(jobs, {}, [](const Job& job) { return Hash64(job.planned->mutant.id); });
    jobs.resize(report_.verified = std::min(options_.verify, jobs.size()));
    if (jobs.empty()) return;
    progress_.Stage("Verifying through dbt", jobs.size());
    std::vector<std::string> by_dbt(jobs.size());
    ParallelFor(jobs.size(), replay_.threads(), [&](int worker, std::size_t at) {
      by_dbt[at] = VerdictInWords(judge_.Run(worker, *jobs[at].planned, true).outcome);
      progress_.Step();
    });
    for (std::size_t at = 0; at < jobs.size(); ++at) {
      const std::string replayed = VerdictInWords(jobs[at].outcome.value());
      if (by_dbt[at] == replayed) continue;
      report_.not_measured.push_back(
          {jobs[at].planned->mutant.id,
           fmt::format("replay gave {}, and dbt {}. Use --executor dbt on this project", replayed,
                       by_dbt[at])});
    }
  }

  replay::Replay& replay_;
  hunt::ResultCache& cache_;
  Progress& progress_;
  const hunt::Options& options_;
  Judge judge_;
  std::map<replay::UnitId, std::string> reaches_;
  Run run_;
  Report& report_ = run_.report;
};

// A test that is not green on the real code can kill nothing, and a reader should know why.
void NoteIdleUnitTests(const replay::Replay& replay, const Plan& plan, Report& report) {
  std::set<std::string> models;
  for (const Planned& planned : plan.mutants)
    models.insert(replay.pipeline()[planned.model->unit].id);
  for (const auto& [id, run] : replay.baseline().unit_tests) {
    const dbt::Node* test = replay.baseline().manifest.Find(id);
    if (run.status != "pass" && test != nullptr && !test->parents.empty() &&
        models.contains(test->parents[0]))
      report.not_mutated.push_back(
          {test->name, "this unit test does not pass on the real code, so it was not run"});
  }
}

}  // namespace

Run RunMutants(replay::Replay& replay, hunt::ResultCache& cache, Progress& progress,
               const Plan& plan, const hunt::Options& options) {
  Run run = MutantRun(replay, cache, progress, options).Perform(plan);
  Report& report = run.report;
  report.project = replay.copy().project().name;
  report.not_mutated = plan.not_mutated;
  NoteIdleUnitTests(replay, plan, report);
  for (const hunt::Note& broken : hunt::BrokenNodes(replay.sandbox(), replay.sandbox().Selected()))
    report.not_measured.push_back({broken.node, "dbt cannot build it: " + broken.why});
  return run;
}

std::vector<ShieldedTest> FindShieldedTests(replay::Replay& replay, hunt::ResultCache& cache,
                                            Progress& progress, const Plan& plan,
                                            const hunt::Options& options) {
  const replay::Pipeline& pipeline = replay.pipeline();
  std::set<replay::UnitId> mutated;
  for (const Planned& planned : plan.mutants) mutated.insert(planned.model->unit);
  const auto key_of = [&](replay::UnitId test) {
    return Digest("shielded 1 " + pipeline[test].key);
  };
  std::vector<replay::UnitId> tests;
  for (const replay::UnitId id : pipeline.Downstream(mutated)) {
    if (pipeline[id].clean.is_green && id % options.shards == options.shard) tests.push_back(id);
  }
  std::vector<replay::UnitId> unknown = tests;
  std::erase_if(unknown, [&](replay::UnitId test) { return cache.Find(key_of(test)).has_value(); });
  if (!unknown.empty()) {
    progress.Stage("Finding the shielded tests", unknown.size());
    hunt::Decider decider(replay, options.config, {}, false);
    ParallelFor(unknown.size(), replay.threads(), [&](int worker, std::size_t at) {
      const auto [proof, reason] = decider.TryProof(worker, unknown[at]);
      if (proof.outcome != solve::Outcome::kNoSolver && !proof.was_interrupted)
        cache.Keep(key_of(unknown[at]), reason && !proof.is_vacuous);
      progress.Step();
    });
  }
  std::vector<ShieldedTest> shielded;
  for (const replay::UnitId test : tests) {
    if (cache.Find(key_of(test)).value_or(false) == true)
      shielded.push_back({pipeline[test].id, pipeline[test].name});
  }
  std::ranges::sort(shielded, {}, &ShieldedTest::id);
  return shielded;
}

}  // namespace firedamp::mutate
