#include "report/demo_text.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/check_text.hpp"
#include "report/hunt_summary.hpp"

namespace firedamp::report {
namespace {

std::string Opening(int number, const Json& act) {
  const std::string title = fmt::format("{}. {}", number, TextOf(act, "title"));
  return fmt::format("\n{}\n{}\n{}\n", title, std::string(title.size(), '='), TextOf(act, "story"));
}

std::string Transcript(const std::string& command, const std::string& output) {
  std::string text = fmt::format("  $ {}\n", command);
  for (const std::string& line : Split(Trim(output), '\n'))
    text += line.empty() ? "\n" : "  " + line + "\n";
  return text + "\n";
}

std::string Closing(const Json& act, const std::string& success) {
  return IsTrue(act, "as_planted") ? success + "\n"
                                   : "THE DEMO FAILED: that is not what was planted. Please report "
                                     "it, with this output.\n";
}

std::string HuntAct(const Json& act) {
  const hunt::Report result = hunt::ReportFrom(act["result"]);
  return Opening(1, act) + Transcript("firedamp hunt", HuntSummary(result)) +
         Closing(act, fmt::format(
                          "That is a finding, and would fail a CI job: {} would stay green "
                          "whatever\narrived, because the SQL in front of them hides the damage.",
                          Count(result.DeadTests().size(), "test")));
}

std::string CheckAct(int number, const Json& act, const std::string& success) {
  const int before = act["incidents_before"];
  const int checks = act.value("checks_before", 1);
  return Opening(number, act) +
         fmt::format("The first {} {}.\n{}\ndbt builds it again, and {} of its {} pass.\n\n",
                     checks == 1 ? "check finds" : Count(checks, "check") + " find",
                     before == 0 ? "nothing wrong" : Count(before, "incident"),
                     TextOf(act, "change"), TextOf(act, "tests_passed"),
                     Count(act["tests"], "test")) +
         Transcript("firedamp check", IncidentsText(act["result"])) + Closing(act, success);
}

std::string ReviewAct(const Json& act) {
  return Opening(4, act) + Transcript("firedamp mutate", TextOf(act, "mutate_text")) +
         TextOf(act, "change") + "\n\n" +
         Transcript("firedamp diff --state target", TextOf(act, "diff_text")) +
         Closing(act, "In a git checkout, `firedamp diff --base main` does the same.");
}

}  // namespace

std::string DemoText(const Json& demo) {
  return HuntAct(demo["hunt"]) +
         CheckAct(2, demo["check"],
                  "Firedamp names the source column, and not the reports that only pass the change "
                  "on.") +
         CheckAct(
             3, demo["segment"],
             "Firedamp passes over the orders that moved on, and names the platform at fault.") +
         ReviewAct(demo["review"]) +
         fmt::format(
             "\nNext\n====\n"
             "In a dbt project of your own, run `firedamp hunt`. It never writes to your data.\n"
             "The projects are in {}, to read and to change.\n"
             "Open the reports in a browser:\n  {}\n  {}\n  {}\n  {}\n",
             TextOf(demo, "folder"), TextOf(demo["hunt"], "report"),
             TextOf(demo["check"], "report"), TextOf(demo["segment"], "report"),
             TextOf(demo["review"], "report"));
}

}  // namespace firedamp::report
