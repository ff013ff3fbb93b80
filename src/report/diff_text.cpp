#include "report/diff_text.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::report {
namespace {

constexpr std::size_t kMostEffectsListed = 8;
constexpr std::size_t kMostTestsListed = 4;

constexpr CiRule kDataRule = {"data-changed", "Edits that changed the data",
                              "This edit changes what the model holds."};
constexpr CiRule kNewModelRule = {"new-model", "New models", "This model is new.", true};
constexpr CiRule kLostTestRule = {"test-weakened", "Protection that was lost",
                                  "This test was removed or weakened."};
constexpr CiRule kOtherTestRule = {"test-changed", "Other changes to tests",
                                   "This test was edited, or has another status."};
constexpr CiRule kUntestedModelRule = {"untested-model", "Models that no test watches",
                                       "This model is new or changed, and no test reads it."};
constexpr CiRule kUntestedColumnRule = {"untested-column", "Columns that no test watches",
                                        "These columns are new or changed, and no test reads them.",
                                        true};

std::string ChangeInWords(const diff::Change& change) {
  std::string text = change.effect;
  if (!change.second_run.empty())
    text = fmt::format("on a second run {}, {}", change.second_run, text);
  return text + (change.exposures.empty() ? "" : "; read by " + ListSome(change.exposures, 3));
}

std::string RowsByKey(const diff::Change& change) {
  std::vector<std::string> parts;
  for (const auto& [count, how] : {std::pair{change.by_key->changed, "changed"},
                                   {change.by_key->added, "added"},
                                   {change.by_key->removed, "removed"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", Count(count, "row"), how));
  }
  return fmt::format("By {}: {}.", Join(change.key, ", "), Join(parts, ", "));
}

// What is known of a root besides its effect, in whole sentences.
std::vector<std::string> FactsOf(const diff::Change& root) {
  std::vector<std::string> facts;
  if (!root.edited.empty())
    facts.push_back(fmt::format("It uses {}, which changed.", ListSome(root.edited, 3)));
  if (root.diagnosis && root.diagnosis->kind != "unknown") facts.push_back(root.diagnosis->text);
  if (root.by_key) facts.push_back(RowsByKey(root));
  return facts;
}

std::string DataChanges(const diff::Report& report) {
  std::string text;
  for (auto root = report.changes.begin(); root != report.changes.end();) {
    text += fmt::format("\n{}  {}\n  {}\n", root->model, root->file, ChangeInWords(*root));
    for (const std::string& fact : FactsOf(*root)) text += "  " + fact + "\n";
    const replay::KeyedDifference by_key = root->by_key.value_or(replay::KeyedDifference());
    for (const auto& example : by_key.examples) text += "    " + diff::Describe(example) + "\n";
    const auto end = std::find_if(root + 1, report.changes.end(),
                                  [](const diff::Change& each) { return each.is_root; });
    const std::size_t effects = end - root - 1;
    for (const diff::Change& effect : std::span(root + 1, std::min(effects, kMostEffectsListed)))
      text += fmt::format("  -> {}: {}\n", effect.model, ChangeInWords(effect));
    if (effects > kMostEffectsListed)
      text += fmt::format("  -> and {}\n", Count(effects - kMostEffectsListed, "more model"));
    root = end;
  }
  return text;
}

// One edit of the project's settings can weaken every test, and is then one finding.
std::vector<std::vector<const diff::TestChange*>> GroupedTests(const diff::Report& report) {
  std::vector<std::vector<const diff::TestChange*>> alike;
  for (const diff::TestChange& test : report.tests) {
    auto group = std::ranges::find_if(alike, [&](const auto& tests) {
      return tests[0]->text == test.text && tests[0]->waiver == test.waiver;
    });
    (group == alike.end() ? alike.emplace_back() : *group).push_back(&test);
  }
  std::vector<std::vector<const diff::TestChange*>> groups;
  for (const auto& tests : alike) {
    if (tests.size() > kMostTestsListed) groups.push_back(tests);
    for (std::size_t at = 0; at < tests.size() && tests.size() <= kMostTestsListed; ++at)
      groups.push_back({tests[at]});
  }
  return groups;
}

CiItem ItemOfTests(const std::vector<const diff::TestChange*>& tests) {
  const diff::TestChange& first = *tests[0];
  CiItem item{first.IsWeakened() ? &kLostTestRule : &kOtherTestRule,
              first.waiver ? CiItem::Status::kAccepted : CiItem::Status::kReported,
              first.id + " " + diff::NameOf(first.kind),
              first.name,
              first.text,
              first.file,
              first.line};
  if (tests.size() == 1) return item;
  std::vector<std::string> names;
  for (const diff::TestChange* test : tests) names.push_back(test->name);
  return {item.rule, item.status, first.text, Count(std::ssize(tests), "test"),
          fmt::format("for each, {}: {}", first.text, ListSome(names, kMostTestsListed))};
}

std::string TestChanges(const diff::Report& report) {
  std::string text;
  const CiRule* rule = nullptr;
  for (const auto& tests : GroupedTests(report)) {
    const CiItem item = ItemOfTests(tests);
    if (std::exchange(rule, item.rule) != item.rule) text += fmt::format("\n{}:\n", rule->heading);
    const std::string place =
        item.file.empty() ? ""
                          : "  " + item.file + (item.line > 0 ? fmt::format(":{}", item.line) : "");
    text += fmt::format("  {}{}\n    {}{}\n", item.name, place, item.message,
                        tests[0]->waiver ? " (waived: " + *tests[0]->waiver + ")" : "");
  }
  return text;
}

}  // namespace

std::string DiffText(const diff::Report& report) {
  std::string text = fmt::format(
      "{}\n{} from {}.\n", report.Headline(),
      report.models_edited == 0
          ? "No model differs in its code"
          : Count(report.models_edited, "model differs in its code", "models differ in their code"),
      report.base);
  text += DataChanges(report) + TestChanges(report);
  if (!report.untested.empty()) text += "\nUntested:\n";
  for (const diff::Untested& each : report.untested)
    text += fmt::format("  {}: {}\n", each.model, each.text);
  if (!report.not_measured.empty()) text += "\nNot compared, and nor is what reads them:\n";
  for (const hunt::Note& note : report.not_measured)
    text += fmt::format("  {}: {}\n", note.node, note.why);
  return text;
}

CiSummary SummariseDiff(const diff::Report& report, int exit_code) {
  CiSummary summary{"diff", exit_code, report.Headline()};
  const auto status = [&](const char* kind, bool counts) {
    return counts && report.fail_on.contains(kind) ? CiItem::Status::kFailed
                                                   : CiItem::Status::kReported;
  };
  for (const diff::Change& change : report.changes) {
    if (!change.is_root) continue;
    std::vector<std::string> sentences = FactsOf(change);
    sentences.insert(sentences.begin(), ChangeInWords(change) + ".");
    std::vector<std::string> others;
    for (const diff::Change& other : report.changes) {
      if (other.is_root || !Has(other.roots, change.model)) continue;
      if (other.exposures.empty()) others.push_back(other.model);
      if (!other.exposures.empty())
        sentences.push_back(fmt::format("In {}, {}.", other.model, ChangeInWords(other)));
    }
    if (!others.empty())
      sentences.push_back(fmt::format("It also changes {}.", ListSome(others, kMostEffectsListed)));
    const std::string message = Join(sentences, " ");
    summary.items.push_back({change.AltersData() ? &kDataRule : &kNewModelRule,
                             status("data", change.AltersData()), change.id, change.model, message,
                             change.file});
  }
  for (const auto& tests : GroupedTests(report)) {
    CiItem& item = summary.items.emplace_back(ItemOfTests(tests));
    if (!tests[0]->waiver) item.status = status("tests", tests[0]->IsWeakened());
  }
  for (const diff::Untested& each : report.untested) {
    summary.items.push_back({each.columns.empty() ? &kUntestedModelRule : &kUntestedColumnRule,
                             status("untested", each.columns.empty()), "untested " + each.model,
                             each.model, each.text, each.file});
  }
  std::ranges::stable_sort(summary.items, {}, &CiItem::status);
  return Finished(std::move(summary), report.not_measured);
}

}  // namespace firedamp::report
