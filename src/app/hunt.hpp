#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/session.hpp"

namespace firedamp::app {

/// What a team fails on, beyond firedamp.yml. Paths are absolute or empty.
struct PolicyOptions {
  std::optional<std::size_t> expect_dead;
  std::optional<double> min_score;
  fs::path baseline;  ///< Empty for PROJECT/firedamp-baseline.json, if there is one.
  bool write_baseline = false;
  std::string fail_on;   ///< One of config::kHuntFailOnNames, or empty for that of firedamp.yml.
  bool verbose = false;  ///< Whether the text lists every finding.
};

/// How the private copy is run.
struct SandboxOptions {
  bool fresh = false;
  std::optional<double> timeout_seconds;
  std::string memory_limit;
  std::optional<std::int64_t> sample_rows =
      0;  ///< 0 takes every row, and nullopt leaves it to the engine.
  bool local = false;
  double most_hours = 2;
  bool with_unit_tests = false;
  std::optional<double> budget_seconds;
};

struct HuntOptions {
  std::string catalogue = "full";
  std::string executor = "replay";
  std::optional<std::size_t> limit;
  std::string shard;  ///< "K/N".
  std::string changed_since;
  std::string only;
  std::size_t verify = 0;
  double dbt_minutes = 30;
  bool no_prune = false;
  bool with_monitor = false;
  SandboxOptions sandbox;
  PolicyOptions policy;
};

/// Where each run saves its report, in the state folder.
inline constexpr const char* kHuntReportFile = "hunt.json";

/// The baseline in the file `given`, or if that is empty the project's own, if it has one.
std::optional<Json> LoadBaseline(const Session& session, const fs::path& given);

Outcome Hunt(Session& session, const HuntOptions& options);

/// The report of one whole run, from the JSON reports of all its shards.
Outcome MergeShards(Session& session, const std::vector<fs::path>& reports,
                    const PolicyOptions& policy);

}  // namespace firedamp::app
