#include "sandbox/deferral.hpp"

#include <ranges>

namespace firedamp::sandbox {

Deferral Defer(const dbt::Manifest& project, const std::set<std::string>& selected,
               const dbt::Manifest& state) {
  Deferral deferral;
  std::set<std::string> needed = selected;
  const std::vector<const dbt::Node*> nodes = project.InOrder();
  for (const dbt::Node* node : std::views::reverse(nodes)) {
    if (!needed.contains(node->id)) continue;
    const dbt::Node* there = state.Find(node->id);
    const bool is_deferred = !selected.contains(node->id) && node->kind != dbt::Kind::kSource &&
                             !node->IsEphemeral() && there != nullptr && !there->relation.empty();
    if (is_deferred) {
      deferral.relations[node->id] = there->relation;
    } else {
      deferral.built.insert(node->id);
      needed.insert(node->parents.begin(), node->parents.end());
    }
  }
  return deferral;
}

}  // namespace firedamp::sandbox
