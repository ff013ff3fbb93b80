#include "report/html_signal_charts.hpp"

#include "cause/segments.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::report {
namespace {

constexpr std::size_t kMostChartsOfIncident = 24;
constexpr std::size_t kMostChartsOfTable = 8;
constexpr int kChartedDays = 60;
constexpr int kDaysBeforeIncident = 28;
constexpr int kMostChartedDays = 1000;

std::set<profile::Bucket> BucketsOf(const Json& signal) {
  std::set<profile::Bucket> buckets;
  for (const std::string& day : Strings(signal.at("partitions"))) {
    if (const std::optional<profile::Moment> start = profile::ParseMoment(day))
      buckets.insert(start->seconds);
  }
  return buckets;
}

// The series in which a signal of this metric shows.
drift::Metric ChartedFor(const std::string& name) {
  using enum drift::Metric;
  const auto& names = drift::kMetricNames;
  const auto metric = static_cast<drift::Metric>(std::ranges::find(names, name) - names.begin());
  if (metric == kVanishedDay || metric == kFreshness) return kRowCount;
  return metric == kNewValue || metric == kVanishedValue ? kValueShare : metric;
}

class SignalChart {
 public:
  SignalChart(const Json& signal, const TablePast& table)
      : signal_(signal),
        table_(table),
        current_(table.observation.current),
        metric_(ChartedFor(signal.at("metric"))),
        column_(metric_ == drift::Metric::kRowCount ? "" : TextOf(signal, "column")),
        value_(TextOf(signal, "value")),
        affected_(BucketsOf(signal)) {
    if (const Json& segment = Member(signal, "segment"); !segment.is_null())
      segment_ = {segment.at("column"), Strings(segment.at("values"))};
    if (metric_ == drift::Metric::kQuantiles) value_ = PercentileThatMoved();
  }

  // Null if there is nothing to draw.
  Json View() const {
    if (drift::IsSchemaChange(metric_)) return nullptr;
    Trend trend = segment_ ? OfSegment(*segment_) : OfTable();
    if (!HasValues(trend) || trend.points.size() < 2 || trend.affected.empty()) trend = OfReading();
    if (!HasValues(trend)) return nullptr;
    Json chart = ChartView(trend, /*with_range=*/true);
    chart.update({{"days", trend.days}, {"title", Title()}});
    return chart;
  }

 private:
  std::string Title() const {
    using enum drift::Metric;
    const std::string what =
        metric_ == kValueShare && !value_.empty() ? fmt::format("share of '{}'", value_)
        : metric_ == kValueShare                  ? "share of new values"
        : metric_ == kQuantiles                   ? fmt::format("percentile {}", value_)
        : metric_ == kTimeShift                   ? "hours from the start of the day"
        : metric_ == kStoppedUpdates              ? "rows updated"
        : metric_ == kMeanValue && segment_       ? "geometric mean"
                                                  : ReplaceAll(drift::NameOf(metric_), "_", " ");
    return fmt::format("{}{}: {}{}", TextOf(signal_, "node"), column_.empty() ? "" : "." + column_,
                       what, segment_ ? " where " + cause::Describe(*segment_) : "");
  }

  // The signal gives only its value.
  std::string PercentileThatMoved() const {
    const int column = current_.layout.Find(column_);
    std::pair<double, int> nearest(INFINITY, 50);
    for (const profile::Bucket bucket : affected_.empty() ? std::set{profile::kWhole} : affected_) {
      const profile::Slice* slice = current_.Find(bucket);
      if (slice == nullptr || column < 0 || !signal_.at("current").is_number()) continue;
      for (std::size_t at = 0; at < profile::kPercentiles.size(); ++at) {
        const double gap = slice->columns[column].quantiles[at] - signal_["current"].get<double>();
        if (std::abs(gap) < nearest.first) nearest = {std::abs(gap), profile::kPercentiles[at]};
      }
    }
    return std::to_string(nearest.second);
  }

  int DaysToChart() const {
    if (affected_.empty() || current_.dated() == current_.slices.end()) return kChartedDays;
    const profile::Seconds since = current_.slices.rbegin()->first - *affected_.begin();
    return static_cast<int>(std::clamp<std::int64_t>(
        since / profile::LengthOf(current_.layout.grain) + kDaysBeforeIncident, kChartedDays,
        kMostChartedDays));
  }

  Trend OfTable() const {
    if (metric_ == drift::Metric::kStoppedUpdates ||
        (metric_ == drift::Metric::kValueShare && value_.empty())) {
      return {};
    }
    Trend trend = TrendOf(table_, column_, metric_, DaysToChart(), affected_, value_);
    if (!table_.runs.empty() && !trend.points.empty()) trend.affected = {trend.points.size() - 1};
    if (signal_.at("basis") == "rewritten") trend.earlier = EarlierValues(trend);
    return trend;
  }

  // What the rewritten days held in the run that they were compared with.
  std::vector<double> EarlierValues(const Trend& now) const {
    if (!table_.observation.reference || !table_.runs.empty()) return {};
    const TablePast before{{*table_.observation.reference}, table_.settings, {}, table_.rarity};
    std::map<profile::Bucket, double> was;
    const int days = static_cast<int>(now.points.size());
    for (const auto& point : TrendOf(before, column_, metric_, days, {}, value_).points)
      was[point.bucket] = point.value;
    std::vector<double> earlier;
    for (const drift::ChartPoint& point : now.points) {
      const auto old = was.find(point.bucket);
      const bool moved = old != was.end() &&
                         !(std::abs(old->second - point.value) <= 1e-6 * std::abs(point.value));
      earlier.push_back(moved ? old->second : NAN);
    }
    return earlier;
  }

  Trend OfSegment(const drift::Segment& segment) const {
    Trend trend{.is_rate = drift::IsRate(metric_)};
    if (!current_.segments || !table_.runs.empty() || !signal_.at("current").is_number())
      return trend;
    trend.points = drift::ChartOfSegment(*current_.segments, segment, column_, metric_, value_);
    for (const drift::ChartPoint& point : trend.points) {
      if (affected_.contains(point.bucket)) trend.affected.push_back(trend.days.size());
      trend.days.push_back(profile::Label(point.bucket, current_.layout.grain));
    }
    return trend;
  }

  // Where the history has no such series, the signal's own two figures.
  Trend OfReading() const {
    if (!signal_.at("baseline").is_number() || !signal_.at("current").is_number() ||
        signal_.at("metric") == "freshness") {
      return {};
    }
    return {.days = {signal_.at("basis") == "rewritten" ? "before" : "expected", "now"},
            .points = {{.value = signal_["baseline"]}, {.value = signal_["current"]}},
            .is_rate = drift::IsRate(metric_),
            .affected = {1}};
  }

  const Json& signal_;
  const TablePast& table_;
  const profile::RelationProfile& current_;
  drift::Metric metric_;
  std::string column_;
  std::string value_;
  std::set<profile::Bucket> affected_;
  std::optional<drift::Segment> segment_;
};

// What the diagnosis is about comes first: its columns, and its segment if it has one.
std::vector<const Json*> SignalsToChart(const Json& incident, const std::string& node) {
  std::vector<const Json*> signals;
  for (const Json& signal : Member(incident, "evidence")) {
    if (signal.at("node_id") == node) signals.push_back(&signal);
  }
  const std::string diagnosis = TextOf(incident.at("diagnosis"), "text");
  const std::vector<std::string> blamed = Strings(incident.at("columns"));
  std::ranges::stable_sort(signals, {}, [&](const Json* signal) {
    const std::string column = TextOf(*signal, "column");
    return std::tuple(blamed.empty() ? !column.empty() : !Has(blamed, column),
                      !diagnosis.starts_with(column + " "),
                      Member(*signal, "segment") != Member(incident, "segment"));
  });
  return signals;
}

}  // namespace

void AddCharts(const Json& incident, const std::string& node, const TablePast& table, Json& view) {
  Json& charts = view["charts"];
  const std::size_t most = std::min(charts.size() + kMostChartsOfTable, kMostChartsOfIncident);
  for (const Json* signal : SignalsToChart(incident, node)) {
    if (charts.size() == most) return;
    Json chart = SignalChart(*signal, table).View();
    const auto is_same = [&](const Json& other) { return other.at("title") == chart["title"]; };
    if (!chart.is_null() && std::none_of(charts.begin(), charts.end(), is_same))
      charts.push_back(std::move(chart));
  }
}

}  // namespace firedamp::report
