#include "report/ci_summary.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::report {
namespace {

using ItemStatus = CiItem::Status;

constexpr CiRule kDeadTestRule = {"dead-test", "Tests that cannot fail",
                                  "No corruption of the raw data makes this data test fail."};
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

ItemStatus StatusOfFinding(const Json& entry, bool fails) {
  if (IsTrue(entry, "waived") || IsTrue(entry, "in_baseline")) return ItemStatus::kAccepted;
  return fails ? ItemStatus::kFailed : ItemStatus::kReported;
}

CiItem TestItem(const Json& test, bool run_fails) {
  CiItem item{
      &kDeadTestRule,       ItemStatus::kPassed, TextOf(test, "id"), TextOf(test, "name"), "",
      TextOf(test, "file"), LineOf(test)};
  const std::string status = TextOf(test, "status");
  const Json& reason = Member(test, "reason");
  if (status == "dead") {
    item.status = StatusOfFinding(test, run_fails);
    item.message =
        Sentences({fmt::format("dead ({}): {}", TextOf(reason, "kind"), TextOf(reason, "text")),
                   TextOf(reason, "advice")});
  } else if (status != "alive") {
    item.rule = &kUnmeasuredRule;
    item.status = ItemStatus::kSkipped;
    item.message = fmt::format("{}: {}", status, TextOf(test, "why"));
  }
  return item;
}

CiItem MissItem(const Json& corruption, bool misses_fail) {
  std::string name =
      fmt::format("{} on {}", TextOf(corruption, "name"), TextOf(corruption, "table"));
  if (const std::string column = TextOf(corruption, "column"); !column.empty())
    name += "." + column;
  return {&kMissRule,
          StatusOfFinding(corruption, misses_fail),
          TextOf(corruption, "id"),
          name,
          TextOf(corruption, "story"),
          TextOf(corruption, "file"),
          LineOf(corruption)};
}

void AddHunt(const Json& document, CiSummary& summary) {
  const bool fails = summary.exit_code != 0;
  for (const Json& test : Member(document, "tests")) summary.items.push_back(TestItem(test, fails));
  for (const Json& corruption : Member(document, "corruptions")) {
    if (TextOf(corruption, "verdict") != "SURVIVED") continue;
    summary.items.push_back(MissItem(corruption, fails && IsTrue(document, "has_baseline")));
  }
  summary.headline =
      fmt::format("Dead tests: {} of {}. Missed corruptions: {} of {}.",
                  Member(document, "dead_canaries").size(), Member(document, "tests").size(),
                  TextOf(document, "mutations_missed"), TextOf(document, "mutations_applied"));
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
    summary.items.push_back(
        {&kDriftRule, StatusOfFinding(incident, fails), TextOf(incident, "root_id") + " " + columns,
         TextOf(incident, "root") + (columns.empty() ? "" : ": " + columns),
         IncidentMessage(incident), TextOf(incident, "file"), LineOf(incident)});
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

}  // namespace

CiSummary Summarise(const std::string& command, int exit_code, const Json& raw_document) {
  const Json document = Json::parse(Dump(raw_document));  // Every format needs valid UTF-8.
  CiSummary summary{command, exit_code};
  if (document.contains("holds")) {
    AddRecheck(document, summary);
  } else if (document.contains("corruptions")) {
    AddHunt(document, summary);
  } else if (document.contains("incidents")) {
    AddCheck(document, summary);
  }
  AddNotMeasured(document, summary);
  for (const std::string& failure : Strings(Member(document, "failures"))) {
    summary.headline += " " + failure;
  }
  if (exit_code > 1) {
    summary.trouble = TextOf(document, "error", "Not everything could be measured.");
  } else if (std::ranges::count(summary.items, ItemStatus::kFailed, &CiItem::status) == 0) {
    summary.items.push_back({&kOutcomeRule,
                             exit_code == 0 ? ItemStatus::kPassed : ItemStatus::kFailed, command,
                             command, summary.headline});
  }
  return summary;
}

}  // namespace firedamp::report
