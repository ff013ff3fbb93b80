#include "report/check_json.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cause/diagnosis.hpp"
#include "core/text.hpp"
#include "profile/segments.hpp"

namespace firedamp::report {
namespace {

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json NumberOrNull(double number) { return std::isfinite(number) ? Json(number) : Json(); }

Json SegmentJson(const std::optional<drift::Segment>& segment) {
  return segment ? Json{{"column", segment->column}, {"values", segment->values}} : Json();
}

Json LabelsOf(const std::set<profile::Bucket>& buckets, profile::Grain grain) {
  Json labels = Json::array();
  for (const profile::Bucket bucket : buckets) {
    if (bucket != profile::kWhole) labels.push_back(profile::Label(bucket, grain));
  }
  return labels;
}

Json SignalJson(const cause::Graph& graph, const cause::Findings& findings,
                const cause::Evidence& evidence, std::set<profile::Bucket> buckets = {}) {
  const drift::Signal& signal = evidence.signal;
  const drift::Reading reading = signal.Headline().second;
  for (const auto& [bucket, unused] : signal.readings) buckets.insert(bucket);
  Json partitions = LabelsOf(buckets, findings.assessments.at(evidence.node).grain);
  return {
      {"node", graph[evidence.node].name},           {"node_id", evidence.node},
      {"column", TextOrNull(signal.column)},         {"metric", drift::NameOf(signal.metric)},
      {"severity", drift::NameOf(reading.severity)}, {"baseline", NumberOrNull(reading.baseline)},
      {"current", NumberOrNull(reading.current)},    {"value", TextOrNull(signal.value)},
      {"segment", SegmentJson(signal.segment)},      {"basis", drift::NameOf(signal.basis)},
      {"partitions", std::move(partitions)},         {"text", cause::Describe(signal)}};
}

Json IncidentJson(const cause::Graph& graph, const cause::Findings& findings,
                  const cause::Incident& incident) {
  Json json = HeadlineJson(incident);
  for (const char* list : {"evidence", "blast_radius", "downstream", "path"})
    json[list] = Json::array();
  std::set<profile::Bucket> buckets = incident.buckets;
  buckets.insert(incident.earlier.begin(), incident.earlier.end());
  json["partitions"] = LabelsOf(buckets, incident.grain);
  for (const cause::Evidence& evidence : incident.evidence)
    json["evidence"].push_back(SignalJson(graph, findings, evidence, evidence.earlier));
  for (const auto& [id, columns] : incident.downstream) {
    json["blast_radius"].push_back(graph[id].name);
    json["downstream"].push_back({{"node", graph[id].name}, {"node_id", id}, {"columns", columns}});
  }
  for (const auto& [id, column] : incident.path) {
    json["path"].push_back(
        {{"node", graph[id].name}, {"node_id", id}, {"column", TextOrNull(column)}});
  }
  json["exposures"] = incident.exposures;
  json["segment"] = SegmentJson(incident.segment);
  return json;
}

Json LevelJson(const store::Level& level) {
  const auto figure = [&](double number) {
    return drift::IsRate(level.metric) ? cause::Percent(number) : cause::Figure(number);
  };
  return {
      {"node_id", level.node},
      {"column", TextOrNull(level.column)},
      {"text", fmt::format("{}{} from {} to {}", ReplaceAll(drift::NameOf(level.metric), "_", " "),
                           level.column.empty() ? "" : " of " + level.column,
                           figure(level.baseline), figure(level.current))}};
}

}  // namespace

Json AxisJson(const profile::Layout& layout) {
  const bool dated = !layout.day_column.empty();
  return {{"day_column", TextOrNull(layout.day_column)},
          {"bucket", TextOrNull(dated ? config::kGrainNames[static_cast<int>(layout.grain)] : "")}};
}

Json StatsJson(const profile::Column& column, const profile::ColumnStats& stats,
               std::int64_t rows) {
  using profile::Kind;
  const auto value = [&](double number) {
    if (column.kind != Kind::kTime || std::isnan(number)) return NumberOrNull(number);
    return Json(profile::Timestamp(static_cast<profile::Seconds>(std::floor(number))));
  };
  Json json = {{"column", column.name},
               {"type", column.type},
               {"masked", column.masked},
               {"row_count", rows},
               {"null_rate", NumberOrNull(static_cast<double>(stats.nulls) / rows)},
               {"distinct_count", stats.distinct},
               {"fingerprint", fmt::format("{:016x}", stats.fingerprint)}};
  if (column.kind == Kind::kText) {
    const bool shown = !column.masked && stats.distinct > 0;
    json["min_value"] = shown ? Json(stats.min_text) : Json();
    json["max_value"] = shown ? Json(stats.max_text) : Json();
    json["length"] = {
        {"min", value(stats.min)}, {"mean", value(stats.mean)}, {"max", value(stats.max)}};
  } else if (column.kind != Kind::kOpaque) {
    json.update({{"min_value", value(stats.min)},
                 {"mean_value", value(stats.mean)},
                 {"max_value", value(stats.max)},
                 {"non_finite", stats.non_finite}});
  }
  if (profile::IsNumber(column.kind)) {
    json.update({{"deviation", value(stats.deviation)},
                 {"zeros", stats.zeros},
                 {"negatives", stats.negatives}});
    for (std::size_t i = 0; i < profile::kPercentiles.size(); ++i) {
      json["quantiles"][fmt::format("p{:02}", profile::kPercentiles[i])] =
          value(stats.quantiles[i]);
    }
  }
  for (const auto& [name, count] : stats.values) json["values"][name] = count;
  return json;
}

Json ProfileJson(const cause::Node& node, const profile::RelationProfile& profile,
                 const std::string& day_reason, bool with_columns) {
  Json json = {
      {"node", node.name},
      {"node_id", node.id},
      {"rows", profile.whole().rows},
      {"column_count", profile.layout.columns.size()},
      {"buckets", std::distance(profile.dated(), profile.slices.end())},
      {"scanned_from", TextOrNull(profile::Label(profile.scanned_from, profile.layout.grain))}};
  json.update(AxisJson(profile.layout));
  json["segment_by"] = Json::array();
  if (profile.segments) {
    for (const auto& [name, sql] : profile.segments->dividers) json["segment_by"].push_back(name);
  }
  if (!day_reason.empty()) json["day_reason"] = day_reason;
  for (std::size_t i = 0; with_columns && i < profile.layout.columns.size(); ++i) {
    json["columns"].push_back(
        StatsJson(profile.layout.columns[i], profile.whole().columns[i], profile.whole().rows));
  }
  return json;
}

Json GapJson(const std::string& node, const std::string& id, const std::string& column,
             const std::string& why) {
  return {{"node", node}, {"node_id", id}, {"column", TextOrNull(column)}, {"why", why}};
}

Json HeadlineJson(const cause::Headline& incident) {
  return {{"id", incident.id},
          {"state", cause::kStateNames[static_cast<int>(incident.state)]},
          {"root", incident.root},
          {"root_id", incident.root_id},
          {"columns", incident.columns},
          {"severity", drift::NameOf(incident.severity)},
          {"cause", incident.code_changed ? "code" : "data"},
          {"basis", drift::NameOf(incident.basis)},
          {"since", TextOrNull(profile::Label(incident.since, incident.grain))},
          {"opened_at", incident.opened_at},
          {"diagnosis", {{"kind", incident.diagnosis.kind}, {"text", incident.diagnosis.text}}}};
}

Json EndedJson(const store::EndedIncident& incident) {
  Json json = {{"id", incident.id},
               {"state", incident.state},
               {"root", incident.root},
               {"root_id", incident.root_id},
               {"columns", incident.columns},
               {"severity", incident.severity},
               {"cause", incident.cause},
               {"since", TextOrNull(incident.since)},
               {"opened_at", incident.opened_at},
               {"ended_at", TextOrNull(incident.ended_at)},
               {"reason", TextOrNull(incident.reason)},
               {"diagnosis", {{"text", incident.diagnosis}}}};
  if (incident.level) json["level"] = LevelJson(*incident.level);
  return json;
}

void AddFindings(const cause::Graph& graph, const cause::Findings& findings,
                 const std::vector<cause::Headline>& resolved,
                 const std::map<std::string, std::string>& files, Json& document) {
  std::multimap<drift::Severity, Json, std::greater<>> signals;
  document["incidents"] = document["resolved"] = document["signals"] = Json::array();
  std::set<std::string> listed;  // A signal with two causes is evidence for both.
  for (const cause::Incident& incident : findings.incidents) {
    Json json = IncidentJson(graph, findings, incident);
    const auto file = files.find(incident.root_id);
    json["file"] = file == files.end() ? Json() : Json(file->second);
    document["incidents"].push_back(std::move(json));
    for (const cause::Evidence& evidence : incident.evidence) {
      Json signal = SignalJson(graph, findings, evidence);
      if (!listed.insert(Dump(signal)).second) continue;
      signal["incident"] = incident.id;
      signals.emplace(evidence.signal.Headline().second.severity, std::move(signal));
    }
  }
  for (auto& [severity, signal] : signals) document["signals"].push_back(std::move(signal));
  for (const cause::Headline& incident : resolved)
    document["resolved"].push_back(HeadlineJson(incident));
  int judged = 0;
  for (const cause::Node& node : graph.nodes) {
    const auto assessment = findings.assessments.find(node.id);
    if (assessment == findings.assessments.end()) continue;
    judged += assessment->second.judged ? 1 : 0;
    for (const auto& [column, why] : assessment->second.not_judged) {
      document["not_measured"].push_back(GapJson(node.name, node.id, column, why));
    }
  }
  document["nodes_judged"] = judged;
}

}  // namespace firedamp::report
