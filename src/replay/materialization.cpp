#include "replay/materialization.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::replay {
namespace {

constexpr const char* kUniqueIndex = "its unique index";

// The contract's constraints, each with its `columns`, whether declared on one or on the model.
std::vector<Json> DeclaredConstraints(const dbt::Node& model) {
  if (!HasContractedTable(model)) return {};
  const Json& on_model = Member(model.rest, "constraints");
  std::vector<Json> all(on_model.begin(), on_model.end());
  for (const Json& column : Member(model.rest, "columns")) {
    const std::string name = TextOf(column, "name");
    for (Json constraint : Member(column, "constraints")) {
      constraint["columns"] = {name};
      constraint["quote"] = IsTrue(column, "quote");
      all.push_back(std::move(constraint));
    }
  }
  return all;
}

Constraint Forbid(std::string failure, const std::string& rows) {
  return {std::move(failure), "select 1 from ", " where " + rows + " limit 1"};
}

// As in the engines, a key with a NULL in it equals no other.
std::string RepeatedKeys(const std::vector<std::string>& columns) {
  return fmt::format("{} is not null group by {} having count(*) > 1",
                     Join(columns, " is not null and "), Join(columns, ", "));
}

// The n of varchar(n) or char(n), or empty.
std::string MostCharacters(const warehouse::Column& column) {
  const std::size_t open = column.type.find('(');
  if (column.family != warehouse::Family::kText || open == std::string::npos) return "";
  return column.type.substr(open + 1, column.type.find(')') - open - 1);
}

std::string MetaColumn(const dbt::Node& snapshot, const char* name) {
  return TextOf(Member(snapshot.config, "snapshot_meta_column_names"), name, name);
}

}  // namespace

void LimitTestRows(const dbt::Node& test, SqlTemplate& sql) {
  const std::string limit = TextOf(test.config, "limit");
  if (!limit.empty()) sql.Wrap("", "\nlimit " + limit);
}

warehouse::Question StatusQuestion(const warehouse::Dialect& dialect, const dbt::Node& test,
                                   const std::string& rows_sql) {
  const std::string failures = TextOf(test.config, "fail_calc", "count(*)");
  return {{dialect.Cast(failures, warehouse::Family::kText),
           failures + " " + TextOf(test.config, "warn_if", "!= 0"),
           failures + " " + TextOf(test.config, "error_if", "!= 0")},
          fmt::format("(\n{}\n) dbt_internal_test", rows_sql)};
}

TestStatus StatusOf(const dbt::Node& test,
                    const std::vector<std::vector<std::optional<std::string>>>& result) {
  if (result.size() != 1 || Has(result[0], std::nullopt)) return TestStatus::kError;
  const Json failures = Json::parse(*result[0][0], nullptr, false);
  if (!failures.is_number() || std::floor(failures.get<double>()) != failures.get<double>()) {
    return TestStatus::kError;
  }
  const bool may_fail = Lower(TextOf(test.config, "severity", "error")) == "error";
  if (may_fail && result[0][2] == "true") return TestStatus::kFail;
  return result[0][1] == "true" ? TestStatus::kWarn : TestStatus::kPass;
}

bool StoresFailures(const dbt::Node& test) {
  return IsTrue(test.config, "store_failures") &&
         TextOf(test.config, "store_failures_as", "table") == "table";
}

std::vector<std::string> SnapshotColumns(const dbt::Node& snapshot) {
  std::vector<std::string> names;
  for (const char* name :
       {"dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to", "dbt_is_deleted"}) {
    names.push_back(Lower(MetaColumn(snapshot, name)));
  }
  return names;
}

std::string SnapshotTime(const dbt::Node& snapshot) {
  return fmt::format("(select max({}) from {})", SnapshotColumns(snapshot)[1], snapshot.relation);
}

std::string SnapshotId(const warehouse::Dialect& dialect, std::vector<std::string> parts) {
  for (std::string& part : parts)
    part = fmt::format("coalesce({}, '')", dialect.Cast(part, warehouse::Family::kText));
  return dialect.Md5(Join(parts, " || '|' || "));
}

void AddSnapshotColumns(const warehouse::Dialect& dialect, const dbt::Node& snapshot,
                        SqlTemplate& sql) {
  const std::vector<std::string> names = SnapshotColumns(snapshot);
  // Without a column of its own dbt reads the clock. Its reading is kept, so replays repeat.
  std::string updated = TextOf(snapshot.config, "updated_at");
  if (updated.empty()) updated = SnapshotTime(snapshot);
  std::vector<std::string> key = Strings(Member(snapshot.config, "unique_key"));
  key.push_back(updated);
  std::string added =
      fmt::format("{0} as {2}, {1} as {3}, {1} as {4}, coalesce(nullif({1}, {1}), {6}) as {5}",
                  SnapshotId(dialect, key), updated, names[0], names[1], names[2], names[3],
                  TextOf(snapshot.config, "dbt_valid_to_current", "null"));
  if (TextOf(snapshot.config, "hard_deletes") == "new_record") added += ", 'False' as " + names[4];
  sql.Wrap(fmt::format("select *, {} from (\n", added), "\n) sbq");
}

bool HasContractedTable(const dbt::Node& model) {
  return IsTrue(Member(model.config, "contract"), "enforced") && model.materialized != "view";
}

std::vector<Constraint> ConstraintsOf(const warehouse::Dialect& dialect, const dbt::Node& model) {
  std::vector<Constraint> rules;
  for (const Json& declared : DeclaredConstraints(model)) {
    const std::string type = TextOf(declared, "type");
    std::vector<std::string> columns = Strings(Member(declared, "columns"));
    if (IsTrue(declared, "quote")) columns[0] = dialect.Quote(columns[0]);
    const std::string description =
        fmt::format("{} ({})", type, TextOf(declared, "expression", Join(columns, ", ")));
    const auto forbid = [&](const std::string& rest) {
      rules.push_back(Forbid("its contract's constraint failed: " + description, rest));
    };
    if (type == "check") forbid(fmt::format("not ({})", TextOf(declared, "expression")));
    if (columns.empty()) continue;
    if (type == "not_null" || type == "primary_key")
      forbid(Join(columns, " is null or ") + " is null");
    if (type == "unique" || type == "primary_key") forbid(RepeatedKeys(columns));
  }
  return rules;
}

std::vector<Constraint> UniqueIndexesOf(const dbt::Node& model) {
  std::vector<Constraint> rules;
  if (Has(std::array{"view", "ephemeral", "external"}, model.materialized)) return rules;
  for (const Json& index : Member(model.config, "indexes")) {
    const std::vector<std::string> columns = Strings(Member(index, "columns"));
    if (!IsTrue(index, "unique") || columns.empty()) continue;
    rules.push_back(
        Forbid(fmt::format("{} on ({}) met a repeated key", kUniqueIndex, Join(columns, ", ")),
               RepeatedKeys(columns)));
  }
  return rules;
}

EnforcedConstraints EnforcedOnModel(const Unit& model) {
  EnforcedConstraints enforced;
  if (!Has(std::array{"table", "incremental"}, model.node->materialized)) return enforced;
  for (const Json& declared : DeclaredConstraints(*model.node)) {
    const std::string type = TextOf(declared, "type");
    const std::vector<std::string> columns = Strings(Member(declared, "columns"));
    if (type == "check") enforced.checks.push_back(TextOf(declared, "expression"));
    if (type == "not_null" || type == "primary_key")
      std::ranges::copy(columns, std::back_inserter(enforced.not_null));
    // An expression can change what a key means, as NULLS NOT DISTINCT or a WHERE does.
    if ((type == "unique" || type == "primary_key") && !columns.empty() &&
        TextOf(declared, "expression").empty())
      enforced.unique.push_back(columns);
  }
  const auto is_index = [](const Constraint& rule) {
    return rule.failure.starts_with(kUniqueIndex);
  };
  for (const Json& index : Member(model.node->config, "indexes")) {
    if (IsTrue(index, "unique") && std::ranges::any_of(model.code.constraints, is_index))
      enforced.unique.push_back(Strings(Member(index, "columns")));
  }
  return enforced;
}

bool ApplyDeclaredTypes(const warehouse::Columns& declared, Unit& model) {
  std::vector<std::string> values;
  bool casts = false;
  for (const warehouse::Column& column : model.clean.columns) {
    const std::string name = column.Quoted();
    values.push_back(name);
    const auto stored = std::ranges::find(declared, column.name, &warehouse::Column::name);
    if (stored == declared.end() || stored->type == column.type) continue;
    // A cast cuts text short, where an insert refuses it.
    if (const std::string most = MostCharacters(*stored); !most.empty()) {
      model.code.constraints.push_back(
          Forbid(fmt::format("its contract's type for {}, {}, is too short", name, stored->type),
                 fmt::format("length(rtrim({})) > {}",
                             column.dialect->Cast(name, warehouse::Family::kText), most)));
    } else {
      values.back() = fmt::format("cast({0} as {1}) as {0}", name, stored->type);
      casts = true;
    }
  }
  if (casts)
    model.code.sql.Wrap(fmt::format("select {} from (\n", Join(values, ", ")), "\n) model_subq");
  return casts;
}

bool HasForeignKey(const dbt::Node& model) {
  return std::ranges::any_of(DeclaredConstraints(model), [](const Json& declared) {
    return TextOf(declared, "type") == "foreign_key";
  });
}

}  // namespace firedamp::replay
