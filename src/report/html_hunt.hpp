#pragma once

#include <vector>

#include "hunt/report.hpp"

namespace firedamp::report {

/// The page's view of a hunt's report: dead tests first, and inputs by the harm that nothing
/// catches. `suggestions` is what `suggest` saved for this very hunt, or null.
Json HuntView(const hunt::Report& hunt, const Json& suggestions);

/// Whole hunts, oldest first. Only those with the last one's catalogue are charted together.
Json ScoresView(const std::vector<Json>& hunts);

}  // namespace firedamp::report
