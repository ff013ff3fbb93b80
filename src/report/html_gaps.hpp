#pragma once

#include "report/caveats.hpp"

namespace firedamp::report {

/// What the saved reports of a hunt and a check did not measure, gathered by reason. Either report
/// may be absent, which is itself a gap. The caveats are by command.
Json GapsView(const std::optional<hunt::Report>& hunt, const Json& check,
              const std::map<std::string, Caveats>& caveats);

}  // namespace firedamp::report
