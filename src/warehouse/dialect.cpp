#include "warehouse/dialect.hpp"

#include <fmt/core.h>

#include <map>

#include "core/text.hpp"

namespace firedamp::warehouse {

std::string Column::Quoted() const { return dialect->Quote(name); }

std::vector<std::string> QuotedNames(const Columns& columns) {
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(column.Quoted());
  return names;
}

std::vector<std::string> Dialect::PartsOf(std::string_view name) const {
  const char quote = Quote("")[0];
  std::vector<std::string> parts;
  for (std::size_t begin = 0, end = 0; begin < name.size(); begin = end + 1) {
    for (bool is_inside = false; end = std::max(begin, end), end < name.size(); ++end) {
      if (name[end] == '.' && !is_inside) break;
      is_inside ^= name[end] == quote;
    }
    const std::string_view part = name.substr(begin, end - begin);
    parts.push_back(part.starts_with(quote)
                        ? ReplaceAll(part.substr(1, part.size() - 2), std::string(2, quote),
                                     std::string(1, quote))
                    : grammar().names == sql::Grammar::Names::kAnyCase ? std::string(part)
                                                                       : grammar().Stored(part));
  }
  return parts;
}

std::string Dialect::StandardType(std::string_view type) const { return Lower(type); }

std::string Dialect::WholeType(int digits) const { return fmt::format("decimal({}, 0)", digits); }

Family Dialect::FamilyOf(std::string_view type) const {
  static const std::map<std::string, Family> kByFirstWord = {
      {"boolean", Family::kBoolean},
      {"tinyint", Family::kInteger},
      {"smallint", Family::kInteger},
      {"integer", Family::kInteger},
      {"bigint", Family::kInteger},
      {"hugeint", Family::kInteger},
      {"utinyint", Family::kInteger},
      {"usmallint", Family::kInteger},
      {"uinteger", Family::kInteger},
      {"ubigint", Family::kInteger},
      {"uhugeint", Family::kInteger},
      {"decimal", Family::kDecimal},
      {"numeric", Family::kDecimal},
      {"float", Family::kFloat},
      {"real", Family::kFloat},
      {"double", Family::kFloat},
      {"varchar", Family::kText},
      {"char", Family::kText},
      {"character", Family::kText},
      {"text", Family::kText},
      {"citext", Family::kText},
      {"uuid", Family::kUuid},
      {"date", Family::kDate},
      {"timestamp", Family::kTimestamp},
      {"timestamp_s", Family::kTimestamp},
      {"timestamp_ms", Family::kTimestamp},
      {"timestamp_ns", Family::kTimestamp},
      {"timestamptz", Family::kTimestampTz},
      {"time", Family::kTime},
  };
  const std::string lower = StandardType(type);
  const auto found = kByFirstWord.find(lower.substr(0, lower.find_first_of(" (")));
  if (found == kByFirstWord.end() || lower.ends_with(']')) return Family::kOther;
  if (!lower.ends_with("with time zone")) return found->second;
  return found->second == Family::kTimestamp ? Family::kTimestampTz : Family::kOther;
}

std::string Dialect::Quote(std::string_view name) const {
  return '"' + ReplaceAll(name, "\"", "\"\"") + '"';
}

std::string Dialect::Literal(std::string_view text) const {
  return '\'' + ReplaceAll(text, "'", "''") + '\'';
}

std::string Dialect::TypeOf(Family family) const {
  static const std::map<Family, std::string> kTypes = {
      {Family::kBoolean, "boolean"},
      {Family::kInteger, "bigint"},
      {Family::kDecimal, "decimal(28, 6)"},
      {Family::kFloat, "double precision"},
      {Family::kText, "varchar"},
      {Family::kUuid, "uuid"},
      {Family::kDate, "date"},
      {Family::kTimestamp, "timestamp"},
      {Family::kTimestampTz, "timestamp with time zone"},
      {Family::kTime, "time"}};
  return kTypes.at(family);
}

std::string Dialect::Cast(std::string_view value, Family family) const {
  return fmt::format("cast({} as {})", value, TypeOf(family));
}

std::string Dialect::Shifted(std::string_view moment, int amount, std::string_view unit) const {
  return fmt::format("{} {} interval '{}' {}", moment, amount < 0 ? '-' : '+', std::abs(amount),
                     unit);
}

std::string Dialect::PlusDays(std::string_view moment, std::string_view days) const {
  return fmt::format("{} + interval '1' day * {}", moment, days);
}

std::string Dialect::WallClockLiteral(std::string_view text) const {
  return "timestamp " + Literal(text);
}

std::string Dialect::Truncated(std::string_view moment, std::string_view unit) const {
  return fmt::format("date_trunc('{}', {})", unit, moment);
}

std::string Dialect::HashOfRow(const Columns& columns) const { return Hash(QuotedNames(columns)); }

std::string Dialect::Text(const Column& column) const {
  return Cast(column.Quoted(), Family::kText);
}

std::string Dialect::Md5(const std::string& text) const { return "md5(" + text + ")"; }

std::string Dialect::Numbers(std::int64_t last, std::string_view name) const {
  return fmt::format("generate_series(1, {}) as firedamp_numbers ({})", last, name);
}

std::string Dialect::PartsAsRows(std::string_view text, std::string_view separator,
                                 std::string_view name) const {
  return fmt::format("unnest(string_to_array({}, {})) as firedamp_parts ({})", Literal(text),
                     Literal(separator), name);
}

std::string Dialect::PartAt(std::string_view text, std::string_view separator,
                            std::size_t position) const {
  return fmt::format("split_part({}, {}, {})", text, Literal(separator), position);
}

std::string Dialect::ReplaceMatches(const std::string& text, std::string_view pattern,
                                    std::string_view replacement) const {
  return fmt::format("regexp_replace({}, {}, {}, 'g')", text, Literal(pattern),
                     Literal(replacement));
}

std::string ServerDialect::SumOfHashes(const std::string& hash) const {
  return fmt::format("sum(cast({} as {}))", hash, WholeType(38));
}

std::string ServerDialect::HashOfRow(const Columns& columns) const {
  std::vector<std::string> texts;
  for (const Column& column : columns) texts.push_back(Text(column));
  return Hash(texts);
}

std::vector<std::string> ServerDialect::Hashable(const Columns& columns) const {
  std::vector<std::string> values;
  for (const Column& column : columns) {
    const bool is_spelled = column.family == Family::kOther || column.is_collated;
    values.push_back(is_spelled ? Text(column) : column.Quoted());
  }
  return values;
}

std::string ServerDialect::IsoMinute(const std::string& text) const {
  const std::string date = "^[0-9]{4}-[0-9]{2}-[0-9]{2}";
  const std::string trimmed = "trim(" + text + ")";
  return fmt::format(
      "case when {1} then substr({0}, 1, 10) || ' ' || substr({0}, 12, 5) || ':00' when {2} then "
      "substr({0}, 1, 10) end",
      trimmed, Matches(trimmed, date + "[ T][0-9]{2}:[0-9]{2}"), Matches(trimmed, date));
}

std::string ServerDialect::WithBackslashes(std::string_view text, char quote) {
  std::string escaped(1, quote);
  for (const char letter : text) {
    if (letter == '\\' || letter == quote || letter == '\n' || letter == '\r') escaped += '\\';
    escaped += letter == '\n' ? 'n' : letter == '\r' ? 'r' : letter;
  }
  return escaped + quote;
}

std::string ServerDialect::Unpivoted(const std::string& kept, const Series& series,
                                     const std::string& from) const {
  std::vector<std::string> items = {kept};
  for (const auto& [name, expressions] : series) {
    std::string& item = items.emplace_back("case firedamp_nth");
    for (std::size_t at = 0; at < expressions.size(); ++at)
      item += fmt::format(" when {} then {}", at + 1, expressions[at]);
    item += " end as " + name;
  }
  return fmt::format("(select {}\n  from (select * from {}) firedamp_scanned cross join {}) cells",
                     Join(items, ",\n    "), from,
                     Numbers(std::ssize(series[0].second), "firedamp_nth"));
}

std::string ServerDialect::UnpivotedByArrays(const std::string& kept, const Series& series,
                                             const std::string& from) {
  std::vector<std::string> items = {kept};
  std::vector<std::string> arrays;
  std::vector<std::string> names;
  for (const auto& [name, expressions] : series) {
    items.push_back(fmt::format("{} as all_{}", Array(expressions), name));
    arrays.push_back("all_" + name);
    names.push_back(name);
  }
  return fmt::format("(select {}\n  from {}) scanned\n  cross join unnest({}) as cell ({})",
                     Join(items, ",\n    "), from, Join(arrays, ", "), Join(names, ", "));
}

std::string ServerDialect::CountsByBucketAndWhole(const std::string& keys,
                                                  const std::string& from) const {
  return fmt::format(
      "select {0}, grouping(bucket) as is_whole, bucket, count(*) as n\n  from {1}\n"
      "  group by grouping sets (({0}, bucket), ({0}))",
      keys, from);
}

std::string ServerDialect::Array(const std::vector<std::string>& items) {
  constexpr std::size_t kMostItems = 200;  // Trino's constructor takes up to 254.
  std::string sql = "(array[";
  for (std::size_t at = 0; at < items.size(); ++at) {
    sql += (at == 0 ? "" : at % kMostItems == 0 ? "] || array[" : ", ") + items[at];
  }
  return sql + "])";
}

}  // namespace firedamp::warehouse
