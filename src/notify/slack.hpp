#pragma once

#include "core/json.hpp"

namespace firedamp::notify {

/// An alert as the payload of a Slack incoming webhook. The project's own text is never read as
/// formatting, a link or a mention, and is cut to Slack's limits.
Json SlackMessage(const Json& alert);

}  // namespace firedamp::notify
