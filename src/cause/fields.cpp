#include "cause/fields.hpp"

#include <ranges>

namespace firedamp::cause {
namespace {

// For each nested column, what follows its name in those of its fields.
using Paths = std::map<ColumnRef, std::set<std::string>>;

void AddFieldsOfInputs(const Paths& paths, lineage::ColumnSet& inputs) {
  for (const ColumnRef& input : lineage::ColumnSet(inputs)) {
    const auto found = paths.find(input);
    if (found == paths.end()) continue;
    for (const std::string& path : found->second) inputs.insert({input.node, input.column + path});
  }
}

void LinkField(const Paths& paths, const std::string& column, const std::string& path, Node& node) {
  lineage::ColumnSet same;
  for (const ColumnRef& input : node.InputsOf(column)) {
    if (paths.contains(input) && paths.at(input).contains(path))
      same.insert({input.node, input.column + path});
  }
  const std::string field = column + path;
  if (node.lineage.copies.contains(column) && same.size() == 1)
    node.lineage.copies[field] = *same.begin();
  node.lineage.outputs[field] = same.empty() ? node.InputsOf(column) : same;
  if (node.windowed.contains(column)) node.windowed.insert(field);
  if (node.volatility.columns.contains(column)) node.volatility.columns.insert(field);
}

}  // namespace

void LinkFields(const Observations& observations, Graph& graph) {
  Paths paths;
  for (const auto& [id, observation] : observations.outlines()) {
    for (const profile::Column& column : observation.current.layout.columns) {
      if (!column.parent.empty())
        paths[{id, column.parent}].insert(column.name.substr(column.parent.size()));
    }
  }
  if (paths.empty()) return;
  for (Node& node : graph.nodes) {
    for (const auto& [column, own] : paths) {
      if (column.node != node.id || !node.lineage.outputs.contains(column.column)) continue;
      for (const std::string& path : own) LinkField(paths, column.column, path, node);
    }
    for (auto& [column, inputs] : node.lineage.outputs) {
      if (!node.lineage.copies.contains(column)) AddFieldsOfInputs(paths, inputs);
    }
    AddFieldsOfInputs(paths, node.lineage.shaping);
  }
}

std::set<std::string> ColumnsOf(const lineage::ColumnSet& columns, const std::string& id) {
  std::set<std::string> names;
  for (auto at = columns.lower_bound({id, ""}); at != columns.end() && at->node == id; ++at)
    names.insert(at->column);
  return names;
}

lineage::ColumnSet FeedingMasks(const Graph& graph, lineage::ColumnSet masked) {
  for (const Node& node : std::views::reverse(graph.nodes)) {
    for (const auto& [column, inputs] : node.lineage.outputs) {
      if (masked.contains({node.id, column})) masked.insert(inputs.begin(), inputs.end());
    }
  }
  return graph.SharingValuesWith([&](const Node& node) {
    const std::set<std::string> own = ColumnsOf(masked, node.id);
    return std::vector(own.begin(), own.end());
  });
}

}  // namespace firedamp::cause
