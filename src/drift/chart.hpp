#pragma once

#include "drift/assess.hpp"
#include "profile/segments.hpp"

namespace firedamp::drift {

struct ChartPoint {
  Bucket bucket = 0;
  double value = NAN;
  /// What the buckets before it predicted, and the values that would have raised no signal.
  /// NaN while there is too little history.
  double expected = NAN;
  double low = NAN;
  double high = NAN;
  bool is_missing = false;  ///< It lies past the end of a feed that has stopped.
};

/// The last `most` buckets of a metric that MakeSeries knows. Empty if there is no such column, or
/// no day column. If rows are suspect past the newest bucket, the feed has stopped, and the buckets
/// that have not come follow.
std::vector<ChartPoint> Chart(const Subject& subject, const std::string& column, Metric metric,
                              int most, const std::string& value = "");

/// A metric of the rows in one segment, in the buckets that are divided. It has no expected range.
std::vector<ChartPoint> ChartOfSegment(const profile::Segments& segments, const Segment& segment,
                                       const std::string& column, Metric metric,
                                       const std::string& value);

}  // namespace firedamp::drift
