#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "dbt/manifest.hpp"
#include "dbt/profile.hpp"
#include "sql/parser.hpp"

namespace firedamp::dbt {

/// One node's entry in run_results.json.
struct NodeResult {
  std::string status;  ///< success, pass, warn, fail, error, skipped, ...
  std::string message;
  double seconds = 0;
  /// What it asked the warehouse while it was compiled, if the runner watched and all were reads.
  std::optional<std::vector<std::string>> compile_queries;
};

using RunResults = std::map<std::string, NodeResult>;

struct Run {
  int exit_code = 0;
  bool timed_out = false;
  std::string output;  ///< For people, never for verdicts. Credentials are removed.
  RunResults results;  ///< Empty if dbt stopped before it ran anything.

  /// The end of the output, indented, for an error message.
  std::string Complaint() const;
};

/// Runs the user's dbt with a private profile and private artifacts, and with telemetry off.
class Runner {
 public:
  /// dbt runs in `directory`, which holds the project or a copy of it. Its profile, artifacts and
  /// logs go under `work`. Where the kernel can, it is stopped from writing outside `writable`.
  Runner(Host& host, const Project& project, const Profile& profile, fs::path directory,
         fs::path work, const fs::path& writable);

  /// Gives dbt this value in place of the one that it would inherit.
  void SetVariable(const std::string& name, const std::string& value) {
    process_.environment.emplace(name, value);
  }

  /// Stops later runs from opening TCP connections, where the kernel can.
  void KeepOffline() { process_.offline = true; }

  /// Has later runs fill in `compile_queries`, at the cost of a debug log that each then removes.
  void WatchCompileQueries(sql::Parser& parser) { query_parser_ = &parser; }

  /// Removes the last run's artifacts first, so that none is taken for this one's.
  Run Invoke(const std::vector<std::string>& arguments, double timeout_seconds = 0) const;

  /// `dbt parse`, which touches no warehouse. Throws Error if the project does not parse.
  Manifest Parse() const;

  /// The ids that --select and --exclude pick, by `dbt ls`; nullopt if neither was given.
  std::optional<std::set<std::string>> Selected(const Flags& flags) const;

  /// In the last run.
  VariablesRead EnvironmentRead() const;

  fs::path target_folder() const { return work_ / "target"; }
  fs::path manifest_file() const { return target_folder() / "manifest.json"; }

  /// Has it build, test and compile only the nodes with these selectors, unless there are none.
  void RunOnly(std::vector<std::string> selectors) { only_ = std::move(selectors); }

 private:
  ProcessSpec Command(const std::vector<std::string>& arguments) const;

  fs::path work_;
  std::vector<std::string> common_arguments_;
  ProcessSpec process_;
  std::vector<std::string> only_;
  sql::Parser* query_parser_ = nullptr;  ///< Set if queries are watched.
};

/// The dbt beside the running Python, or else on PATH, or else in the project's own environment.
fs::path FindDbt(Host& host);

RunResults ParseRunResults(const Json& document);

}  // namespace firedamp::dbt
