#pragma once

#include <map>
#include <string>
#include <vector>

#include "cause/incident.hpp"
#include "store/decisions.hpp"

// The JSON of profile, drift, rca and check. Every other view of their results is made from it.
namespace firedamp::report {

/// `day_column` and `bucket`.
Json AxisJson(const profile::Layout& layout);
Json StatsJson(const profile::Column& column, const profile::ColumnStats& stats, std::int64_t rows);
Json ProfileJson(const cause::Node& node, const profile::RelationProfile& profile,
                 const std::string& day_reason, bool with_columns);

/// An entry of `not_measured`. The column is empty for the whole node.
Json GapJson(const std::string& node, const std::string& id, const std::string& column,
             const std::string& why);

Json HeadlineJson(const cause::Headline& incident);
Json EndedJson(const store::EndedIncident& incident);

/// Sets `signals`, `incidents`, `resolved` and `nodes_judged`, and adds to `not_measured`. `files`
/// holds, by id, the file of each root that is the project's own.
void AddFindings(const cause::Graph& graph, const cause::Findings& findings,
                 const std::vector<cause::Headline>& resolved,
                 const std::map<std::string, std::string>& files, Json& document);

}  // namespace firedamp::report
