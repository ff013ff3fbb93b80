#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/json.hpp"

namespace firedamp::notify {

/// A kind of place that alerts go to.
struct Channel {
  const char* name;      ///< In JSON, and in the flag --NAME-on.
  const char* title;     ///< In a sentence.
  const char* variable;  ///< The environment variable that holds its URL.
  double seconds_apart;  ///< The least time between two messages.
  Json (*payload)(const Json& alert);
};

extern const std::array<Channel, 2> kChannels;

/// nullopt if the variable is not set. Throws Error, without the URL, if it is not http or https.
std::optional<std::string> UrlOf(const Channel& channel);

bool IsWebAddress(std::string_view text);

}  // namespace firedamp::notify
