#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/json.hpp"
#include "drift/chart.hpp"

namespace firedamp::report {

/// One metric over time.
struct Trend {
  std::vector<std::string> days;  ///< A label for each point.
  std::vector<drift::ChartPoint> points;
  bool is_rate = false;
  std::vector<std::size_t> affected;  ///< The points that belong to an incident.
  std::vector<double> earlier;        ///< Empty, or what each point was in an earlier run, or NaN.
};

/// The least and greatest value to draw. One or two freak values are left off the scale if they
/// would flatten the rest; a shift that lasts longer is not.
std::pair<double, double> ScaleOf(const Trend& trend);

bool HasValues(const Trend& trend);

/// Whether all its values are the same, but for the noise of floating point.
bool IsSteady(const Trend& trend);

/// What page/chart.js draws, apart from the days. The trend must have values. A scale that spans
/// orders of magnitude is logarithmic, so that both levels of a shift keep their detail.
Json ChartView(const Trend& trend, bool with_range);

}  // namespace firedamp::report
