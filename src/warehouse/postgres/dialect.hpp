#pragma once

#include <fmt/core.h>

#include "core/text.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::warehouse {

class PostgresDialect : public ServerDialect {
 public:
  const sql::Grammar& grammar() const override {
    static const sql::Grammar kGrammar{
        .name = "postgres",
        .names = sql::Grammar::Names::kLowerCase,
        .calls_name_their_column = true,
        .row_returning = {"explode", "unnest", "generate_series", "regexp_matches"}};
    return kGrammar;
  }

  const NestedSyntax& nested() const override;

  std::string Hash(const std::vector<std::string>& expressions) const override {
    return fmt::format("(hashtextextended(cast(row({}) as text), 0) & {})", Join(expressions, ", "),
                       INT64_MAX);
  }

  std::string HashOfNumbers(const std::string& real, const std::string& whole) const override {
    return fmt::format("(hashint8extended({1}, hashfloat8extended({0}, 0)) & {2})", real, whole,
                       INT64_MAX);
  }

  // An unconstrained numeric remembers its trailing zeros, which are no part of its value.
  std::string Text(const Column& column) const override {
    const std::string name = Quote(column.name);
    return fmt::format("cast({} as text)",
                       column.type == "numeric" ? "trim_scale(" + name + ")" : name);
  }

  std::string SeedRandom(double seed) const override {
    return fmt::format("select setseed({})", seed);
  }

  std::string WallClock(const Column& column, const std::string& zone) const override {
    const std::string name = Quote(column.name);
    if (column.family == Family::kTimestampTz) {
      return fmt::format("timezone({}, {})", Literal(zone), name);
    }
    if (HasDate(column.family)) return fmt::format("cast({} as timestamp)", name);
    // There is no try_cast, so only what is sure to be a moment is cast.
    const std::string moment = fmt::format(
        R"(substring(trim({}) from '^(?!0000)\d{{4}}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01]))"
        R"((?:[ T](?:[01]\d|2[0-3]):[0-5]\d)?'))",
        Bytewise(Text(column)));
    return fmt::format(
        "case when cast(substr({0}, 9, 2) as integer) <= extract(day from cast(substr({0}, 1, 8) "
        "|| '01' as date) + interval '1 month -1 day') then cast({0} as timestamp) end",
        moment);
  }

  std::string Seconds(const std::string& value, Family /*family*/) const override {
    return fmt::format("date_part('epoch', {})", value);
  }

  std::string Matches(const std::string& text, std::string_view pattern) const override {
    return fmt::format("{} ~ {}", text, Literal(pattern));
  }

  std::string Unpivoted(const std::string& kept, const Series& series,
                        const std::string& from) const override {
    return UnpivotedByArrays(kept, series, from);
  }

  std::size_t MostStatementBytes() const override { return 1'000'000'000; }

  std::string Bytewise(const std::string& text) const override {
    return fmt::format("({} collate \"C\")", text);
  }
};

inline const PostgresDialect kPostgresSql{};

}  // namespace firedamp::warehouse
