#include "report/hunt_summary.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "report/caveats.hpp"
#include "report/eval_text.hpp"
#include "report/remedies.hpp"

namespace firedamp::report {
namespace {

constexpr std::size_t kThingsToDo = 3;
constexpr std::size_t kLongestReason = 240;

struct ThingToDo {
  std::string action;
  std::string why;
};

// The first of the dead tests of one kind stands for them all.
std::optional<ThingToDo> AboutDeadTests(const hunt::Report& report, const std::string& kind) {
  std::vector<const hunt::JudgedTest*> tests;
  for (const hunt::JudgedTest& test : report.tests) {
    if (test.IsDead() && test.finding.reason.kind == kind && !test.acceptance.Any() &&
        (test.fails_the_run || kind == "vacuous")) {
      tests.push_back(&test);
    }
  }
  if (tests.empty()) return std::nullopt;
  const hunt::JudgedTest& first = *tests[0];
  const hunt::Reason& reason = first.finding.reason;
  const std::string others =
      tests.size() == 1 ? ""
                        : fmt::format(", and {} like it", Count(std::ssize(tests) - 1, "test"));
  const std::string action = fmt::format(
      "{} {} ({}:{}){}.{}", kind == "vacuous" ? "Mend" : "Do not rely on", first.name, first.file,
      first.line, others,
      kind == "vacuous"
          ? ""
          : " A waiver in firedamp.yml, or `hunt_fail_on: vacuous`, lets the hunt pass.");
  return ThingToDo{action,
                   fmt::format("{}: {}. {}",
                               kind == "vacuous" ? "It can never fail" : "No bad data can reach it",
                               OneLine(reason.text, kLongestReason), reason.advice)};
}

// Unlike a miss, this is wrong with sound data too.
std::optional<ThingToDo> AboutIncrementalModels(const hunt::Report& report) {
  for (const auto& [model, ways] : report.Divergences()) {
    for (const hunt::Divergence& way : ways) {
      const hunt::JudgedCorruption& cause = *way.corruption;
      if (cause.usual_test.kind != "incremental" || cause.acceptance.Any()) continue;
      return ThingToDo{fmt::format("Check `is_incremental()` and `unique_key` in {}.", model),
                       fmt::format("Suppose that {}. Then {}.", cause.story, way.Describe())};
    }
  }
  return std::nullopt;
}

std::string ThingsToDo(const hunt::Report& report) {
  std::vector<ThingToDo> things;
  for (const auto& thing : {AboutDeadTests(report, "vacuous"), AboutIncrementalModels(report),
                            AboutDeadTests(report, "shielded")}) {
    if (thing) things.push_back(*thing);
  }
  for (const Remedy& remedy : RemediesFor(report)) {
    if (things.size() < kThingsToDo && remedy.test.kind != "incremental")
      things.push_back({remedy.Action(), remedy.Why()});
  }
  std::string text = things.empty() ? "" : "\nMost worth doing:\n";
  for (std::size_t at = 0; at < things.size(); ++at)
    text += fmt::format("  {}. {}\n     {}\n", at + 1, things[at].action, things[at].why);
  return text;
}

std::string TestsNotSeenToFail(const hunt::Report& report) {
  static const std::map<hunt::Status, const char*> kStatuses = {
      {hunt::Status::kUndecided, "Neither made to fail nor proved unable to"},
      {hunt::Status::kNotGreen, "Not passing on today's data"},
      {hunt::Status::kNeverExecuted, "Not run by dbt"},
      {hunt::Status::kUnstable, "Passing or failing by chance"},
      {hunt::Status::kUnmeasured, "Not measured"},
      {hunt::Status::kDead, "Dead"}};
  std::string text;
  for (const auto& [status, words] : kStatuses) {
    std::vector<std::string> names;
    for (const hunt::JudgedTest& test : report.tests) {
      if (test.finding.status == status) names.push_back(test.name);
    }
    if (!names.empty()) text += fmt::format("  {}: {}\n", words, ListSome(names, kThingsToDo));
  }
  return text;
}

}  // namespace

std::string HuntHeading(const hunt::Report& report) {
  return fmt::format("{}: {} against {} of {}, in {:.1f} s\n", report.project,
                     Count(std::ssize(report.tests), "test"),
                     Count(std::ssize(report.corruptions), "corruption"),
                     Count(std::ssize(report.inputs), "raw table"), report.seconds);
}

std::string AnswerOnTests(const hunt::Report& report) {
  const auto dead = std::ssize(report.DeadTests());
  return "Which tests cannot fail? " +
         (report.coverage_complete
              ? fmt::format("{} of the {} green.\n", dead == 0 ? "None" : Thousands(dead),
                            Thousands(report.tests_green))
              : fmt::format(
                    "Cannot tell: the run was partial. {} not fired so far.\n",
                    Count(std::ssize(report.ProvisionallyDeadTests()), "test has", "tests have")));
}

std::string AnswerOnMisses(const hunt::Report& report) {
  const int missed = report.CountOf(hunt::Verdict::kSurvived);
  const char* label = report.coverage_complete ? "Score" : "Score of this partial run";
  return fmt::format(
      "Which damage did nothing catch? {} of {}.{}\n", missed == 0 ? "None" : Thousands(missed),
      Count(missed + report.CountOf(hunt::Verdict::kKilled), "corruption"),
      report.score ? fmt::format(" {}: {:.0f}% caught.", label, 100 * *report.score) : "");
}

std::string HuntSummary(const hunt::Report& report) {
  std::string text = HuntHeading(report) + "\n" + AnswerOnTests(report) +
                     TestsNotSeenToFail(report) + AnswerOnMisses(report);
  if (const auto others =
          std::ranges::count(report.corruptions, false, &hunt::JudgedCorruption::Counts);
      others > 0) {
    text += fmt::format("  {} more changed nothing or stopped the build, and count neither way.\n",
                        Thousands(others));
  }
  if (const auto models = std::ssize(report.Divergences()); models > 0) {
    text += fmt::format("Which incremental models can differ from a full refresh? {}.\n",
                        Count(models, "model"));
  }
  if (report.verified)
    text += fmt::format("Real dbt ran {} again.\n", Count(*report.verified, "corruption"));
  return text + MonitorText(report) + ThingsToDo(report) + CaveatsText(CaveatsOf(report));
}

}  // namespace firedamp::report
