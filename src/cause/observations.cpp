#include "cause/observations.hpp"

#include "core/parallel.hpp"

namespace firedamp::cause {

void Observations::ForEach(const Graph& graph,
                           const std::function<void(const Node&)>& visit) const {
  std::vector<const Node*> nodes;
  for (const Node& node : graph.nodes) {
    if (contains(node.id)) nodes.push_back(&node);
  }
  for (std::size_t now = 0; now < nodes.size(); ++now) {
    at(nodes[now]->id);  // The reader serves one thread at a time.
    const bool reads_ahead = read_ && now + 1 < nodes.size();
    std::optional<Observation> next;
    ParallelFor(reads_ahead ? 2 : 1, 2, [&](int /*worker*/, std::size_t job) {
      if (job == 0) return visit(*nodes[now]);
      next = read_(nodes[now + 1]->id);
    });
    if (next) read_so_far_.emplace(nodes[now + 1]->id, std::move(*next));
  }
}

}  // namespace firedamp::cause
