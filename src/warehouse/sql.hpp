#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firedamp::warehouse {

/// What the values of a column are, whatever the engine calls the type.
enum class Family {
  kBoolean,
  kInteger,
  kDecimal,
  kFloat,
  kText,
  kUuid,
  kDate,
  kTimestamp,
  kTimestampTz,
  kTime,
  kOther,  ///< Lists, structs, JSON, binary, intervals, enums and the rest.
};

inline bool IsNumber(Family family) {
  return family == Family::kInteger || family == Family::kDecimal || family == Family::kFloat;
}

inline bool HasDate(Family family) {
  return family == Family::kDate || family == Family::kTimestamp || family == Family::kTimestampTz;
}

/// The family of a type as DuckDB, PostgreSQL or Trino spells it.
Family FamilyOf(std::string_view type);

struct Column {
  std::string name;
  std::string type;  ///< As the engine spells it, usable in a cast.
  Family family = Family::kOther;
};

using Columns = std::vector<Column>;

/// A name as a quoted identifier, in standard SQL.
std::string Quote(std::string_view name);

/// Text as a string literal, in standard SQL.
std::string Literal(std::string_view text);

/// An array of one or more expressions of one type.
std::string Array(const std::vector<std::string>& items);

}  // namespace firedamp::warehouse
