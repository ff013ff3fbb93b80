#include "warehouse/sql.hpp"

#include <map>

#include "core/text.hpp"

namespace firedamp::warehouse {

Family FamilyOf(std::string_view type) {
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
  const std::string lower = Lower(type);
  const auto found = kByFirstWord.find(lower.substr(0, lower.find_first_of(" (")));
  if (found == kByFirstWord.end() || lower.ends_with(']')) return Family::kOther;
  if (!lower.ends_with("with time zone")) return found->second;
  return found->second == Family::kTimestamp ? Family::kTimestampTz : Family::kOther;
}

std::string Quote(std::string_view name) { return '"' + ReplaceAll(name, "\"", "\"\"") + '"'; }

std::string Literal(std::string_view text) { return '\'' + ReplaceAll(text, "'", "''") + '\''; }

std::string Array(const std::vector<std::string>& items) {
  constexpr std::size_t kMostItems = 200;  // Trino's constructor takes up to 254.
  std::string sql = "(array[";
  for (std::size_t at = 0; at < items.size(); ++at) {
    sql += (at == 0 ? "" : at % kMostItems == 0 ? "] || array[" : ", ") + items[at];
  }
  return sql + "])";
}

}  // namespace firedamp::warehouse
