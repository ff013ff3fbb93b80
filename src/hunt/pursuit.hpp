#pragma once

#include "hunt/attempts.hpp"

namespace firedamp::hunt {

/// Aims at a green test that the catalogue did not fire. If it stays green, finds out why. The
/// reason's file and line are left for Places.
Finding Pursue(Attempts& attempts, int worker, sandbox::UnitId test, bool may_use_dbt);

}  // namespace firedamp::hunt
