#pragma once

#include "config/config.hpp"
#include "hunt/plan.hpp"

namespace firedamp::hunt {

/// Gives each test that the catalogue fired the smallest of its corruptions as a witness. One that
/// was found in a local replay is run again on the server, and is not measured if that disagrees.
void AddWitnesses(replay::Replay& replay, const config::Config& config,
                  const std::vector<Planned>& plan, Measurements& measured);

}  // namespace firedamp::hunt
