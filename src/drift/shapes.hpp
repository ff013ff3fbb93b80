#pragma once

#include "drift/series.hpp"

// What tells a fault from a storm or a holiday, beyond how unusual the number is.
namespace firedamp::drift {

/// Whether a change has the shape of a fault: about half or double the rows, or a whole
/// distribution stretched by one factor. `learned` is NaN for the buckets that are not trusted.
bool LooksMechanical(const Timeline& timeline, const Series& series, int column, int at,
                     double expected, const std::vector<double>& learned);

/// Whether a change is so large that it is serious however often it has happened before.
bool IsGross(Metric metric, double expected, double point);

}  // namespace firedamp::drift
