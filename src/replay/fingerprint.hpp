#pragma once

#include <string>
#include <vector>

#include "replay/pipeline.hpp"
#include "warehouse/engine.hpp"

namespace firedamp::replay {

/// A summary of a relation's contents that any change alters.
struct Fingerprint {
  std::int64_t rows = 0;
  std::uint64_t contents = 0;          ///< Of the rows, in any order.
  std::vector<std::uint64_t> columns;  ///< Of each column's values in order, where rows have one.

  bool HasSameRows(const Fingerprint& other) const {
    return rows == other.rows && contents == other.contents;
  }
};

Fingerprint TakeFingerprint(const warehouse::Engine& engine, warehouse::Connection& connection,
                            const std::string& relation, const warehouse::Columns& columns);

/// The two halves of that, where rows have no order.
warehouse::Question FingerprintQuestion(const warehouse::Dialect& dialect,
                                        const std::string& relation,
                                        const warehouse::Columns& columns);
Fingerprint FingerprintIn(const warehouse::Rows& answer);

/// What really differs, where at most `possible` can.
Damage Narrow(const Damage& possible, const Fingerprint& clean, const Fingerprint& now);

}  // namespace firedamp::replay
