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
  std::map<Verdict, int> verdicts;
  std::map<std::string, std::vector<const CorruptionResult*>> catches;  // By test.
  Names corrupted;
  Json corruptions = Json::array();
};

Json OrNull(const std::vector<std::string>& column) {
  return column.empty() ? Json() : Json(column[0]);
}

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
    const Verdict verdict = caught_by.empty() ? corruption.outcome.if_uncaught : Verdict::kKilled;
    ++tally.verdicts[verdict];
    if (verdict == Verdict::kKilled || verdict == Verdict::kSurvived ||
        verdict == Verdict::kBrokeTheRun) {
      tally.corrupted.insert(corruption.table);
    }
    tally.corruptions.push_back({{"id", corruption.id},
                                 {"name", corruption.name},
                                 {"table", corruption.table},
                                 {"column", OrNull(corruption.column)},
                                 {"story", corruption.story},
                                 {"verdict", NameOf(verdict)},
                                 {"caught_by", caught_by},
                                 {"detail", corruption.outcome.detail},
                                 {"harm", faults::HarmOf(corruption.name)},
                                 {"through_dbt", corruption.outcome.through_dbt}});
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

Json FiredBy(const Firing& firing, const Json& id) {
  return {{"id", id},
          {"name", firing.name},
          {"table", firing.table},
          {"column", firing.column.empty() ? Json() : Json(firing.column)},
          {"story", firing.story}};
}

void AddTest(const TestResult& test, Tally& tally, bool complete, Json& report) {
  Finding finding = test.finding;
  Json fired_by;
  Names killers;
  for (const CorruptionResult* corruption : tally.catches[test.id])
    killers.insert(corruption->name);
  if (tally.unstable.contains(test.id)) {
    finding = {Status::kUnstable, "its status changes with nothing corrupted"};
  } else if (!killers.empty()) {
    const CorruptionResult& first = *tally.catches[test.id].front();
    finding = {Status::kAlive};
    fired_by = FiredBy({first.name, first.table, Join(first.column, ""), first.story}, first.id);
  } else if (finding.status == Status::kAlive) {
    killers = {finding.firing.name};
    fired_by = FiredBy(finding.firing, nullptr);
  } else if (finding.status == Status::kDead && !complete) {
    finding = {Status::kUnmeasured, "nothing has fired it so far, but the run was partial"};
    report["dead_canaries_provisional"].push_back(test.id);
  }
  const bool dead = finding.status == Status::kDead;
  if (dead) report["dead_canaries"].push_back(test.id);
  if (finding.status == Status::kNeverExecuted) report["never_executed"].push_back(test.id);
  if (!killers.empty()) report["killers"][test.id] = killers;
  report["tests"].push_back({{"id", test.id},
                             {"name", test.name},
                             {"status", NameOf(finding.status)},
                             {"file", test.file},
                             {"line", test.line},
                             {"reason", dead ? ToJson(finding.reason) : Json()},
                             {"why", finding.why},
                             {"fired_by", fired_by},
                             {"directed_attempts", finding.attempts},
                             {"catches", tally.catches[test.id].size()},
                             {"inputs", test.inputs}});
}

}  // namespace

Json Conclude(const Measurements& measured) {
  Tally tally = TallyCorruptions(measured);
  const std::vector<std::string> untouched = Untouched(measured, tally.corrupted);
  const bool cut_short = measured.scope == "limit" || measured.scope == "shard";
  const bool complete = untouched.empty() && measured.not_measured.empty() && !cut_short;
  std::map<Verdict, int>& count = tally.verdicts;
  const auto planned = static_cast<int>(measured.corruptions.size());
  Json report = {{"project", measured.project},
                 {"catalogue", measured.catalogue},
                 {"catalogue_version", faults::kCatalogueVersion},
                 {"executor", measured.executor},
                 {"scope", measured.scope},
                 {"coverage_complete", complete},
                 {"tests_total", measured.tests.size()},
                 {"tests_green", std::ranges::count(measured.tests, true, &TestResult::is_green)},
                 {"tables_available", measured.inputs},
                 {"tables_corrupted", tally.corrupted},
                 {"tables_untouched", untouched},
                 {"mutations_planned", planned},
                 {"mutations_available", measured.whole_plan},
                 {"mutations_applied", planned - count[Verdict::kNoOp] - count[Verdict::kUndone]},
                 {"mutations_caught", count[Verdict::kKilled]},
                 {"mutations_missed", count[Verdict::kSurvived]},
                 {"mutations_noop", count[Verdict::kNoOp]},
                 {"mutations_undone", count[Verdict::kUndone]},
                 {"mutations_broke", count[Verdict::kBrokeTheRun]},
                 {"mutations_timed_out", count[Verdict::kTimedOut]},
                 {"corruptions", std::move(tally.corruptions)},
                 {"killers", Json::object()},
                 {"left_out", ToJson(measured.left_out)},
                 {"not_measured", ToJson(measured.not_measured)},
                 {"broken_models", ToJson(measured.broken)},
                 {"notes", measured.notes}};
  if (measured.sample_rows > 0)
    report["sample"] = {{"rows", measured.sample_rows}, {"tables", Json::array()}};
  for (const Slice& slice : measured.slices) {
    report["sample"]["tables"].push_back(
        {{"table", slice.table}, {"rows", slice.rows}, {"whole_rows", slice.whole_rows}});
  }
  for (const char* list : {"tests", "dead_canaries", "dead_canaries_provisional", "never_executed"})
    report[list] = Json::array();
  for (const TestResult& test : measured.tests) AddTest(test, tally, complete, report);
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
