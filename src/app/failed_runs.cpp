#include "app/failed_runs.hpp"

#include "core/clock.hpp"
#include "core/redaction.hpp"
#include "core/state_folder.hpp"
#include "core/text.hpp"

namespace firedamp::app {
namespace {

std::string IdentityOfResult(const Json& saved) {
  return TextOf(saved, "target") + TextOf(saved, "run") + TextOf(saved, "measured_at");
}

Json ReadFailedRuns(const fs::path& state_dir) {
  const fs::path file = state_dir / kFailedRunsFile;
  const Json runs =
      fs::exists(file) ? Json::parse(ReadFile(file), nullptr, /*allow_exceptions=*/false) : Json();
  return runs.is_object() ? runs : Json{{"format", 1}};
}

}  // namespace

void NoteFailedRun(const ProjectOptions& project, const std::string& command,
                   const std::string& error) {
  try {
    const fs::path state_dir = StateFolderOf(project);
    const std::string after = IdentityOfResult(ReadJsonFile(state_dir / (command + ".json")));
    if (after.empty()) return;
    RefuseUsersFile(state_dir, kFailedRunsFile);
    // What follows a colon may be an engine's words, and quote a value that is masked later.
    const std::string cause = OneLine(error.substr(0, error.find(": ")), 400);
    Json runs = ReadFailedRuns(state_dir);
    runs[command] = {{"after", after}, {"failed_at", UtcNow()}, {"error", cause}};
    WriteResultFile(state_dir / kFailedRunsFile, runs, 1);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The command's own error is the one to show.
  }
}

std::string FailedRunAfter(const fs::path& state_dir, const std::string& command,
                           const Json& saved) {
  const Json run = Member(ReadFailedRuns(state_dir), command);
  if (run.is_null() || TextOf(run, "after") != IdentityOfResult(saved)) return "";
  return fmt::format("This is an earlier result. At {}, firedamp {} could not finish: {}",
                     TextOf(run, "failed_at"), command, TextOf(run, "error"));
}

}  // namespace firedamp::app
