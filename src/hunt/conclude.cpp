#include "hunt/conclude.hpp"

#include <map>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "faults/catalogue.hpp"

namespace firedamp::hunt {
namespace {

using Names = std::set<std::string>;

struct Tally {
  Names unstable;
  std::map<std::string, std::vector<const CorruptionResult*>> catches;  // By test.
  Names corrupted;
  std::vector<JudgedCorruption> corruptions;
};

Tally TallyCorruptions(const Measurements& measured) {
  Tally tally;
  Names credited;
  for (const CorruptionResult& corruption : measured.corruptions) {
    tally.unstable.insert(corruption.outcome.unstable.begin(), corruption.outcome.unstable.end());
  }
  for (const TestResult& test : measured.tests) {
    if (test.finding.status == Status::kUnstable) tally.unstable.insert(test.id);
    if (test.is_green && !tally.unstable.contains(test.id)) credited.insert(test.id);
  }
  for (const CorruptionResult& corruption : measured.corruptions) {
    std::vector<std::string> caught_by = corruption.outcome.fired;
    std::erase_if(caught_by, [&](const std::string& test) { return !credited.contains(test); });
    std::ranges::sort(caught_by);
    for (const std::string& test : caught_by) tally.catches[test].push_back(&corruption);
    const bool is_stale = caught_by.empty() && !corruption.stale_sources.empty() &&
                          corruption.outcome.if_uncaught == Verdict::kSurvived;
    if (is_stale) caught_by = corruption.stale_sources;
    const Verdict verdict = caught_by.empty() ? corruption.outcome.if_uncaught : Verdict::kKilled;
    if (verdict == Verdict::kKilled || verdict == Verdict::kSurvived ||
        verdict == Verdict::kBrokeTheRun || corruption.outcome.handled) {
      tally.corrupted.insert(corruption.table);
    }
    tally.corruptions.push_back(
        {.id = corruption.id,
         .name = corruption.name,
         .table = corruption.table,
         .column = corruption.column.empty() ? std::nullopt : std::optional(corruption.column[0]),
         .story = corruption.story,
         .verdict = verdict,
         .caught_by = caught_by,
         .detail = is_stale ? "`dbt source freshness` would report it" : corruption.outcome.detail,
         .harm = faults::HarmOf(corruption.name),
         .through_dbt = corruption.outcome.through_dbt,
         .second_run = corruption.second_run,
         .handled = corruption.outcome.handled && verdict != Verdict::kKilled,
         .unlike_full_refresh = corruption.outcome.unlike_full_refresh,
         .usual_test = corruption.usual_test,
         .reach = corruption.reach});
  }
  return tally;
}

// Under --changed-since, an input that the change cannot affect need not be touched.
std::vector<std::string> Untouched(const Measurements& measured, const Names& corrupted) {
  std::vector<std::string> untouched;
  for (const std::string& input : measured.inputs) {
    const bool tried = std::ranges::any_of(
        measured.corruptions, [&](const CorruptionResult& each) { return each.table == input; });
    if (!corrupted.contains(input) && (tried || measured.scope != "changed"))
      untouched.push_back(input);
  }
  return untouched;
}

JudgedTest JudgeTest(const TestResult& test, Tally& tally, bool complete) {
  const std::vector<const CorruptionResult*>& catches = tally.catches[test.id];
  JudgedTest judged{.id = test.id,
                    .name = test.name,
                    .file = test.file,
                    .line = test.line,
                    .finding = test.finding,
                    .catches = catches.size(),
                    .inputs = test.inputs};
  Finding& finding = judged.finding;
  for (const CorruptionResult* corruption : catches) judged.killers.insert(corruption->name);
  if (tally.unstable.contains(test.id)) {
    finding = {Status::kUnstable, "its status changes with nothing corrupted"};
  } else if (!catches.empty()) {
    const CorruptionResult& first = *catches.front();
    finding = {.status = Status::kAlive,
               .firing = {first.name, first.table, Join(first.column, ""), first.story}};
    judged.fired_by = first.id;
    for (const CorruptionResult* corruption : catches) {
      const Witness& witness = corruption->witness;
      if (!witness.story.empty() &&
          (finding.witness.story.empty() || witness.Size() < finding.witness.Size()))
        finding.witness = witness;
    }
  } else if (finding.status == Status::kAlive) {
    judged.killers = {finding.firing.name};
  } else if ((finding.status == Status::kDead || finding.status == Status::kUndecided) &&
             !complete) {
    finding = {Status::kUnmeasured, "nothing has fired it so far, but the run was partial"};
    judged.is_provisionally_dead = true;
  }
  return judged;
}

}  // namespace

Report Conclude(const Measurements& measured) {
  Tally tally = TallyCorruptions(measured);
  const std::vector<std::string> untouched = Untouched(measured, tally.corrupted);
  Report report{.project = measured.project,
                .catalogue = measured.catalogue,
                .catalogue_version = faults::kCatalogueVersion,
                .executor = measured.executor,
                .scope = measured.scope,
                .coverage_complete =
                    untouched.empty() && measured.not_measured.empty() && !measured.IsCutShort(),
                .inputs = measured.inputs,
                .inputs_corrupted = tally.corrupted,
                .inputs_untouched = untouched,
                .whole_plan = measured.whole_plan,
                .corruptions = std::move(tally.corruptions),
                .left_out = measured.left_out,
                .not_measured = measured.not_measured,
                .broken = measured.broken,
                .notes = measured.notes,
                .sample_rows = measured.sample_rows,
                .slices = measured.slices,
                .is_selection = measured.is_selection};
  for (const TestResult& test : measured.tests) {
    report.tests.push_back(JudgeTest(test, tally, report.coverage_complete));
    report.tests_green += test.is_green ? 1 : 0;
  }
  return report;
}

Measurements Merge(const std::vector<Measurements>& shards) {
  Measurements whole = shards.at(0);
  for (std::size_t at = 1; at < shards.size(); ++at) {
    const Measurements& shard = shards[at];
    if (shard.scope != "project") whole.scope = shard.scope;
    std::ranges::copy(shard.corruptions, std::back_inserter(whole.corruptions));
    for (const Note& note : shard.not_measured) {
      if (std::ranges::count(whole.not_measured, note.node, &Note::node) == 0)
        whole.not_measured.push_back(note);
    }
    // Each test is pursued by one shard: the one at its position, counting round.
    for (std::size_t test = at; test < whole.tests.size(); test += shards.size())
      whole.tests[test] = shard.tests.at(test);
  }
  std::ranges::sort(whole.corruptions, {}, &CorruptionResult::order);
  std::ranges::sort(whole.not_measured, {}, &Note::node);
  return whole;
}

}  // namespace firedamp::hunt
