#pragma once

#include <functional>
#include <string>
#include <vector>

#include "proof/record.hpp"

namespace firedamp::proof {

/// Why a complete, current hunt that found these does not back a claim that the tests pass, with
/// the next step; or "" if it does.
std::string WhyUnbacked(const Findings& findings,
                        const std::function<bool(const std::string& test_id)>& is_waived);

/// The texts on which the gate proves itself before it judges any other.
struct GateCases {
  std::vector<std::string> catches;
  std::vector<std::string> guards;
};

const GateCases& BuiltInCases();

/// Throws Error unless FindClaims gets every built-in case right.
void ProveGate();

}  // namespace firedamp::proof
