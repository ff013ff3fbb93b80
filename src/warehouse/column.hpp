#pragma once

#include <string>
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

class Dialect;

struct Column {
  std::string name;
  std::string type;  ///< As the engine spells it, usable in a cast.
  Family family = Family::kOther;
  const Dialect* dialect = nullptr;  ///< That of the engine which described it.
  bool is_collated = false;          ///< Texts that differ may be equal in it.
  bool is_required = false;          ///< Its description says that it refuses NULL.

  std::string Quoted() const;
};

using Columns = std::vector<Column>;

std::vector<std::string> QuotedNames(const Columns& columns);

}  // namespace firedamp::warehouse
