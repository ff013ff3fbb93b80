#pragma once

#include <fmt/core.h>

#include <map>

#include "core/text.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::warehouse {

/// Databricks shares it.
class SparkDialect : public ServerDialect {
 public:
  // As "spark", sqlglot would take every CAST for a TRY_CAST.
  const sql::Grammar& grammar() const override {
    static const sql::Grammar kGrammar{
        .name = "databricks",
        .names = sql::Grammar::Names::kAnyCase,
        .backslashes_escape = true,
        .row_returning = {"explode", "explode_outer", "posexplode", "posexplode_outer", "inline",
                          "inline_outer", "stack", "json_tuple"}};
    return kGrammar;
  }

  const NestedSyntax& nested() const override;

  std::string Quote(std::string_view name) const override {
    return '`' + ReplaceAll(name, "`", "``") + '`';
  }

  // Spark would also put the value of a variable in place of ${name}.
  std::string Literal(std::string_view text) const override {
    return ReplaceAll(WithBackslashes(text, '\''), "${", "$\\{");
  }

  // A TIMESTAMP is an instant.
  std::string StandardType(std::string_view type) const override {
    static const std::map<std::string, std::string> kNames = {
        {"int", "integer"},           {"long", "bigint"},           {"string", "varchar"},
        {"decimal", "decimal(10,0)"}, {"timestamp", "timestamptz"}, {"timestamp_ntz", "timestamp"}};
    std::string lower = Lower(type);
    return kNames.contains(lower) ? kNames.at(lower) : lower;
  }

  std::string TypeOf(Family family) const override {
    return family == Family::kText || family == Family::kUuid ? "string"
           : family == Family::kFloat                         ? "double"
           : family == Family::kTimestampTz                   ? "timestamp"
                                                              : Dialect::TypeOf(family);
  }

  // xxhash64 passes over a NULL, so two rows could swap one unseen.
  std::string Hash(const std::vector<std::string>& expressions) const override {
    std::vector<std::string> parts;
    for (const std::string& each : expressions)
      parts.push_back(fmt::format("isnull({0}), {0}", each));
    return fmt::format("(xxhash64({}) & {})", Join(parts, ", "), INT64_MAX);
  }

  std::string HashOfRow(const Columns& columns) const override { return Hash(Hashable(columns)); }

  std::string Text(const Column& column) const override {
    const std::string name = Quote(column.name);
    if (column.is_collated) return "collate(" + name + ", 'UTF8_BINARY')";
    if (column.type == "binary") return "hex(" + name + ")";
    if (Contains(column.type, "<") || column.type == "variant") return "to_json(" + name + ")";
    return Dialect::Text(column);
  }

  std::string Numbers(std::int64_t last, std::string_view name) const override {
    return fmt::format("range(1, {}) as firedamp_numbers ({})", last + 1, name);
  }

  std::string PartsAsRows(std::string_view text, std::string_view separator,
                          std::string_view name) const override {
    return fmt::format("(select explode(split({}, {})) as {}) firedamp_parts", Literal(text),
                       Literal(separator), name);
  }

  std::string ReplaceMatches(const std::string& text, std::string_view pattern,
                             std::string_view replacement) const override {
    return fmt::format("regexp_replace({}, {}, {})", text, Literal(pattern),
                       Literal(ReplaceAll(replacement, "\\", "$")));
  }

  // These two hold because a session that only reads is in UTC.
  std::string WallClock(const Column& column, const std::string& zone) const override {
    const std::string name = Quote(column.name);
    if (column.family == Family::kTimestampTz)
      return fmt::format("from_utc_timestamp({}, {})", name, Literal(zone));
    if (HasDate(column.family)) return Cast(name, Family::kTimestamp);
    return fmt::format("try_cast({} as timestamp)", IsoMinute(Text(column)));
  }

  std::string Seconds(const std::string& value, Family /*family*/) const override {
    return fmt::format("unix_micros(cast({} as timestamp)) / 1e6", value);
  }

  std::string Matches(const std::string& text, std::string_view pattern) const override {
    return fmt::format("{} rlike {}", text, Literal(pattern));
  }

  std::size_t MostStatementBytes() const override { return 16'000'000; }
};

inline const SparkDialect kSparkSql{};

}  // namespace firedamp::warehouse
