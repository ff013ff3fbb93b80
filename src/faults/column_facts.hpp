#pragma once

#include <string>
#include <vector>

#include "faults/change.hpp"
#include "faults/column_use.hpp"
#include "warehouse/connection.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::faults {

/// What a column holds, so that only damage that makes sense for it is planned.
struct ColumnFacts {
  warehouse::Column column;
  /// Its family, unless it is text whose values are all numbers or dates.
  warehouse::Family holds = warehouse::Family::kOther;
  std::int64_t rows = 0;
  std::int64_t present = 0;  ///< Values that are not NULL.
  std::int64_t distinct = 0;
  double least = 0;  ///< Of numbers.
  double most = 0;
  bool has_fraction = false;  ///< Some number is not whole, or some timestamp is not midnight.
  bool has_letters = false;
  ColumnUse use;  ///< Survey leaves it to the caller.

  const warehouse::Dialect& dialect() const { return *column.dialect; }
  bool IsText() const { return column.family == warehouse::Family::kText; }
  bool IsUnique() const { return present > 1 && distinct == present; }
  /// It identifies a row, here or elsewhere.
  bool IsKey() const;
  bool IsKeyByNameOrUse() const;  ///< Not only by the look of its values, or by a GROUP BY.
  /// Its values come from a short list.
  bool IsCategory() const;
  /// It is a quantity, on which arithmetic means something.
  bool IsMeasure() const;
  /// The column as SQL, cast to what it holds.
  std::string Value() const;
};

ColumnFacts Survey(warehouse::Connection& connection, const Table& table,
                   const warehouse::Column& column);

/// What a column holds, from some of its text values.
warehouse::Family FamilyOfText(const std::vector<std::string>& values);

}  // namespace firedamp::faults
