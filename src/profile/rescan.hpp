#pragma once

#include "profile/plan.hpp"
#include "warehouse/server.hpp"

namespace firedamp::profile {

/// A table that is partitioned by its day is scanned for at least this many of its latest days,
/// since some of its metrics are judged over all that was scanned.
inline constexpr int kFewestDaysScanned = 28;

/// Pure: the bucket from which a table must be scanned, given what its metadata said then and says
/// now. kWhole is all of it, and nullopt none.
std::optional<Bucket> ScanFrom(const warehouse::TableVersion& was,
                               const warehouse::TableVersion& now, const Plan& plan);

}  // namespace firedamp::profile
