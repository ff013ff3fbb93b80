#pragma once

#include "app/session.hpp"

namespace firedamp::app {

/// Runs a hunt and a check on the bundled projects, and leaves them in `folder`: in a new folder
/// inside it if it holds anything, and in the temporary folder if it is an empty path. Exits 0 only
/// if both found exactly what was planted.
Outcome Demo(const Context& context, const fs::path& folder);

}  // namespace firedamp::app
