#pragma once

#include "drift/segment_history.hpp"

namespace firedamp::drift {

/// One thing about a column's values that each segment is watched for.
struct Gauge {
  Metric metric = Metric::kNullRate;
  profile::Sum sum = profile::Sum::kNulls;
  bool counts_the_rest = false;  ///< The rate is of the values that the sum leaves out.
  std::string value;             ///< For Signal::value.
};

std::vector<Gauge> GaugesOf(profile::Kind kind);

/// A rate, a geometric mean or a mean length. NaN if the sums do not give it.
double ReadGauge(const Gauge& gauge, std::int64_t rows, const profile::Sums& sums);

/// Where in one column the gauge departed, if that is confined to some values of the divider. A
/// size is given as a geometric mean, or as a mean length. `limit` is in standard deviations.
std::optional<Departure> FindDeparture(const SegmentHistory& history, int column,
                                       const Gauge& gauge, double limit);

}  // namespace firedamp::drift
