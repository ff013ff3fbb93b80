#pragma once

#include "replay/pipeline.hpp"
#include "sandbox/containment.hpp"
#include "sql/parser.hpp"

namespace firedamp::replay {

using Slices = std::map<std::string, Sample>;  ///< By the input's id.

/// Takes a slice, in `scratch`, of each input that has more than `rows` rows, chosen by their
/// contents alone. The largest gets about `rows` rows, and the others those that join with them.
/// What feeds a unit that only dbt can rebuild stays whole, unless it is among the inputs
/// `for_dbt`, whose slices dbt will be given too.
Slices SliceInputs(const Pipeline& pipeline, sql::Parser& parser, const warehouse::Engine& engine,
                   sandbox::Scratch& scratch, std::int64_t rows,
                   const std::set<std::string>& for_dbt);

/// Gives the inputs their slices, and marks all that lies downstream of them.
void ApplySlices(const Slices& slices, Pipeline& pipeline);

}  // namespace firedamp::replay
