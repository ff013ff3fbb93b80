#include "cause/reach.hpp"

#include <algorithm>

namespace firedamp::cause {
namespace {

// For each column reached, the one that it was reached from. A root column maps to itself.
using Reached = std::map<ColumnRef, ColumnRef>;

template <typename Columns>
std::optional<ColumnRef> FirstReached(const Reached& reached, const Columns& inputs) {
  for (const ColumnRef& input : inputs) {
    if (reached.contains(input)) return input;
  }
  return std::nullopt;
}

// Returns the node's columns that are reached, if it is reached at all.
std::optional<std::set<std::string>> Spread(const Node& node, Reached& reached) {
  std::vector<ColumnRef> deciding_rows(node.lineage.shaping.begin(), node.lineage.shaping.end());
  for (const std::string& parent : node.parents) deciding_rows.push_back({parent, drift::kRows});
  const std::optional<ColumnRef> by_rows = FirstReached(reached, deciding_rows);
  if (by_rows) reached[{node.id, drift::kRows}] = *by_rows;
  std::set<std::string> columns;
  for (const auto& [column, inputs] : node.lineage.outputs) {
    const std::optional<ColumnRef> by_value = FirstReached(reached, inputs);
    if (!by_value && !by_rows) continue;
    reached[{node.id, column}] = by_value ? *by_value : *by_rows;
    columns.insert(column);
  }
  return by_rows || !columns.empty() ? std::optional(columns) : std::nullopt;
}

}  // namespace

void TraceReach(const Graph& graph, Incident& incident) {
  Reached reached;
  const auto start = [&](const std::string& column) {
    reached[{incident.root_id, column}] = {incident.root_id, column};
  };
  for (const std::string& column : incident.columns) start(column);
  if (incident.columns.empty()) start(drift::kRows);
  std::set<std::string> signalling;
  for (const Evidence& evidence : incident.evidence) {
    signalling.insert(evidence.node);
    if (evidence.node == incident.root_id) start(evidence.signal.column);
  }
  const std::size_t root = graph.positions.at(incident.root_id);
  std::set<std::string> exposures(graph.nodes[root].exposures.begin(),
                                  graph.nodes[root].exposures.end());
  for (std::size_t at = root + 1; at < graph.nodes.size(); ++at) {
    const Node& node = graph.nodes[at];
    const std::optional<std::set<std::string>> columns = Spread(node, reached);
    if (!columns && !signalling.contains(node.id)) continue;
    incident.downstream.emplace_back(node.id, columns.value_or(std::set<std::string>()));
    exposures.insert(node.exposures.begin(), node.exposures.end());
  }
  incident.exposures = {exposures.begin(), exposures.end()};

  for (const Evidence& evidence : incident.evidence) {
    std::vector<ColumnRef> path = {{evidence.node, evidence.signal.column}};
    if (!reached.contains(path.back())) continue;
    while (path.back().node != incident.root_id) path.push_back(reached.at(path.back()));
    if (path.size() > incident.path.size()) incident.path.assign(path.rbegin(), path.rend());
  }
}

}  // namespace firedamp::cause
