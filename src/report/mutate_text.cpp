#include "report/mutate_text.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "report/text_table.hpp"

namespace firedamp::report {
namespace {

constexpr std::size_t kMostSurvivorsListed = 8;
constexpr std::size_t kMostLinesInAList = 8;
constexpr std::size_t kLongestEditShown = 70;

constexpr CiRule kSurvivorRule = {
    "surviving-mutant", "Wrong edits that no test would notice",
    "This line was edited in a copy, the data changed, and every test stayed green."};

std::string EditInWords(const mutate::Mutant& mutant) {
  const std::string before = OneLine(mutant.before, kLongestEditShown);
  return mutant.after.empty() || mutant.after == "true" || mutant.after == "TRUE"
             ? fmt::format("drop `{}`", before)
             : fmt::format("`{}` to `{}`", before, OneLine(mutant.after, kLongestEditShown));
}

std::string EffectInWords(const mutate::Mutant& mutant) {
  const std::vector<std::string>& exposures = mutant.outcome.exposures;
  return mutant.outcome.detail +
         (exposures.empty() ? "" : ", which reaches " + ListSome(exposures, 3));
}

std::string ScoreInWords(const mutate::Report& report) {
  const mutate::Score score = report.TotalScore();
  if (report.mutants.empty()) return "There was nothing to mutate.";
  if (!score.Value())
    return fmt::format("None of the {} counts towards a score.",
                       Count(std::ssize(report.mutants), "edit"));
  return fmt::format("The tests caught {} of {} ({:.0f}%).", Thousands(score.killed),
                     Count(score.killed + score.survived, "wrong edit"), 100 * *score.Value());
}

std::string Uncounted(const mutate::Report& report) {
  std::vector<std::string> parts;
  for (const auto& [verdict, what] :
       {std::pair{hunt::Verdict::kNoOp, "changed no row of this data"},
        {hunt::Verdict::kBrokeTheRun, "broke the build"},
        {hunt::Verdict::kTimedOut, "had to be stopped"}}) {
    if (const int count = report.CountOf(verdict); count > 0)
      parts.push_back(fmt::format("{} {}", Thousands(count), what));
  }
  return parts.empty() ? "" : fmt::format("Not counted: {}.\n", Join(parts, ", "));
}

std::string Listed(const std::string& heading, std::vector<std::string> lines, std::size_t most) {
  if (lines.empty()) return "";
  const std::size_t rest = lines.size() - std::min(lines.size(), most);
  lines.resize(lines.size() - rest);
  if (rest > 0) lines.push_back(fmt::format("and {} more", Thousands(rest)));
  return fmt::format("\n{}\n  {}\n", heading, Join(lines, "\n  "));
}

std::string Survivors(const mutate::Report& report) {
  std::vector<std::string> lines;
  for (const mutate::Mutant* mutant : report.RankedSurvivors()) {
    if (mutant->acceptance.Any()) continue;
    lines.push_back(fmt::format("{}:{}  {}\n    {}", mutant->file, mutant->line,
                                EditInWords(*mutant), EffectInWords(*mutant)));
  }
  return Listed(report.has_baseline ? "New since the baseline, no test noticed these:"
                                    : "No test noticed these, worst first:",
                lines, kMostSurvivorsListed);
}

std::string WeakestModels(const mutate::Report& report) {
  std::multimap<double, std::vector<std::string>> ranked;
  for (const auto& [model, score] : report.ScoresByModel()) {
    if (!score.Value()) continue;
    ranked.insert({*score.Value(),
                   {model, fmt::format("{} of {}", score.killed, score.killed + score.survived),
                    fmt::format("{:.0f}%", 100 * *score.Value())}});
  }
  if (ranked.size() < 2) return "";
  TextRows rows;
  for (const auto& [score, row] : ranked) {
    if (rows.size() < kMostLinesInAList) rows.push_back(row);
  }
  return "\nCaught in each model, weakest first:\n" + TextTable(rows, "lrr");
}

std::string ShieldedTests(const mutate::Report& report) {
  std::vector<std::string> lines;
  for (const mutate::ShieldedTest& test : report.shielded) {
    const std::vector<const mutate::Mutant*> killed = report.KilledBy(test.id);
    if (killed.empty()) {
      lines.push_back(test.name + " caught none of these edits");
      continue;
    }
    const auto alone = std::ranges::count(
        killed, 1, [](const mutate::Mutant* each) { return each->outcome.caught_by.size(); });
    lines.insert(
        lines.begin(),
        fmt::format("{} caught {}, {} that no other test did\n    such as {}:{}  {}", test.name,
                    Count(std::ssize(killed), "edit"), alone == 0 ? "none" : Thousands(alone),
                    killed[0]->file, killed[0]->line, EditInWords(*killed[0])));
  }
  return Listed("No bad data can fire these tests, but an edit may:", lines, kMostLinesInAList);
}

}  // namespace

std::string MutateText(const mutate::Report& report) {
  const auto lines_of = [](const std::vector<hunt::Note>& notes) {
    std::vector<std::string> lines;
    for (const hunt::Note& note : notes) lines.push_back(note.node + ": " + note.why);
    return lines;
  };
  std::string text = ScoreInWords(report) + "\n" + Uncounted(report);
  if (report.verified > 0)
    text += fmt::format("Real dbt ran {} again.\n", Count(report.verified, "edit"));
  text += Survivors(report) + WeakestModels(report) + ShieldedTests(report) +
          Listed("Not mutated:", lines_of(report.not_mutated), kMostLinesInAList) +
          Listed("Not measured:", lines_of(report.not_measured), kMostLinesInAList);
  if (report.TotalScore().survived > 0)
    text += "\n`firedamp suggest --mutants` writes tests that catch them.\n";
  return text;
}

CiSummary SummariseMutants(const mutate::Report& report, int exit_code) {
  CiSummary summary{"mutate", exit_code, ScoreInWords(report)};
  for (const mutate::Mutant* mutant : report.RankedSurvivors()) {
    const auto status = mutant->acceptance.Any()                ? CiItem::Status::kAccepted
                        : report.has_baseline && exit_code != 0 ? CiItem::Status::kFailed
                                                                : CiItem::Status::kReported;
    summary.items.push_back({&kSurvivorRule, status, mutant->id,
                             ReplaceAll(EditInWords(*mutant), "`", ""), EffectInWords(*mutant),
                             mutant->file, mutant->line});
  }
  return Finished(std::move(summary), report.not_measured);
}

}  // namespace firedamp::report
