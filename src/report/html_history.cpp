#include "report/html_history.hpp"

#include "cause/diagnosis.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "drift/series.hpp"

namespace firedamp::report {
namespace {

using drift::Metric;

constexpr std::size_t kColumnDays = 100'000;
constexpr std::size_t kFewestDays = 14;
constexpr std::size_t kMostDays = 180;
constexpr std::size_t kMostColumnsWithRanges = 3000;

bool HoldsNoValue(Metric metric) {
  return metric == Metric::kRowCount || metric == Metric::kNullRate ||
         metric == Metric::kDistinctCount;
}

Trend TrendByRun(const TablePast& table, int column, Metric metric, int most,
                 const std::string& value) {
  Trend trend;
  drift::Timeline timeline;
  const std::size_t skipped = table.runs.size() - std::min<std::size_t>(table.runs.size(), most);
  for (std::size_t at = skipped; at < table.runs.size(); ++at) {
    trend.days.push_back(table.runs[at].first);
    timeline.buckets.push_back(static_cast<profile::Bucket>(at));
    timeline.slices.push_back(&table.runs[at].second);
  }
  for (const double point : drift::MakeSeries(timeline, column, metric, value).points)
    trend.points.push_back({.value = point});
  return trend;
}

std::vector<Metric> MetricsOf(const profile::Column& column) {
  if (column.kind == profile::Kind::kOpaque || column.kind == profile::Kind::kTime)
    return {Metric::kNullRate, Metric::kDistinctCount};
  return {column.kind == profile::Kind::kText ? Metric::kTextLength : Metric::kMeanValue,
          Metric::kNullRate, Metric::kDistinctCount};
}

std::string LevelOf(const Trend& steady) {
  const auto point = std::ranges::find_if(
      steady.points, [](const drift::ChartPoint& each) { return std::isfinite(each.value); });
  return steady.is_rate ? cause::Figure(100 * point->value) + "%" : cause::Figure(point->value);
}

Json ColumnHistory(const TablePast& table, const profile::Column& column,
                   const std::vector<Metric>& metrics, HistoryDepth depth) {
  // An enum's type lists its values.
  const bool hides_type = column.masked && column.kind == profile::Kind::kText;
  Json view = {{"name", column.name},
               {"type", hides_type ? "text" : column.type},
               {"charts", Json::array()},
               {"steady", Json::array()}};
  if (column.masked) view["masked"] = true;
  std::set<profile::Bucket> affected;
  if (table.affected.contains(column.name)) affected = table.affected.at(column.name);
  for (const Metric metric : metrics) {
    const Trend trend = TrendOf(table, column.name, metric, depth.days, affected);
    if (!HasValues(trend)) continue;
    if (IsSteady(trend)) {
      view["steady"].push_back(Json::array({drift::NameOf(metric), LevelOf(trend)}));
    } else {
      view["charts"].push_back(ChartView(trend, depth.with_ranges));
      view["charts"].back()["metric"] = drift::NameOf(metric);
    }
  }
  return view;
}

}  // namespace

Trend TrendOf(const TablePast& table, const std::string& column, Metric metric, int most,
              const std::set<profile::Bucket>& affected, const std::string& value) {
  const profile::RelationProfile& current = table.observation.current;
  const int index = current.layout.Find(column);
  if (index < 0 && metric != Metric::kRowCount) return {};
  if (!HoldsNoValue(metric) && current.layout.columns[index].masked) return {};
  // The least and greatest of some times are not numbers to draw.
  if (metric >= Metric::kMeanValue && metric <= Metric::kQuantiles &&
      current.layout.columns[index].kind == profile::Kind::kTime) {
    return {};
  }
  Trend trend;
  if (table.runs.empty()) {
    drift::Subject subject{.current = current,
                           .settings = table.settings,
                           .rarity = table.rarity,
                           .marks = table.marks};
    subject.marks.suspect[column].insert(affected.begin(), affected.end());
    // Those of the rows too, so that every column's chart shows the days of a stopped feed.
    for (const std::string& name : {column, drift::kRows}) {
      if (!table.affected.contains(name)) continue;
      const std::set<profile::Bucket>& others = table.affected.at(name);
      subject.marks.suspect[name].insert(others.begin(), others.end());
    }
    trend.points = drift::Chart(subject, column, metric, most, value);
    for (const drift::ChartPoint& point : trend.points) {
      if (affected.contains(point.bucket) || point.is_missing)
        trend.affected.push_back(trend.days.size());
      trend.days.push_back(profile::Label(point.bucket, current.layout.grain));
    }
  } else {
    trend = TrendByRun(table, index, metric, most, value);
  }
  trend.is_rate = drift::IsRate(metric);
  return trend;
}

HistoryDepth DepthFor(std::size_t columns) {
  return {static_cast<int>(std::clamp(kColumnDays / (columns + 1), kFewestDays, kMostDays)),
          columns <= kMostColumnsWithRanges};
}

Json HistoryView(const TablePast& table, HistoryDepth depth) {
  const profile::Layout& layout = table.observation.current.layout;
  const std::vector<std::string> days =
      TrendOf(table, drift::kRows, Metric::kRowCount, depth.days).days;
  const std::string& grain = config::kGrainNames[static_cast<int>(layout.grain)];
  Json view = {
      {"days", days},
      {"note", table.runs.empty()
                   ? fmt::format("By {} of {}, from {} to {}. The last may still be loading.",
                                 grain, layout.day_column, days.front(), days.back())
                   : fmt::format("The whole table, in {}.", Count(days.size(), "run"))}};
  view["columns"].push_back(ColumnHistory(table, {}, {Metric::kRowCount}, depth));
  for (const profile::Column& column : layout.columns)
    view["columns"].push_back(ColumnHistory(table, column, MetricsOf(column), depth));
  return view;
}

}  // namespace firedamp::report
