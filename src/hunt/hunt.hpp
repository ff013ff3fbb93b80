#pragma once

#include <optional>
#include <set>

#include "config/config.hpp"
#include "core/clock.hpp"
#include "hunt/plan.hpp"

namespace firedamp::hunt {

struct Options {
  faults::Catalogue catalogue = faults::Catalogue::kFull;
  bool through_dbt = false;  ///< Every corruption, not only those that replay cannot finish.
  bool prune = true;
  std::optional<std::size_t> limit;
  std::size_t shard = 0;  ///< From 0, below `shards`.
  std::size_t shards = 1;
  std::size_t verify = 0;   ///< How many replayed corruptions to run again through dbt.
  double dbt_minutes = 30;  ///< The most to spend on corruptions that replay cannot finish.
  /// If given, only what these units can affect is measured; the rest is taken from the cache.
  std::optional<std::set<replay::UnitId>> changed;
  config::Config config;  ///< For its masks.
  /// Once that long has passed on `clock`, no more work is begun.
  std::optional<double> budget_seconds;
  Stopwatch clock;

  bool IsOutOfTime() const { return budget_seconds && clock.Seconds() > *budget_seconds; }
};

struct Hunt {
  Measurements measured;
  double corruption_seconds = 0;
  double directed_seconds = 0;
  std::size_t reused = 0;
  std::size_t verified = 0;
};

/// The inputs that feed what --select and --exclude pick, by name.
/// The full catalogue passes over those that nothing reads.
std::vector<replay::UnitId> InputsToCorrupt(replay::Replay& replay, faults::Catalogue catalogue);

/// Throws Error if there is nothing to corrupt or no green test.
Hunt RunHunt(replay::Replay& replay, ResultCache& cache, Progress& progress,
             const Options& options);

}  // namespace firedamp::hunt
