#pragma once

#include "drift/assess.hpp"

namespace firedamp::drift {

struct ChartPoint {
  Bucket bucket = 0;
  double value = NAN;
  /// What the buckets before it predicted, and the values that would have raised no signal.
  /// NaN while there is too little history.
  double expected = NAN;
  double low = NAN;
  double high = NAN;
};

/// The last `most` buckets of a metric: kRowCount (with the column kRows), kMeanValue,
/// kDistinctCount, kTextLength or a rate. Empty if there is no such column, or no day column.
std::vector<ChartPoint> Chart(const Subject& subject, const std::string& column, Metric metric,
                              int most, const std::string& value = "");

}  // namespace firedamp::drift
