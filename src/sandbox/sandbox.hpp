#pragma once

#include <memory>
#include <optional>

#include "core/state_folder.hpp"
#include "sandbox/baseline.hpp"

namespace firedamp::sandbox {

/// A private copy of a project and its data, and what dbt built there. While it lives it holds the
/// state folder's lock.
class Sandbox {
 public:
  /// Builds nothing yet. `state_dir` must exist, and `home` is it or a working folder in it.
  Sandbox(Host& host, Progress& progress, const dbt::Project& project, const dbt::Profile& profile,
          const fs::path& state_dir, const fs::path& home, const std::string& memory_limit,
          const Overlay& overlay = {}, std::int64_t sample_rows = 0);

  /// Has dbt build the copy, unless that is current and `fresh` is false.
  void Build(Progress& progress, bool fresh, bool with_unit_tests) {
    baseline_ = ObtainBaseline(copy_, *containment_, progress, fresh, with_unit_tests);
  }

  Baseline& baseline() { return baseline_; }
  const Baseline& baseline() const { return baseline_; }
  const ProjectCopy& copy() const { return copy_; }
  const fs::path& run_folder() const { return run_folder_.path(); }
  Containment& containment() const { return *containment_; }

  /// Of the user's target, and of the releases of dbt and the engine.
  std::string EnvironmentDigest() const { return DigestOfEnvironment(copy_.host(), profile_); }

  /// Of all the code that dbt may run, and the variables that it reads.
  std::string CodeDigest() const {
    return DigestOfCode(files_, project_) + baseline_.computed_variables;
  }

  /// The ids that --select and --exclude pick; nullopt if neither was given.
  std::optional<std::set<std::string>> Selected();

  /// One more copy, ready for dbt to run on replaced inputs. Its files go when the sandbox does.
  std::unique_ptr<ProjectCopy> CopyForTrials(const std::string& name);

 private:
  dbt::Project project_;  ///< As the user has them; each copy changes its own.
  dbt::Profile profile_;
  FileLock lock_;
  sql::Parser parser_;
  TemporaryWorkFolder run_folder_;
  ProjectFiles files_;
  std::unique_ptr<Containment> containment_;
  ProjectCopy copy_;
  Baseline baseline_;
};

}  // namespace firedamp::sandbox
