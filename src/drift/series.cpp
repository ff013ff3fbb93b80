#include "drift/series.hpp"

#include <algorithm>

#include "drift/columns.hpp"
#include "drift/statistics.hpp"
#include "drift/written_dates.hpp"

namespace firedamp::drift {
namespace {

using profile::ColumnStats;
using profile::Kind;

constexpr double kRarestShare = 0.02;
constexpr std::size_t kMostShares = 12;

const ColumnStats* StatsAt(const Timeline& timeline, int at, int column) {
  const profile::Slice* slice = timeline.slices[at];
  return slice != nullptr && slice->columns[column].measured ? &slice->columns[column] : nullptr;
}

std::vector<double> Known(std::vector<double> points) {
  std::erase_if(points, [](double point) { return std::isnan(point); });
  return points;
}

bool Varies(const Series& series) {
  const std::vector<double> known = Known(series.points);
  return std::adjacent_find(known.begin(), known.end(), std::not_equal_to()) != known.end();
}

void FillRate(const Timeline& timeline, int column, Series& series) {
  series.scale = Series::Scale::kLogit;
  series.padding = std::max(0.002, 0.5 / timeline.UsualRows());
  series.fractions.resize(timeline.size());
  for (int at = 0; at < timeline.size(); ++at) {
    if (StatsAt(timeline, at, column) == nullptr) continue;
    series.fractions[at] = RateIn(*timeline.slices[at], column, series.metric, series.value);
    series.points[at] = series.fractions[at].value();
  }
}

void FillMean(const Timeline& timeline, int column, Series& series) {
  const bool is_time = series.metric == Metric::kTimeShift;
  series.errors.assign(timeline.size(), 0);
  std::vector<double> least_scales;
  for (int at = 0; at < timeline.size(); ++at) {
    const ColumnStats* stats = StatsAt(timeline, at, column);
    if (stats == nullptr || std::isnan(stats->mean)) continue;
    const double unit = is_time ? profile::kHour : 1;
    series.points[at] = (stats->mean - (is_time ? timeline.buckets[at] : 0)) / unit;
    series.errors[at] = stats->deviation / std::sqrt(timeline.slices[at]->Filled(column)) / unit;
    least_scales.push_back(LeastScaleOfMean(*stats));
  }
  series.least_scale = least_scales.empty() ? 0 : Median(std::move(least_scales));
  const std::vector<double> known = Known(series.points);
  // One point at or below zero may be the fault itself, so it does not change the scale.
  const auto not_positive =
      std::count_if(known.begin(), known.end(), [](double x) { return x <= 0; });
  const double usual = Median(known);
  if (is_time || series.least_scale > 0 || not_positive > 1 || !(usual > 0)) return;
  series.scale = Series::Scale::kLogarithmic;
  series.padding = usual / 100;
  for (int at = 0; at < timeline.size(); ++at) {
    series.errors[at] /= std::hypot(series.points[at], series.padding);
  }
}

void FillRange(const Timeline& timeline, int column, Series& series) {
  for (int at = 0; at < timeline.size(); ++at) {
    const ColumnStats* stats = StatsAt(timeline, at, column);
    if (stats == nullptr) continue;
    series.points[at] = series.metric == Metric::kMinValue ? stats->min : stats->max;
    for (std::size_t each = 0; each < profile::kPercentiles.size(); ++each) {
      if (series.value == std::to_string(profile::kPercentiles[each]))
        series.points[at] = stats->quantiles[each];
    }
  }
}

std::vector<std::string> CommonValues(const Timeline& timeline, int column) {
  std::map<std::string, std::int64_t> counts;
  std::int64_t total = 0;
  for (int at = 0; at < timeline.size(); ++at) {
    const ColumnStats* stats = StatsAt(timeline, at, column);
    if (stats == nullptr) continue;
    for (const auto& [value, count] : stats->values) counts[value] += count;
    total += timeline.slices[at]->Filled(column);
  }
  std::vector<std::string> common;
  for (const auto& [value, count] : counts) {
    if (count >= kRarestShare * total || counts.size() == 2) common.push_back(value);
  }
  std::stable_sort(common.begin(), common.end(),
                   [&](const auto& a, const auto& b) { return counts[a] > counts[b]; });
  common.resize(std::min(common.size(), kMostShares));
  // Of two values, one's share is the other's too.
  if (counts.size() == 2) common.erase(common.begin());
  return common;
}

}  // namespace

double Series::ToScale(double point) const {
  if (scale == Scale::kLogit) return std::log((point + padding) / (1 - point + padding));
  return scale == Scale::kLogarithmic ? std::asinh(point / padding) : point;
}

double Series::FromScale(double scaled) const {
  if (scale == Scale::kLogit) {
    const double rate = (1 + 2 * padding) / (1 + std::exp(-scaled)) - padding;
    return rate < 1e-12 ? 0 : std::min(rate, 1.0);
  }
  return scale == Scale::kLogarithmic ? std::sinh(scaled) * padding : scaled;
}

Series RowSeries(const Timeline& timeline) {
  Series series{.scale = Series::Scale::kLogarithmic,
                .padding = std::max(2.0, timeline.UsualRows() / 10)};
  for (const profile::Slice* slice : timeline.slices) {
    series.points.push_back(slice == nullptr ? 0 : static_cast<double>(slice->rows));
  }
  return series;
}

Series MakeSeries(const Timeline& timeline, int column, Metric metric, const std::string& value) {
  if (metric == Metric::kRowCount) return RowSeries(timeline);
  Series series{metric, value, std::vector<double>(timeline.size(), NAN)};
  if (IsRate(metric)) {
    FillRate(timeline, column, series);
  } else if (metric == Metric::kDistinctCount) {
    series.scale = Series::Scale::kLogarithmic;
    series.padding = 2;
    for (int at = 0; at < timeline.size(); ++at) {
      const ColumnStats* stats = StatsAt(timeline, at, column);
      if (stats != nullptr && stats->distinct > 0) series.points[at] = stats->distinct;
    }
  } else if (metric >= Metric::kMinValue && metric <= Metric::kQuantiles) {
    FillRange(timeline, column, series);
  } else {
    FillMean(timeline, column, series);
  }
  return series;
}

Role RoleOf(const Timeline& timeline, const profile::RelationProfile& profile, int column) {
  const profile::Column& described = profile.layout.columns[column];
  unsigned parts = ~0U;
  int steps = 0;
  int climbs = 0;
  const ColumnStats* last = nullptr;
  for (int at = 0; at < timeline.size(); ++at) {
    const ColumnStats* stats = StatsAt(timeline, at, column);
    if (stats == nullptr || stats->distinct == 0) continue;
    if (parts != 0) parts &= CalendarParts(*stats, described.kind, timeline.buckets[at]);
    if (last != nullptr) {
      ++steps;
      climbs += stats->distinct > 1 && stats->quantiles[1] > last->quantiles[3] ? 1 : 0;
    }
    last = stats;
  }
  Role role{.calendar = parts != 0 && last != nullptr};
  role.codes = HoldsCodes(profile.whole(), column, described.kind) &&
               !HoldsDates(profile.whole().columns[column]);
  role.counter = profile::IsNumber(described.kind) &&
                 (climbs > 0.8 * steps || IsIdentifier(described, profile.whole(), column));
  return role;
}

std::vector<Series> ColumnSeries(const Timeline& timeline, const profile::Layout& layout,
                                 int column, const Role& role) {
  const Kind kind = layout.columns[column].kind;
  std::vector<Series> all;
  const auto add = [&](Metric metric, const std::string& value = "") {
    Series series = MakeSeries(timeline, column, metric, value);
    series.counts_codes = metric == Metric::kDistinctCount && kind == Kind::kOpaque;
    // A time that does not keep pace with the day column has no usual place in the day.
    const bool adrift =
        metric == Metric::kTimeShift &&
        (std::abs(Median(Known(series.points))) >= 48 || timeline.grain != Grain::kDay);
    if (Varies(series) && !adrift) all.push_back(std::move(series));
  };
  for (const Metric rate : RatesOf(kind)) {
    if (rate == Metric::kNullRate || (!role.calendar && !role.codes)) add(rate);
  }
  if (role.calendar) return all;
  if (profile::IsNumber(kind) && !role.counter) add(Metric::kMeanValue);
  if (kind == Kind::kTime) add(Metric::kTimeShift);
  if (role.codes) {
    for (const std::string& value : CommonValues(timeline, column)) add(Metric::kValueShare, value);
    // Among many codes, no one share need move far when a rare code takes the place of all.
    const std::vector<double> counts =
        Known(MakeSeries(timeline, column, Metric::kDistinctCount).points);
    if (Median(counts) > kMostShares && std::ranges::count(counts, 1) > 0)
      add(Metric::kDistinctCount);
  } else if (kind != Kind::kTime) {
    add(Metric::kDistinctCount);
    if (kind == Kind::kText) add(Metric::kTextLength);
  }
  return all;
}

}  // namespace firedamp::drift
