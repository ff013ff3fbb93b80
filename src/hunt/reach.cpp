#include "hunt/reach.hpp"

#include "core/text.hpp"
#include "replay/effect.hpp"

namespace firedamp::hunt {
namespace {

Reach ReachOfDamage(const replay::Pipeline& pipeline,
                    const std::vector<std::vector<std::string>>& exposures_of,
                    const replay::Edit& edit) {
  Reach reach;
  std::set<std::string> exposures;
  const auto is_model = [&](replay::UnitId id) { return pipeline[id].IsModel(); };
  for (const auto& [id, damage] : pipeline.Spread({{edit.unit, edit.at_most}})) {
    if (!damage.rows && damage.columns.empty()) continue;
    exposures.insert(exposures_of[id].begin(), exposures_of[id].end());
    const replay::Unit& unit = pipeline[id];
    if (!unit.IsModel()) continue;
    if (TextOf(unit.node->rest, "access") == "public" && reach.public_models++ == 0)
      reach.example = unit.name;
    if (std::ranges::any_of(unit.children, is_model)) continue;
    if (reach.marts++ == 0 && reach.public_models == 0) reach.example = unit.name;
  }
  reach.exposures = {exposures.begin(), exposures.end()};
  return reach;
}

}  // namespace

void TraceReach(const replay::Pipeline& pipeline, const dbt::Manifest& manifest,
                std::vector<Planned>& plan) {
  std::vector<std::vector<std::string>> exposures_of;
  exposures_of.reserve(pipeline.nodes.size());
  for (const replay::Unit& unit : pipeline.nodes)
    exposures_of.push_back(replay::ExposuresOf(manifest, unit));
  std::map<std::tuple<replay::UnitId, bool, std::set<std::size_t>>, Reach> known;
  for (Planned& planned : plan) {
    const replay::Edit& edit = planned.edit;
    const auto [at, is_new] =
        known.try_emplace({edit.unit, edit.at_most.rows, edit.at_most.columns});
    if (is_new) at->second = ReachOfDamage(pipeline, exposures_of, edit);
    planned.result.reach = at->second;
  }
}

}  // namespace firedamp::hunt
