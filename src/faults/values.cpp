#include "faults/values.hpp"

#include <cmath>

#include "core/text.hpp"

namespace firedamp::faults {
namespace {

// Text that holds dates or whole numbers must go on looking so.
std::string Respelled(const ColumnFacts& facts, const std::string& value) {
  const bool has_form =
      facts.holds == warehouse::Family::kInteger || facts.holds == warehouse::Family::kDate;
  return facts.IsText() && has_form ? facts.dialect().Cast(value, facts.holds) : value;
}

}  // namespace

std::string LargestValue(const warehouse::Column& column) {
  static const std::map<std::string, std::string> kLargest = {
      {"tinyint", "127"},  {"smallint", "32767"},  {"integer", "2147483647"},
      {"utinyint", "255"}, {"usmallint", "65535"}, {"uinteger", "4294967295"}};
  const std::string type = column.dialect->StandardType(column.type);
  if (const auto known = kLargest.find(type); known != kLargest.end()) return known->second;
  const std::vector<std::string> size = Split(type.substr(type.find('(') + 1), ',');
  if (!IsNumber(column.family) || size.size() != 2) return std::string(18, '9');
  const int scale = std::stoi(size[1]);
  const int whole = std::min(std::stoi(size[0]) - scale, 18);
  const std::string fraction =
      scale == 0 || whole > 9 ? "" : "." + std::string(std::min(scale, 6), '9');
  return (whole == 0 ? "0" : std::string(whole, '9')) + fraction;
}

bool IsUnsigned(const warehouse::Column& column) { return Lower(column.type).starts_with('u'); }

std::string AsNearAs(const warehouse::Column& column, double number) {
  if (number < 0 && IsUnsigned(column)) return "0";
  const std::string largest = LargestValue(column);
  if (std::abs(number) >= Json::parse(largest).get<double>())
    return (number < 0 ? "-" : "") + largest;
  return number == std::floor(number) ? fmt::format("{:.0f}", number) : fmt::format("{}", number);
}

std::string Scaled(const ColumnFacts& facts, double factor) {
  const std::string product = fmt::format(
      "{} * {}", facts.dialect().Cast(facts.Value(), warehouse::Family::kFloat), factor);
  if (facts.column.family == warehouse::Family::kFloat) return product;
  // As a double, the largest value of a wide type rounds up and out of it.
  const std::string largest = LargestValue(facts.column);
  const std::string limit = largest.size() > 15 ? largest.substr(1) : largest;
  return Respelled(
      facts, fmt::format("case when {0} > {1} then {1} when {0} < -{1} then -{1} else {0} end",
                         product, limit));
}

std::string Shifted(const ColumnFacts& facts, int amount, std::string_view unit) {
  return Respelled(facts, facts.dialect().Shifted(facts.Value(), amount, unit));
}

std::string OnDate(const ColumnFacts& facts, std::string_view date) {
  const bool is_day = facts.holds == warehouse::Family::kDate && date.size() == 10;
  if (is_day) return "date " + facts.dialect().Literal(date);
  return facts.dialect().WallClockLiteral(std::string(date) +
                                          (date.size() == 10 ? " 00:00:00" : ""));
}

std::string OtherCase(const ColumnFacts& facts) {
  return fmt::format("case when {0} = upper({0}) then lower({0}) else upper({0}) end",
                     facts.Value());
}

std::string Unknown(const ColumnFacts& facts) {
  const std::string row = facts.dialect().Cast(replay::kRowNumber, warehouse::Family::kText);
  if (IsNumber(facts.holds)) {
    const bool has_room =
        facts.most + 1 + facts.rows < Json::parse(LargestValue(facts.column)).get<double>();
    return has_room ? fmt::format("{} + {}", AsNearAs(facts.column, std::floor(facts.most) + 1),
                                  replay::kRowNumber)
                    : LargestValue(facts.column);
  }
  if (facts.holds == warehouse::Family::kUuid)
    return fmt::format("'00000000-0000-4000-8000-' || lpad({}, 12, '0')", row);
  if (HasDate(facts.holds)) return Shifted(facts, 100, "year");
  // The same length and alphabet, so that a cast to UUID or a check of the format still passes.
  return fmt::format(
      "case when length({0}) > 12 then substr({0}, 1, length({0}) - 8) || lpad({1}, 8, '0') else "
      "'x' || {1} end",
      facts.Value(), row);
}

std::string NextCode(const ColumnFacts& facts) {
  return IsNumber(facts.holds) ? AsNearAs(facts.column, std::floor(facts.most) + 1)
                               : facts.Value() + " || '_2'";
}

std::string FromAnotherRow(const Table& table, const ColumnFacts& facts,
                           const std::string& except) {
  return fmt::format(
      "(select {0} from {1} where {0} is not null and not ({2}) order by {3} limit 1)",
      facts.column.Quoted(), table.numbered, except, replay::kRowNumber);
}

std::string Highest(const Table& table, const ColumnFacts& facts) {
  return fmt::format("(select max({}) from {})", facts.Value(), table.numbered);
}

std::string AboveHighest(const Table& table, const ColumnFacts& facts) {
  const std::string highest = Highest(table, facts);
  if (!HasDate(facts.holds)) return highest + " + 1";
  return Respelled(facts,
                   facts.dialect().Shifted(highest, 1, facts.has_fraction ? "second" : "day"));
}

std::string AnotherValue(const Table& table, const ColumnFacts& facts) {
  const bool is_ordered = IsNumber(facts.holds) || facts.holds == warehouse::Family::kText;
  if (!is_ordered || facts.distinct < 2 || (facts.IsUnique() && !facts.IsCategory()))
    return Different(facts);
  const std::string lowest = fmt::format("(select min({}) from {})", facts.Value(), table.numbered);
  return fmt::format("case when {} = {} then {} else {} end", facts.Value(), lowest,
                     Highest(table, facts), lowest);
}

std::string Different(const ColumnFacts& facts) {
  if (IsNumber(facts.holds))
    return fmt::format("case when {0} >= 1 then {0} - 1 else {0} + 1 end", facts.Value());
  if (HasDate(facts.holds)) return Shifted(facts, -1, "day");
  if (facts.holds == warehouse::Family::kBoolean) return "not " + facts.Value();
  return facts.IsText() ? NextCode(facts) : "";
}

}  // namespace firedamp::faults
