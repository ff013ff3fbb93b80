#pragma once

#include <string>

#include "core/json.hpp"

namespace firedamp::report {

std::string LineageText(const Json& document);

}  // namespace firedamp::report
