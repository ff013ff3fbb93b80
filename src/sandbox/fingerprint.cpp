#include "sandbox/fingerprint.hpp"

#include "core/text.hpp"

namespace firedamp::sandbox {

std::vector<std::string> QuotedNames(const warehouse::Columns& columns) {
  std::vector<std::string> names;
  for (const warehouse::Column& column : columns) names.push_back(warehouse::Quote(column.name));
  return names;
}

Fingerprint TakeFingerprint(const warehouse::Engine& engine, warehouse::Connection& connection,
                            const std::string& relation, const warehouse::Columns& columns,
                            bool is_table) {
  const std::vector<std::string> names = QuotedNames(columns);
  const auto sum = [&](const std::vector<std::string>& values) {
    return fmt::format("cast({} as varchar)", engine.SumOfHashes(engine.Hash(values)));
  };
  std::vector<std::string> sums = {"count(*)", sum(names)};
  std::string position = engine.RowPosition();
  std::string from = relation;
  if (!position.empty()) {
    if (!is_table || Has(names, warehouse::Quote(position))) {
      position = "firedamp_position";
      from = fmt::format("(select *, row_number() over () - 1 as {} from {}) numbered", position,
                         relation);
    }
    for (const std::string& name : names) sums.push_back(sum({position, name}));
  }
  const warehouse::Row row =
      connection.Query(fmt::format("select {} from {}", Join(sums, ", "), from)).at(0);
  Fingerprint print{*row[0] + " " + row[1].value_or("")};
  for (std::size_t at = 2; at < row.size(); ++at) print.columns.push_back(row[at].value_or(""));
  return print;
}

Damage Narrow(const Damage& possible, const Fingerprint& clean, const Fingerprint& now) {
  if (clean.rows == now.rows) return {};
  Damage seen;
  for (std::size_t at = 0; at < now.columns.size(); ++at) {
    if (clean.columns[at] != now.columns[at]) seen.columns.insert(at);
  }
  // If rows came or went every column differs. If they only moved, positions say nothing.
  const bool same_count = Split(clean.rows, ' ')[0] == Split(now.rows, ' ')[0];
  const bool in_place = same_count && seen.Any() &&
                        (possible.rows || std::ranges::includes(possible.columns, seen.columns));
  return in_place ? seen : possible;
}

}  // namespace firedamp::sandbox
