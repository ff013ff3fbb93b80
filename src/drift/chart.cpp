#include "drift/chart.hpp"

#include "drift/calendar_effects.hpp"
#include "drift/forecast.hpp"
#include "drift/segment_values.hpp"
#include "drift/series.hpp"

namespace firedamp::drift {
namespace {

// Returns how many it adds.
int AddMissingBuckets(const Subject& subject, int most, Timeline& timeline) {
  const auto suspect = subject.marks.suspect.find(kRows);
  if (timeline.size() == 0 || suspect == subject.marks.suspect.end() || suspect->second.empty())
    return 0;
  const Bucket last_suspect = *suspect->second.rbegin();
  if (last_suspect <= timeline.buckets.back()) return 0;
  int added = 0;
  for (; added < most; ++added) {
    const Bucket next = timeline.EndOf(timeline.size() - 1);
    if (next > last_suspect && profile::Advance(next, timeline.grain) > subject.current.as_of)
      break;
    timeline.buckets.push_back(next);
    timeline.slices.push_back(nullptr);
  }
  return added;
}

// The rows of a segment in one bucket, and the sums of one column over them.
std::pair<std::int64_t, profile::Sums> SumsOf(const profile::Parts& parts, const Segment& segment,
                                              int column) {
  std::int64_t rows = 0;
  profile::Sums total;
  for (const auto& [value, part] : parts) {
    if (!std::ranges::binary_search(segment.values, value) || (column >= 0 && part.columns.empty()))
      continue;
    rows += part.rows;
    for (std::size_t at = 0; column >= 0 && at < profile::kSums; ++at) {
      const std::int64_t sum = part.columns[column].all[at];
      const bool is_known = sum != profile::kNotSummed && total.all[at] != profile::kNotSummed;
      total.all[at] = is_known ? total.all[at] + sum : profile::kNotSummed;
    }
  }
  return {rows, total};
}

}  // namespace

std::vector<ChartPoint> Chart(const Subject& subject, const std::string& column, Metric metric,
                              int most, const std::string& value) {
  const int index = subject.current.layout.Find(column);
  if (index < 0 && metric != Metric::kRowCount) return {};
  Timeline timeline = MakeTimeline(subject.current, most + WindowOf(subject.current.layout.grain));
  const int missing = AddMissingBuckets(subject, most / 2, timeline);
  const bool is_of_range = metric >= Metric::kMinValue && metric <= Metric::kQuantiles;
  const Series series = MakeSeries(timeline, index, metric, value);
  Forecaster forecaster(timeline, series);
  const std::vector<CalendarEffect> effects =
      Calendar(subject, timeline).EffectsOn(column, series, timeline.size());
  std::vector<ChartPoint> points;
  for (int at = 0; at < timeline.size(); ++at) {
    if (at >= timeline.size() - most) {
      ChartPoint& point = points.emplace_back(ChartPoint{timeline.buckets[at], series.points[at]});
      std::optional<Expectation> next = forecaster.Expect(subject.rarity);
      point.is_missing = at >= timeline.size() - missing;
      if (next && at >= LeastHistoryOf(timeline.grain) && !is_of_range) {
        if (!std::isnan(series.points[at]))
          next = effects[at].Applied(*next, series, series.points[at]);
        point.expected = series.FromScale(next->value);
        const double step = std::fmax(std::abs(point.expected), 1);
        const double threshold = subject.settings.severity.warning * step /
                                 MultipleOf(metric, point.expected, point.expected + step,
                                            subject.settings.thresholds, series.least_scale);
        point.low = std::min(series.FromScale(next->low()), point.expected - threshold);
        point.high = std::max(series.FromScale(next->high()), point.expected + threshold);
        if (metric != Metric::kMeanValue && metric != Metric::kTimeShift)
          point.low = std::max(point.low, 0.0);
        if (IsRate(metric)) point.high = std::min(point.high, 1.0);
      }
    }
    const bool suspect =
        at >= timeline.size() - missing || subject.marks.Suspects(column, timeline.buckets[at]);
    forecaster.Observe(suspect || !effects[at].IsOrdinary() ? NAN
                                                            : series.ToScale(series.points[at]));
  }
  return points;
}

std::vector<ChartPoint> ChartOfSegment(const profile::Segments& segments, const Segment& segment,
                                       const std::string& column, Metric metric,
                                       const std::string& value) {
  const int index = metric == Metric::kRowCount ? -1 : segments.layout.Find(column);
  std::optional<Gauge> gauge;
  for (const Gauge& each :
       index < 0 ? std::vector<Gauge>() : GaugesOf(segments.layout.columns[index].kind)) {
    const Metric charted = each.metric == Metric::kNewValue ? Metric::kValueShare : each.metric;
    if (!gauge && charted == metric && each.value == value) gauge = each;
  }
  std::vector<ChartPoint> points;
  if (!gauge && metric != Metric::kRowCount) return points;
  for (const auto& [bucket, versions] : segments.buckets) {
    const auto parts = versions.now->by.find(segment.column);
    if (parts == versions.now->by.end()) continue;
    const auto [rows, sums] = SumsOf(parts->second, segment, index);
    points.push_back({bucket, gauge ? ReadGauge(*gauge, rows, sums) : static_cast<double>(rows)});
  }
  return points;
}

}  // namespace firedamp::drift
