#pragma once

#include "hunt/plan.hpp"

namespace firedamp::hunt {

/// Sets the `reach` of each corruption.
void TraceReach(const replay::Pipeline& pipeline, const dbt::Manifest& manifest,
                std::vector<Planned>& plan);

}  // namespace firedamp::hunt
