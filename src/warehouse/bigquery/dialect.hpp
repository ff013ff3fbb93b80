#pragma once

#include <fmt/core.h>

#include <map>

#include "core/text.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::warehouse {

class BigQueryDialect : public ServerDialect {
 public:
  const sql::Grammar& grammar() const override {
    static const sql::Grammar kGrammar{
        .name = "bigquery", .names = sql::Grammar::Names::kAnyCase, .backslashes_escape = true};
    return kGrammar;
  }

  const NestedSyntax& nested() const override;

  std::string Quote(std::string_view name) const override { return WithBackslashes(name, '`'); }
  std::string Literal(std::string_view text) const override { return WithBackslashes(text, '\''); }

  // Every integer type has 64 bits, and a TIMESTAMP is an instant.
  std::string StandardType(std::string_view type) const override {
    std::string lower = Lower(type);
    const auto is = [&](std::initializer_list<const char*> names) { return Has(names, lower); };
    if (is({"int64", "int", "integer", "smallint", "tinyint", "byteint"})) return "bigint";
    if (is({"numeric", "decimal"})) return "decimal(38,9)";
    if (is({"bignumeric", "bigdecimal"})) return "decimal(76,38)";
    static const std::map<std::string, std::string> kNames = {{"float64", "double"},
                                                              {"bool", "boolean"},
                                                              {"string", "varchar"},
                                                              {"datetime", "timestamp"},
                                                              {"timestamp", "timestamptz"}};
    return kNames.contains(lower) ? kNames.at(lower) : lower;
  }

  std::string TypeOf(Family family) const override {
    static const std::map<Family, std::string> kTypes = {
        {Family::kBoolean, "bool"},       {Family::kInteger, "int64"},
        {Family::kDecimal, "bignumeric"}, {Family::kFloat, "float64"},
        {Family::kText, "string"},        {Family::kUuid, "string"},
        {Family::kTimestamp, "datetime"}, {Family::kTimestampTz, "timestamp"}};
    return kTypes.contains(family) ? kTypes.at(family) : Dialect::TypeOf(family);
  }

  // A cast takes no precision.
  std::string WholeType(int /*digits*/) const override { return "bignumeric"; }

  // Only a DATETIME takes every unit.
  std::string Shifted(std::string_view moment, int amount, std::string_view unit) const override {
    return fmt::format("datetime_add(cast({} as datetime), interval {} {})", moment, amount, unit);
  }

  std::string PlusDays(std::string_view moment, std::string_view days) const override {
    return fmt::format("datetime_add(cast({} as datetime), interval ({}) day)", moment, days);
  }

  std::string WallClockLiteral(std::string_view text) const override {
    return "datetime " + Literal(text);
  }

  std::string Truncated(std::string_view moment, std::string_view unit) const override {
    if (unit != "week") return fmt::format("date_trunc({}, {})", moment, unit);
    // 1970 began on a Thursday.
    const std::string day = Cast(moment, Family::kDate);
    return PlusDays(day, fmt::format("-mod(mod(unix_date({}), 7) + 10, 7)", day));
  }

  std::string Hash(const std::vector<std::string>& expressions) const override {
    std::vector<std::string> fields;
    for (const std::string& each : expressions)
      fields.push_back(fmt::format("{} as f{}", each, fields.size()));
    return fmt::format("(farm_fingerprint(to_json_string(struct({}))) & {})", Join(fields, ", "),
                       INT64_MAX);
  }

  std::string HashOfRow(const Columns& columns) const override {
    return Hash(QuotedNames(columns));
  }

  std::string Text(const Column& column) const override {
    const std::string name = Quote(column.name);
    if (column.is_collated) return "collate(" + name + ", '')";
    if (column.family != Family::kOther) return Dialect::Text(column);
    return fmt::format("if({0} is null, null, to_json_string({0}))", name);
  }

  std::string Md5(const std::string& text) const override { return "to_hex(md5(" + text + "))"; }

  std::string Numbers(std::int64_t last, std::string_view name) const override {
    return fmt::format("unnest(generate_array(1, {})) as {}", last, name);
  }

  std::string PartsAsRows(std::string_view text, std::string_view separator,
                          std::string_view name) const override {
    return fmt::format("unnest(split({}, {})) as {}", Literal(text), Literal(separator), name);
  }

  std::string PartAt(std::string_view text, std::string_view separator,
                     std::size_t position) const override {
    return fmt::format("split({}, {})[safe_ordinal({})]", text, Literal(separator), position);
  }

  std::string ReplaceMatches(const std::string& text, std::string_view pattern,
                             std::string_view replacement) const override {
    return fmt::format("regexp_replace({}, {}, {})", text, Literal(pattern), Literal(replacement));
  }

  std::string WallClock(const Column& column, const std::string& zone) const override {
    const std::string name = Quote(column.name);
    if (column.family == Family::kTimestampTz)
      return fmt::format("datetime({}, {})", name, Literal(zone));
    if (HasDate(column.family)) return Cast(name, Family::kTimestamp);
    return fmt::format("safe_cast({} as datetime)", IsoMinute(Text(column)));
  }

  std::string Seconds(const std::string& value, Family /*family*/) const override {
    return fmt::format("unix_micros(cast({} as timestamp)) / 1000000", value);
  }

  std::string Matches(const std::string& text, std::string_view pattern) const override {
    return fmt::format("regexp_contains({}, {})", text, Literal(pattern));
  }

  // Its planner refuses a query with too many subqueries, and does not say how many that is.
  std::size_t MostWeightInABatch() const override { return 100'000; }
};

inline const BigQueryDialect kBigQuerySql{};

}  // namespace firedamp::warehouse
