#pragma once

#include <string>

#include "core/json.hpp"

// Terminal views of the documents in check_json.hpp.
namespace firedamp::report {

std::string ProfileText(const Json& document);
std::string DryRunText(const Json& document);
std::string SignalsText(const Json& document);
std::string IncidentsText(const Json& document);
std::string DecidedText(const std::string& decision, const Json& incidents);

}  // namespace firedamp::report
