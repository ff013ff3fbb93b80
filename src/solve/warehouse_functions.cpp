#include "solve/warehouse_functions.hpp"

#include "core/text.hpp"
#include "solve/functions.hpp"
#include "solve/operators.hpp"
#include "solve/values.hpp"

namespace firedamp::solve {
namespace {

Term AnyIsNull(const Terms& values) {
  Terms tests;
  for (const Term& value : values) tests.push_back(IsNull(value));
  return Or(tests);
}

// Unlike CASE, it takes one NULL to equal another.
Term Decoded(const Terms& args, const Rules& rules) {
  Terms results;
  for (std::size_t at = 2; at < args.size(); at += 2) results.push_back(args[at]);
  results.push_back(args.size() % 2 == 0 ? args.back() : Null());
  results = Unify(results, rules);
  Term result = results.back();
  for (std::size_t at = results.size() - 1; at-- > 0;)
    result = If(IsNotDistinct(args[0], args[2 * at + 1], rules), results[at], result);
  return result;
}

Term GreatestOrLeast(const Terms& args, bool is_least, bool skips_nulls, const Rules& rules) {
  const Terms values = Unify(args, rules);
  Term best = values[0];
  for (std::size_t at = 1; at < values.size(); ++at)
    best = If(Or({IsNull(best), Compare(is_least ? "<" : ">", values[at], best, rules)}),
              values[at], best);
  return skips_nulls ? best : If(AnyIsNull(values), Null(), best);
}

// A part of a date is unknown, but within its range. Snowflake's weekdays follow a parameter.
std::optional<Term> PartOfDate(const std::string& name, const Term& moment,
                               const std::string& engine) {
  std::map<std::string, std::pair<int, int>> ranges = {{"month", {1, 12}},
                                                       {"quarter", {1, 4}},
                                                       {"day", {1, 31}},
                                                       {"hour", {0, 23}},
                                                       {"minute", {0, 59}}};
  if (engine == "databricks" || engine == "bigquery") ranges["dayofweek"] = {1, 7};
  // An interval has days and hours too, without these bounds.
  const bool is_date = moment->type.IsMoment();
  if (!ranges.contains(name) || (!is_date && name != "dayofweek" && name != "quarter"))
    return std::nullopt;
  const Term part =
      NewUnknownCall(name, kSmallInteger, {moment}, {"extract(" + name + " from ", ")"});
  const Term least = Number(ranges[name].first);
  const Term most = Number(ranges[name].second);
  return If(IsNull(is_date ? moment : part), Null(),
            If(Less(part, most), If(Less(least, part), part, least), most));
}

// A value that is not known, but for never being NULL.
Term NeverNull(const Term& unknown, const Term& instead) {
  return If(IsNull(unknown), instead, unknown);
}

}  // namespace

std::optional<Term> InStandardTerms(const std::string& name, const Terms& args,
                                    const Rules& rules) {
  if (args.empty() || rules.dialect == nullptr) return std::nullopt;
  const std::string& engine = rules.dialect->grammar().name;
  const bool is_spark = engine == "databricks";
  const bool is_snowflake = engine == "snowflake";
  const auto is = [&](const char* wanted, std::size_t count) {
    return name == wanted && args.size() == count;
  };
  const auto call = [&](const char* other, Terms values) {
    return Call(other, std::move(values), rules);
  };
  if (name == "greatest" || name == "least")
    return GreatestOrLeast(args, name == "least", is_spark, rules);
  if (is("extract", 2) || is("date_part", 2))
    return PartOfDate(Lower(TextIn(args[0]).value_or("")), args[1], engine);
  if (const auto part = args.size() == 1 ? PartOfDate(name, args[0], engine) : std::nullopt)
    return part;
  const bool gives_text = Has(std::array{"trim", "ltrim", "rtrim", "initcap", "reverse"}, name) ||
                          (name == "md5" && engine != "bigquery");
  if (gives_text && args.size() == 1 && args[0]->type.Is(Kind::kText))
    return If(IsNull(args[0]), Null(),
              NeverNull(NewUnknownCall(name, kText, args, {name + "(", ")"}), Text("")));
  if (!is_spark && !is_snowflake) return std::nullopt;
  if (is("nvl", 2)) return call("coalesce", args);
  if (is("iff", 3)) return call("if", args);
  if (is("nvl2", 3)) return call("if", {Not(IsNull(args[0])), args[1], args[2]});
  if (is("zeroifnull", 1)) return call("coalesce", {args[0], Number(0)});
  if (is("nullifzero", 1)) return call("nullif", {args[0], Number(0)});
  if (name == "decodecase" && args.size() >= 3) return Decoded(args, rules);
  if (is_snowflake && is("div0", 2) && args[0]->type.IsNumber() && args[1]->type.IsNumber()) {
    const Term quotient = NewUnknownCall(name, kDecimal, args, {"div0(", ", ", ")"});
    return If(AnyIsNull(args), Null(), NeverNull(quotient, Number(0)));
  }
  if (is_spark && name == "concat_ws" && !rules.text_is_collated) {
    std::vector<std::string> form(args.size() + 1, ", ");
    std::tie(form.front(), form.back()) = std::pair("concat_ws(", ")");
    return If(IsNull(args[0]), Null(),
              NeverNull(NewUnknownCall(name, kText, args, form), Text("")));
  }
  return std::nullopt;
}

bool IsWarehouseScalar(const std::string& name) {
  static const std::vector<std::string> kNames = Split(
      "add_months array_size contains convert_timezone date_format date_from_parts dateadd "
      "datetime "
      "datetime_add datetime_diff datetime_sub datetime_trunc div0 div0null element_at endswith "
      "farm_fingerprint format_date format_timestamp from_unixtime from_utc_timestamp "
      "get_json_object "
      "get_path iff json_query json_value months_between named_struct nullifzero nvl nvl2 "
      "object_construct parse_date parse_json parse_timestamp regexp_contains regexp_substr "
      "safe_add "
      "safe_divide safe_multiply safe_subtract sha2 size startswith timestamp timestamp_add "
      "timestamp_diff timestamp_sub timestamp_trunc timestampadd timestampdiff to_hex to_number "
      "to_timestamp_ntz to_utc_timestamp to_varchar try_divide try_element_at try_parse_json "
      "try_to_date try_to_number try_to_timestamp unix_timestamp zeroifnull",
      ' ');
  return Has(kNames, name);
}

}  // namespace firedamp::solve
