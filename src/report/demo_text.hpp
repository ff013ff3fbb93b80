#pragma once

#include <string>

#include "core/json.hpp"

namespace firedamp::report {

/// Each half's story, with what the real command printed.
std::string DemoText(const Json& demo);

}  // namespace firedamp::report
