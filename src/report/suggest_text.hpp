#pragma once

#include <string>

#include "core/json.hpp"

namespace firedamp::report {

/// The miss rate before and after, in one sentence.
std::string SuggestSummary(const Json& suggestions);

/// The patch, under comments that say what it does, which `git apply` and `patch` pass over.
/// Empty if there is no test to add.
std::string SuggestPatch(const Json& suggestions);

}  // namespace firedamp::report
