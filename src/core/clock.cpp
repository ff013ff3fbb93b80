#include "core/clock.hpp"

#include <fmt/chrono.h>

#include <ctime>

namespace firedamp {

std::string UtcNow() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace firedamp
