#pragma once

#include "app/hunt.hpp"
#include "hunt/hunt.hpp"

namespace firedamp::app {

/// A session's sandbox, and the results kept from earlier hunts in it.
struct HuntingGround {
  HuntingGround(Session& session, const SandboxOptions& options, faults::Catalogue catalogue);

  sandbox::Sandbox sandbox;
  hunt::Memo memo;
};

/// Reruns one corruption, and shows the rows that it changed.
Outcome RerunOne(Session& session, HuntingGround& ground, const hunt::Options& options,
                 const std::string& id);

}  // namespace firedamp::app
