#pragma once

#include "diff/base.hpp"
#include "diff/report.hpp"

namespace firedamp::diff {

/// Adds what became of the base's tests, which are new, and which have another status. A test that
/// went with its model or column is no loss.
void FindTestChanges(replay::Replay& head, const Base& base, Report& report);

}  // namespace firedamp::diff
