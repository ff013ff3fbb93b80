#include "solve/term.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <unordered_map>
#include <unordered_set>

#include "core/hash.hpp"
#include "core/text.hpp"

namespace firedamp::solve {
namespace {

std::uint64_t Mixed(std::uint64_t seed, std::uint64_t value) {
  const std::array both = {seed, value};
  return Hash64({reinterpret_cast<const char*>(both.data()), sizeof both});
}

bool IsNeverNull(const Term& term) { return term->is_never_null; }

Term Strict(Op op, Type type, Terms args) {
  for (const Term& arg : args) {
    if (arg->op == Op::kNull) return Null(std::move(type));
  }
  const bool is_never_null = std::ranges::all_of(args, IsNeverNull);
  return Term(
      {.op = op, .type = std::move(type), .args = std::move(args), .is_never_null = is_never_null});
}

Term Connect(Op op, const Terms& values) {
  const bool decisive = op == Op::kOr;
  Terms kept;
  for (const Term& value : values) {
    if (IsLiteral(value, decisive)) return value;
    if (!IsLiteral(value, !decisive)) kept.push_back(Retype(value, kBoolean));
  }
  if (kept.size() < 2) return kept.empty() ? Boolean(!decisive) : kept[0];
  const bool is_never_null = std::ranges::all_of(kept, IsNeverNull);
  return Term(
      {.op = op, .type = kBoolean, .args = std::move(kept), .is_never_null = is_never_null});
}

// Short enough for a long double to order them rightly.
bool AreShortNumbers(const Term& a, const Term& b) {
  const auto is_short = [](const Term& term) {
    return term->op == Op::kLiteral && !term->type.Is(Kind::kText) && term->text.size() < 17;
  };
  return is_short(a) && is_short(b);
}

}  // namespace

Term::Term(TermNode node) {
  const Type& type = node.type;
  node.hash = node.uncited_hash = Hash64(
      fmt::format("{} {} {} {} {} {} {}", static_cast<int>(node.op), static_cast<int>(type.kind),
                  type.name, type.scale, type.is_single, node.id, node.text));
  node.is_constant = node.id == 0 && (node.op != Op::kCall || !node.args.empty());
  for (const Term& arg : node.args) {
    node.hash = Mixed(node.hash, arg->hash);
    node.uncited_hash = Mixed(node.uncited_hash, arg->uncited_hash);
    node.is_constant &= arg->is_constant;
  }
  if (node.op == Op::kCited) node.uncited_hash = node.args[0]->uncited_hash;
  node_ = std::make_shared<const TermNode>(std::move(node));
}

const Term& Term::operator[](std::size_t argument) const { return node_->args.at(argument); }

std::uint64_t NewId() {
  static std::atomic<std::uint64_t> last;
  return ++last;
}

Term Null(Type type) { return Term({.op = Op::kNull, .type = std::move(type)}); }

Term Boolean(bool value) {
  static const std::array kBoth = {Number("0", kBoolean), Number("1", kBoolean)};
  return kBoth[value ? 1 : 0];
}

Term Number(std::string decimal, Type type) {
  return Term({.op = Op::kLiteral,
               .type = std::move(type),
               .text = std::move(decimal),
               .is_never_null = true});
}

Term Number(std::int64_t value, Type type) {
  return Number(std::to_string(value), std::move(type));
}
Term Text(std::string value) { return Number(std::move(value), kText); }

Term NewColumn(Type type) {
  return Term({.op = Op::kColumn, .type = std::move(type), .id = NewId()});
}

Term NewVariable(Type type, bool is_never_null) {
  return Term({.op = Op::kVariable,
               .type = std::move(type),
               .id = NewId(),
               .is_never_null = is_never_null});
}

Term Not(const Term& value) {
  if (value->op == Op::kNot) return value[0];
  if (IsLiteral(value, true) || IsLiteral(value, false)) return Boolean(IsLiteral(value, false));
  return Strict(Op::kNot, kBoolean, {Retype(value, kBoolean)});
}

Term And(const Terms& values) { return Connect(Op::kAnd, values); }
Term Or(const Terms& values) { return Connect(Op::kOr, values); }

Term IsNull(const Term& value) {
  if (value->op == Op::kNull || value->is_never_null) return Boolean(value->op == Op::kNull);
  return Term({.op = Op::kIsNull, .type = kBoolean, .args = {value}, .is_never_null = true});
}

Term IsTrue(const Term& value) {
  if (value->op == Op::kNull) return Boolean(false);
  if (value->is_never_null) return Retype(value, kBoolean);
  return Term({.op = Op::kIsTrue,
               .type = kBoolean,
               .args = {Retype(value, kBoolean)},
               .is_never_null = true});
}

Term If(const Term& condition, const Term& then, const Term& otherwise) {
  const Type& type = then->type.Is(Kind::kNull) ? otherwise->type : then->type;
  const Term truth = IsTrue(condition);
  const Term first = Retype(then, type);
  const Term second = Retype(otherwise, type);
  if (IsLiteral(truth, true) || first->hash == second->hash) return first;
  if (IsLiteral(truth, false)) return second;
  return Term({.op = Op::kIf,
               .type = type,
               .args = {truth, first, second},
               .is_never_null = first->is_never_null && second->is_never_null});
}

Term Equal(const Term& a, const Term& b) {
  if (AreShortNumbers(a, b)) return Boolean(NumberIn(a) == NumberIn(b));
  if (a->op == Op::kLiteral && b->op == Op::kLiteral && TextIn(a) && TextIn(b))
    return Boolean(a->text == b->text);
  return Strict(Op::kEqual, kBoolean, {a, b});
}

Term Less(const Term& a, const Term& b) {
  if (AreShortNumbers(a, b)) return Boolean(NumberIn(a) < NumberIn(b));
  return Strict(Op::kLess, kBoolean, {a, b});
}

Term Same(const Term& a, const Term& b) {
  if (a->hash == b->hash) return Boolean(true);
  return Or({And({IsNull(a), IsNull(b)}), IsTrue(Equal(a, b))});
}

Term Same(const Terms& a, const Terms& b) {
  Terms pairs;
  for (std::size_t at = 0; at < a.size(); ++at) pairs.push_back(Same(a[at], b.at(at)));
  return And(pairs);
}

Term operator+(const Term& a, const Term& b) { return Strict(Op::kAdd, kDecimal, {a, b}); }
Term operator-(const Term& a, const Term& b) { return a + b * Number(-1); }
Term operator*(const Term& a, const Term& b) {
  if (a->op == Op::kLiteral && a->text == "1") return b;
  if (b->op == Op::kLiteral && b->text == "1") return a;
  return Strict(Op::kMultiply, kDecimal, {a, b});
}
Term operator/(const Term& a, const Term& b) { return Strict(Op::kDivide, kDecimal, {a, b}); }
Term Floor(const Term& value) { return Strict(Op::kFloor, kInteger, {value}); }

Term Retype(const Term& value, Type type) {
  const Type& own = value->type;
  if (own.kind == type.kind && (own.Is(Kind::kBoolean) || own.Is(Kind::kText))) return value;
  if (own.kind == type.kind && own.name == type.name && own.scale == type.scale &&
      own.digits == type.digits && own.is_single == type.is_single)
    return value;
  if (value->op == Op::kLiteral && !own.Is(Kind::kText) && !type.Is(Kind::kText))
    return Number(value->text, std::move(type));
  return Strict(Op::kRetype, std::move(type), {value->op == Op::kRetype ? value[0] : value});
}

Term Cite(const Term& value, ClausePtr clause) {
  if (!clause) return value;
  return Term({.op = Op::kCited,
               .type = value->type,
               .args = {value},
               .id = NewId(),
               .clause = std::move(clause)});
}

Term WithArguments(const Term& term, Terms args) {
  switch (term->op) {
    case Op::kNot:
      return Not(args[0]);
    case Op::kAnd:
    case Op::kOr:
      return Connect(term->op, args);
    case Op::kIsNull:
      return IsNull(args[0]);
    case Op::kIsTrue:
      return IsTrue(args[0]);
    case Op::kEqual:
      return Equal(args[0], args[1]);
    case Op::kLess:
      return Less(args[0], args[1]);
    case Op::kIf:
      return If(args[0], args[1], args[2]);
    case Op::kRetype:
      return Retype(args[0], term->type);
    case Op::kAdd:
    case Op::kMultiply:
    case Op::kDivide:
    case Op::kFloor:
      return Strict(term->op, term->type, std::move(args));
    default: {
      TermNode node = *term;
      node.args = std::move(args);
      return Term(std::move(node));
    }
  }
}

const Term& Plain(const Term& term) {
  const Term* inner = &term;
  while ((*inner)->op == Op::kCited || (*inner)->op == Op::kRetype) inner = &(*inner)[0];
  return *inner;
}

bool IsLiteral(const Term& term, bool value) {
  return term->op == Op::kLiteral && term->type.Is(Kind::kBoolean) &&
         term->text == (value ? "1" : "0");
}

std::optional<long double> NumberIn(const Term& term) {
  const Term& plain = Plain(term);
  if (plain->op != Op::kLiteral || plain->type.Is(Kind::kText)) return std::nullopt;
  long double value = 0;
  ReadNumber(plain->text, value);
  return value;
}

std::optional<std::string> TextIn(const Term& term) {
  const Term& plain = Plain(term);
  if (plain->op != Op::kLiteral || !plain->type.Is(Kind::kText)) return std::nullopt;
  return plain->text;
}

void ForEachPart(const Term& term, const std::function<void(const Term&)>& visit) {
  std::unordered_set<std::uint64_t> seen;
  const std::function<void(const Term&)> walk = [&](const Term& part) {
    if (!seen.insert(part->hash).second) return;
    for (const Term& arg : part->args) walk(arg);
    visit(part);
  };
  walk(term);
}

Term Rewrite(const Term& term, const std::function<Term(const Term&)>& replace) {
  std::unordered_map<std::uint64_t, Term> done;
  const std::function<Term(const Term&)> walk = [&](const Term& part) {
    if (const auto known = done.find(part->hash); known != done.end()) return known->second;
    Term result = replace(part);
    if (!result.IsSet()) {
      Terms args;
      for (const Term& arg : part->args) args.push_back(walk(arg));
      result = args.empty() ? part : WithArguments(part, args);
    }
    return done[part->hash] = result;
  };
  return walk(term);
}

}  // namespace firedamp::solve
