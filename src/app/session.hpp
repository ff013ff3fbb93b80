#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/host.hpp"
#include "core/progress.hpp"
#include "dbt/profile.hpp"
#include "hunt/report.hpp"
#include "report/ci_summary.hpp"
#include "sql/parser.hpp"
#include "warehouse/engine.hpp"

namespace firedamp::app {

enum ExitCode { kNothingFound = 0, kFindings = 1, kCannotTell = 2 };

/// What a command found.
struct Outcome {
  int exit_code = kNothingFound;
  Json document;     ///< What --json prints. The caller adds "format".
  std::string text;  ///< What people read: plain text, made safe for a terminal by the caller.
  bool verbatim =
      false;  ///< The text is a file for a program, such as a patch, and is left as it is.
  std::shared_ptr<const hunt::Report>
      hunt;  ///< What the document was made from, if it is a hunt's.
  std::shared_ptr<const report::CiSummary> summary;  ///< If the command makes its own.
};

/// What every command is lent.
struct Context {
  Host& host;
  Progress& progress;
  /// Saves the state so far in the state store, if there is one.
  std::function<void()> store_state = [] {};
};

/// The options of every project command. Paths are absolute or empty.
struct ProjectOptions {
  fs::path project;
  fs::path state_dir;
  dbt::Flags flags;
  int threads = 0;          ///< 0 uses every core.
  std::string state_store;  ///< An fsspec URL, or empty.
};

/// It may not exist yet.
fs::path StateFolderOf(const ProjectOptions& options);

/// One command's hold on a project. While it lives, the working directory is the project's root,
/// so that relative paths resolve as if dbt ran there.
class Session {
 public:
  Session(const Context& context, const ProjectOptions& options);

  Host& host() const { return context_.host; }
  Progress& progress() const { return context_.progress; }
  const dbt::Project& project() const { return project_; }
  int threads() const { return threads_; }

  /// Resolved on first use: some commands need none.
  const dbt::Profile& profile();
  const warehouse::Engine& engine() { return warehouse::EngineFor(profile().adapter); }

  /// For this engine's SQL, with its cache in the state folder, which it creates.
  sql::Parser& parser();

  /// The state folder, which may not exist yet. For reading.
  const fs::path& state_dir() const { return state_dir_; }

  /// The state folder, created if need be. For writing.
  const fs::path& MakeStateDir() const;

 private:
  Context context_;
  fs::path started_in_ = fs::current_path();
  dbt::Project project_;
  fs::path state_dir_;
  int threads_;
  std::optional<dbt::Profile> profile_;
  WorkingDirectory in_project_;
  std::optional<sql::Parser> parser_;
};

}  // namespace firedamp::app
