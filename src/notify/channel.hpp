#pragma once

#include <array>
#include <string>

#include "core/json.hpp"

namespace firedamp::notify {

/// A kind of place that alerts go to.
struct Channel {
  const char* name;      ///< In JSON, in routes, and in the flag --NAME-on.
  const char* title;     ///< In a sentence.
  const char* variable;  ///< It holds the URL, or the addresses, for what no route takes.
  double seconds_apart;  ///< The least time between two messages.
  Json (*payload)(const Json& alert);

  bool IsEmail() const { return std::string_view(name) == "email"; }
};

extern const std::array<Channel, 4> kChannels;

}  // namespace firedamp::notify
