#pragma once

#include <string>

#include "core/json.hpp"

namespace firedamp::report {

/// The summary of a hunt's report: which tests cannot fail, and which damage nothing caught.
std::string HuntText(const Json& report);

/// One corruption of `hunt --only`, with the rows that it changed.
std::string OneCorruptionText(const Json& corruption);

}  // namespace firedamp::report
