#pragma once

#include <functional>
#include <string>

#include "core/json.hpp"

namespace firedamp::report {

enum class Masked { kNo, kInTheCheck, kSinceTheCheck };
using MaskLookup = std::function<Masked(const std::string& node, const std::string& column)>;

/// Erases from the saved report of a check what may have been written before a column was masked.
void WithholdValues(const MaskLookup& mask_on, Json& check);

/// One incident of `check --json` for page/incidents.js, without its charts and its graph.
Json IncidentView(const Json& incident);

/// The rest of the page's view of a check.
Json CheckView(const Json& check, std::vector<Json> incident_views);

}  // namespace firedamp::report
