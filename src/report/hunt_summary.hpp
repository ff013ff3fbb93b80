#pragma once

#include <string>

#include "hunt/report.hpp"

namespace firedamp::report {

/// One screen: the answers, the three things most worth doing, and the caveats.
std::string HuntSummary(const hunt::Report& report);

/// The lines that the summary and the full text share.
std::string HuntHeading(const hunt::Report& report);
std::string AnswerOnTests(const hunt::Report& report);
std::string AnswerOnMisses(const hunt::Report& report);

}  // namespace firedamp::report
