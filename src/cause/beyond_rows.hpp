#pragma once

#include "cause/diagnosis.hpp"

namespace firedamp::cause {

/// Whether no choice of rows from a usual bucket would give the column's change.
bool IsBeyondRows(const Comparison& comparison, const Diagnosis& diagnosis);

}  // namespace firedamp::cause
