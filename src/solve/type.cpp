#include "solve/type.hpp"

#include <cstdio>
#include <map>

#include "core/text.hpp"

namespace firedamp::solve {

bool Type::EqualMeansSame(const Rules& rules) const {
  return !Is(Kind::kFloat) && !Is(Kind::kDuration) && !(Is(Kind::kDecimal) && rules.is_postgres) &&
         (!Is(Kind::kOther) || name == "uuid");
}

bool Type::HasInfinity(const Rules& rules) const {
  return Is(Kind::kFloat) || IsMoment() || Is(Kind::kDuration) ||
         (Is(Kind::kDecimal) && rules.is_postgres);
}

bool Type::IsScalar() const {
  return !Is(Kind::kOther) || name == "uuid" || name == "time" || name == "time without time zone";
}

Type TypeNamed(std::string_view name, const Rules& rules) {
  static const std::map<std::string, int> kDigits = {
      {"tinyint", 3},  {"utinyint", 3}, {"smallint", 5},  {"usmallint", 5},
      {"int", 10},     {"integer", 10}, {"uinteger", 10}, {"bigint", 19},
      {"ubigint", 20}, {"hugeint", 38}, {"int128", 38}};
  static const std::map<std::string, Kind> kKinds = {
      {"boolean", Kind::kBoolean},
      {"double", Kind::kFloat},
      {"double precision", Kind::kFloat},
      {"float", Kind::kFloat},
      {"real", Kind::kFloat},
      {"date", Kind::kDate},
      {"timestamp", Kind::kTimestamp},
      {"timestamp without time zone", Kind::kTimestamp},
      {"timestamptz", Kind::kInstant},
      {"timestamp with time zone", Kind::kInstant}};
  Type type{.name = Lower(name)};
  const std::string standard = rules.dialect ? rules.dialect->StandardType(name) : type.name;
  const std::string head = standard.substr(0, standard.find('('));
  if (standard.ends_with(']')) return type;
  if (const auto digits = kDigits.find(standard); digits != kDigits.end())
    return {Kind::kInteger, type.name, digits->second, 0};
  if (const auto kind = kKinds.find(standard); kind != kKinds.end()) {
    type.kind = rules.is_unfamiliar && kind->second == Kind::kFloat ? Kind::kOther : kind->second;
    type.is_single = head == "float" || head == "real";
  } else if (head == "decimal" || head == "numeric") {
    type.kind = Kind::kDecimal;
    int precision = 0;
    int scale = 0;
    if (std::sscanf(standard.c_str() + head.size(), "(%d ,%d", &precision, &scale) >= 1) {
      if (scale < 0 || precision > 38) return {.name = type.name};
      std::tie(type.digits, type.scale) = std::pair(precision - scale, scale);
    }
  } else if (head == "varchar" || head == "text" || head == "character varying") {
    type.kind = rules.text_is_collated ? Kind::kOther : Kind::kText;
  }
  return type;
}

Type CommonType(const Type& a, const Type& b) {
  if (a.Is(Kind::kNull)) return b;
  if (b.Is(Kind::kNull) || (!a.name.empty() && a.name == b.name)) return a;
  if (a.IsExactNumber() && b.IsExactNumber()) {
    return {std::max(a.kind, b.kind), "", std::max(a.digits, b.digits),
            a.scale < 0 || b.scale < 0 ? -1 : std::max(a.scale, b.scale)};
  }
  if (a.IsNumber() && b.IsNumber()) {
    const auto is_double = [](const Type& type) {
      return type.Is(Kind::kFloat) && !type.is_single;
    };
    return {.kind = Kind::kFloat, .is_single = !is_double(a) && !is_double(b)};
  }
  if (a.Is(Kind::kDuration) && b.Is(Kind::kDuration) && a.scale == b.scale) return a;
  if (a.IsMoment() && b.IsMoment()) return {std::max(a.kind, b.kind)};
  return {a.kind == b.kind ? a.kind : Kind::kOther};
}

}  // namespace firedamp::solve
