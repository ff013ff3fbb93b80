#include "report/html_chart.hpp"

#include <algorithm>
#include <cmath>

namespace firedamp::report {
namespace {

constexpr std::size_t kMostFreaks = 2;     // At each end of the scale.
constexpr std::size_t kFewestToTrim = 10;  // Among fewer values, none can be called a freak.
constexpr double kMostStretch = 3;         // In spans of the ordinary values.
constexpr double kLogarithmicFrom = 30;

using PointField = double drift::ChartPoint::*;

std::vector<double> FieldOf(const Trend& trend, PointField field) {
  std::vector<double> values;
  values.reserve(trend.points.size());
  for (const drift::ChartPoint& point : trend.points) values.push_back(point.*field);
  return values;
}

std::vector<double> SortedFinite(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(values);
  return values;
}

bool AreAlike(double least, double most) { return most - least <= 1e-9 * std::abs(most); }

// Enough decimals to place a value within a thousandth of the scale, and at least 4 digits.
Json Rounded(double value, double span) {
  if (!std::isfinite(value)) return nullptr;
  const double detail = std::min(span, std::abs(value));
  const double decimals = value == 0 ? 0 : std::max(3 - std::floor(std::log10(detail)), 0.0);
  const double unit = std::pow(10, decimals);
  const double rounded = decimals > 22 ? value : std::round(value * unit) / unit;
  const bool is_whole = rounded == std::trunc(rounded) && std::abs(rounded) < 1e15;
  return is_whole ? Json(static_cast<std::int64_t>(rounded)) : Json(rounded);
}

}  // namespace

std::pair<double, double> ScaleOf(const Trend& trend) {
  const std::vector<double> values = SortedFinite(FieldOf(trend, &drift::ChartPoint::value));
  const std::size_t trim = values.size() < kFewestToTrim ? 0 : kMostFreaks;
  double least = values[trim];
  double most = values[values.size() - 1 - trim];
  // Where the rest is a flat line, there is nothing for a freak to flatten.
  const double reach = AreAlike(least, most) ? INFINITY : kMostStretch * (most - least);
  const double floor = least - reach;
  const double ceiling = most + reach;
  const auto take_in = [&](double value) {
    least = std::fmin(least, value);
    most = std::fmax(most, value);
  };
  for (const std::vector<double>& others : {values, SortedFinite(trend.earlier)}) {
    for (const double value : others) {
      if (value >= floor && value <= ceiling) take_in(value);
    }
  }
  // The expected range is wide while it is being learned, so its usual edges stand for it.
  for (const PointField edge : {&drift::ChartPoint::low, &drift::ChartPoint::high}) {
    const std::vector<double> edges = SortedFinite(FieldOf(trend, edge));
    if (edges.empty()) continue;
    take_in(edges[edges.size() / 4]);
    take_in(edges[edges.size() * 3 / 4]);
  }
  if (!AreAlike(least, most)) return {least, most};
  const double margin = most == 0 ? 1 : std::abs(most) / 10;
  return {least == 0 ? 0 : least - margin, most + margin};
}

bool HasValues(const Trend& trend) {
  return std::ranges::any_of(
      trend.points, [](const drift::ChartPoint& point) { return std::isfinite(point.value); });
}

bool IsSteady(const Trend& trend) {
  const std::vector<double> values = SortedFinite(FieldOf(trend, &drift::ChartPoint::value));
  return values.empty() || AreAlike(values.front(), values.back());
}

Json ChartView(const Trend& trend, bool with_range) {
  const auto [least, most] = ScaleOf(trend);
  const double span = most - least;
  Json view = {{"view", {Rounded(least, span), Rounded(most, span)}}};
  if (trend.is_rate) view["is_rate"] = true;
  if (!trend.is_rate && least > 0 && most > kLogarithmicFrom * least) view["is_log"] = true;
  if (!trend.affected.empty()) view["affected"] = trend.affected;
  const auto add = [&](const char* key, const std::vector<double>& values) {
    if (SortedFinite(values).empty()) return;
    Json& list = view[key];
    for (const double value : values) list.push_back(Rounded(value, span));
  };
  add("values", FieldOf(trend, &drift::ChartPoint::value));
  add("earlier", trend.earlier);
  if (with_range) {
    add("low", FieldOf(trend, &drift::ChartPoint::low));
    add("high", FieldOf(trend, &drift::ChartPoint::high));
  }
  return view;
}

}  // namespace firedamp::report
