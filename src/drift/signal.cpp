#include "drift/signal.hpp"

#include <algorithm>

namespace firedamp::drift {
namespace {

constexpr double kTimeShiftHours = 0.5;

double ThresholdOf(Metric metric, const config::Thresholds& thresholds) {
  switch (metric) {
    case Metric::kRowCount:
    case Metric::kVanishedDay:
      return thresholds.row_count;
    case Metric::kNullRate:
    case Metric::kNegativeRate:
    case Metric::kNonFiniteRate:
    case Metric::kPaddedRate:
      return thresholds.null_rate;
    case Metric::kDistinctCount:
      return thresholds.distinct_count;
    case Metric::kMeanValue:
      return thresholds.mean_value;
    case Metric::kMinValue:
    case Metric::kMaxValue:
    case Metric::kQuantiles:
      return thresholds.range;
    case Metric::kTextLength:
      return thresholds.text_length;
    case Metric::kNewValue:
    case Metric::kVanishedValue:
      return thresholds.new_value;
    case Metric::kTimeShift:
      return kTimeShiftHours;
    default:
      return thresholds.value_share;
  }
}

}  // namespace

bool IsRate(Metric metric) {
  return metric == Metric::kNullRate ||
         (metric >= Metric::kZeroRate && metric <= Metric::kVanishedValue &&
          metric != Metric::kTextLength);
}

std::pair<Bucket, Reading> Signal::Headline() const {
  std::vector<std::pair<Bucket, Reading>> worst;
  for (const auto& entry : readings) {
    if (!worst.empty() && entry.second.severity > worst[0].second.severity) worst.clear();
    if (worst.empty() || entry.second.severity == worst[0].second.severity)
      worst.emplace_back(entry);
  }
  std::stable_sort(worst.begin(), worst.end(), [](const auto& a, const auto& b) {
    return a.second.multiple < b.second.multiple;
  });
  return worst.at(worst.size() / 2);
}

bool SignalList::Add(const std::string& column, Metric metric, Bucket bucket, Reading reading,
                     const std::string& value, Severity most) {
  const Severity severity = std::min(most, SeverityOf(reading.multiple, settings_.severity));
  if (severity != Severity::kNone) AddAs(severity, column, metric, bucket, reading, value);
  return severity != Severity::kNone;
}

void SignalList::AddAs(Severity severity, const std::string& column, Metric metric, Bucket bucket,
                       Reading reading, const std::string& value) {
  if (column != kRows && config::MatchesAny(settings_.ignore_columns, column)) return;
  reading.severity = severity;
  readings_[{column, metric, value}][bucket] = reading;
}

std::vector<Signal> SignalList::Take() {
  std::vector<Signal> signals;
  for (auto& [key, readings] : std::exchange(readings_, {})) {
    const auto& [column, metric, value] = key;
    signals.push_back({column, metric, basis_, value, std::move(readings)});
  }
  return signals;
}

Severity SeverityOf(double multiple, const config::Multipliers& multipliers) {
  const double generous = multiple * (1 + 1e-6);
  if (generous >= multipliers.critical) return Severity::kCritical;
  if (generous >= multipliers.high) return Severity::kHigh;
  return generous >= multipliers.warning ? Severity::kWarning : Severity::kNone;
}

double MultipleOf(Metric metric, double baseline, double current,
                  const config::Thresholds& thresholds, double least_scale) {
  double change = std::abs(current - baseline);
  if (!(change > 0)) return 0;
  if (!IsRate(metric) && metric != Metric::kTimeShift) {
    const double scale = std::fmax(std::abs(baseline), least_scale);
    change = scale == 0 ? 1 : change / scale;  // From nothing to something counts as 100%.
  }
  return change / ThresholdOf(metric, thresholds);
}

double LeastScaleOfMean(const profile::ColumnStats& stats) {
  const bool both_signs = stats.quantiles.front() < 0 && stats.quantiles.back() > 0;
  return both_signs ? (stats.quantiles.back() - stats.quantiles.front()) / 10 : 0;
}

std::vector<Metric> RatesOf(profile::Kind kind) {
  using enum Metric;
  if (kind == profile::Kind::kText)
    return {kNullRate, kZeroRate, kUpperRate, kLowerRate, kPaddedRate};
  if (!profile::IsNumber(kind)) return {kNullRate};
  return {kNullRate, kZeroRate, kNegativeRate, kNonFiniteRate, kFractionRate};
}

Fraction RateIn(const profile::Slice& slice, int column, Metric rate, std::string_view value) {
  const profile::ColumnStats& stats = slice.columns[column];
  const std::int64_t filled = slice.Filled(column);
  switch (rate) {
    case Metric::kNullRate:
      return {stats.nulls, slice.rows};
    case Metric::kZeroRate:
      return {stats.zeros, filled};
    case Metric::kNegativeRate:
      return {stats.negatives, filled};
    case Metric::kNonFiniteRate:
      return {stats.non_finite, filled};
    case Metric::kFractionRate:
      return {stats.fractions, filled};
    case Metric::kUpperRate:
      return {stats.upper, filled};
    case Metric::kLowerRate:
      return {stats.lower, filled};
    case Metric::kPaddedRate:
      return {stats.padded, filled};
    default:
      return {stats.CountOf(value), stats.values.empty() ? 0 : filled};
  }
}

}  // namespace firedamp::drift
