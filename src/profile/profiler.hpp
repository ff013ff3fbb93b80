#pragma once

#include <string>
#include <vector>

#include "profile/plan.hpp"
#include "warehouse/engine.hpp"

namespace firedamp::profile {

/// What one relation's profile may use in this process.
struct Resources {
  int threads = 1;
  std::int64_t memory_bytes = 1'000'000'000;
  fs::path spill_folder;  ///< Empty for the system's temporary folder.
};

/// Measures one relation, reading only. The result does not depend on `resources` or on the order
/// of the rows. Throws SqlError if the engine fails.
RelationProfile Measure(const warehouse::Engine& engine, warehouse::Connection& connection,
                        const Plan& plan, const Resources& resources);

/// Throws Error if a profile of this many buckets would not fit in memory.
void RefuseTooManyBuckets(std::size_t buckets);

/// The statements that Measure would run.
std::vector<std::string> Statements(const warehouse::Engine& engine, const Plan& plan);

}  // namespace firedamp::profile
