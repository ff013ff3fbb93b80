#pragma once

#include "store/measurements.hpp"
#include "warehouse/server.hpp"

namespace firedamp::store {

/// Keeps what the warehouse's metadata said of a node just before `run` measured it. `settings` is
/// a digest of all else that its profile depends on.
void SaveTableVersion(Database& database, RunNumber run, const std::string& id,
                      const std::string& settings, const warehouse::TableVersion& version);

/// Empty unless it was saved by the last run that measured the node, with these settings.
warehouse::TableVersion ReadTableVersion(Database& database, const std::string& id,
                                         const std::string& settings);

}  // namespace firedamp::store
