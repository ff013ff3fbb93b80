#pragma once

#include <string>
#include <vector>

#include "warehouse/engine.hpp"

namespace firedamp::replay {

/// A relation's values, for comparing two builds of it. Unlike a Fingerprint it allows for floats
/// that were added up in another order.
struct ValueSummary {
  struct Floats {
    std::int64_t finite = 0;
    double sum = 0;        ///< Each value is weighted by a hash of the exact columns of its row.
    double magnitude = 0;  ///< The same, of absolute values.
  };

  std::int64_t rows = 0;
  std::string exact;           ///< Of the rows without their floats, in any order.
  std::vector<Floats> floats;  ///< One for each column of floats.

  bool Matches(const ValueSummary& other) const;
};

warehouse::Question SummaryQuestion(const warehouse::Dialect& dialect, const std::string& relation,
                                    const warehouse::Columns& columns);
ValueSummary SummaryIn(const warehouse::Rows& answer);

}  // namespace firedamp::replay
