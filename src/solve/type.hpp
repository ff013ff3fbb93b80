#pragma once

#include <string>
#include <string_view>

#include "warehouse/dialect.hpp"

namespace firedamp::solve {

/// Where engines, or their settings, give the same SQL another meaning.
struct Rules {
  bool is_postgres = false;    ///< Otherwise they are DuckDB's.
  bool divides_whole = false;  ///< 1 / 2 is 0.
  bool zero_divides_to_null = false;
  bool text_is_collated = false;  ///< Some texts that differ may be equal.
  /// The engine is neither of those, so nothing is assumed of its floats, its division or the
  /// functions that standard SQL does not define.
  bool is_unfamiliar = false;
  /// A cast that fails gives NULL, and a number that overflows wraps around or becomes NULL.
  bool is_lenient = false;
  const warehouse::Dialect* dialect = nullptr;  ///< It knows what the names of its types mean.
};

struct Type {
  enum class Kind {
    kNull,  ///< A bare NULL, which takes any type.
    kBoolean,
    kInteger,
    kDecimal,
    kFloat,
    kText,
    kDate,
    kTimestamp,
    kInstant,   ///< A timestamp with a time zone.
    kDuration,  ///< An interval that is known to have no months in it.
    kOther,     ///< Nothing is assumed of its values.
  };

  Kind kind = Kind::kOther;
  std::string name;  ///< As the engine spells it, in lower case. Empty if it was inferred.
  int digits = 38;   ///< The most that a number has before its point.
  int scale = -1;    ///< Those after it, or -1 if there is no limit. 0 for a duration in days.
  bool is_single = false;  ///< A float of 32 bits.

  bool Is(Kind wanted) const { return kind == wanted; }
  bool IsExactNumber() const { return Is(Kind::kInteger) || Is(Kind::kDecimal); }
  bool IsNumber() const { return IsExactNumber() || Is(Kind::kFloat); }
  bool IsWallClock() const { return Is(Kind::kDate) || Is(Kind::kTimestamp); }
  bool IsMoment() const { return IsWallClock() || Is(Kind::kInstant); }

  /// Whether two values that are equal are the same to every function. 0.0 and -0.0 are not.
  bool EqualMeansSame(const Rules& rules) const;
  /// Whether it has infinities, and perhaps NaN.
  bool HasInfinity(const Rules& rules) const;
  /// Whether `=` between two of its values is true or false, unless one of them is NULL.
  bool IsScalar() const;
};

using Kind = Type::Kind;

inline const Type kBoolean{Kind::kBoolean};
inline const Type kInteger{Kind::kInteger, "", 19, 0};
inline const Type kSmallInteger{Kind::kInteger, "", 10, 0};  ///< Of 32 bits.
inline const Type kDecimal{Kind::kDecimal};
inline const Type kDouble{Kind::kFloat};
inline const Type kText{Kind::kText};
inline const Type kUnknown{Kind::kOther};

Type TypeNamed(std::string_view name, const Rules& rules);

/// The type that a CASE or a UNION gives to values of these two.
Type CommonType(const Type& a, const Type& b);

}  // namespace firedamp::solve
