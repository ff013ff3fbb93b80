#include "report/caveats.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::report {
namespace {

using enum Caveat::Kind;

constexpr std::size_t kMostNamedInCaveat = 3;
constexpr const char* kSelected = "Only what --select and --exclude chose was measured.";
constexpr const char* kChanged = "Only what the change can affect was measured.";
constexpr const char* kShard =
    "This is one shard. Give the JSON reports of all to `firedamp merge`.";

void NoteUnmeasured(const char* what, const std::vector<std::string>& names, Caveats& caveats) {
  if (names.empty()) return;
  caveats.push_back({kPartial, fmt::format("The run is partial, as {}: {}.", what,
                                           ListSome(names, kMostNamedInCaveat))});
}

std::vector<std::string> NamesIn(const std::vector<hunt::Note>& notes) {
  std::vector<std::string> names;
  for (const hunt::Note& note : notes) {
    if (!Has(names, note.node)) names.push_back(note.node);
  }
  return names;
}

void NoteExcused(const std::vector<hunt::Acceptance>& findings, Caveats& caveats) {
  const auto waived =
      std::ranges::count_if(findings, [](const auto& each) { return each.waiver.has_value(); });
  const auto known = std::ranges::count_if(findings, &hunt::Acceptance::Any) - waived;
  for (const auto& [count, where] :
       {std::pair{waived, "waived in firedamp.yml"}, {known, "in the baseline"}}) {
    if (count == 0) continue;
    caveats.push_back({kExcused, fmt::format("{} {}, and cannot fail the run.",
                                             Count(count, "finding is", "findings are"), where)});
  }
}

void NoteEach(Caveat::Kind kind, const std::vector<std::string>& texts, Caveats& caveats) {
  for (const std::string& text : texts)
    caveats.push_back({kind, kind == kFailure ? "Failed: " + text : text});
}

void NoteScope(const hunt::Report& report, Caveats& caveats) {
  const std::string tried = fmt::format("{} of {}", Thousands(std::ssize(report.corruptions)),
                                        Count(report.whole_plan, "corruption"));
  if (report.is_selection) caveats.push_back({kScope, kSelected});
  if (report.scope == "changed") caveats.push_back({kScope, kChanged});
  if (report.scope == "limit")
    caveats.push_back({kScope, fmt::format("--limit stopped the hunt after {}.", tried)});
  if (report.scope == "budget") {
    caveats.push_back(
        {kScope,
         fmt::format(
             "--budget ran out after {}, those that matter most. Run it again to go on from there.",
             tried)});
  }
  if (report.scope == "shard")
    caveats.push_back({kScope, fmt::format("Only {} were tried. {}", tried, kShard)});
  std::vector<std::string> sizes;
  for (const hunt::Slice& slice : report.slices) {
    sizes.push_back(fmt::format("{} ({} of {})", slice.table, Thousands(slice.rows),
                                Count(slice.whole_rows, "row")));
  }
  if (sizes.empty()) return;
  caveats.push_back(
      {kScope, fmt::format("This hunt ran on a sample: {}.", ListSome(sizes, kMostNamedInCaveat))});
}

}  // namespace

Caveats CaveatsOf(const hunt::Report& report) {
  Caveats caveats;
  NoteScope(report, caveats);
  NoteUnmeasured("dbt cannot build these", NamesIn(report.broken), caveats);
  NoteUnmeasured("these could not be measured", NamesIn(report.not_measured), caveats);
  NoteUnmeasured("these inputs were never corrupted", report.inputs_untouched, caveats);
  std::vector<hunt::Acceptance> findings;
  for (const hunt::JudgedTest& test : report.tests) findings.push_back(test.acceptance);
  for (const hunt::JudgedCorruption& each : report.corruptions) findings.push_back(each.acceptance);
  NoteExcused(findings, caveats);
  if (report.catalogue == "classic") {
    caveats.push_back({kNote,
                       "--catalogue classic tries a short list of corruptions and seeks no proof, "
                       "so \"dead\" means only that none of them fired the test."});
  }
  NoteEach(kNote, report.notes, caveats);
  for (const hunt::StaleWaiver& stale : report.stale_waivers) {
    caveats.push_back({kNote, fmt::format("Stale waiver: {} covers nothing now. Remove it from "
                                          "firedamp.yml.",
                                          stale.waiver)});
  }
  NoteEach(kFailure, report.failures, caveats);
  return caveats;
}

Caveats CaveatsOfMutants(const Json& mutate) {
  static const std::map<std::string, const char*> kScopes = {
      {"selection", kSelected},
      {"changed", "Only the changed lines were edited."},
      {"limit", "--limit stopped the run before every edit was tried."},
      {"shard", kShard}};
  Caveats caveats;
  const std::string scope = mutate.at("scope");
  if (kScopes.contains(scope)) caveats.push_back({kScope, kScopes.at(scope)});
  if (scope == "sample" || IsTrue(mutate, "is_sampled")) {
    caveats.push_back({kScope,
                       "The mutants ran on a sample, so one that only rare rows would expose may "
                       "have survived. --sample-rows all uses every row."});
  }
  NoteUnmeasured("these could not be measured", NamesIn(hunt::NotesFrom(mutate.at("not_measured"))),
                 caveats);
  std::vector<hunt::Acceptance> findings;
  for (const Json& mutant : mutate.at("mutants")) findings.push_back(hunt::AcceptanceFrom(mutant));
  NoteExcused(findings, caveats);
  NoteEach(kFailure, Strings(Member(mutate, "failures")), caveats);
  return caveats;
}

Caveats CaveatsOfDiff(const Json& diff) {
  Caveats caveats;
  if (TextOf(diff, "scope") == "selection") caveats.push_back({kScope, kSelected});
  NoteUnmeasured("these could not be compared", NamesIn(hunt::NotesFrom(diff.at("not_measured"))),
                 caveats);
  NoteEach(kNote, Strings(Member(diff, "notes")), caveats);
  NoteEach(kFailure, Strings(Member(diff, "failures")), caveats);
  return caveats;
}

Caveats CaveatsOfCheck(const Json& check) {
  Caveats caveats;
  if (IsTrue(check, "is_selection")) caveats.push_back({kScope, kSelected});
  if (const std::vector<std::string> tables = Strings(Member(check, "recent_days_only"));
      !tables.empty()) {
    caveats.push_back(
        {kScope, fmt::format("Only recent days were scanned, under lookback_days: {}.",
                             ListSome(tables, kMostNamedInCaveat))});
  }
  if (!IsTrue(check, "complete")) {
    caveats.push_back(
        {kPartial, "The run is partial, so there may be more: some tables could not be measured."});
  }
  if (Member(check, "nodes_judged") == 0) {
    caveats.push_back({kPartial,
                       "There was nothing to judge this run against. Keep the state folder, and "
                       "check again after the next build."});
  }
  for (const Json& incident : Member(check, "incidents")) {
    if (!IsTrue(incident, "snoozed")) continue;
    caveats.push_back(
        {kExcused,
         fmt::format("The incident in {} ({}) is snoozed until {}, and cannot fail the run.",
                     TextOf(incident, "root"), TextOf(incident, "id"),
                     TextOf(incident["snooze"], "until"))});
  }
  return caveats;
}

Json ToJson(const Caveats& caveats) {
  constexpr std::array kKinds = {"scope", "partial", "excused", "note", "failure"};
  Json list = Json::array();
  for (const Caveat& caveat : caveats)
    list.push_back({{"kind", kKinds.at(static_cast<int>(caveat.kind))}, {"text", caveat.text}});
  return list;
}

std::string CaveatsText(const Caveats& caveats) {
  std::string text;
  for (const Caveat& caveat : caveats) text += caveat.text + "\n";
  return text.empty() ? "" : "\n" + text;
}

}  // namespace firedamp::report
