#include "hunt/input_changes.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::hunt {
namespace {

using ChangeAction = faults::Change::Action;

std::string Typed(const std::string& value, const warehouse::Column& column) {
  return fmt::format("cast({} as {})", value, column.type);
}

}  // namespace

std::string SelectAdded(const faults::Table& table, const faults::Change& change) {
  const bool copies_rows = change.action == ChangeAction::kAppend;
  bool counts = change.copies > 1;
  std::vector<std::string> values;
  for (const warehouse::Column& column : table.columns) {
    const auto set = change.set.find(column.name);
    const bool is_set = set != change.set.end();
    counts |= is_set && Contains(set->second, faults::kCopyNumber);
    values.push_back(is_set || !copies_rows
                         ? Typed(is_set ? set->second : "null", column) + " as " + column.Quoted()
                         : column.Quoted());
  }
  std::vector<std::string> from;
  if (copies_rows) from.push_back(table.numbered);
  if (counts)
    from.push_back(table.columns.at(0).dialect->Numbers(change.copies, faults::kCopyNumber));
  return fmt::format("select {}{}{}{}", Join(values, ", "), from.empty() ? "" : " from ",
                     Join(from, " cross join "),
                     copies_rows && change.where != "true" ? " where " + change.where : "");
}

std::string SelectChanged(const faults::Table& table, const Changes& changes) {
  std::vector<std::string> values;
  for (const warehouse::Column& column : table.columns) {
    std::string branches;
    for (const faults::Change& change : changes) {
      if (change.action == ChangeAction::kUpdate && change.set.contains(column.name))
        branches += fmt::format("when {} then {} ", change.where,
                                Typed(change.set.at(column.name), column));
    }
    values.push_back(branches.empty()
                         ? column.Quoted()
                         : fmt::format("case {0}else {1} end as {1}", branches, column.Quoted()));
  }
  std::vector<std::string> kept;
  std::string added;
  for (const faults::Change& change : changes) {
    if (change.action == ChangeAction::kDelete) {
      kept.push_back(change.where == "true" ? "false"
                                            : fmt::format("not coalesce({}, false)", change.where));
    } else if (change.action != ChangeAction::kUpdate) {
      added += "\nunion all " + SelectAdded(table, change);
    }
  }
  return fmt::format("select {} from {}{}{}{}", Join(values, ", "), table.numbered,
                     kept.empty() ? "" : " where ", Join(kept, " and "), added);
}

replay::Request InputChanges::ToRequest(const replay::Pipeline& pipeline) const {
  replay::Request request{.second_run = second_run};
  for (const auto& [input, changes] : inputs) {
    if (changes.empty()) continue;
    const faults::Table table = faults::TableOf(pipeline, input);
    replay::Edit& edit = request.edits.emplace_back(
        input, replay::SqlTemplate{{SelectChanged(table, changes)}}, replay::Damage{});
    for (const faults::Change& change : changes) {
      edit.at_most.rows |= change.action != ChangeAction::kUpdate;
      if (change.action == ChangeAction::kAppend) edit.growth += change.copies;
      for (const auto& [name, value] : change.set)
        edit.at_most.columns.insert(pipeline[input].ColumnAt(name).value());
    }
  }
  return request;
}

}  // namespace firedamp::hunt
