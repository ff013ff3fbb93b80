#pragma once

#include <string>

#include "core/json.hpp"

namespace firedamp::report {

std::string AttestText(const Json& document);
std::string RecheckText(const Json& document);
std::string GateText(const Json& document);

}  // namespace firedamp::report
