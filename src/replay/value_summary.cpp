#include "replay/value_summary.hpp"

#include <cmath>

#include "core/json.hpp"
#include "core/text.hpp"

namespace firedamp::replay {

bool ValueSummary::Matches(const ValueSummary& other) const {
  constexpr double kRelative = 1e-6;  // Above the rounding of single precision.
  constexpr double kAbsolute = 1e-6;  // For each value: the difference of two equal sums is noise.
  const auto is_close = [](const Floats& a, const Floats& b) {
    const double allowed =
        kRelative * std::max(a.magnitude, b.magnitude) + kAbsolute * static_cast<double>(a.finite);
    return a.finite == b.finite && std::abs(a.sum - b.sum) <= allowed &&
           std::abs(a.magnitude - b.magnitude) <= allowed;
  };
  return rows == other.rows && exact == other.exact &&
         std::ranges::equal(floats, other.floats, is_close);
}

warehouse::Question SummaryQuestion(const warehouse::Dialect& dialect, const std::string& relation,
                                    const warehouse::Columns& columns) {
  warehouse::Columns exact;
  std::vector<std::string> values = {"0 as row_hash"};
  std::vector<std::string> sums = {
      "count(*)", dialect.Cast(dialect.SumOfHashes("row_hash"), warehouse::Family::kText)};
  for (const warehouse::Column& column : columns) {
    if (column.family == warehouse::Family::kFloat) {
      const std::string name = fmt::format("float_{}", values.size());
      values.push_back(fmt::format("case when abs({0}) < 1e200 then {0} end as {1}",
                                   dialect.Cast(column.Quoted(), warehouse::Family::kFloat), name));
      const std::string weight = dialect.Cast("mod(row_hash, 4) + 1", warehouse::Family::kFloat);
      sums.push_back("count(" + name + ")");
      for (const std::string& value : {name, "abs(" + name + ")"})
        sums.push_back(
            dialect.Cast(fmt::format("sum({} * {})", value, weight), warehouse::Family::kText));
    } else if (column.family != warehouse::Family::kOther) {
      exact.push_back(column);  // A list or a document may hold floats, or have no fixed order.
    }
  }
  if (!exact.empty()) values[0] = dialect.HashOfRow(exact) + " as row_hash";
  return {sums, fmt::format("(select {} from {}) summarised", Join(values, ", "), relation)};
}

ValueSummary SummaryIn(const warehouse::Rows& answer) {
  const warehouse::Row& row = answer.at(0);
  const auto number = [&](std::size_t at) {
    return ParseJson(row[at].value_or("0"), "a sum").get<double>();
  };
  ValueSummary summary{.rows = std::stoll(*row[0]), .exact = row[1].value_or("")};
  for (std::size_t at = 2; at < row.size(); at += 3)
    summary.floats.push_back({std::stoll(*row[at]), number(at + 1), number(at + 2)});
  return summary;
}

}  // namespace firedamp::replay
