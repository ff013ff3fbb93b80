#include "eval/experiments.hpp"

#include "core/text.hpp"

namespace firedamp::eval {
namespace {

std::string During(const std::string& moment, const Span& span) {
  return fmt::format("({0} >= timestamp '{1}' and {0} < timestamp '{2}')", moment,
                     profile::Timestamp(span.from), profile::Timestamp(span.to));
}

replay::UnitId UnitNamed(const Monitor& monitor, replay::Unit::Role role, const std::string& name) {
  const replay::Pipeline& pipeline = monitor.replay().pipeline();
  for (const replay::UnitId id : pipeline.With(role)) {
    if (pipeline[id].name == name && monitor.NodeOf(id) != nullptr) return id;
  }
  Fail("A case edits {}, which is not a watched table of that kind.", name);
}

faults::ColumnFacts FactsOf(const replay::Unit& input, const TableEdit& edit) {
  if (edit.drift.HitsRows()) return {};
  const std::optional<std::size_t> at = input.ColumnAt(edit.column);
  if (!at) Fail("A case edits {}.{}, which does not exist.", edit.table, edit.column);
  return {.column = input.clean.columns[*at], .holds = input.clean.columns[*at].family};
}

// The table with a change made and its row numbers kept, so that another change can follow.
faults::Table After(faults::Table table, const faults::Change& change) {
  const warehouse::Dialect& dialect = *table.columns.at(0).dialect;
  table.columns.push_back(
      dialect.BareColumn(replay::kRowNumber, dialect.TypeOf(warehouse::Family::kInteger)));
  table.numbered = fmt::format("({}) as firedamp_changed", faults::Select(table, change));
  table.columns.pop_back();
  return table;
}

void AddTableEdits(const Monitor& monitor, const Case& planted, Experiment& experiment) {
  const replay::Pipeline& pipeline = monitor.replay().pipeline();
  std::map<replay::UnitId, faults::Table> tables;
  std::map<replay::UnitId, replay::Edit> edits;
  for (const TableEdit& edit : planted.tables) {
    const replay::UnitId id = UnitNamed(monitor, replay::Unit::Role::kInput, edit.table);
    if (!edit.select.empty()) {
      edits[id] = {id, {{ReplaceAll(edit.select, "{table}", pipeline[id].clean.relation)}}};
      experiment.thorough = true;
      continue;
    }
    const auto [table, is_first] = tables.try_emplace(id, faults::TableOf(pipeline, id));
    const faults::Change change =
        faults::ChangeOf(edit.drift, table->second, FactsOf(pipeline[id], edit),
                         planted.window ? RowsDuring(monitor, id, *planted.window) : "true");
    edits[id] = faults::EditOf(table->second, change);
    edits[id].at_most.rows |= !is_first;
    table->second = After(table->second, change);
  }
  for (auto& [id, edit] : edits) experiment.edits.push_back(std::move(edit));
}

void AddModelEdits(const Monitor& monitor, const Case& planted, Experiment& experiment) {
  for (const ModelEdit& edit : planted.models) {
    const replay::UnitId id = UnitNamed(monitor, replay::Unit::Role::kModel, edit.model);
    const std::string compiled = monitor.NodeOf(id)->compiled_code.value_or("");
    std::string& sql = experiment.new_code.try_emplace(id, compiled).first->second;
    const std::size_t at = sql.find(edit.replace);
    if (at == std::string::npos || at != sql.rfind(edit.replace))
      Fail("A case replaces `{}`, which {} does not hold exactly once.", edit.replace, edit.model);
    const std::string window = planted.window ? During(edit.day_column, *planted.window) : "true";
    sql.replace(at, edit.replace.size(), ReplaceAll(edit.with, "{window}", window));
  }
}

}  // namespace

Experiment ExperimentOf(const Monitor& monitor, const Case& planted) {
  Experiment experiment{.threads = planted.threads};
  AddTableEdits(monitor, planted, experiment);
  AddModelEdits(monitor, planted, experiment);
  return experiment;
}

std::string RowsDuring(const Monitor& monitor, replay::UnitId input, const Span& span) {
  const profile::Layout& layout = monitor.clean().profiles.at(monitor.NodeOf(input)->id).layout;
  if (layout.day_column.empty()) return "true";
  const warehouse::Column& day =
      monitor.replay().pipeline()[input].clean.columns.at(layout.Find(layout.day_column));
  const std::string zone = day.family == warehouse::Family::kTimestampTz
                               ? " at time zone " + day.dialect->Literal(layout.time_zone)
                               : "";
  return During(day.dialect->Cast(day.Quoted() + zone, warehouse::Family::kTimestamp), span);
}

}  // namespace firedamp::eval
