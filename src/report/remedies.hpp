#pragma once

#include <string>
#include <vector>

#include "hunt/report.hpp"

namespace firedamp::report {

/// Misses that one test would close, or those of one table that no standard test would.
struct Remedy {
  std::string table;
  faults::UsualTest test;
  std::vector<const hunt::JudgedCorruption*> misses;  ///< Those that matter most first.
  double worth = 0;

  /// Such as "Add a `unique` test on orders.id."
  std::string Action() const;
  /// The worst of the misses, and what it reaches.
  std::string Why() const;
};

/// Of the misses that are neither waived nor in the baseline. Those with a test come first, by the
/// harm that they close and what that reaches. They point into `report`.
std::vector<Remedy> RemediesFor(const hunt::Report& report);

Json ToJson(const std::vector<Remedy>& remedies);

/// The most visible of it, such as "the exposure sales". Empty if it reaches no model.
std::string ReachInWords(const hunt::Reach& reach);

}  // namespace firedamp::report
