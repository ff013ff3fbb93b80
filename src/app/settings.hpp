#pragma once

#include "app/session.hpp"

namespace firedamp::app {

/// Writes a starter firedamp.yml, with the settings of an upstrace.yml if there is one.
Outcome WriteStarter(const Context& context, const ProjectOptions& options, bool force);

/// The configuration in force, with its defaults, and where things were found.
Outcome ShowConfig(const Context& context, const ProjectOptions& options);

}  // namespace firedamp::app
