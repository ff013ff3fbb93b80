#include "hunt/hunt.hpp"

#include "core/clock.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "hunt/corruptions.hpp"
#include "hunt/decide.hpp"
#include "hunt/masking.hpp"
#include "hunt/places.hpp"
#include "hunt/starting_state.hpp"
#include "hunt/witnesses.hpp"

namespace firedamp::hunt {
namespace {

using replay::UnitId;

constexpr int kMostTestsDecidedAtOnce = 8;  // Each has a solver of its own.

constexpr const char* kOverBudget = "the budget ran out before it was decided";

Finding NeverFired(const TestResult& test, const char* text) {
  return {.status = Status::kDead,
          .reason = {.kind = "unreached",
                     .node = test.name,
                     .text = text,
                     .advice = "Hunt with the full catalogue and no limit before you touch it."}};
}

void PlaceReason(const replay::Replay& replay, TestResult& test) {
  const replay::Pipeline& pipeline = replay.pipeline();
  const Places places(replay.copy().host(), replay.copy().project(), replay.baseline().manifest);
  Reason& reason = test.finding.reason;
  std::tie(reason.file, reason.line) = std::pair(test.file, test.line);
  for (const UnitId id : pipeline.Upstream({pipeline.positions.at(test.id)})) {
    const replay::Unit& unit = pipeline[id];
    if (unit.IsInput() || unit.name != reason.node || !unit.node->file.ends_with(".sql")) continue;
    std::tie(reason.file, reason.line) =
        std::pair(places.FileOf(*unit.node), places.LineOfSql(*unit.node, reason.expression));
  }
}

// Returns whether any was passed over as unaffected by the change.
bool JudgeSurvivors(replay::Replay& replay, ResultCache& cache, Progress& progress,
                    const Options& options, Hunt& hunt) {
  const replay::Pipeline& pipeline = replay.pipeline();
  std::set<std::string> fired;
  for (const CorruptionResult& corruption : hunt.measured.corruptions) {
    fired.insert(corruption.outcome.fired.begin(), corruption.outcome.fired.end());
  }
  std::string masks;
  for (const UnitId input : pipeline.With(replay::Unit::Role::kInput)) {
    for (const std::string& column : MaskedColumns(options.config, pipeline, input))
      masks += pipeline[input].id + " " + column + "\n";
  }
  const bool may_use_dbt = options.dbt_minutes > 0 && hunt.measured.not_measured.empty();
  const auto key_of = [&](const TestResult& test, bool lacked_dbt) {
    return Digest(fmt::format("decision 1 {} {} {}{}", faults::kCatalogueVersion,
                              pipeline[test.id].key, masks, lacked_dbt ? "without dbt" : ""));
  };
  const bool is_classic = options.catalogue == faults::Catalogue::kClassic;
  const bool all_corrupted = hunt.measured.corruptions.size() == hunt.measured.whole_plan;
  bool passed_over = false;
  std::vector<TestResult*> unfired;
  for (std::size_t at = options.shard; at < hunt.measured.tests.size(); at += options.shards) {
    TestResult& test = hunt.measured.tests[at];
    if (!test.is_green || fired.contains(test.id)) continue;
    const bool unaffected =
        options.changed && !options.changed->contains(pipeline.positions.at(test.id));
    std::optional<Json> known = is_classic ? std::nullopt : cache.Find(key_of(test, false));
    if (!known && !is_classic && !may_use_dbt) known = cache.Find(key_of(test, true));
    if (test.inputs.empty() && is_classic) {
      test.finding.why = "no raw input feeds it, so there is nothing to corrupt";
    } else if (known) {
      test.finding = FindingFrom(*known);
    } else if (unaffected && (!is_classic || !all_corrupted)) {
      test.finding.why = kUnaffected;
      passed_over = true;
    } else if (is_classic || hunt.measured.IsCutShort()) {
      test.finding = NeverFired(
          test, "the short classic catalogue never fired it, which does not show that nothing can");
    } else {
      unfired.push_back(&test);
    }
  }
  if (!unfired.empty()) progress.Stage("Deciding the tests that nothing fired", unfired.size());
  std::vector<UnitId> ids;
  for (const TestResult* test : unfired) ids.push_back(pipeline.positions.at(test->id));
  std::optional<Decider> decider;
  if (!ids.empty()) decider.emplace(replay, options.config, ids, may_use_dbt);
  const auto decide = [&](int worker, std::size_t at) {
    if (options.IsOutOfTime()) {
      unfired[at]->finding.why = kOverBudget;
      return;
    }
    const Decision decision = decider->Decide(worker, ids[at]);
    unfired[at]->finding = decision.finding;
    if (decision.may_be_kept)
      cache.Keep(key_of(*unfired[at], decision.lacked_dbt), ToJson(decision.finding));
    progress.Step();
  };
  replay.ForEach(unfired.size(), decide, kMostTestsDecidedAtOnce);
  for (TestResult& test : hunt.measured.tests) {
    if (test.finding.status == Status::kDead) PlaceReason(replay, test);
    if (test.finding.why == kOverBudget) hunt.measured.scope = "budget";
  }
  return passed_over;
}

}  // namespace

std::vector<UnitId> InputsToCorrupt(replay::Replay& replay, faults::Catalogue catalogue) {
  const replay::Pipeline& pipeline = replay.pipeline();
  std::vector<UnitId> inputs = pipeline.With(replay::Unit::Role::kInput);
  if (const auto selected = replay.sandbox().Selected()) {
    std::set<UnitId> picked;
    for (const auto& [id, unit] : pipeline.positions) {
      if (selected->contains(id)) picked.insert(unit);
    }
    picked = pipeline.Upstream(picked);
    std::erase_if(inputs, [&](UnitId input) { return !picked.contains(input); });
  }
  if (catalogue == faults::Catalogue::kFull)
    std::erase_if(inputs, [&](UnitId input) { return pipeline[input].IsUnread(); });
  std::ranges::sort(inputs, {}, [&](UnitId input) { return pipeline[input].name; });
  return inputs;
}

Hunt RunHunt(replay::Replay& replay, ResultCache& cache, Progress& progress,
             const Options& options) {
  const std::vector<UnitId> inputs = InputsToCorrupt(replay, options.catalogue);
  Hunt hunt{StartingState(replay, inputs)};
  Measurements& measured = hunt.measured;
  measured.catalogue = options.catalogue == faults::Catalogue::kClassic ? "classic" : "full";
  measured.executor = options.through_dbt ? "dbt" : "replay";
  progress.Stage("Planning", 0);
  Plan plan = MakePlan(replay, cache, inputs, options.catalogue);
  std::ranges::copy(plan.left_out, std::back_inserter(measured.left_out));
  measured.whole_plan = plan.corruptions.size();
  if (options.limit && *options.limit < plan.corruptions.size()) {
    plan.corruptions.resize(*options.limit);
    measured.scope = "limit";
  }
  std::erase_if(plan.corruptions, [&](const Planned& each) {
    return each.result.order % options.shards != options.shard;
  });

  RunCorruptions(replay, cache, progress, options, plan.corruptions, hunt);
  Verify(replay, progress, options.verify, plan.corruptions, hunt);
  const Stopwatch clock;
  AddWitnesses(replay, options.config, plan.corruptions, measured);
  const bool passed_over = JudgeSurvivors(replay, cache, progress, options, hunt);
  hunt.directed_seconds = clock.Seconds();
  const bool some_skipped = passed_over || measured.corruptions.size() < plan.corruptions.size();
  if (options.changed && some_skipped && !measured.IsCutShort()) measured.scope = "changed";
  std::ranges::sort(measured.not_measured, {}, &Note::node);
  cache.Tidy();
  return hunt;
}

}  // namespace firedamp::hunt
