#include "solve/formula.hpp"

#include <cmath>

#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "solve/values.hpp"

namespace firedamp::solve {
namespace {

// Literals get numbers far apart, so that a solver has room for other texts between them.
constexpr std::size_t kTextSpacing = 1000;

std::string Negation(const std::string& a) {
  return a == "true" ? "false" : a == "false" ? "true" : "(not " + a + ")";
}

std::string Connected(const char* op, const char* decisive, std::vector<std::string> parts) {
  if (Has(parts, decisive)) return decisive;
  const std::string neutral = Negation(decisive);
  std::erase(parts, neutral);
  if (parts.size() < 2) return parts.empty() ? neutral : parts[0];
  return fmt::format("({} {})", op, Join(parts, " "));
}

std::string AllOf(std::vector<std::string> parts) {
  return Connected("and", "false", std::move(parts));
}
std::string AnyOf(std::vector<std::string> parts) {
  return Connected("or", "true", std::move(parts));
}

std::string Either(const std::string& condition, const std::string& a, const std::string& b) {
  if (condition == "true" || a == b) return a;
  if (condition == "false") return b;
  if (a == "false" && b == condition) return "false";
  return fmt::format("(ite {} {} {})", condition, a, b);
}

std::string RealOf(const std::string& decimal) {
  if (decimal.starts_with('-')) return "(- " + RealOf(decimal.substr(1)) + ")";
  return Contains(decimal, ".") ? decimal : decimal + ".0";
}

// Reads one value of the solver's answer: true, 1.5, (- 2) or (/ 1 3).
long double ReadValue(std::vector<std::string>::const_iterator& word,
                      std::vector<std::string>::const_iterator end) {
  if (word == end) return 0;
  const std::string& first = *word++;
  if (first != "(") {
    long double number = first == "true" ? 1 : 0;
    ReadNumber(first, number);
    return number;
  }
  const bool divides = word != end && *word == "/";
  const bool negates = word != end && *word == "-";
  std::vector<long double> items;
  while (word != end && *word != ")") items.push_back(ReadValue(word, end));
  if (word != end) ++word;
  if (items.empty()) return 0;
  return divides && items.size() == 3 ? items[1] / items[2]
         : negates                    ? -items.back()
                                      : items.back();
}

std::vector<std::string> WordsOfAnswer(const std::string& text) {
  std::vector<std::string> words =
      Split(ReplaceAll(ReplaceAll(ReplaceAll(text, "(", " ( "), ")", " ) "), "\n", " "), ' ');
  std::erase(words, "");
  return words;
}

}  // namespace

std::string Formula::Encoded::AsReal() const {
  return is_boolean ? Either(value, "1.0", "0.0") : value;
}
std::string Formula::Encoded::AsBoolean() const {
  return is_boolean ? value : "(= " + value + " 1.0)";
}

std::string Formula::Named(const std::string& expression, bool is_boolean) {
  if (expression.size() < 24) return expression;
  std::string name = fmt::format("t{}", ++names_);
  script_ +=
      fmt::format("(define-fun {} () {} {})\n", name, is_boolean ? "Bool" : "Real", expression);
  return name;
}

const Formula::Encoded& Formula::Encode(const Term& term) {
  const std::uint64_t key = options_.cites ? term->hash : term->uncited_hash;
  if (const auto known = encoded_.find(key); known != encoded_.end()) return known->second;
  const Term definition = options_.define(term);
  Encoded encoded = definition.IsSet() ? Encode(definition) : EncodeAnew(term);
  const bool is_boolean = term->type.Is(Kind::kBoolean);
  encoded = {Named(encoded.is_null, true),
             Named(is_boolean ? encoded.AsBoolean() : encoded.AsReal(), is_boolean), is_boolean};
  return encoded_[key] = std::move(encoded);
}

Formula::Encoded Formula::Declare(const Term& term, const std::string& key,
                                  const std::vector<std::string>& sorts,
                                  const std::vector<std::string>& arguments) {
  const Type& type = term->type;
  const bool is_boolean = type.Is(Kind::kBoolean);
  const bool has_places = type.Is(Kind::kDecimal) && type.scale >= 0 && !type.name.empty();
  const bool is_whole = type.Is(Kind::kInteger) || type.Is(Kind::kDate) || has_places ||
                        (options_.is_for_rows && (!type.IsNumber() || term->op == Op::kVariable));
  const auto [entry, is_new] = functions_.try_emplace(key, fmt::format("{}", functions_.size()));
  if (is_new) {
    script_ += fmt::format("(declare-fun n{0} ({1}) Bool)(declare-fun v{0} ({1}) {2})\n",
                           entry->second, Join(sorts, " "),
                           is_boolean ? "Bool"
                           : is_whole ? "Int"
                                      : "Real");
  }
  const auto applied = [&](const char* prefix) {
    const std::string name = prefix + entry->second;
    return arguments.empty() ? name : fmt::format("({} {})", name, Join(arguments, " "));
  };
  std::string value = applied("v");
  if (!is_boolean && is_whole) {
    const std::string step = type.Is(Kind::kDate) ? std::to_string(kSecondsPerDay)
                             : has_places         ? PowerOfTen(-type.scale)->text
                             : type.IsNumber() && !type.Is(Kind::kInteger) ? "0.0001"
                                                                           : "1";
    value = step == "1" ? "(to_real " + value + ")"
                        : fmt::format("(* {} (to_real {}))", RealOf(step), value);
  }
  return {term->is_never_null ? "false" : applied("n"), value, is_boolean};
}

Formula::Encoded Formula::EncodeCall(const Term& call) {
  const bool is_comparison = call->text == "=" || call->text == "<";
  const bool is_function = call->id == 0 && std::ranges::all_of(call->args, [&](const Term& arg) {
                             return arg->type.EqualMeansSame(options_.rules) ||
                                    arg->op == Op::kLiteral || is_comparison ||
                                    options_.is_for_rows;
                           });
  if (!is_function) return Declare(call, fmt::format("{:x}", call->uncited_hash), {}, {});
  const auto spelled = [](const Type& type, bool is_result) {
    const bool has_width =
        type.Is(Kind::kDecimal) || type.Is(Kind::kOther) || (is_result && Contains(type.name, "("));
    return fmt::format(" {} {} {} {}", static_cast<int>(type.kind), has_width ? type.name : "",
                       type.scale, type.is_single);
  };
  std::string key =
      call->text + spelled(call->type, true) + (call->text == "try_cast" ? call->type.name : "");
  std::vector<std::string> sorts;
  std::vector<std::string> arguments;
  for (const Term& arg : call->args) {
    const Encoded& encoded = Encode(arg);
    // A date has the parts of its midnight, but is not written like it.
    const bool is_like_timestamp =
        arg->type.Is(Kind::kDate) &&
        (call->text == "date_part" || call->text == "extract" || call->text == "date_trunc");
    key += spelled(is_like_timestamp ? Type{Kind::kTimestamp} : arg->type, false);
    if (call->text == "hash") key += fmt::format("{} {}", arg->type.name, arg->type.digits);
    sorts.insert(sorts.end(), {"Bool", "Real"});
    arguments.insert(arguments.end(),
                     {encoded.is_null, Either(encoded.is_null, "0.0", encoded.AsReal())});
  }
  return Declare(call, key, sorts, arguments);
}

Formula::Encoded Formula::EncodeAnew(const Term& term) {
  if (term->op == Op::kCall) return EncodeCall(term);
  std::vector<Encoded> args;
  std::vector<std::string> nulls;
  for (const Term& arg : term->args) nulls.push_back(args.emplace_back(Encode(arg)).is_null);
  const auto strict = [&](const char* op, bool is_boolean) {
    return Encoded{AnyOf(nulls), fmt::format("({} {} {})", op, args[0].AsReal(), args[1].AsReal()),
                   is_boolean};
  };
  switch (term->op) {
    case Op::kNull:
      return term->type.Is(Kind::kBoolean) ? Encoded{"true", "false", true}
                                           : Encoded{"true", "0.0"};
    case Op::kLiteral:
      if (term->type.Is(Kind::kBoolean))
        return {"false", term->text == "1" ? "true" : "false", true};
      if (!term->type.Is(Kind::kText)) return {"false", RealOf(term->text)};
      return {"false",
              fmt::format(
                  "{}.0",
                  text_numbers_.try_emplace(term->text, kTextSpacing * (text_numbers_.size() + 1))
                      .first->second)};
    case Op::kNot:
      return {nulls[0], Negation(args[0].AsBoolean()), true};
    case Op::kAnd:
    case Op::kOr: {
      std::vector<std::string> decisive;
      for (const Encoded& arg : args)
        decisive.push_back(
            AllOf({Negation(arg.is_null),
                   term->op == Op::kOr ? arg.AsBoolean() : Negation(arg.AsBoolean())}));
      const std::string is_decided = Named(AnyOf(decisive), true);
      return {AllOf({Negation(is_decided), AnyOf(nulls)}),
              term->op == Op::kOr ? is_decided : Negation(is_decided), true};
    }
    case Op::kIsNull:
      return {"false", nulls[0], true};
    case Op::kIsTrue:
      return {"false", Truth(term[0]), true};
    case Op::kEqual:
      return strict("=", true);
    case Op::kLess:
      // The order of texts depends on the collation.
      if (!options_.is_for_rows &&
          (term[0]->type.Is(Kind::kText) || term[0]->type.Is(Kind::kOther)))
        return {AnyOf(nulls), fmt::format("(< (rank {}) (rank {}))", args[0].value, args[1].value),
                true};
      return strict("<", true);
    case Op::kIf:
      return {Either(args[0].AsBoolean(), nulls[1], nulls[2]),
              nulls[1] == "true"   ? args[2].value
              : nulls[2] == "true" ? args[1].value
                                   : Either(args[0].AsBoolean(), args[1].value, args[2].value),
              args[1].is_boolean};
    case Op::kAdd:
      return strict("+", false);
    case Op::kMultiply:
      return strict("*", false);
    case Op::kDivide:
      return strict("/", false);
    case Op::kFloor:
      return {nulls[0], "(to_real (to_int " + args[0].AsReal() + "))"};
    case Op::kRetype:
      return args[0];
    case Op::kCited: {
      if (!options_.cites) return args[0];
      if (!Has(clauses_, term->clause)) {
        script_ += fmt::format("(declare-const c{} Bool)\n", clauses_.size());
        clauses_.push_back(term->clause);
      }
      const Encoded own = Declare(NewVariable(args[0].is_boolean ? kBoolean : kDecimal),
                                  fmt::format("{:x}", term->hash), {}, {});
      script_ += fmt::format("(assert (=> c{} (and (= {} {}) (= {} {}))))\n",
                             std::ranges::find(clauses_, term->clause) - clauses_.begin(),
                             own.is_null, nulls[0], own.value, args[0].value);
      return own;
    }
    default:
      return Declare(term, fmt::format("{:x}", term->hash), {}, {});
  }
}

std::string Formula::Truth(const Term& condition) {
  const Encoded& encoded = Encode(condition);
  return AllOf({Negation(encoded.is_null), encoded.AsBoolean()});
}

void Formula::Require(const Term& condition) {
  const std::string truth = Truth(condition);
  is_false_ |= truth == "false";
  if (truth != "true") script_ += "(assert " + truth + ")\n";
}

void Formula::Assume(const Term& fact) { Require(Not(IsTrue(Not(fact)))); }

void Formula::Prefer(const Term& condition, int weight) {
  const std::string truth = Truth(condition);
  preferences_ += fmt::format("(assert-soft {} :weight {})\n", truth, weight);
}

void Formula::NumberTexts(const std::set<std::string>& texts) {
  for (const std::string& text : texts) text_numbers_.emplace(text, text_numbers_.size());
}

std::optional<std::string> Formula::TextOf(long double number) const {
  for (const auto& [text, own] : text_numbers_) {
    if (own == number) return text;
  }
  return std::nullopt;
}

Answer Formula::Solve(Host& host, int steps, const Terms& wanted, bool with_preferences) {
  ThrowIfInterrupted();
  if (is_false_) return {Outcome::kImpossible};
  std::string asked;
  for (const Term& term : wanted) asked += Encode(term).is_null + " " + Encode(term).value + " ";
  std::string labels;
  for (std::size_t at = 0; at < clauses_.size(); ++at) labels += fmt::format(" c{}", at);
  // With assumptions Z3 uses its core solver, and none of the tactics that watch the clock.
  const bool optimises = with_preferences && !preferences_.empty();
  const Json reply = host.Call(
      "solver.solve",
      {{"problem",
        fmt::format(
            "{}(set-option :rlimit {})(declare-fun rank (Real) Real)\n{}{}",
            options_.cites
                ? "(set-option :produce-unsat-cores true)(set-option :smt.core.minimize true)"
                : "",
            steps, script_,
            optimises ? preferences_ + "(check-sat)"
                      : "(push)(check-sat-assuming (" + labels + "))")},
       {"if_sat", asked.empty() ? "" : "(get-value (" + asked + "))"},
       {"if_unsat", labels.empty() ? "" : "(get-unsat-core)"}});
  if (reply.is_null()) return {Outcome::kNoSolver};
  const std::vector<std::string> words = WordsOfAnswer(firedamp::TextOf(reply, "details"));
  if (reply["answer"] == "unsat") {
    Answer answer{Outcome::kImpossible};
    for (std::size_t at = 0; at < clauses_.size(); ++at) {
      if (Has(words, fmt::format("c{}", at))) answer.clauses.push_back(clauses_[at]);
    }
    return answer;
  }
  if (reply["answer"] != "sat")
    return {.outcome = Outcome::kOverBudget,
            .was_interrupted = firedamp::IsTrue(reply, "was_stopped")};
  Answer answer{Outcome::kPossible};
  auto word = words.begin() + (words.empty() ? 0 : 1);
  while (answer.values.size() < wanted.size()) {
    const bool is_null = ReadValue(word, words.end()) == 1;
    const long double value = ReadValue(word, words.end());
    answer.values.push_back(is_null ? Chosen() : value);
  }
  return answer;
}

}  // namespace firedamp::solve
