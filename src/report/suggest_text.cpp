#include "report/suggest_text.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::report {
namespace {

bool AreForMutants(const Json& suggestions) { return suggestions.contains("survivors_before"); }

std::string SummaryForMutants(const Json& suggestions) {
  const int before = suggestions["survivors_before"];
  if (before == 0) return "Nothing to suggest: no wrong edit went unnoticed.";
  if (suggestions["tests"].empty())
    return fmt::format("Nothing to suggest: no small, steady test was found for {}.",
                       Count(before, "survivor"));
  return fmt::format("Wrong edits that go unnoticed: {}. After adding {}: {}.", before,
                     Count(std::ssize(suggestions["tests"]), "test"),
                     suggestions["survivors_after"].get<int>());
}

}  // namespace

std::string SuggestSummary(const Json& suggestions) {
  if (AreForMutants(suggestions)) return SummaryForMutants(suggestions);
  const int before = suggestions["misses_before"];
  const int after = suggestions["misses_after"];
  const int counted = suggestions["corruptions"];
  if (before == 0)
    return fmt::format("Nothing to suggest: no miss in {}.", Count(counted, "corruption"));
  const std::string rate = fmt::format("{:.0f}% ({} of {})", 100.0 * before / counted, before,
                                       Count(counted, "corruption"));
  if (suggestions["tests"].empty()) {
    return fmt::format(
        "Nothing to suggest: the miss rate is {}, but any test that would lower it could fail on "
        "ordinary data. `firedamp check` watches for such damage.",
        rate);
  }
  return fmt::format("Miss rate before: {}. After adding {}: {:.0f}% ({}).", rate,
                     Count(std::ssize(suggestions["tests"]), "test"), 100.0 * after / counted,
                     after);
}

std::string SuggestPatch(const Json& suggestions) {
  if (suggestions["tests"].empty()) return "";
  std::vector<std::string> lines = {
      SuggestSummary(suggestions),
      fmt::format("Each test passes on today's data, and fails under the {} listed with it.",
                  AreForMutants(suggestions) ? "mutants" : "corruptions"),
      ""};
  for (const Json& test : suggestions["tests"]) {
    lines.push_back(TextOf(test, "claim") + (TextOf(test, "severity") == "warn" ? " (warns)" : ""));
    lines.push_back("    " + ListSome(Strings(test["closes"]), 3));
  }
  lines.emplace_back();
  const int closable = suggestions.value("closable", 0);
  if (const int open = suggestions.value("misses_after", 0); open > 0) {
    lines.push_back("Still missed: " + ListSome(Strings(suggestions["still_missed"]), 2) + ".");
    if (closable > 0) lines.push_back(fmt::format("A higher --max closes {} of these.", closable));
    if (closable < open) {
      lines.push_back(fmt::format(
          "No steady test was found for {}; `firedamp check` watches for drift.", open - closable));
    }
  }
  lines.push_back(
      fmt::format("To add the tests, run `firedamp suggest{} | git apply --allow-empty` in the "
                  "project's folder.",
                  AreForMutants(suggestions) ? " --mutants" : ""));
  std::string text;
  for (const std::string& line : lines)
    text += line.empty() ? "#\n" : "# " + ReplaceAll(Printable(line), "\n", " ") + "\n";
  return text + "\n" + TextOf(suggestions, "patch");
}

}  // namespace firedamp::report
