#include "app/offending_rows.hpp"

#include <fmt/core.h>

#include "cause/segments.hpp"
#include "core/text.hpp"
#include "profile/day_sql.hpp"
#include "profile/segments.hpp"

namespace firedamp::app {
namespace {

using drift::Metric;
using profile::Bucket;

constexpr std::size_t kMostSpans = 5;
constexpr int kBucketsForContrast = 7;

std::string ValueSql(const warehouse::Dialect& dialect, const profile::Column& column,
                     const std::string& value) {
  return column.kind == profile::Kind::kText ? dialect.Literal(value) : value;
}

// Whoever runs the query must not be shown a masked column either.
std::string ShownColumns(const warehouse::Dialect& dialect, const profile::Layout& layout) {
  std::set<std::string> withheld;
  for (const profile::Column& column : layout.columns) {
    if (column.masked) withheld.insert(column.parent.empty() ? column.name : column.parent);
  }
  if (withheld.empty()) return "*";
  std::vector<std::string> shown;
  for (const profile::Column& column : layout.columns) {
    if (column.parent.empty() && !withheld.contains(column.name))
      shown.push_back(dialect.Quote(column.name));
  }
  return shown.empty() ? "count(*)" : Join(shown, ", ");
}

std::string InSegment(const warehouse::Dialect& dialect, const profile::RelationProfile& profile,
                      const drift::Segment& segment) {
  const profile::Column& column = profile.layout.columns[profile.layout.Find(segment.column)];
  std::vector<std::string> values;
  for (const std::string& value : segment.values)
    values.push_back(ValueSql(dialect, column, value));
  return profile.segments->dividers.at(segment.column) +
         (values.size() == 1 ? " = " + values[0] : " in (" + Join(values, ", ") + ")");
}

std::string InBuckets(const warehouse::Dialect& dialect, const std::string& day,
                      const std::set<Bucket>& buckets, profile::Grain grain, int earlier) {
  std::vector<std::pair<Bucket, Bucket>> spans;
  for (const Bucket bucket : buckets) {
    if (!profile::IsDated(bucket)) continue;
    const Bucket start = profile::Advance(bucket, grain, -earlier);
    if (spans.empty() || spans.back().second < start) spans.emplace_back(start, start);
    spans.back().second = profile::Advance(bucket, grain);
  }
  if (spans.size() > kMostSpans) spans = {{spans.front().first, spans.back().second}};
  std::vector<std::string> tests;
  for (const auto& [start, end] : spans) {
    tests.push_back(fmt::format("{0} >= {1} and {0} < {2}", day,
                                dialect.WallClockLiteral(profile::Timestamp(start)),
                                dialect.WallClockLiteral(profile::Timestamp(end))));
  }
  if (buckets.contains(profile::kUndated)) tests.push_back(day + " is null");
  return tests.size() > 1 ? "(" + Join(tests, " or ") + ")" : Join(tests, "");
}

// What the values at fault have in common, if the signal says so.
std::string AtFault(const warehouse::Dialect& dialect, const profile::Layout& layout,
                    const drift::Signal& signal) {
  const int at = layout.Find(signal.column);
  const drift::Reading reading = signal.Headline().second;
  if (at < 0 || !layout.columns[at].parent.empty() || reading.current < reading.baseline) return "";
  const std::string name = dialect.Quote(signal.column);
  if (signal.metric == Metric::kNullRate) return name + " is null";
  if (signal.metric == Metric::kNegativeRate) return name + " < 0";
  const bool is_whole_value = !signal.value.empty() && signal.value.size() < profile::kLongestText;
  if (signal.metric == Metric::kNewValue && is_whole_value)
    return name + " = " + ValueSql(dialect, layout.columns[at], signal.value);
  if (signal.metric != Metric::kZeroRate) return "";
  return name + (profile::IsNumber(layout.columns[at].kind) ? " = 0" : " = ''");
}

}  // namespace

std::string QueryForRows(const warehouse::Dialect& dialect, const dbt::Manifest& manifest,
                         const cause::Observations& observations, const cause::Incident& incident) {
  const std::string& kind = incident.diagnosis.kind;
  const cause::Evidence* confined = cause::SegmentEvidence(incident);
  const std::string& id = confined == nullptr ? incident.root_id : confined->node;
  if (kind == "schema_change" || kind == "stopped_feed" || !observations.contains(id)) return "";
  const profile::RelationProfile& profile = observations.at(id).current;
  const profile::Layout& layout = profile.layout;
  std::set<Bucket> buckets = incident.buckets;
  buckets.insert(incident.earlier.begin(), incident.earlier.end());
  std::vector<std::string> tests;
  if (confined != nullptr) {
    tests.push_back(InSegment(dialect, profile, confined->signal.segment.value()));
    if (id != incident.root_id) buckets = {confined->signal.Headline().first};
  }
  const cause::Evidence& lead = confined == nullptr ? incident.evidence.at(0) : *confined;
  if (lead.node == id && incident.columns.size() == 1 && lead.signal.column == incident.columns[0])
    tests.push_back(AtFault(dialect, layout, lead.signal));
  std::string bucket;
  if (!layout.day_column.empty()) {
    const profile::Column& column = layout.columns[layout.Find(layout.day_column)];
    const warehouse::Column described = dialect.ColumnOf(column.name, column.type);
    const bool is_plain = described.family == warehouse::Family::kDate ||
                          described.family == warehouse::Family::kTimestamp;
    const std::string day =
        is_plain ? described.Quoted() : profile::WallClockSql(described, layout.time_zone);
    if (kind == "lost_rows")
      bucket = dialect.Truncated(day, config::kGrainNames[static_cast<int>(layout.grain)]);
    tests.push_back(
        InBuckets(dialect, day, buckets, layout.grain, bucket.empty() ? 0 : kBucketsForContrast));
  }
  std::erase(tests, "");
  const std::string rows =
      manifest.Find(id)->relation + (tests.empty() ? "" : " where " + Join(tests, " and "));
  if (bucket.empty()) return "select " + ShownColumns(dialect, layout) + " from " + rows;
  return fmt::format("select {}, count(*) from {} group by 1 order by 1", bucket, rows);
}

}  // namespace firedamp::app
