#pragma once

#include <string>
#include <vector>

#include "hunt/report.hpp"

namespace firedamp::report {

/// A kind of finding.
struct CiRule {
  const char* id;
  const char* heading;
  const char* description;
  bool is_plentiful = false;  ///< A healthy project has many.
};

/// One thing that was judged: a test, a corruption, an incident.
struct CiItem {
  enum class Status {
    kPassed,
    kFailed,    ///< A reason why the command exits 1.
    kReported,  ///< A finding that does not fail the run.
    kAccepted,  ///< A finding that is waived, or is in the baseline.
    kSkipped,   ///< Not measured.
  };

  const CiRule* rule;
  Status status;
  std::string id;  ///< The same from one run to the next.
  std::string name;
  std::string message;
  std::string file;  ///< Relative to the project, or empty.
  int line = 0;
};

/// A command's result in the one shape that JUnit, SARIF and Markdown all show.
struct CiSummary {
  std::string command;
  int exit_code = 0;
  std::string headline;
  std::string trouble;  ///< Why the command could not tell, if it exits 2.
  std::vector<CiItem> items;
  std::vector<std::string> caveats;
};

/// An item has failed only if the exit code is not 0, and one has if it is 1. `error` is what went
/// wrong after the hunt, if anything did.
CiSummary SummariseHunt(const std::string& command, int exit_code, const hunt::Report& report,
                        const std::string& error = "");

/// Adds what was not measured and the outcome, and makes the text fit to be written.
CiSummary Finished(CiSummary summary, const std::vector<hunt::Note>& not_measured,
                   const std::string& error = "");

/// Takes the caveats from the command's JSON document.
void AddCaveats(const Json& document, CiSummary& summary);

/// The same from the JSON document of a recheck or a check, or one with only an "error".
CiSummary Summarise(const std::string& command, int exit_code, const Json& document);

}  // namespace firedamp::report
