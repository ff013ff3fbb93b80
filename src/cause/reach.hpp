#pragma once

#include "cause/incident.hpp"

namespace firedamp::cause {

/// Fills in an incident's `downstream`, `path` and `exposures`, from its root, columns and
/// evidence.
void TraceReach(const Graph& graph, Incident& incident);

}  // namespace firedamp::cause
