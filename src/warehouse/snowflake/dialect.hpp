#pragma once

#include <fmt/core.h>

#include <map>

#include "core/text.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::warehouse {

class SnowflakeDialect : public ServerDialect {
 public:
  const sql::Grammar& grammar() const override {
    static const sql::Grammar kGrammar{.name = "snowflake", .backslashes_escape = true};
    return kGrammar;
  }

  const NestedSyntax& nested() const override;

  std::string Literal(std::string_view text) const override { return WithBackslashes(text, '\''); }

  // Every integer type is NUMBER(38,0), and every float has 64 bits.
  std::string StandardType(std::string_view type) const override {
    std::string lower = Lower(type);
    const std::string head = lower.substr(0, lower.find('('));
    const auto is = [&](std::initializer_list<const char*> names) { return Has(names, head); };
    if (is({"number", "decimal", "numeric", "dec"}))
      return "decimal" +
             (head == lower ? "(38,0)" : ReplaceAll(lower.substr(head.size()), " ", ""));
    if (is({"int", "integer", "bigint", "smallint", "tinyint", "byteint"})) return "decimal(38,0)";
    if (is({"float", "float4", "float8", "real", "double"})) return "double";
    if (is({"string", "text", "char", "character"})) return "varchar" + lower.substr(head.size());
    if (is({"timestamp_ntz", "timestampntz", "datetime"})) return "timestamp";
    if (is({"timestamp_tz", "timestamptz", "timestamp_ltz", "timestampltz"})) return "timestamptz";
    return lower;
  }

  Family FamilyOf(std::string_view type) const override {
    const Family family = Dialect::FamilyOf(type);
    return family == Family::kDecimal && StandardType(type).ends_with(",0)") ? Family::kInteger
                                                                             : family;
  }

  std::string TypeOf(Family family) const override {
    return family == Family::kUuid          ? "varchar"
           : family == Family::kTimestamp   ? "timestamp_ntz"
           : family == Family::kTimestampTz ? "timestamp_tz"
                                            : Dialect::TypeOf(family);
  }

  std::string Shifted(std::string_view moment, int amount, std::string_view unit) const override {
    return fmt::format("dateadd({}, {}, {})", unit, amount, moment);
  }

  std::string PlusDays(std::string_view moment, std::string_view days) const override {
    return fmt::format("dateadd(day, {}, {})", days, moment);
  }

  std::string WallClockLiteral(std::string_view text) const override {
    return Cast(Literal(text), Family::kTimestamp);
  }

  // The parameter WEEK_START moves the engine's own weeks.
  std::string Truncated(std::string_view moment, std::string_view unit) const override {
    if (unit != "week") return Dialect::Truncated(moment, unit);
    return PlusDays(Dialect::Truncated(moment, "day"), fmt::format("1 - dayofweekiso({})", moment));
  }

  std::string Hash(const std::vector<std::string>& expressions) const override {
    return fmt::format("bitand(hash({}), {})", Join(expressions, ", "), INT64_MAX);
  }

  std::string HashOfRow(const Columns& columns) const override { return Hash(Hashable(columns)); }

  // A cast follows the session's formats, which drop digits.
  std::string Text(const Column& column) const override {
    const std::string name = Quote(column.name);
    const std::string kind = Lower(column.type.substr(0, column.type.find('(')));
    if (column.is_collated) return "collate(" + name + ", '')";
    if (column.family == Family::kDate) return "to_char(" + name + ", 'YYYY-MM-DD')";
    if (HasDate(column.family)) {
      return fmt::format("to_char({}, 'YYYY-MM-DD HH24:MI:SS.FF9{}')", name,
                         column.family == Family::kTimestampTz ? " TZH:TZM" : "");
    }
    if (kind == "binary") return "hex_encode(" + name + ")";
    if (kind == "geography" || kind == "geometry") return "st_aswkt(" + name + ")";
    if (kind == "vector") return "to_json(cast(" + name + " as array))";
    if (column.family == Family::kOther) return "to_json(cast(" + name + " as variant))";
    return Dialect::Text(column);
  }

  std::string Numbers(std::int64_t last, std::string_view name) const override {
    return fmt::format(
        "(select row_number() over (order by seq8()) as {} from table(generator(rowcount => {}))) "
        "firedamp_numbers",
        name, last);
  }

  std::string PartsAsRows(std::string_view text, std::string_view separator,
                          std::string_view name) const override {
    return fmt::format(
        "(select cast(part.value as varchar) as {} from table(flatten(input => split({}, {}))) "
        "part) "
        "firedamp_parts",
        name, Literal(text), Literal(separator));
  }

  std::string ReplaceMatches(const std::string& text, std::string_view pattern,
                             std::string_view replacement) const override {
    return fmt::format("regexp_replace({}, {}, {})", text, Literal(pattern), Literal(replacement));
  }

  std::string WallClock(const Column& column, const std::string& zone) const override {
    const std::string name = Quote(column.name);
    if (column.family == Family::kTimestampTz)
      return Cast(fmt::format("convert_timezone({}, {})", Literal(zone), name), Family::kTimestamp);
    if (HasDate(column.family)) return Cast(name, Family::kTimestamp);
    return fmt::format(
        "case when try_to_date(substr({0}, 1, 10)) is not null then try_cast({0} as timestamp_ntz) "
        "end",
        IsoMinute(Text(column)));
  }

  std::string Seconds(const std::string& value, Family family) const override {
    const std::string moment = family == Family::kDate ? Cast(value, Family::kTimestamp) : value;
    return Cast("date_part(epoch_microsecond, " + moment + ")", Family::kFloat) + " / 1000000";
  }

  // regexp_like would have to match the whole text.
  std::string Matches(const std::string& text, std::string_view pattern) const override {
    return fmt::format("regexp_instr({}, {}) > 0", text, Literal(pattern));
  }
};

inline const SnowflakeDialect kSnowflakeSql{};

}  // namespace firedamp::warehouse
