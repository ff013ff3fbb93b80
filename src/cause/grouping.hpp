#pragma once

#include "cause/tracer.hpp"

namespace firedamp::cause {

/// Traces every signal, and gathers those with one cause into one incident. Signals that ordinary
/// growth explains, or that one row in a tiny bucket could have raised, end up in none.
std::vector<Incident> GroupIntoIncidents(const Graph& graph, const Observations& observations,
                                         const Assessments& assessments, Tracer& tracer);

}  // namespace firedamp::cause
