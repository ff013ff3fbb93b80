#include "report/ci_summary.hpp"

#include <fmt/core.h>

#include "core/redaction.hpp"
#include "core/text.hpp"
#include "report/remedies.hpp"

namespace firedamp::report {
namespace {

using ItemStatus = CiItem::Status;

constexpr CiRule kDeadTestRule = {"dead-test", "Tests that cannot fail",
                                  "No raw data can make this data test fail."};
constexpr CiRule kUndecidedRule = {"undecided-test", "Undecided tests",
                                   "Neither a proof nor a failure was found for this data test."};
constexpr CiRule kMissRule = {"missed-corruption", "Corruptions that no test noticed",
                              "Raw data was corrupted in a copy, and every test stayed green.",
                              true};
constexpr CiRule kDriftRule = {"drift", "Incidents", "The data drifted, and it began here."};
constexpr CiRule kStaleProofRule = {"stale-proof", "Changes since the proof",
                                    "This changed after the proof was written."};
constexpr CiRule kUnmeasuredRule = {"not-measured", "Not measured",
                                    "This was not measured, and counts neither way."};
constexpr CiRule kOutcomeRule = {"outcome", "Outcome", "The run as a whole."};

// Each part that is not empty, with a full stop.
std::string Sentences(std::initializer_list<std::string> parts) {
  std::vector<std::string> sentences;
  for (const std::string& part : parts) {
    if (!part.empty()) sentences.push_back(part.ends_with('.') ? part : part + ".");
  }
  return Join(sentences, " ");
}

int LineOf(const Json& entry) {
  const Json& line = Member(entry, "line");
  return line.is_number_integer() ? line.get<int>() : 0;
}

ItemStatus StatusOfFinding(bool is_accepted, bool fails) {
  if (is_accepted) return ItemStatus::kAccepted;
  return fails ? ItemStatus::kFailed : ItemStatus::kReported;
}

CiItem TestItem(const hunt::JudgedTest& test, bool run_fails) {
  CiItem item{&kDeadTestRule, ItemStatus::kPassed, test.id, test.name, "", test.file, test.line};
  const hunt::Reason& reason = test.finding.reason;
  if (test.IsDead()) {
    item.status = StatusOfFinding(test.acceptance.Any(), run_fails && test.fails_the_run);
    item.message =
        Sentences({fmt::format("dead ({}): {}", reason.kind, reason.text), reason.advice});
  } else if (test.IsUndecided()) {
    item.rule = &kUndecidedRule;
    item.status = test.fails_the_run ? StatusOfFinding(test.acceptance.Any(), run_fails)
                                     : ItemStatus::kSkipped;
    item.message = Sentences({"undecided: " + test.finding.why});
  } else if (!test.HasVerdict()) {
    item.rule = &kUnmeasuredRule;
    item.status = ItemStatus::kSkipped;
    item.message = fmt::format("{}: {}", hunt::NameOf(test.finding.status), test.finding.why);
  }
  return item;
}

CiItem MissItem(const hunt::JudgedCorruption& miss, bool misses_fail) {
  return {&kMissRule, StatusOfFinding(miss.acceptance.Any(), misses_fail), miss.id,
          fmt::format("{} on {}", miss.name, miss.Place()), miss.story};
}

std::string IncidentMessage(const Json& incident) {
  std::string message =
      fmt::format("{}, caused by {}", TextOf(incident, "severity"), TextOf(incident, "cause"));
  if (const std::string since = TextOf(incident, "since"); !since.empty())
    message += ", since " + since;

  const std::vector<std::string> reached = Strings(Member(incident, "blast_radius"));
  return Sentences({message, TextOf(Member(incident, "diagnosis"), "text"),
                    reached.empty() ? "" : "It reaches " + ListSome(reached, 5)});
}

void AddCheck(const Json& document, CiSummary& summary) {
  const auto rank = [](const std::string& severity) {
    static const std::vector<std::string> kSeverities = {"warning", "high", "critical"};
    return std::ranges::find(kSeverities, severity) - kSeverities.begin();
  };
  for (const Json& incident : Member(document, "incidents")) {
    const std::string columns = Join(Strings(Member(incident, "columns")), ", ");
    const bool fails = summary.exit_code != 0 && rank(TextOf(incident, "severity")) >=
                                                     rank(TextOf(document, "fail_on", "high"));
    summary.items.push_back({&kDriftRule, StatusOfFinding(IsTrue(incident, "snoozed"), fails),
                             TextOf(incident, "root_id") + " " + columns,
                             TextOf(incident, "root") + (columns.empty() ? "" : ": " + columns),
                             IncidentMessage(incident), TextOf(incident, "file"),
                             LineOf(incident)});
  }
  const std::size_t incidents = Member(document, "incidents").size();
  if (incidents > 0) summary.headline = Count(incidents, "incident") + ".";
  if (incidents == 0 && summary.exit_code == 0) summary.headline = "No drift was found.";
}

void AddNotMeasured(const Json& document, CiSummary& summary) {
  for (const Json& gap : Member(document, "not_measured")) {
    const std::string column = TextOf(gap, "column");
    const std::string name = TextOf(gap, "node") + (column.empty() ? "" : "." + column);
    summary.items.push_back(
        {&kUnmeasuredRule, ItemStatus::kSkipped, name, name, TextOf(gap, "why")});
  }
}

void AddRecheck(const Json& document, CiSummary& summary) {
  for (const Json& change : Member(document, "changes")) {
    summary.items.push_back({&kStaleProofRule, ItemStatus::kFailed, TextOf(change, "id"),
                             TextOf(change, "id"), TextOf(change, "text")});
  }
  summary.headline = IsTrue(document, "holds")
                         ? "The proof holds."
                         : "The proof is out of date. Run firedamp hunt --attest.";
}

// Every format needs valid UTF-8.
void MakeFitToWrite(std::string& text) { text = Json::parse(Dump(Redact(text))); }

}  // namespace

CiSummary Finished(CiSummary summary, const std::vector<hunt::Note>& not_measured,
                   const std::string& error) {
  for (const hunt::Note& gap : not_measured)
    summary.items.push_back({&kUnmeasuredRule, ItemStatus::kSkipped, gap.node, gap.node, gap.why});
  const int exit_code = summary.exit_code;
  if (exit_code > 1) {
    summary.trouble = error.empty() ? "Not everything could be measured." : error;
  } else if (std::ranges::count(summary.items, ItemStatus::kFailed, &CiItem::status) == 0) {
    summary.items.push_back({&kOutcomeRule,
                             exit_code == 0 ? ItemStatus::kPassed : ItemStatus::kFailed,
                             summary.command, summary.command, summary.headline});
  }
  MakeFitToWrite(summary.headline);
  MakeFitToWrite(summary.trouble);
  for (CiItem& item : summary.items) {
    for (std::string* text : {&item.id, &item.name, &item.message, &item.file})
      MakeFitToWrite(*text);
  }
  return summary;
}

CiSummary SummariseHunt(const std::string& command, int exit_code, const hunt::Report& report,
                        const std::string& error) {
  CiSummary summary{command, exit_code};
  const bool fails = exit_code != 0;
  for (const hunt::JudgedTest& test : report.tests) {
    if (test.finding.why != hunt::kUnaffected) summary.items.push_back(TestItem(test, fails));
  }
  for (const Remedy& remedy : RemediesFor(report)) {
    for (const hunt::JudgedCorruption* miss : remedy.misses) {
      CiItem& item = summary.items.emplace_back(MissItem(*miss, fails && report.has_baseline));
      if (!remedy.test.kind.empty()) item.message = Sentences({item.message, remedy.Action()});
    }
  }
  for (const hunt::JudgedCorruption& each : report.corruptions) {
    if (each.IsMiss() && each.acceptance.Any()) summary.items.push_back(MissItem(each, false));
  }
  summary.headline =
      fmt::format("Dead tests: {} of {}. Missed corruptions: {} of {}.", report.DeadTests().size(),
                  report.tests.size(), report.CountOf(hunt::Verdict::kSurvived), report.Applied());
  return Finished(std::move(summary), report.not_measured, error);
}

void AddCaveats(const Json& document, CiSummary& summary) {
  for (const Json& caveat : Member(document, "caveats"))
    MakeFitToWrite(summary.caveats.emplace_back(TextOf(caveat, "text")));
}

CiSummary Summarise(const std::string& command, int exit_code, const Json& document) {
  CiSummary summary{command, exit_code};
  if (document.contains("holds")) {
    AddRecheck(document, summary);
  } else if (document.contains("incidents")) {
    AddCheck(document, summary);
  }
  AddNotMeasured(document, summary);
  return Finished(std::move(summary), {}, TextOf(document, "error"));
}

}  // namespace firedamp::report
