#pragma once

#include "hunt/results.hpp"
#include "sandbox/sandbox.hpp"

namespace firedamp::hunt {

/// What is known before anything is corrupted: the selected tests and how each stands on clean
/// data, what is left out, and what is broken. Throws Error if there is nothing to measure.
Measurements TakeInventory(sandbox::Sandbox& sandbox, const std::vector<sandbox::UnitId>& inputs,
                           bool needs_tests = true);

}  // namespace firedamp::hunt
