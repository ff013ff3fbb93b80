#pragma once

#include "config/config.hpp"
#include "config/section.hpp"

namespace firedamp::config {

/// The key `routes` of firedamp.yml.
std::vector<Route> ReadRoutes(Section& top);
Json ToJson(const Route& route);

/// One bare address, in ASCII.
bool IsEmailAddress(std::string_view text);

}  // namespace firedamp::config
