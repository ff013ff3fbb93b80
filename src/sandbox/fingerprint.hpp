#pragma once

#include <string>
#include <vector>

#include "sandbox/pipeline.hpp"
#include "warehouse/engine.hpp"

namespace firedamp::sandbox {

/// A summary of a relation's contents that any change alters.
struct Fingerprint {
  std::string rows;  ///< Their number and contents, in any order.
  /// Each column's values with their positions. Empty where rows have no order.
  std::vector<std::string> columns;
};

/// `is_table` promises a table that was filled in one statement, whose positions are stored.
Fingerprint TakeFingerprint(const warehouse::Engine& engine, warehouse::Connection& connection,
                            const std::string& relation, const warehouse::Columns& columns,
                            bool is_table);

/// What really differs, where at most `possible` can.
Damage Narrow(const Damage& possible, const Fingerprint& clean, const Fingerprint& now);

/// The columns' names, quoted.
std::vector<std::string> QuotedNames(const warehouse::Columns& columns);

}  // namespace firedamp::sandbox
