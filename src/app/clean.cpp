#include "app/clean.hpp"

#include "core/state_folder.hpp"
#include "core/text.hpp"
#include "sandbox/leftovers.hpp"
#include "sandbox/scratch_schemas.hpp"

namespace firedamp::app {
namespace {

class Cleanup {
 public:
  Cleanup(Session& session, const CleanOptions& options) : session_(session), options_(options) {}

  void Folder(const char* name, const char* lock_file) {
    const std::optional<fs::path> found = FindWorkFolder(session_.state_dir(), name);
    const fs::path folder = found.value_or(session_.state_dir() / name);
    if (!found) {
      if (fs::exists(folder))
        Kept("folder", folder.string(), "nothing shows that Firedamp made it");
      return;
    }
    try {
      const FileLock lock(session_.state_dir() / lock_file, "run");
      if (!options_.dry_run) RemoveWorkFolder(folder);
      Removed("folder", folder.string());
    } catch (const Error&) {
      Kept("folder", folder.string(), "its run is still going");
    }
  }

  void Schemas(const warehouse::Server& server) {
    const auto connection =
        server.Connect(session_.host(), session_.profile().target, {.read_only = options_.dry_run});
    std::map<std::string, bool> run_is_gone;
    for (const sandbox::Leftover& leftover : sandbox::FindLeftovers(
             server, *connection, session_.state_dir(), options_.older_than_hours)) {
      const std::string name =
          (leftover.database.empty() ? "" : leftover.database + ".") + leftover.schema;
      std::string why = leftover.kept_because;
      try {
        if (why.empty() && !options_.dry_run) {
          server.EndSessions(*connection, std::string(warehouse::kScratchPrefix) + leftover.run);
          server.DropSchema(*connection, leftover.database, leftover.schema);
        }
      } catch (const warehouse::SqlError& error) {
        why = "it could not be dropped: " + OneLine(error.what(), 300);
        outcome_.exit_code = kCannotTell;
      }
      why.empty() ? Removed("schema", name) : Kept("schema", name, why);
      run_is_gone.emplace(leftover.run, true).first->second &= why.empty() && !options_.dry_run;
    }
    for (const auto& [run, is_gone] : run_is_gone) {
      if (is_gone) fs::remove(sandbox::JournalFile(session_.state_dir(), run));
    }
  }

  Outcome Finish() && {
    if (outcome_.document["removed"].empty() && outcome_.exit_code == kNothingFound) {
      outcome_.text += "There is nothing to remove.\n";
    }
    outcome_.document["dry_run"] = options_.dry_run;
    return std::move(outcome_);
  }

 private:
  void Removed(const char* kind, const std::string& name) {
    outcome_.document["removed"].push_back({{"kind", kind}, {"name", name}});
    outcome_.text +=
        fmt::format("{} the {} {}\n", options_.dry_run ? "Would remove" : "Removed", kind, name);
  }

  void Kept(const char* kind, const std::string& name, const std::string& why) {
    outcome_.document["kept"].push_back({{"kind", kind}, {"name", name}, {"why", why}});
    outcome_.text += fmt::format("Kept the {} {}: {}.\n", kind, name, why);
  }

  Session& session_;
  const CleanOptions& options_;
  Outcome outcome_{.document = {{"removed", Json::array()}, {"kept", Json::array()}}};
};

}  // namespace

Outcome Clean(Session& session, const CleanOptions& options) {
  Cleanup cleanup(session, options);
  if (const warehouse::Server* server = AsServer(session.engine())) cleanup.Schemas(*server);
  cleanup.Folder("run", "sandbox.lock");
  cleanup.Folder("compile", "compile.lock");
  return std::move(cleanup).Finish();
}

}  // namespace firedamp::app
