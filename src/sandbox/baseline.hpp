#pragma once

#include <map>
#include <set>
#include <string>

#include "core/progress.hpp"
#include "sandbox/containment.hpp"

namespace firedamp::sandbox {

/// What real dbt made of the project in its private copy.
struct Baseline {
  dbt::Manifest manifest;  ///< With the compiled SQL of every node that dbt reached.
  dbt::RunResults results;
  /// An incremental model as dbt compiled it once its table existed.
  struct Recompiled {
    std::string sql;
    std::optional<std::vector<std::string>> compile_queries;  ///< As in dbt::NodeResult.
  };
  std::map<std::string, Recompiled> later_runs;  ///< By id. One that did not compile is absent.
  /// A unit test as dbt ran it.
  struct UnitTestRun {
    std::string status;
    std::string model_sql;  ///< The model, compiled to read the fixtures.
    std::string query;      ///< Selects the actual and expected rows. Empty if dbt left none.
  };
  std::map<std::string, UnitTestRun> unit_tests;  ///< By id, if they were asked for.
  double dbt_seconds = 0;                         ///< What a whole build took.
  bool is_users = false;  ///< It began as the user's own build, whose tables may be out of date.
  bool reused = false;    ///< Some or all of it comes from an earlier run.
  /// A digest of the environment variables that dbt read, and that the code does not name.
  std::string computed_variables;
  /// What the sandbox keeps with this build, and loses with it.
  Json notes = Json::object();

  std::string StatusOf(const std::string& id) const;
};

/// Builds in the copy, unless the build that is there is of the same code and data and `fresh`
/// is false. Throws Error if dbt cannot run the project.
Baseline ObtainBaseline(ProjectCopy& copy, Containment& containment, Progress& progress, bool fresh,
                        bool with_unit_tests);

void SaveNotes(const ProjectCopy& copy, const Baseline& baseline);

/// Of everything outside the project that a verdict depends on: the target and the releases.
std::string DigestOfEnvironment(Host& host, const dbt::Profile& profile);

}  // namespace firedamp::sandbox
