#include "hunt/earlier_trials.hpp"

#include "core/hash.hpp"

namespace firedamp::hunt {

EarlierTrials::EarlierTrials(const replay::Pipeline& pipeline, ResultCache& cache)
    : pipeline_(pipeline), cache_(cache) {
  Json keys = Json::array();
  for (replay::UnitId id = 0; id < pipeline.nodes.size(); ++id) {
    keys.push_back(pipeline[id].key);
    by_key_[pipeline[id].key] = id;
  }
  version_ = Digest("keys " + Dump(keys));
  if (!cache.Find(version_)) cache.Keep(version_, keys);
}

std::set<replay::UnitId> EarlierTrials::UnitsWith(const Json& keys) const {
  std::set<replay::UnitId> units;
  for (const std::string& key : Strings(keys)) {
    if (const auto unit = by_key_.find(key); unit != by_key_.end()) units.insert(unit->second);
  }
  return units;
}

Settled EarlierTrials::Find(const std::string& corruption) {
  const std::optional<Json> last = cache_.Find(corruption);
  if (!last) return {};
  const auto [unchanged, is_new] = unchanged_.try_emplace(TextOf(*last, "version"));
  if (is_new) unchanged->second = UnitsWith(cache_.Find(unchanged->first).value_or(Json()));
  return {&unchanged->second, UnitsWith(Member(*last, "fired"))};
}

void EarlierTrials::Keep(const std::string& corruption, const Experiment& experiment) {
  const replay::Trial& trial = experiment.trial;
  if (experiment.through_dbt || experiment.arrival != faults::Arrival::kBeforeFirstRun ||
      !experiment.unstable.empty() || !trial.changed || !trial.refused.empty() ||
      !trial.errors.empty() || trial.timed_out || trial.ran_out_of_time)
    return;
  Json fired = Json::array();
  for (const replay::UnitId test : trial.fired) fired.push_back(pipeline_[test].key);
  cache_.Keep(corruption, {{"version", version_}, {"fired", fired}});
}

}  // namespace firedamp::hunt
