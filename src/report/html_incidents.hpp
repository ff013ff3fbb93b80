#pragma once

#include <functional>
#include <string>

#include "report/html_history.hpp"

namespace firedamp::report {

enum class Masked { kNo, kInTheCheck, kSinceTheCheck };
using MaskLookup = std::function<Masked(const std::string& node, const std::string& column)>;

/// Erases from the saved report of a check what may have been written before a column was masked.
void WithholdValues(const MaskLookup& mask_on, Json& check);

/// One incident of `check --json` for page/incidents.js, without its charts and its graph.
Json IncidentView(const Json& incident);

/// Adds to an incident's view the charts of those of its signals that are on this table.
void AddCharts(const Json& incident, const std::string& node, const TablePast& table, Json& view);

/// The rest of the page's view of a check.
Json CheckView(const Json& check, std::vector<Json> incident_views);

}  // namespace firedamp::report
