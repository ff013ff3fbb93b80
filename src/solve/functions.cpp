#include "solve/functions.hpp"

#include <map>

#include "core/text.hpp"
#include "solve/operators.hpp"
#include "solve/values.hpp"
#include "solve/warehouse_functions.hpp"

namespace firedamp::solve {
namespace {

struct Signature {
  Kind result;
  Nulls nulls;
  bool repeats = true;
};

const std::map<std::string, Signature>& Signatures() {
  static const std::map<std::string, Signature> kAll = [] {
    std::map<std::string, Signature> all;
    const auto add = [&](Signature signature, std::string_view names) {
      for (const std::string& name : Split(names, ' ')) all[name] = signature;
    };
    constexpr Nulls kOnly = Nulls::kOnlyForNull;
    constexpr Nulls kAtLeast = Nulls::kAtLeastForNull;
    add({Kind::kText, kOnly},
        "|| chr dayname initcap left lower lpad ltrim md5 monthname repeat replace reverse right "
        "rpad rtrim sha1 sha256 split_part strftime strip_accents substring translate trim upper "
        "regexp_replace regexp_extract");
    add({Kind::kText, kAtLeast},
        "json_extract_string json_extract_path_text jsonb_extract_path_text json_type jsonb_typeof "
        "to_char");
    add({Kind::kText, Nulls::kAnyTime}, "array_to_string concat_ws format printf");
    add({Kind::kText, Nulls::kNever}, "concat");
    add({Kind::kInteger, kOnly}, "ascii length levenshtein octet_length strlen strpos");
    add({Kind::kInteger, kAtLeast},
        "array_length cardinality json_array_length jsonb_array_length list_position list_unique");
    add({Kind::kInteger, kOnly}, "date_diff date_sub");
    add({Kind::kInteger, Nulls::kNever}, "hash");
    add({Kind::kBoolean, kOnly},
        "= < contains ends_with glob ilike isfinite isinf isnan json_valid like regexp_full_match "
        "regexp_like similar_to starts_with ~ ~*");
    add({Kind::kBoolean, kAtLeast},
        "json_contains json_exists list_contains list_has_all list_has_any");
    add({Kind::kBoolean, Nulls::kNever}, "not_distinct");
    add({Kind::kFloat, kOnly},
        "acos asin atan cos degrees exp ln log log10 log2 pi power radians sin sqrt tan");
    add({Kind::kDate, kOnly}, "last_day make_date to_date");
    add({Kind::kTimestamp, kOnly}, "date_trunc make_timestamp strptime");
    add({Kind::kTimestamp, kAtLeast}, "try_strptime");
    add({Kind::kInstant, kOnly}, "to_timestamp");
    add({Kind::kInstant, Nulls::kNever}, "now");
    add({Kind::kDate, Nulls::kNever}, "today");
    // Call works out the types of these.
    add({Kind::kOther, kOnly},
        "% * + - / // abs as_float cast ceil date_part epoch_ms extract floor months negate "
        "rescale "
        "round sign timezone to_float trunc string_split string_to_array");
    add({Kind::kOther, kAtLeast},
        "age element field json_extract json_keys list_distinct list_sort regexp_extract_all "
        "regexp_split_to_array time_bucket try_cast");
    add({Kind::kOther, Nulls::kAnyTime}, "concatenate list_value regexp_match to_json");
    add({Kind::kFloat, Nulls::kNever, false}, "random");
    add({Kind::kOther, Nulls::kNever, false}, "gen_random_uuid uuid");
    add({Kind::kText, Nulls::kNever, false}, "current_user");
    // And these become other terms.
    add({Kind::kOther, Nulls::kAnyTime}, "coalesce date date_add greatest if least mod nullif");
    all["+ months"] = all["- months"] = all["+"];
    return all;
  }();
  return kAll;
}

std::string UsualName(const std::string& name, const Rules& rules) {
  static const std::map<std::string, std::string> kAliases = {{"array_contains", "list_contains"},
                                                              {"array_extract", "element"},
                                                              {"array_has", "list_contains"},
                                                              {"btrim", "trim"},
                                                              {"ceiling", "ceil"},
                                                              {"char_length", "length"},
                                                              {"character_length", "length"},
                                                              {"current_date", "today"},
                                                              {"current_timestamp", "now"},
                                                              {"datediff", "date_diff"},
                                                              {"datepart", "date_part"},
                                                              {"datesub", "date_sub"},
                                                              {"datetrunc", "date_trunc"},
                                                              {"get_current_timestamp", "now"},
                                                              {"ifnull", "coalesce"},
                                                              {"instr", "strpos"},
                                                              {"json_extract_path", "json_extract"},
                                                              {"lcase", "lower"},
                                                              {"len", "length"},
                                                              {"list_element", "element"},
                                                              {"list_extract", "element"},
                                                              {"list_has", "list_contains"},
                                                              {"pow", "power"},
                                                              {"prefix", "starts_with"},
                                                              {"split", "string_split"},
                                                              {"str_split", "string_split"},
                                                              {"struct_extract", "field"},
                                                              {"substr", "substring"},
                                                              {"suffix", "ends_with"},
                                                              {"transaction_timestamp", "now"},
                                                              {"ucase", "upper"}};
  if (name == "regexp_matches" && !rules.is_postgres) return "regexp_like";
  const auto alias = kAliases.find(name);
  return alias == kAliases.end() ? name : alias->second;
}

// The part of a date that a function of this name, or EXTRACT with it, gives. Empty for no other.
std::string PartNamed(const std::string& name) {
  static const std::map<std::string, std::string> kAliases = {{"dayofmonth", "day"},
                                                              {"dayofweek", "dow"},
                                                              {"dayofyear", "doy"},
                                                              {"weekday", "dow"},
                                                              {"weekofyear", "week"}};
  if (kAliases.contains(name)) return kAliases.at(name);
  static const std::vector<std::string> kParts =
      Split("day dow doy epoch hour isodow isoyear minute month quarter second week year", ' ');
  return Has(kParts, name) ? name : "";
}

Term Coalesce(const Terms& values) {
  Term result = values.back();
  for (auto value = values.rbegin() + 1; value != values.rend(); ++value)
    result = If(IsNull(*value), result, *value);
  return result;
}

// Both engines pass over NULLs.
Term Extreme(const Terms& values, const char* op, const Rules& rules) {
  Term best = values[0];
  for (std::size_t at = 1; at < values.size(); ++at)
    best = If(Or({IsNull(best), Compare(op, values[at], best, rules)}), values[at], best);
  return best;
}

// It is never NULL, and writes some types in another way than a cast does.
Term Concat(const Terms& args, const Rules& rules) {
  Term result;
  for (const Term& arg : args) {
    const bool is_plain = arg->type.Is(Kind::kText) || arg->type.Is(Kind::kInteger) ||
                          arg->type.Is(Kind::kDate) || arg->type.Is(Kind::kNull);
    const Term piece = is_plain ? Coalesce({Coerce(arg, kText, rules), Text("")})
                                : NewCall("concat", kText, {arg}, {"concat(", ", '')"});
    result = result.IsSet() ? Arithmetic("||", result, piece, rules) : piece;
  }
  return result;
}

std::optional<Term> InOtherTerms(const std::string& name, const Terms& args, const Rules& rules) {
  if (args.empty()) return std::nullopt;
  if (name == "coalesce") return Coalesce(Unify(args, rules));
  if (name == "greatest" || name == "least")
    return Extreme(Unify(args, rules), name == "least" ? "<" : ">", rules);
  if (name == "concat" &&
      std::ranges::any_of(args, [](const Term& arg) { return arg->type.IsScalar(); }))
    return Concat(args, rules);
  if (name == "date" && args.size() == 1) return Cast(args[0], TypeNamed("date", rules), rules);
  if (name == "if" && args.size() == 3) {
    const Terms branches = Unify({args[1], args[2]}, rules);
    return If(Coerce(args[0], kBoolean, rules), branches[0], branches[1]);
  }
  if (args.size() == 1 && !PartNamed(name).empty())
    return Call("date_part", {Text(PartNamed(name)), args[0]}, rules);
  if (args.size() != 2) return std::nullopt;
  if (name == "mod" || name == "date_add")
    return Arithmetic(name == "mod" ? "%" : "+", args[0], args[1], rules);
  if (name != "nullif") return std::nullopt;
  // PostgreSQL may give the first argument the type of the comparison.
  const bool is_cast =
      rules.is_postgres && args[1]->op != Op::kLiteral && args[0]->type.kind != args[1]->type.kind;
  const bool is_widened = rules.is_postgres && args[1]->type.Is(Kind::kDecimal);
  if (is_cast) return NewUnknownCall(name, kUnknown, args, {"nullif(", ", ", ")"});
  return If(Compare("=", args[0], args[1], rules), Null(),
            is_widened ? Unify(args, rules)[0] : args[0]);
}

Type TypeOfRounding(const std::string& name, const Terms& args, const Rules& rules) {
  Type type = args[0]->type;
  type.name.clear();
  if (!type.IsNumber()) return kUnknown;
  if (name == "sign" && !rules.is_postgres) return {Kind::kInteger, "", 3, 0};
  if (name == "abs" || name == "negate" || type.Is(Kind::kFloat))
    return name == "sign" ? kDouble : type;
  if (type.Is(Kind::kInteger)) {
    if (rules.is_postgres) return args.size() == 2 ? kDecimal : kDouble;
    return name == "floor" || name == "ceil" ? kDouble : type;
  }
  const auto places = args.size() == 2 ? NumberIn(args[1]) : 0;
  if (places && *places >= 0 && (*places < type.scale || (type.scale < 0 && *places < 30)))
    type.scale = static_cast<int>(*places);
  return type;
}

Type TypeOfCall(const std::string& name, Kind listed, const Terms& args, const Rules& rules) {
  if (args.empty()) return {listed};
  const Type& first = args[0]->type;
  const Type& last = args.back()->type;
  if (Has(std::array{"abs", "ceil", "floor", "negate", "round", "sign", "trunc"}, name))
    return TypeOfRounding(name, args, rules);
  if (name == "date_part" || name == "extract") {
    if (rules.is_postgres) return name == "extract" ? kDecimal : kDouble;
    const std::string part = PartNamed(TextIn(args[0]).value_or(""));
    return part.empty() ? kUnknown : part == "epoch" ? kDouble : kInteger;
  }
  if (name == "date_trunc") {
    if (args.size() != 2 || !last.IsMoment()) return kUnknown;
    return {last.Is(Kind::kInstant) || (last.Is(Kind::kDate) && rules.is_postgres) ? Kind::kInstant
                                                                                   : listed};
  }
  if (name == "epoch_ms")
    return first.IsNumber() ? Type{Kind::kTimestamp} : first.IsMoment() ? kInteger : kUnknown;
  if (name == "timezone" && args.size() == 2 && last.IsMoment() && !last.Is(Kind::kDate))
    return {last.Is(Kind::kInstant) ? Kind::kTimestamp : Kind::kInstant};
  if (name.ends_with("strptime") && Contains(Lower(TextIn(args.back()).value_or("%z")), "%z"))
    return kUnknown;
  if (name == "element" && first.IsScalar()) return kUnknown;
  if (name == "element" &&
      Has(std::array{"string_split", "string_to_array"}, Plain(args[0])->text) &&
      last.Is(Kind::kInteger))
    return rules.text_is_collated ? kUnknown : kText;
  if (listed == Kind::kInteger)
    return name == "hash" ? Type{listed, "", 20, 0} : rules.is_postgres ? kSmallInteger : kInteger;
  if (listed == Kind::kFloat && rules.is_postgres && std::ranges::any_of(args, [](const Term& arg) {
        return !arg->type.Is(Kind::kFloat) && !arg->type.Is(Kind::kInteger);
      }))
    return kUnknown;
  // PostgreSQL has most of these for bytes or ranges too, and DuckDB some for lists.
  const bool may_differ =
      (rules.is_postgres && !first.IsScalar() && !Contains(name, "json") && name != "md5") ||
      (name == "repeat" && !first.IsScalar()) ||
      ((name == "regexp_extract" || name == "json_extract_string") && !last.IsScalar());
  if (listed == Kind::kText && (may_differ || rules.text_is_collated)) return kUnknown;
  return {listed};
}

}  // namespace

Term Call(const std::string& name, Terms args, const Rules& rules, std::vector<std::string> form) {
  const std::string usual = UsualName(name, rules);
  if (const auto standard =
          rules.is_unfamiliar ? InStandardTerms(usual, args, rules) : std::nullopt)
    return *standard;
  // The least whole number has no opposite.
  const bool may_wrap = rules.is_lenient && (usual == "abs" || usual == "negate") &&
                        !args.empty() && args[0]->op != Op::kLiteral;
  const bool is_known =
      !rules.is_unfamiliar ||
      (!may_wrap && Has(std::array{"abs", "coalesce", "if", "length", "like", "lower", "negate",
                                   "now", "nullif", "today", "upper"},
                        usual));
  if (const auto other = is_known ? InOtherTerms(usual, args, rules) : std::nullopt) return *other;
  if (form.empty()) {
    form.assign(args.size() + 1, ", ");
    form.back() = ")";
    form.front() = name + (args.empty() ? "()" : "(");
  }
  if ((usual == "date_part" || usual == "extract") && args.size() == 2) {
    const std::string part = PartNamed(Lower(TextIn(args[0]).value_or("")));
    if (!part.empty()) args[0] = Text(part);
  }
  if (usual == "negate" && args[0]->op == Op::kLiteral && args[0]->type.IsExactNumber()) {
    const std::string& digits = args[0]->text;
    return Number(digits.starts_with('-') ? digits.substr(1) : "-" + digits, args[0]->type);
  }
  const auto signature = Signatures().find(usual);
  if (signature == Signatures().end() || !is_known)
    return NewUnknownCall(usual, kUnknown, std::move(args), std::move(form));
  Type type = TypeOfCall(usual, signature->second.result, args, rules);
  const std::string& key = usual == "extract" && !rules.is_postgres ? "date_part" : usual;
  return (signature->second.repeats ? NewCall : NewUnknownCall)(key, std::move(type),
                                                                std::move(args), std::move(form));
}

bool IsKnownFunction(const std::string& name, const Rules& rules) {
  return Signatures().contains(UsualName(name, rules)) || !PartNamed(name).empty() ||
         (rules.is_unfamiliar && IsWarehouseScalar(name));
}

Nulls NullsOf(const Term& call, const Rules& rules) {
  const auto signature = Signatures().find(call->text);
  if (signature == Signatures().end() || (rules.is_unfamiliar && call->id != 0))
    return Nulls::kAnyTime;
  const Nulls nulls = signature->second.nulls;
  const bool has_plain_types =
      std::ranges::all_of(call->args, [](const Term& arg) { return arg->type.IsScalar(); });
  if (call->text == "string_split" || call->text == "string_to_array" || call->text == "split_part")
    return call->args.size() > 1 && TextIn(call[1]) && call->args.back()->is_constant
               ? nulls
               : Nulls::kAnyTime;
  if (call->text == "concat") return call->type.Is(Kind::kText) ? nulls : Nulls::kAnyTime;
  if (nulls != Nulls::kOnlyForNull) return nulls;
  const bool takes_pattern =
      call->text == "substring" && call->args.size() > 1 && !call[1]->type.IsNumber();
  const bool takes_only_text = !rules.is_postgres && call->type.Is(Kind::kText) &&
                               call->text != "cast" && call->text != "strftime";
  return (has_plain_types || takes_only_text) && !takes_pattern ? nulls : Nulls::kAtLeastForNull;
}

bool ReadsClock(const Term& term) {
  return term->op == Op::kCall && (term->text == "now" || term->text == "today");
}

}  // namespace firedamp::solve
