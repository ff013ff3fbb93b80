#pragma once

#include "dbt/runner.hpp"
#include "replay/pipeline.hpp"

namespace firedamp::replay {

/// Throws Error if rebuilding the models that dbt found slow, as often as a hunt may have to, would
/// take more than `most_hours`. With a budget, which stops the corruptions in time, only if the
/// rebuilds that come before them would pass that. The inputs must have been loaded.
void RefuseIfTooSlow(const Pipeline& pipeline, const dbt::RunResults& built, int threads,
                     double most_hours, std::optional<double> budget_seconds = std::nullopt);

}  // namespace firedamp::replay
