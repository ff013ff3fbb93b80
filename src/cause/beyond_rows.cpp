#include "cause/beyond_rows.hpp"

#include <algorithm>

#include "drift/shapes.hpp"

namespace firedamp::cause {
namespace {

// Leaving out some rows can move a mean or a rate only so far (Cantelli's inequality), and takes
// away values about as fast as rows.
bool MovedTooFar(const Comparison& comparison) {
  const auto [fewer, more] = std::minmax(comparison.before->rows, comparison.after->rows);
  const double kept = static_cast<double>(fewer) / more;
  return std::ranges::any_of(comparison.signals, [&](const drift::Signal* signal) {
    const drift::Reading reading = signal->Headline().second;
    if (reading.severity < drift::Severity::kHigh || signal->segment) return false;
    if (signal->metric == drift::Metric::kDistinctCount)
      return reading.current < kept * reading.baseline / 2;
    double deviation = comparison.before->columns[comparison.index].deviation;
    if (signal->metric == drift::Metric::kTimeShift) deviation /= profile::kHour;
    if (drift::IsRate(signal->metric))
      deviation = std::sqrt(reading.baseline * (1 - reading.baseline));
    return std::abs(reading.current - reading.baseline) >
           deviation * (0.25 + std::sqrt((1 - kept) / kept));
  });
}

// Losing the afternoon, or one customer, can look like a change of unit. But only a real one takes
// values out of their usual range.
bool LeftItsRange(const Comparison& comparison) {
  const profile::ColumnStats& was = comparison.before->columns[comparison.index];
  const profile::ColumnStats& now = comparison.after->columns[comparison.index];
  return std::ranges::any_of(comparison.signals, [&](const drift::Signal* signal) {
    if (signal->metric != drift::Metric::kMeanValue) return false;
    const drift::Reading reading = signal->Headline().second;
    if (drift::IsGross(signal->metric, reading.baseline, reading.current)) return true;
    const double factor = reading.current / reading.baseline;
    const auto went_halfway = [&](double from, double to) {
      return from != 0 && (to / from - 1) / (factor - 1) > 0.5;
    };
    return reading.current > reading.baseline
               ? went_halfway(was.max, now.max) &&
                     went_halfway(was.quantiles.back(), now.quantiles.back())
               : went_halfway(was.min, now.min) &&
                     went_halfway(was.quantiles.front(), now.quantiles.front());
  });
}

}  // namespace

bool IsBeyondRows(const Comparison& comparison, const Diagnosis& diagnosis) {
  if (comparison.before == nullptr || comparison.after == nullptr || comparison.index < 0)
    return false;
  return MovedTooFar(comparison) || (diagnosis.kind == "unit_change" && LeftItsRange(comparison));
}

}  // namespace firedamp::cause
