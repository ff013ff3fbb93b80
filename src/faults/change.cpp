#include "faults/change.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace firedamp::faults {
namespace {

using Action = Change::Action;

std::string Projection(const Table& table, const Change& change) {
  std::vector<std::string> values;
  for (const warehouse::Column& column : table.columns) {
    const std::string name = column.Quoted();
    const auto set = change.set.find(column.name);
    if (set == change.set.end() && change.action != Action::kAppendNulls) {
      values.push_back(name);
      continue;
    }
    std::string value =
        fmt::format("cast({} as {})", set == change.set.end() ? "null" : set->second, column.type);
    if (change.action == Action::kUpdate)
      value = fmt::format("case when {} then {} else {} end", change.where, value, name);
    values.push_back(fmt::format("{} as {}", value, name));
  }
  return Join(values, ", ");
}

std::string Copies(const Table& table, int copies) {
  return table.columns.at(0).dialect->Numbers(copies, kCopyNumber);
}

bool IsRowsNumbered(const std::string& where) {
  const std::string start = fmt::format("{} in (", replay::kRowNumber);
  return where.starts_with(start) &&
         where.find_first_not_of("0123456789, ", start.size()) == where.size() - 1;
}

}  // namespace

Table TableOf(const replay::Pipeline& pipeline, replay::UnitId input) {
  return {input, pipeline[input].clean.numbered, pipeline[input].clean.columns,
          pipeline[input].clean.rows};
}

std::string Select(const Table& table, const Change& change) {
  const std::string whole =
      fmt::format("select {} from {}", Projection(table, {Action::kDelete}), table.numbered);
  switch (change.action) {
    case Action::kUpdate:
      return fmt::format("select {} from {}", Projection(table, change), table.numbered);
    case Action::kDelete:
      return fmt::format("{} where not coalesce({}, false)", whole, change.where);
    case Action::kAppend: {
      const bool plain = change.copies == 1 && change.set.empty();
      return fmt::format("{} union all select {} from {}{} where {}", whole,
                         Projection(table, change), table.numbered,
                         plain ? "" : " cross join " + Copies(table, change.copies), change.where);
    }
    case Action::kAppendNulls:
      return fmt::format("{} union all select {} from {}", whole, Projection(table, change),
                         Copies(table, change.copies));
  }
  return whole;
}

replay::Edit EditOf(const Table& table, const Change& change) {
  replay::Edit edit{
      table.unit, {{Select(table, change)}}, {.rows = change.action != Action::kUpdate}};
  if (change.action == Action::kAppend) edit.growth += change.copies;
  for (std::size_t at = 0; at < table.columns.size() && !edit.at_most.rows; ++at) {
    if (change.set.contains(table.columns[at].name)) edit.at_most.columns.insert(at);
  }
  if (change.action == Action::kAppendNulls || IsRowsNumbered(change.where)) {
    const std::string where = change.action == Action::kAppendNulls ? "false" : change.where;
    Table few = table;
    few.numbered = fmt::format("(select * from {} where {}) few", table.numbered, where);
    edit.few_rows = {Select(few, {Action::kDelete, "false"}), Select(few, change)};
  }
  return edit;
}

Change InEveryRow(const Table& table, Change change) {
  change.where = "true";
  for (const warehouse::Column& column : table.columns) {
    if (change.action == Action::kUpdate && change.set.contains(column.name))
      change.where += fmt::format(" and {} is not null", column.Quoted());
  }
  return change;
}

std::string RowsNumbered(const std::vector<std::int64_t>& numbers) {
  return numbers.empty() ? "false"
                         : fmt::format("{} in ({})", replay::kRowNumber, fmt::join(numbers, ", "));
}

}  // namespace firedamp::faults
