#pragma once

#include <string>

#include "hunt/report.hpp"

namespace firedamp::report {

/// Every finding of a hunt, for --verbose.
std::string HuntText(const hunt::Report& report);

/// The rows on one side of a corruption: how many, and the first few.
struct ChangedRows {
  std::int64_t count = 0;
  std::vector<std::vector<std::optional<std::string>>> rows;
};

/// One corruption of `hunt --only`, with the rows that it changed.
std::string OneCorruptionText(const hunt::JudgedCorruption& corruption,
                              const std::vector<std::string>& columns, const ChangedRows& removed,
                              const ChangedRows& added);

}  // namespace firedamp::report
