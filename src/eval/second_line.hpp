#pragma once

#include "eval/monitor.hpp"
#include "hunt/plan.hpp"

namespace firedamp::eval {

/// Shows the monitor each corruption that a hunt's tests let through, and adds to the report who
/// noticed what: "noticed_by" and "incidents" in each corruption, and the totals under "monitor".
void AddMonitor(const Monitor& monitor, const hunt::Plan& plan, Progress& progress, Json& report);

}  // namespace firedamp::eval
