#pragma once

#include "core/json.hpp"

namespace firedamp::notify {

/// An alert as an Adaptive Card, for a webhook of Microsoft Teams' Workflows.
Json TeamsMessage(const Json& alert);

}  // namespace firedamp::notify
