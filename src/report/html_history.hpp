#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cause/incident.hpp"
#include "report/html_chart.hpp"

namespace firedamp::report {

/// What the history holds of one table, with today's masks applied.
struct TablePast {
  cause::Observation observation;
  config::NodeSettings settings;
  drift::Marks marks;
  double rarity = 0;
  drift::BucketsByColumn affected;  ///< Where open incidents have shown.
  /// If it has no days, the whole table in each run, after a label for the run.
  std::vector<std::pair<std::string, profile::Slice>> runs;
};

/// The last `most` days or runs of a metric. The buckets in `affected` are marked, and the expected
/// range learns nothing from them. Of a masked column, only counts have points.
Trend TrendOf(const TablePast& table, const std::string& column, drift::Metric metric, int most,
              const std::set<profile::Bucket>& affected = {}, const std::string& value = "");

/// How much of each column's history to include, so that a large project's report stays small.
struct HistoryDepth {
  int days;
  bool with_ranges;
};
HistoryDepth DepthFor(std::size_t columns);

/// Every column's charts, for page/history.js.
Json HistoryView(const TablePast& table, HistoryDepth depth);

}  // namespace firedamp::report
