#pragma once

#include "app/session.hpp"

namespace firedamp::app {

enum class StateAccess { kRead, kWrite };

/// Runs a command on the history that the state store holds, if the options or the environment name
/// one. To write, it keeps other runs out, and stores what changed, even if the command then fails.
Outcome WithStateStore(const Context& context, const ProjectOptions& options, StateAccess access,
                       const std::function<Outcome(const Context&)>& command);

}  // namespace firedamp::app
