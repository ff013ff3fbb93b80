#pragma once

#include "eval/suite.hpp"

namespace firedamp::eval {

/// What the monitor made of one case.
struct CaseResult {
  bool changed = false;
  std::string trouble;
  Alarms alarms;
};

/// The one rule: the incidents are exactly those expected, root for root and column for column,
/// whatever their severity. Returns nothing if they are, and otherwise what went wrong. A case that
/// should have changed data and did not proves nothing, and fails.
std::string FailureOf(const Case& planted, const CaseResult& result);

/// The totals, the breakdowns and every case. The two lists are in the same order.
Json Score(const std::vector<Case>& cases, const std::vector<CaseResult>& results);

}  // namespace firedamp::eval
