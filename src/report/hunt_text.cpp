#include "report/hunt_text.hpp"

#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/caveats.hpp"
#include "report/eval_text.hpp"
#include "report/hunt_summary.hpp"
#include "report/remedies.hpp"

namespace firedamp::report {
namespace {

std::string AndMore(std::size_t total, std::size_t shown, const char* indent, const char* noun) {
  return total > shown
             ? fmt::format("{}and {}\n", indent, Count(total - shown, fmt::format("more {}", noun)))
             : "";
}

std::string DeadTest(const hunt::JudgedTest& test) {
  const hunt::Reason& reason = test.finding.reason;
  const std::string mark = test.acceptance.waiver
                               ? fmt::format(" (waived: {})", *test.acceptance.waiver)
                           : test.acceptance.in_baseline ? " (in the baseline)"
                                                         : "";
  const std::string place =
      reason.file == test.file ? "" : fmt::format(" ({}:{})", reason.file, reason.line);
  return fmt::format("  {}  {}:{}{}\n    {}: {}{}\n    {}\n", test.name, test.file, test.line, mark,
                     reason.kind, reason.text, place, reason.advice);
}

std::string DeadTests(const hunt::Report& report) {
  std::string text;
  for (const hunt::JudgedTest& test : report.tests) {
    if (!test.IsDead()) continue;
    text += report.catalogue == "classic"
                ? fmt::format("  {}  {}:{}\n", test.name, test.file, test.line)
                : DeadTest(test);
  }
  return text;
}

std::string Misses(const hunt::Report& report) {
  std::string text;
  for (const Remedy& remedy : RemediesFor(report)) {
    text += fmt::format("  {}\n", remedy.Action());
    for (const hunt::JudgedCorruption* miss : remedy.misses)
      text += fmt::format("    {}  [{}]\n", miss->story, miss->id);
  }
  return text;
}

std::string SecondRuns(const hunt::Report& report) {
  if (std::ranges::none_of(report.corruptions, &hunt::JudgedCorruption::second_run)) return "";
  const auto models = report.Divergences();
  std::string text = fmt::format("\nWhich incremental models can differ from a full refresh? {}.\n",
                                 models.empty() ? "None did" : Count(models.size(), "model"));
  for (const auto& [model, ways] : models) {
    text += fmt::format("  {}\n", model);
    for (const hunt::Divergence& way : ways) {
      text +=
          fmt::format("    {}: {}{}\n", way.corruption->id, way.Describe(),
                      way.corruption->verdict == hunt::Verdict::kKilled ? " (a test fires)" : "");
    }
  }
  if (models.empty()) return text;
  return text +
         "  Check each model's is_incremental() filter and unique_key. `firedamp hunt --only ID` "
         "shows the rows that arrive.\n";
}

// One line for each reason, with the things that it applies to.
std::string Grouped(const std::string& title, const std::vector<hunt::Note>& reasons) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const auto& [name, why] : reasons) groups[why].push_back(name);
  std::string text = groups.empty() ? "" : "\n" + title + "\n";
  for (const auto& [why, names] : groups) text += fmt::format("  {}: {}\n", Join(names, ", "), why);
  return text;
}

// A test that only unlikely data can fire may not be doing the job that it was written for.
std::string Witnesses(const hunt::Report& report) {
  std::array<std::string, 2> lines;  // Those that the catalogue fired, and the others.
  for (const hunt::JudgedTest& test : report.tests) {
    if (test.finding.witness.story.empty()) continue;
    lines[test.catches == 0 ? 1 : 0] +=
        fmt::format("  {}: {}\n", test.name, test.finding.witness.story);
  }
  return (lines[0].empty() ? "" : "\nWhat makes the others fail, for example:\n" + lines[0]) +
         (lines[1].empty()
              ? ""
              : "\nThese fail only on data made for them. The report has the SQL.\n" + lines[1]);
}

std::string WhatWasNotCounted(const hunt::Report& report) {
  std::vector<hunt::Note> undecided;
  std::vector<hunt::Note> unknown;
  std::vector<hunt::Note> neither;
  for (const hunt::Note& note : report.broken)
    unknown.push_back({note.node, "dbt cannot build it: " + note.why});
  unknown.insert(unknown.end(), report.not_measured.begin(), report.not_measured.end());
  for (const hunt::JudgedTest& test : report.tests) {
    if (test.IsUndecided()) {
      undecided.push_back({test.name, test.finding.why});
    } else if (!test.HasVerdict()) {
      unknown.push_back({test.name, hunt::NameOf(test.finding.status) + ", " + test.finding.why});
    }
  }
  for (const hunt::JudgedCorruption& corruption : report.corruptions) {
    if (!corruption.Counts())
      neither.push_back(
          {corruption.id, hunt::NameOf(corruption.verdict) + ", " + corruption.detail});
  }
  return Grouped("Undecided, and counted neither way", undecided) +
         Grouped("Not measured", unknown) + Grouped("Neither caught nor missed", neither) +
         Grouped("Left out", report.left_out);
}

std::string RowsText(const char* title, const ChangedRows& side,
                     const std::vector<std::string>& columns) {
  if (side.count == 0) return "";
  std::string text =
      fmt::format("\n{} ({}):\n  {}\n", title, Count(side.count, "row"), Join(columns, " | "));
  for (const auto& row : side.rows) {
    std::vector<std::string> values;
    values.reserve(row.size());
    for (const auto& value : row) values.push_back(value ? Dump(*value) : "NULL");
    text += fmt::format("  {}\n", Join(values, " | "));
  }
  return text + AndMore(side.count, side.rows.size(), "  ", "row");
}

}  // namespace

std::string HuntText(const hunt::Report& report) {
  const std::string verified = report.verified
                                   ? fmt::format("\nRun again through dbt to verify replay: {}.\n",
                                                 Count(*report.verified, "corruption"))
                                   : "";
  const char* safety =
      report.coverage_complete && report.DeadTests().empty()
          ? "  That does not make the data safe: a test can only see what it looks for.\n"
          : "";
  return HuntHeading(report) + "\n" + AnswerOnTests(report) + safety + DeadTests(report) +
         Witnesses(report) + "\n" + AnswerOnMisses(report) + Misses(report) + SecondRuns(report) +
         MonitorText(report) + WhatWasNotCounted(report) + verified +
         CaveatsText(CaveatsOf(report));
}

std::string OneCorruptionText(const hunt::JudgedCorruption& corruption,
                              const std::vector<std::string>& columns, const ChangedRows& removed,
                              const ChangedRows& added) {
  std::string text =
      fmt::format("{}: {}\n{}", corruption.id, corruption.story, hunt::NameOf(corruption.verdict));
  if (!corruption.detail.empty()) text += ": " + corruption.detail;
  for (const std::string& test : corruption.caught_by) text += "\n  caught by " + test;
  return text + "\n" + RowsText("Before", removed, columns) + RowsText("After", added, columns);
}

}  // namespace firedamp::report
