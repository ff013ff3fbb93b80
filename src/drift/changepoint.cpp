#include "drift/changepoint.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "drift/series.hpp"
#include "drift/statistics.hpp"

namespace firedamp::drift {
namespace {

constexpr int kShortestSide = 7;
constexpr int kLongestSide = 28;
constexpr int kLongestHistory = 100'000;
// A step must be this many deviations of the noise, so that the two levels hardly overlap.
constexpr double kLeastStep = 3;

struct Point {
  int at;
  double value;
};

struct Step {
  std::size_t first = 0;  ///< Among the points.
  double before = 0;
  double after = 0;
  double score = 0;
};

double MedianOver(const std::vector<Point>& points, std::size_t from, std::size_t to) {
  std::vector<double> values;
  for (std::size_t i = from; i < to; ++i) values.push_back(points[i].value);
  return Median(std::move(values));
}

// The scaled series less its seasonal pattern.
std::vector<Point> Deseasonalised(const Series& series, int size, int period) {
  std::vector<Point> points;
  for (int at = 0; at < size; ++at) {
    if (!std::isnan(series.points[at])) points.push_back({at, series.ToScale(series.points[at])});
  }
  const auto span = static_cast<std::size_t>(period);
  if (period == 1 || points.size() < 3 * span) return points;
  std::vector<std::vector<double>> offsets(period);
  for (std::size_t from = 0; from + span <= points.size(); from += span) {
    const double level = MedianOver(points, from, from + span);
    for (std::size_t i = from; i < from + span; ++i) {
      offsets[points[i].at % period].push_back(points[i].value - level);
    }
  }
  std::vector<double> pattern;
  pattern.reserve(offsets.size());
  for (const auto& alike : offsets) pattern.push_back(alike.empty() ? 0 : Median(alike));
  for (Point& point : points) point.value -= pattern[point.at % period];
  return points;
}

// Compares the levels on either side of `first`. The noise is the spread about those levels, so a
// trend or a slow wander counts against the step that it resembles.
Step StepAt(const std::vector<Point>& points, std::size_t first) {
  const std::size_t from = first - std::min<std::size_t>(first, kLongestSide);
  const std::size_t to = std::min(points.size(), first + kLongestSide);
  Step step{first, MedianOver(points, from, first), MedianOver(points, first, to)};
  const double near = MedianOver(points, first, first + kShortestSide) -
                      MedianOver(points, first - kShortestSide, first);
  const double far = step.after - step.before;
  if (near * far <= 0) return step;
  std::vector<double> errors;
  for (std::size_t i = from; i < to; ++i) {
    errors.push_back(std::abs(points[i].value - (i < first ? step.before : step.after)));
  }
  std::sort(errors.begin(), errors.end());
  const double deviation = errors[errors.size() * 4 / 5] / 1.2816;
  const double size = std::min(std::abs(near), std::abs(far));
  const double misfit = std::accumulate(errors.begin(), errors.end(), 0.0) / errors.size();
  step.score = size / (kLeastStep * std::max(deviation, misfit) + 1e-9 * size);
  return step;
}

Step LargestStep(const std::vector<Point>& points, const std::function<bool(int at)>& accepted) {
  Step best;
  for (std::size_t first = kShortestSide; first + kShortestSide <= points.size(); ++first) {
    const Step step = StepAt(points, first);
    if (step.score > best.score && !accepted(points[first].at)) best = step;
  }
  if (best.score == 0) return best;
  // The date is where the points on either side fit their levels best.
  double gain = 0;
  double most_gain = 0;
  const std::size_t around = best.first;
  best.first = around - kShortestSide / 2;
  for (std::size_t i = best.first; i < around + kShortestSide / 2; ++i) {
    gain += std::abs(points[i].value - best.after) - std::abs(points[i].value - best.before);
    if (gain > most_gain) std::tie(most_gain, best.first) = std::pair{gain, i + 1};
  }
  return best;
}

}  // namespace

std::vector<Signal> FindChangepoints(const Subject& subject, Assessment& assessment) {
  const Timeline timeline = MakeTimeline(subject.current, kLongestHistory);
  int closed = timeline.size();
  while (closed > 0 && timeline.EndOf(closed - 1) > assessment.complete_until) --closed;
  if (closed < 2 * kShortestSide) return {};
  assessment.judged = true;
  SignalList signals(Basis::kChangepoint, subject.settings);
  const auto search = [&](const std::string& name, const Series& series) {
    const std::vector<Point> points = Deseasonalised(series, closed, timeline.Period());
    const auto accepted = subject.marks.accepted.find(name);
    const Step step = LargestStep(points, [&](int at) {
      return accepted != subject.marks.accepted.end() &&
             timeline.buckets[std::max(0, at - kShortestSide)] <= accepted->second;
    });
    if (step.score == 0) return;
    const double before = series.FromScale(step.before);
    const double after = series.FromScale(step.after);
    // Among few rows, a rate or a count moves in steps of one row.
    const double rows =
        std::abs(after - before) * (IsRate(series.metric) ? timeline.UsualRows() : 1);
    const bool counted = IsRate(series.metric) || series.metric == Metric::kRowCount ||
                         series.metric == Metric::kDistinctCount;
    if (counted && rows < 2.5) return;
    const Reading reading{
        before, after,
        MultipleOf(series.metric, before, after, subject.settings.thresholds, series.least_scale)};
    const bool is_new = series.metric == Metric::kValueShare && before == 0;
    for (std::size_t i = step.first; i < points.size(); ++i) {
      const bool returned =
          std::abs(points[i].value - step.before) < std::abs(points[i].value - step.after);
      if (returned) continue;
      const Bucket bucket = timeline.buckets[points[i].at];
      double& noted = assessment.unusual[name][bucket];
      noted = std::max(noted, std::min(step.score, kMostUnusual));
      signals.Add(name, is_new ? Metric::kNewValue : series.metric, bucket, reading, series.value,
                  SeverityOf(step.score, kUnusualness));
    }
  };
  search(kRows, RowSeries(timeline));
  const profile::Layout& layout = subject.current.layout;
  for (int column = 0; column < static_cast<int>(layout.columns.size()); ++column) {
    const Role role = RoleOf(timeline, subject.current, column);
    for (const Series& series : ColumnSeries(timeline, layout, column, role)) {
      search(layout.columns[column].name, series);
    }
  }
  return signals.Take();
}

}  // namespace firedamp::drift
