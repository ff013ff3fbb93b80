#pragma once

#include "config/config.hpp"
#include "hunt/hunt.hpp"
#include "hunt/report.hpp"

namespace firedamp::suggest {

/// Where each run saves its document, in the state folder.
inline constexpr const char* kFileName = "suggest.json";

struct Options {
  std::size_t most_tests = 10;
  std::string severity = "auto";  ///< Or "warn" or "error", for every data test.
};

/// Finds the misses as a hunt with `how` does, and returns the tests that close the most of them,
/// with the patch that adds those and the miss rate before and after.
Json Suggest(replay::Replay& replay, hunt::ResultCache& cache, Progress& progress,
             const config::Config& config, const hunt::Options& how, const Options& options);

/// Whether saved suggestions answer this report of a hunt: the same files and the same misses.
bool BelongsTo(const Json& suggestions, const hunt::Report& hunt_report);

}  // namespace firedamp::suggest
