#pragma once

#include <set>
#include <string>

#include "cause/graph.hpp"

namespace firedamp::report {

/// The neighbourhood of one incident of `check --json`, for page/graph.js: the root, what it reads,
/// the path to the furthest signal, and as much else downstream as stays legible. Null if the root
/// is no longer in the graph. `with_history` holds the ids of the nodes that can be linked to.
Json NeighbourhoodView(const cause::Graph& graph, const Json& incident,
                       const std::set<std::string>& with_history);

}  // namespace firedamp::report
