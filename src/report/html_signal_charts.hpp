#pragma once

#include "report/html_history.hpp"

namespace firedamp::report {

/// Adds to an incident's view the charts of those of its signals that are on this table. Each shows
/// the signal's own metric and rows, and marks the days that raised it.
void AddCharts(const Json& incident, const std::string& node, const TablePast& table, Json& view);

}  // namespace firedamp::report
