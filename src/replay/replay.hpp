#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "replay/dbt_trial.hpp"
#include "replay/local_replay.hpp"
#include "replay/sample.hpp"
#include "sandbox/sandbox.hpp"
#include "warehouse/batcher.hpp"

namespace firedamp::replay {

struct Options {
  fs::path state_dir;  ///< It must exist.
  int threads = 1;
  bool number_by_position = false;  ///< See LoadInputs.
  bool fresh = false;               ///< Build with dbt, even if nothing has changed.
  double timeout_seconds = 10;      ///< The least that a statement is given.
  std::string memory_limit;
  std::int64_t sample_rows = 0;  ///< See SliceInputs. 0 takes every row.
  bool samples_unasked = false;  ///< That number is the default of an engine that is paid for.
  bool with_unit_tests = false;  ///< Whether the baseline is to have dbt's runs of them.
  double most_hours = 2;         ///< See RefuseIfTooSlow.
  std::optional<double> budget_seconds;  ///< The same.
  bool local = false;                    ///< See LocalReplay.
};

/// A project in its sandbox, on which changes can be tried. While it lives, the working directory
/// is in the private copy.
class Replay {
 public:
  /// Builds the copy or finds it current, loads the inputs, and runs the null controls.
  Replay(Host& host, Progress& progress, const dbt::Project& project, const dbt::Profile& profile,
         Options options);

  /// Makes a change, to data or to a model's SQL, on the clean data, and says what happened. Each
  /// worker, numbered below `threads`, may call from its own thread.
  Trial Run(int worker, Request request);

  /// The same, by the cheapest way, which may leave nothing to be read afterwards.
  Trial Try(int worker, const Request& request);

  /// As ParallelFor. On a server there are up to `most_workers`, so that they can share statements,
  /// and several then have one replayer between them.
  void ForEach(std::size_t items, const std::function<void(int worker, std::size_t item)>& job,
               int most_workers = 128);

  /// For reading the clean data.
  warehouse::Connection& connection(int worker);

  /// For reading what the worker's last Run left. Within ForEach, Hold it first.
  Replayer& replayer(int worker);
  std::unique_lock<std::recursive_mutex> Hold(int worker);

  /// Null unless `local` was asked for, on a server.
  const LocalReplay* local() const { return local_.get(); }

  /// The units of another version of the project, whose raw inputs are the ones here. `copy` is
  /// where it was built. Only what Discover and MarkLimitsOfReplay fill in is set.
  Pipeline DiscoverVersion(const sandbox::Baseline& version, const sandbox::ProjectCopy& copy,
                           const sandbox::Containment& containment);

  const Pipeline& pipeline() const { return pipeline_; }
  sandbox::Sandbox& sandbox() { return sandbox_; }
  const sandbox::Sandbox& sandbox() const { return sandbox_; }
  const sandbox::Baseline& baseline() const { return sandbox_.baseline(); }
  const sandbox::ProjectCopy& copy() const { return sandbox_.copy(); }
  const warehouse::Engine& engine() const { return engine_; }
  int threads() const { return options_.threads; }
  bool samples_unasked() const { return options_.samples_unasked; }
  std::int64_t sample_rows() const { return options_.sample_rows; }

  /// The tests whose status moved with nothing corrupted.
  const std::set<UnitId>& unstable() const { return unstable_; }

 private:
  void BuildOnSample(Progress& progress);
  void Connect();
  void Slice();
  bool Load();
  bool AgreesWithDbt(Progress& progress);
  std::map<UnitId, std::string> JinjaBelowQueries(const std::string& project_digest) const;
  std::set<std::string> Noted(const char* key) const;
  bool IsAsNoted(const char* key, const Json& value);

  Options options_;
  const warehouse::Engine& engine_;
  sandbox::Sandbox sandbox_;
  std::optional<WorkingDirectory> in_copy_;
  Pipeline pipeline_;
  std::set<UnitId> unstable_;
  std::unique_ptr<CleanFingerprints> fingerprints_;
  std::unique_ptr<sandbox::Scratch> slices_scratch_;
  std::optional<Slices> slices_;
  std::unique_ptr<Replayer> shared_;
  std::vector<std::unique_ptr<Replayer>> replayers_;
  std::vector<std::unique_ptr<DbtTrials>> dbt_trials_;
  std::vector<std::recursive_mutex> holds_;
  std::unique_ptr<warehouse::Batcher> batcher_;  // Null unless the engine is a server.
  std::unique_ptr<LocalReplay> local_;
};

}  // namespace firedamp::replay
