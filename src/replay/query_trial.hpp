#pragma once

#include "replay/replayer.hpp"

namespace firedamp::replay {

/// Whether a server may replay the unit as a common table expression, evaluated at each use.
bool CanBeInlined(const Unit& unit);

struct QueryTrialSetting {
  const Pipeline& pipeline;
  const warehouse::Engine& engine;
  warehouse::Connection& connection;
  double least_seconds;
};

/// Runs a trial without writing: the damage and the rebuilt models are common table expressions,
/// and all is asked at once. nullopt if it takes tables, or if anything failed. An engine may move
/// an expression past the filter that guards it, so only a Replayer's error is a verdict.
std::optional<Trial> RunAsQueries(const QueryTrialSetting& setting, const Request& request);

/// The null control of that: the units that fail that way, or fire, with nothing corrupted.
std::set<UnitId> FailingAsQueries(const QueryTrialSetting& setting);

}  // namespace firedamp::replay
