#include "hunt/witness_sql.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "hunt/masking.hpp"
#include "warehouse/refusal.hpp"
#include "warehouse/server.hpp"

namespace firedamp::hunt {
namespace {

using RowAction = faults::Change::Action;

constexpr std::size_t kMostRowsNamed = 5;
constexpr std::size_t kMostKeyColumns = 12;
constexpr std::size_t kLongestKey = 80;

std::string LiteralFor(const warehouse::Column& column, const std::optional<std::string>& value) {
  if (!value) return "null";
  const bool is_number =
      IsNumber(column.family) && value->find_first_not_of("-.0123456789") == std::string::npos;
  if (is_number || column.family == warehouse::Family::kBoolean) return *value;
  const std::string text = column.dialect->Literal(*value);
  return column.family == warehouse::Family::kText
             ? text
             : fmt::format("cast({} as {})", text, column.type);
}

std::string StatementFor(const faults::Table& table, const faults::Change& change) {
  // BigQuery takes no DELETE or UPDATE without a WHERE.
  const bool needs_where = table.columns.at(0).dialect->grammar().name == "bigquery";
  const std::string where = change.where == "true" && !needs_where ? "" : " where " + change.where;
  if (change.action == RowAction::kDelete)
    return fmt::format("delete from {}{};", table.numbered, where);
  if (change.action != RowAction::kUpdate)
    return fmt::format("insert into {} {};", table.numbered, SelectAdded(table, change));
  std::vector<std::string> values;
  for (const warehouse::Column& column : table.columns) {
    if (change.set.contains(column.name))
      values.push_back(column.Quoted() + " = " + change.set.at(column.name));
  }
  return fmt::format("update {} set {}{};", table.numbered, Join(values, ", "), where);
}

// Whether one statement may follow another, though each was written for the clean rows.
bool AreIndependent(const faults::Table& table, const Changes& changes) {
  for (const faults::Change& change : changes) {
    for (const faults::Change* earlier = changes.data(); earlier != &change; ++earlier) {
      const auto is_read = [&](const warehouse::Column& column) {
        return earlier->set.contains(column.name) && Contains(change.where, column.Quoted());
      };
      if (earlier->action == RowAction::kDelete) continue;
      if (change.action != RowAction::kUpdate || earlier->action != RowAction::kUpdate ||
          std::ranges::any_of(table.columns, is_read))
        return false;
    }
  }
  return true;
}

}  // namespace

const std::set<std::string>& WitnessWriter::MaskedIn(replay::UnitId input) {
  if (!masked_.contains(input)) masked_[input] = MaskedColumns(config_, replay_.pipeline(), input);
  return masked_[input];
}

std::int64_t WitnessWriter::CountRows(const InputChanges& changes) {
  std::int64_t rows = 0;
  for (const auto& [input, own] : changes.inputs) {
    for (const faults::Change& change : own) {
      const std::string sql =
          fmt::format("{} where {}", replay_.pipeline()[input].clean.numbered, change.where);
      if (!counts_.contains(sql)) counts_[sql] = connection().Count(sql);
      rows += change.copies * (change.action == RowAction::kAppendNulls ? 1 : counts_[sql]);
    }
  }
  return rows;
}

bool WitnessWriter::MayRevealMasked(const InputChanges& changes) {
  for (const auto& [input, own] : changes.inputs) {
    for (const faults::Change& change : own) {
      for (const std::string& name : MaskedIn(input)) {
        const std::string value = change.set.contains(name) ? change.set.at(name) : "";
        if (value.find_first_of("0123456789") != std::string::npos) return true;
      }
    }
  }
  return false;
}

// On a server the copy's seeds are in a schema of Firedamp's own.
std::string WitnessWriter::NameOf(replay::UnitId input) const {
  const replay::Unit& unit = replay_.pipeline()[input];
  const warehouse::Dialect& dialect = replay_.engine().dialect();
  if (!unit.location) return replay_.copy().Unmirror(unit.built);
  if (!unit.original.empty()) return unit.original;
  if (warehouse::IsScratchSchema(unit.location->schema))
    return dialect.Quote(unit.location->identifier);
  return unit.built;
}

// A condition on unmasked columns that only this row meets, or empty.
std::string WitnessWriter::ConditionFor(replay::UnitId input, const std::string& row) {
  const auto [entry, is_new] = conditions_.try_emplace({input, row});
  if (!is_new) return entry->second;
  const replay::Unit& unit = replay_.pipeline()[input];
  // Where a scan of all the rows is paid for, a key that is unique in the sample will do.
  const warehouse::Server* server = AsServer(replay_.engine());
  const bool reads_all = !unit.sample.slice.empty() && (server == nullptr || !server->IsMetered());
  const std::string& whole = reads_all ? unit.Original() : unit.clean.relation;
  std::vector<std::string> all;
  for (const warehouse::Column& column : unit.clean.columns) {
    using warehouse::Family;
    if (all.size() == kMostKeyColumns || MaskedIn(input).contains(column.name) ||
        !Has(std::array{Family::kInteger, Family::kText, Family::kUuid, Family::kDate,
                        Family::kTimestamp},
             column.family))
      continue;
    const auto value =
        connection()
            .Ask({{column.dialect->Text(column)},
                  fmt::format("{} where {} = {}", unit.clean.numbered, replay::kRowNumber, row)})
            .at(0)
            .at(0);
    if (value && (value->size() > kLongestKey || Printable(*value) != *value)) continue;
    all.push_back(column.Quoted() + (value ? " = " + LiteralFor(column, value) : " is null"));
    for (const std::string& condition : {all.back(), Join(all, " and ")}) {
      if (connection().Count(fmt::format("{} where {}", whole, condition)) == 1)
        return entry->second = condition;
    }
  }
  return "";
}

// A change to a few rows becomes one for each, with its key and its new values spelled out.
std::optional<Changes> WitnessWriter::WithoutRowNumbers(replay::UnitId input,
                                                        const Changes& changes) {
  const faults::Table table = faults::TableOf(replay_.pipeline(), input);
  const auto needs_numbers = [&](const std::string& sql) {
    return Contains(sql, replay::kRowNumber) || Contains(sql, table.numbered);
  };
  const auto reads_masked = [&](const std::string& sql) {
    return std::ranges::any_of(MaskedIn(input), [&](const std::string& name) {
      return Contains(sql, replay_.engine().dialect().Quote(name));
    });
  };
  Changes result;
  for (const faults::Change& change : changes) {
    if (!needs_numbers(change.where) && std::ranges::none_of(change.set, [&](const auto& set) {
          return needs_numbers(set.second);
        })) {
      result.push_back(change);
      continue;
    }
    const bool keeps_few = change.action == RowAction::kDelete && change.where.starts_with("not ");
    const warehouse::Rows rows = connection().Ask(
        {{replay::kRowNumber},
         fmt::format("{} where {}({})", table.numbered, keeps_few ? "not " : "", change.where),
         replay::kRowNumber,
         kMostRowsNamed + 1});
    if (rows.size() > kMostRowsNamed) return std::nullopt;
    if (keeps_few) {
      std::vector<std::string> kept;
      for (const warehouse::Row& row : rows)
        kept.push_back(ConditionFor(input, row.at(0).value_or("0")));
      if (Has(kept, "")) return std::nullopt;
      result.push_back(
          {RowAction::kDelete,
           kept.empty() ? "true" : fmt::format("not coalesce({}, false)", Join(kept, " or "))});
      continue;
    }
    for (const warehouse::Row& row : rows) {
      const std::string number = row.at(0).value_or("0");
      faults::Change& own = result.emplace_back(change);
      own.where = ConditionFor(input, number);
      if (own.where.empty()) return std::nullopt;
      for (const warehouse::Column& column : table.columns) {
        if (!own.set.contains(column.name)) continue;
        std::string& value = own.set[column.name];
        if (reads_masked(value) || Contains(value, faults::kCopyNumber) ||
            column.family == warehouse::Family::kOther) {
          if (Contains(value, table.numbered)) return std::nullopt;
          value = ReplaceAll(value, replay::kRowNumber, number);
          continue;
        }
        const std::string text = column.dialect->Cast(
            fmt::format("cast({} as {})", value, column.type), warehouse::Family::kText);
        const auto computed =
            connection()
                .Ask({{text},
                      fmt::format("{} where {} = {}", table.numbered, replay::kRowNumber, number)})
                .at(0)
                .at(0);
        value = LiteralFor(column, computed);
      }
    }
  }
  return result;
}

std::string WitnessWriter::Statements(replay::UnitId input, const Changes& changes) {
  const replay::Unit& unit = replay_.pipeline()[input];
  const warehouse::Dialect& dialect = replay_.engine().dialect();
  const std::string name = NameOf(input);
  std::optional<Changes> plain;
  warehouse::Refusal([&] { plain = WithoutRowNumbers(input, changes); });
  const faults::Table table{input, plain ? name : unit.clean.numbered, unit.clean.columns};
  std::string select = SelectChanged(table, plain.value_or(changes));
  if (!plain) {
    select = fmt::format(
        "with numbered as (select *, row_number() over (order by {}) as {} from {})\n{}",
        dialect.HashOfRow(table.columns), replay::kRowNumber, name,
        ReplaceAll(select, unit.clean.numbered, "numbered"));
  }
  if (!unit.location) return "-- Write these rows in place of the file's.\n" + select + ";";
  std::vector<std::string> statements;
  const auto is_added = [](const faults::Change& change) {
    return change.action == RowAction::kAppend || change.action == RowAction::kAppendNulls;
  };
  if (plain && std::ranges::all_of(*plain, is_added)) {
    for (const faults::Change& change : *plain) statements.push_back(SelectAdded(table, change));
    return fmt::format("insert into {}\n{};", name, Join(statements, "\nunion all "));
  }
  if (plain && AreIndependent(table, *plain)) {
    for (const faults::Change& change : *plain) statements.push_back(StatementFor(table, change));
    return Join(statements, "\n");
  }
  return fmt::format(
      "create table firedamp_changed as\n{0};\ndelete from {1} where true;\ninsert into {1} select "
      "* from "
      "firedamp_changed;\ndrop table firedamp_changed;",
      select, name);
}

Witness WitnessWriter::Write(const InputChanges& changes, std::string story, bool are_values_safe) {
  Witness witness{
      .story = std::move(story), .second_run = changes.second_run, .rows = CountRows(changes)};
  if (!are_values_safe && MayRevealMasked(changes)) return witness;
  std::vector<std::string> statements;
  for (const auto& [input, own] : changes.inputs) {
    if (!own.empty()) statements.push_back(Statements(input, own));
  }
  witness.sql =
      statements.empty() ? "-- Change nothing, and run dbt again." : Join(statements, "\n");
  return witness;
}

}  // namespace firedamp::hunt
