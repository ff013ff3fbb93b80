#pragma once

#include <string>
#include <vector>

#include "core/json.hpp"

namespace firedamp::config {

/// Settings as the text of a firedamp.yml.
std::string AsYaml(const Json& settings);

/// A firedamp.yml that holds `settings`, and shows the commonest other keys as comments.
std::string StarterFile(const Json& settings);

struct Conversion {
  Json settings = Json::object();
  std::vector<std::string> left_out;  ///< Keys that have no counterpart. Never their values.
};

/// The settings of an upstrace.yml, in Firedamp's keys.
Conversion FromUpstrace(const Json& document, const std::string& where);

}  // namespace firedamp::config
