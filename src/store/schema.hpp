#pragma once

#include "store/sqlite.hpp"

namespace firedamp::store {

inline constexpr int kFormat = 3;

/// Creates the history if there is none, and upgrades one of an older format. Throws Error if the
/// file is cut short, is something else, or was written by a newer release.
Database OpenHistory(const fs::path& file);

}  // namespace firedamp::store
