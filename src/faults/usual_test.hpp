#pragma once

#include "faults/column_facts.hpp"

namespace firedamp::faults {

/// The standard test that a reviewer would ask for against a corruption. It has not been run.
struct UsualTest {
  /// unique, not_null, has_values, relationships, referred_to, range, accepted_values, not_blank,
  /// date_range, freshness, not_empty or incremental. Empty if no steady test fits.
  std::string kind;
  std::string column;  ///< Empty for the whole table, or where its key is not known.
};

/// `column` is empty for a corruption of whole rows. `facts` are those of the table's columns, and
/// may be empty. No test is named that they show would fail today.
UsualTest UsualTestAgainst(const std::string& corruption, const std::string& column,
                           const std::vector<ColumnFacts>& facts);

/// Whether the name is that of a time that moves whenever a row is written or loaded.
bool IsNamedAsStamp(const std::string& column);

}  // namespace firedamp::faults
