#include "report/html_incidents.hpp"

#include <map>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::report {
namespace {

constexpr const char* kWithheld = "The diagnosis is withheld, as it may quote a masked value.";

std::string SpanOf(const std::set<std::string>& days) {
  if (days.size() < 2) return days.empty() ? "whole table" : *days.begin();
  return fmt::format("{} to {} ({})", *days.begin(), *days.rbegin(), days.size());
}

void WithholdIncident(const MaskLookup& mask_on, Json& incident) {
  const std::string root = incident.at("root_id");
  Masked at_root = Masked::kNo;
  for (const std::string& column : Strings(incident.at("columns")))
    at_root = std::max(at_root, mask_on(root, column));
  for (Json& signal : incident["evidence"]) {
    Masked masked = mask_on(signal.at("node_id"), TextOf(signal, "column"));
    if (const Json& segment = Member(signal, "segment");
        !segment.is_null() &&
        mask_on(signal.at("node_id"), TextOf(segment, "column")) != Masked::kNo) {
      masked = at_root = Masked::kSinceTheCheck;
      signal["segment"] = incident["segment"] = nullptr;
    }
    if (masked != Masked::kSinceTheCheck) continue;
    if (signal.at("node_id") == root) at_root = masked;
    signal["text"] = ReplaceAll(TextOf(signal, "metric"), "_", " ") + " (masked)";
    signal["value"] = signal["baseline"] = signal["current"] = nullptr;
  }
  if (const Json& level = Member(incident, "level");
      !level.is_null() && mask_on(level.at("node_id"), TextOf(level, "column")) != Masked::kNo) {
    incident["level"] = nullptr;
  }
  // Only a new incident's diagnosis is sure to date from the check.
  if (at_root == Masked::kSinceTheCheck || (at_root != Masked::kNo && incident["state"] != "new"))
    incident["diagnosis"]["text"] = kWithheld;
  if (at_root == Masked::kSinceTheCheck) incident["query"] = nullptr;
}

// One row for each column, whose first signal is its worst.
std::vector<Json> EvidenceRows(const Json& incident) {
  std::vector<Json> rows;
  std::vector<std::set<std::string>> days;
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  for (const Json& signal : Member(incident, "evidence")) {
    const auto [place, is_new] =
        positions.try_emplace({signal.at("node_id"), TextOf(signal, "column")}, rows.size());
    if (is_new) {
      rows.emplace_back();
      days.emplace_back();
      for (const char* key : {"node", "column", "severity"}) rows.back()[key] = signal.at(key);
    }
    rows[place->second]["changes"].push_back(signal.at("text"));
    for (const std::string& day : Strings(signal.at("partitions"))) days[place->second].insert(day);
  }
  for (std::size_t at = 0; at < rows.size(); ++at) rows[at]["days"] = SpanOf(days[at]);
  return rows;
}

}  // namespace

void WithholdValues(const MaskLookup& mask_on, Json& check) {
  for (const char* list : {"incidents", "resolved", "ended"}) {
    for (Json& incident : check.at(list)) WithholdIncident(mask_on, incident);
  }
}

Json IncidentView(const Json& incident) {
  Json view = {{"diagnosis", incident.at("diagnosis").at("text")},
               {"level", TextOf(Member(incident, "level"), "text")},
               {"evidence", EvidenceRows(incident)},
               {"charts", Json::array()}};
  for (const char* key : {"id", "state", "severity", "root", "root_id", "cause", "since", "query",
                          "opened_at", "ended_at", "reason", "snoozed", "snooze", "segment"}) {
    view[key] = Member(incident, key);
  }
  for (const char* key : {"columns", "blast_radius", "exposures"})
    view[key] = Strings(Member(incident, key));
  return view;
}

Json CheckView(const Json& check, std::vector<Json> incident_views) {
  return {{"checked_at", check.at("as_of")},
          {"target", check.at("target")},
          {"judged", check.at("nodes_judged")},
          {"incidents", std::move(incident_views)}};
}

}  // namespace firedamp::report
