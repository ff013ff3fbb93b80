#pragma once

#include "app/session.hpp"

namespace firedamp::app {

/// Tries the profile's connection, its privileges and each feature of the engine's SQL that
/// Firedamp uses. It writes only in a scratch schema, which it drops.
Outcome Doctor(Session& session);

}  // namespace firedamp::app
