#include "solve/operators.hpp"

#include <cmath>

#include "core/text.hpp"
#include "solve/values.hpp"

namespace firedamp::solve {
namespace {

const Type kDuration{Kind::kDuration};

// Until it meets a type, a quoted literal has none.
bool IsQuotedLiteral(const Term& value) {
  return value->op == Op::kLiteral && value->type.Is(Kind::kText);
}

bool FitsAnyFloat(const Term& value) {
  const auto number = NumberIn(value);
  return number && value->text.size() < 12 && std::abs(*number) < 1e6 &&
         std::floor(*number * 8) == *number * 8;
}

Term ToFloat(const Term& value, const Type& type, const char* name) {
  const Type& own = value->type;
  const bool is_exact = own.Is(Kind::kFloat)
                            ? own.is_single || !type.is_single
                            : own.Is(Kind::kInteger) && own.digits <= (type.is_single ? 5 : 10);
  if (is_exact || FitsAnyFloat(value)) return Retype(value, type);
  const char* spelled = type.is_single ? " as real)" : " as double precision)";
  return NewCall(name, {.kind = Kind::kFloat, .is_single = type.is_single}, {value},
                 {"cast(", spelled});
}

Term CastCall(const char* name, const Term& value, const Type& type, const Rules& rules) {
  const std::string spelled = !type.name.empty()        ? type.name
                              : type.Is(Kind::kText)    ? "text"
                              : type.Is(Kind::kInstant) ? "timestamptz"
                                                        : "";
  if (spelled.empty()) return NewUnknownCall(name, type, {value}, {"(", ")"});
  // Under the name try_cast, it may be NULL for any value.
  const bool may_vanish = rules.is_lenient && !type.Is(Kind::kText);
  return NewCall(may_vanish ? "try_cast" : name, type, {value},
                 {std::string(name) + "(", " as " + spelled + ")"});
}

Type TypeForAll(const Terms& values) {
  Type type{Kind::kNull};
  for (const Term& value : values) {
    if (!IsQuotedLiteral(value)) type = CommonType(type, value->type);
  }
  return type.Is(Kind::kNull) && std::ranges::any_of(values, IsQuotedLiteral) ? kText : type;
}

std::optional<Term> ParseInterval(const std::string& text) {
  const std::vector<std::string> words = Split(Trim(text), ' ');
  const auto amount = words.size() == 2 ? ParseValue(words[0], kInteger) : std::nullopt;
  return amount ? std::optional(Interval(*amount, words[1])) : std::nullopt;
}

Type TypeOfSum(const std::string& op, const Type& a, const Type& b) {
  if (a.IsMoment() && b.Is(Kind::kDuration)) return {std::max(a.kind, Kind::kTimestamp)};
  if (a.Is(Kind::kDate) && b.Is(Kind::kInteger)) return {Kind::kDate};
  if (a.Is(Kind::kDuration) && b.Is(Kind::kDuration)) return kDuration;
  if (op == "+" || !a.IsMoment() || a.kind != b.kind) return kUnknown;
  return a.Is(Kind::kDate) ? kSmallInteger : kDuration;
}

// PostgreSQL computes in 32 bits only if both sides have them.
Type OperatorType(const Type& common, const Term& a, const Term& b, const Rules& rules) {
  const auto is_single = [](const Term& side) {
    return side->type.is_single || IsQuotedLiteral(side);
  };
  return rules.is_postgres && common.is_single && !(is_single(a) && is_single(b)) ? kDouble
                                                                                  : common;
}

Term NumberArithmetic(const std::string& op, Term a, Term b, const Rules& rules) {
  const Type first = a->type;
  const Type second = b->type;
  Type type = OperatorType(CommonType(first, second), a, b, rules);
  type.name.clear();
  // DuckDB turns to floats where a decimal would be too wide.
  if (op == "%" && type.Is(Kind::kDecimal) && !rules.is_postgres && type.digits + type.scale > 38)
    return NewUnknownCall("mod", kUnknown, {a, b}, {"(", " % ", ")"});
  const bool is_whole = type.Is(Kind::kInteger) && (op != "/" || rules.divides_whole);
  std::string name = op;
  if (op == "/" || op == "//") {
    name = is_whole ? "//" : "/";
    if (!is_whole && !type.Is(Kind::kFloat)) type = rules.is_postgres ? kDecimal : kDouble;
  } else if (type.Is(Kind::kDecimal) && op == "*") {
    type.digits = first.digits + second.digits;
    type.scale = type.scale < 0 ? -1 : first.scale + second.scale;
  } else if (type.Is(Kind::kDecimal)) {
    ++type.digits;
  }
  if (type.Is(Kind::kFloat))
    std::tie(a, b) = std::pair(Coerce(a, type, rules), Coerce(b, type, rules));
  return NewCall(name, type, {a, b}, {"(", " " + op + " ", ")"});
}

}  // namespace

Term NewCall(std::string name, Type type, Terms args, std::vector<std::string> form) {
  return Term({Op::kCall, std::move(type), std::move(name), std::move(args), std::move(form)});
}

Term NewUnknownCall(std::string name, Type type, Terms args, std::vector<std::string> form) {
  return Term(
      {Op::kCall, std::move(type), std::move(name), std::move(args), std::move(form), NewId()});
}

Term Coerce(const Term& value, const Type& type, const Rules& rules) {
  const Type& own = value->type;
  if (own.Is(Kind::kNull)) return Null(type);
  // Among other durations, it may be no longer known to be in days.
  if (own.Is(Kind::kDuration) && own.scale == 0 && type.scale != 0)
    return NewUnknownCall("cast", type, {value}, {"(", ")"});
  if (IsQuotedLiteral(value) && !type.Is(Kind::kText) && !type.Is(Kind::kInstant)) {
    if (const auto parsed = ParseValue(value->text, type)) {
      const bool is_rounded = type.Is(Kind::kFloat) && std::abs(*NumberIn(*parsed)) < 1e40L;
      return is_rounded ? ToFloat(Retype(*parsed, kDecimal), type, "to_float") : *parsed;
    }
  }
  if (own.IsNumber() && type.Is(Kind::kFloat)) return ToFloat(value, type, "to_float");
  if (own.IsExactNumber() && type.IsExactNumber()) {
    // DuckDB gives up digits after the point to keep those before it.
    const bool is_cut = !rules.is_postgres && type.digits + own.scale > 38 && own.scale > 0 &&
                        own.digits < type.digits;
    return is_cut ? NewUnknownCall("rescale", type, {value}, {"(", ")"}) : Retype(value, type);
  }
  const bool is_kept = own.Is(Kind::kOther)
                           ? type.Is(Kind::kOther) && !own.name.empty() && own.name == type.name
                           : own.kind == type.kind || (own.Is(Kind::kDate) && type.IsWallClock());
  return is_kept ? Retype(value, type) : CastCall("cast", value, type, rules);
}

Term Cast(const Term& value, const Type& type, const Rules& rules) {
  const Type& own = value->type;
  if (IsQuotedLiteral(value) && type.name == "interval") {
    if (const auto interval = ParseInterval(value->text)) return *interval;
  }
  if (own.Is(Kind::kBoolean) && type.Is(Kind::kInteger)) return Retype(value, type);
  const bool is_rounded =
      own.IsNumber() && type.IsExactNumber() &&
      (own.Is(Kind::kFloat) || (type.scale >= 0 && (own.scale < 0 || own.scale > type.scale)));
  const bool is_cut = type.Is(Kind::kText) && Contains(type.name, "(");
  const bool may_overflow = rules.is_lenient && own.IsExactNumber() && type.IsExactNumber() &&
                            own.digits >= type.digits && own.name != type.name &&
                            value->op != Op::kLiteral;
  if (may_overflow)
    return NewUnknownCall("cast", type, {value}, {"cast(", " as " + type.name + ")"});
  if (is_rounded || is_cut) return CastCall("cast", value, type, rules);
  return own.IsExactNumber() && type.IsExactNumber() ? Retype(value, type)
                                                     : Coerce(value, type, rules);
}

Term TryCast(const Term& value, const Type& type, const Rules& rules) {
  const bool cannot_fail =
      type.Is(Kind::kText) || (value->type.IsNumber() && type.name == "double");
  return cannot_fail ? Cast(value, type, rules) : CastCall("try_cast", value, type, rules);
}

Terms Unify(Terms values, const Rules& rules) {
  Type type = TypeForAll(values);
  // PostgreSQL keeps all the digits of a quoted number.
  const bool is_widened =
      rules.is_postgres && type.Is(Kind::kDecimal) && std::ranges::any_of(values, IsQuotedLiteral);
  if (is_widened) type = kDecimal;
  const auto has_type = [](const Term& value) {
    return !value->type.Is(Kind::kNull) && !IsQuotedLiteral(value);
  };
  const bool has_one_type = !is_widened && std::ranges::count_if(values, has_type) == 1;
  for (Term& value : values) {
    if (!has_one_type || !has_type(value)) value = Coerce(value, type, rules);
  }
  return values;
}

Term Compare(std::string_view op, const Term& a, const Term& b, const Rules& rules) {
  if (op == "<>") return Not(Compare("=", a, b, rules));
  if (op == ">") return Compare("<", b, a, rules);
  if (op == "<=") return Not(Compare("<", b, a, rules));
  if (op == ">=") return Not(Compare("<", a, b, rules));
  if (a->op == Op::kNull || b->op == Op::kNull) return Null(kBoolean);
  const Type type = OperatorType(TypeForAll({a, b}), a, b, rules);
  const bool is_untyped = IsQuotedLiteral(a) || IsQuotedLiteral(b);
  // PostgreSQL reads a literal as the other side's type, but for its limit on digits.
  if (!type.IsScalar() || (type.Is(Kind::kText) && rules.text_is_collated) ||
      (is_untyped && type.Is(Kind::kDecimal) && !rules.is_postgres && type.scale < 0)) {
    return NewCall(std::string(op), kBoolean, {a, b}, {"(", " " + std::string(op) + " ", ")"});
  }
  const auto operand = [&](const Term& value) {
    if ((value->type.IsExactNumber() && type.IsExactNumber()) || value->type.Is(Kind::kDuration))
      return value;
    if (value->type.IsNumber() && type.Is(Kind::kFloat)) return ToFloat(value, type, "as_float");
    const Term cast = Coerce(value, type, rules);
    if (!IsQuotedLiteral(value) || !type.IsNumber() || cast->op == Op::kLiteral) return cast;
    return NewUnknownCall("cast", {type.kind}, {value}, {"(", ")"});
  };
  return op == "=" ? Equal(operand(a), operand(b)) : Less(operand(a), operand(b));
}

Term IsNotDistinct(const Term& a, const Term& b, const Rules& rules) {
  if (a->op == Op::kNull || b->op == Op::kNull) return And({IsNull(a), IsNull(b)});
  if (!TypeForAll({a, b}).IsScalar())
    return NewCall("not_distinct", kBoolean, {a, b}, {"(", " is not distinct from ", ")"});
  return Or({And({IsNull(a), IsNull(b)}), IsTrue(Compare("=", a, b, rules))});
}

Term Arithmetic(const std::string& op, const Term& a, const Term& b, const Rules& rules) {
  const std::vector<std::string> form = {"(", " " + op + " ", ")"};
  const Type& first = a->type;
  const Type& second = b->type;
  if (op == "||") {
    const bool is_text = (first.Is(Kind::kText) || second.Is(Kind::kText)) && first.IsScalar() &&
                         second.IsScalar() && !rules.text_is_collated;
    if (is_text)
      return NewCall(op, kText, {Coerce(a, kText, rules), Coerce(b, kText, rules)}, form);
    return NewCall("concatenate", kUnknown, {a, b}, form);
  }
  if (rules.is_unfamiliar && op != "+" && op != "-" && op != "*")
    return NewUnknownCall(op, kUnknown, {a, b}, form);
  if (rules.is_lenient) {
    const bool are_numbers = first.IsExactNumber() && second.IsExactNumber();
    return NewUnknownCall(op, are_numbers ? Type{CommonType(first, second).kind} : kUnknown, {a, b},
                          form);
  }
  if (first.IsNumber() && second.IsNumber()) return NumberArithmetic(op, a, b, rules);
  if ((op == "+" && second.IsMoment() && !first.IsMoment()) ||
      (op == "*" && first.IsNumber() && !second.IsNumber()))
    return Arithmetic(op, b, a, rules);
  if (op == "*" && first.Is(Kind::kDuration) && second.Is(Kind::kInteger))
    return NewCall(op, kDuration, {a, b}, form);
  if (op != "+" && op != "-") return NewCall(op, kUnknown, {a, b}, form);
  if (first.IsMoment() && b->op == Op::kCall && b->text == "months") {
    return NewCall(op + " months", {std::max(first.kind, Kind::kTimestamp)}, {a, b[0]},
                   {"(", " " + op + " interval '1 month' * ", ")"});
  }
  if (first.IsMoment() && second.IsMoment() && first.kind != second.kind) {
    const Type type = CommonType(first, second);
    return Arithmetic(op, Coerce(a, type, rules), Coerce(b, type, rules), rules);
  }
  return NewCall(op, TypeOfSum(op, first, second), {a, b}, form);
}

Term Interval(const Term& amount, const std::string& unit) {
  const std::optional<std::int64_t> seconds = SecondsIn(unit);
  if (!seconds || !amount->type.Is(Kind::kInteger))
    return NewCall("interval " + unit, kUnknown, {amount}, {"(interval '1 " + unit + "' * ", ")"});
  const bool has_months = *seconds >= kSecondsPerMonth;
  const std::int64_t factor = has_months ? *seconds / kSecondsPerMonth : *seconds;
  const auto literal = NumberIn(amount);
  const bool is_small = literal && std::abs(*literal) < 1e9;
  if (has_months) {
    const Term months = is_small ? Number(std::llround(*literal) * factor)
                                 : Arithmetic("*", amount, Number(factor), {});
    return NewCall("months", kUnknown, {months}, {"(interval '1 month' * ", ")"});
  }
  // Where clocks change, a day is not 24 hours.
  const Type type{.kind = Kind::kDuration, .scale = *seconds >= kSecondsPerDay ? 0 : -1};
  if (is_small) return Number(std::llround(*literal) * factor, type);
  return Arithmetic("*", Number(factor, type), amount, {});
}

}  // namespace firedamp::solve
