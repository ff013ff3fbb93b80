#pragma once

#include "hunt/results.hpp"
#include "sandbox/sandbox.hpp"

namespace firedamp::hunt {

/// Aims at a green test that the catalogue did not fire. If it stays green, finds out why. The
/// reason's file and line are left for Places.
Finding Pursue(sandbox::Sandbox& sandbox, int worker, sandbox::UnitId test, bool may_use_dbt);

}  // namespace firedamp::hunt
