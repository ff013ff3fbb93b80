#pragma once

#include <fmt/core.h>

#include "core/text.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::warehouse {

class TrinoDialect : public ServerDialect {
 public:
  const sql::Grammar& grammar() const override {
    static const sql::Grammar kGrammar{.name = "trino", .names = sql::Grammar::Names::kAnyCase};
    return kGrammar;
  }

  const NestedSyntax& nested() const override;

  std::string Hash(const std::vector<std::string>& expressions) const override {
    std::vector<std::string> texts;
    for (const std::string& each : expressions) texts.push_back("cast(" + each + " as varchar)");
    return HashOfBytes(texts.size() == 1
                           ? fmt::format("to_utf8(coalesce({}, chr(0)))", texts[0])
                           : fmt::format("to_utf8(array_join({}, chr(31), chr(0)))", Array(texts)));
  }

  std::string HashOfNumbers(const std::string& real, const std::string& whole) const override {
    return HashOfBytes(fmt::format("to_ieee754_64({}) || to_big_endian_64({})", real, whole));
  }

  std::string Text(const Column& column) const override {
    static const std::set<std::string> kNested = {"array", "map", "row"};
    const std::string name = Quote(column.name);
    const std::string kind = column.type.substr(0, column.type.find('('));
    if (kind == "varbinary") return "to_hex(" + name + ")";
    if (kind == "json") return "json_format(" + name + ")";
    if (kind == "char") return "rtrim(cast(" + name + " as varchar))";
    if (!kNested.contains(kind)) return Dialect::Text(column);
    for (const char* part :
         {"uuid", "varbinary", "time(", "time zone", "interval", "(char", " char("}) {
      // Nothing can spell out a nested value that holds one of these.
      if (Contains(column.type, part)) return fmt::format("if({} is not null, 'a value')", name);
    }
    return fmt::format("json_format(cast({} as json))", name);
  }

  std::string Numbers(std::int64_t last, std::string_view name) const override {
    return fmt::format("unnest(sequence(1, {})) as firedamp_numbers ({})", last, name);
  }

  std::string PartsAsRows(std::string_view text, std::string_view separator,
                          std::string_view name) const override {
    return fmt::format("unnest(split({}, {})) as firedamp_parts ({})", Literal(text),
                       Literal(separator), name);
  }

  std::string Md5(const std::string& text) const override {
    return fmt::format("lower(to_hex(md5(to_utf8({}))))", text);
  }

  std::string ReplaceMatches(const std::string& text, std::string_view pattern,
                             std::string_view replacement) const override {
    return fmt::format("regexp_replace({}, {}, {})", text, Literal(pattern),
                       Literal(ReplaceAll(replacement, "\\", "$")));
  }

  std::string WallClock(const Column& column, const std::string& zone) const override {
    std::string name = Quote(column.name);
    if (column.family == Family::kTimestampTz) {
      name = fmt::format("at_timezone({}, {})", name, Literal(zone));
    }
    if (HasDate(column.family)) return fmt::format("cast({} as timestamp(6))", name);
    return fmt::format("try_cast(replace(substr(trim({}), 1, 16), 'T', ' ') as timestamp(6))",
                       Text(column));
  }

  std::string Seconds(const std::string& value, Family family) const override {
    if (family == Family::kDate) {
      return fmt::format("date_diff('day', date '1970-01-01', {}) * 86400e0", value);
    }
    return fmt::format("to_unixtime({})", family == Family::kTimestampTz
                                              ? value
                                              : "with_timezone(" + value + ", 'UTC')");
  }

  std::string Matches(const std::string& text, std::string_view pattern) const override {
    return fmt::format("regexp_like({}, {})", text, Literal(pattern));
  }

  std::string Unpivoted(const std::string& kept, const Series& series,
                        const std::string& from) const override {
    return UnpivotedByArrays(kept, series, from);
  }

  // A query may have 150 stages, by default.
  std::size_t MostWeightInABatch() const override { return 40'000; }

 private:
  static std::string HashOfBytes(const std::string& bytes) {
    return fmt::format("bitwise_and(from_big_endian_64(xxhash64({})), {})", bytes, INT64_MAX);
  }
};

inline const TrinoDialect kTrinoSql{};

}  // namespace firedamp::warehouse
