#pragma once

#include <string>
#include <vector>

#include "profile/plan.hpp"
#include "warehouse/dialect.hpp"

// The statements by which a server profiles a relation itself.
namespace firedamp::profile {

/// Float sums would depend on their order. So each value's place between the least and the
/// greatest of its group is rounded to this many steps, and whole numbers are summed.
inline constexpr double kSteps = 0x1p60;

/// The fields of the rows of MetricsQueries. One that does not apply to the column is NULL.
enum class Field {
  kColumn,
  kIsWhole,
  kBucket,
  kRows,
  kNulls,
  kDistinct,
  kFingerprint,
  kFinite,  ///< How many values the rest are of.
  kZeros,
  kNegatives,
  kFractions,
  kUpper,
  kLower,
  kPadded,
  kMin,
  kMax,
  kSum,  ///< Of steps above the least value; for text, of lengths.
  kSumOfSquares,
  kMinText,
  kMaxText,
  kFirstQuantile,
};

/// Whether a column is measured by its text, rather than as a number.
inline bool IsSpelled(Kind kind) { return kind == Kind::kText || kind == Kind::kOpaque; }

/// One row for each column in each bucket, and in the whole. Each query scans the relation at most
/// twice, and only a very wide one takes several.
std::vector<std::string> MetricsQueries(const warehouse::ServerDialect& dialect, const Plan& plan);

/// The columns whose values are counted one by one, if they have few.
std::vector<std::size_t> CodedColumns(const Plan& plan);

/// Rows of column, bucket, value and count, in one scan.
std::string ValuesQuery(const warehouse::ServerDialect& dialect, const Plan& plan,
                        const std::vector<std::size_t>& columns);

}  // namespace firedamp::profile
