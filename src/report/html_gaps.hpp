#pragma once

#include "core/json.hpp"

namespace firedamp::report {

/// What the saved reports of a hunt and a check did not measure, gathered by reason. Either report
/// may be null, which is itself a gap.
Json GapsView(const Json& hunt, const Json& check);

}  // namespace firedamp::report
