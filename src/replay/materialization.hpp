#pragma once

#include <string>
#include <vector>

#include "replay/pipeline.hpp"
#include "warehouse/engine.hpp"
#include "warehouse/question.hpp"

// What dbt's materializations add around a node's compiled SQL.
namespace firedamp::replay {

enum class TestStatus { kPass, kWarn, kFail, kError };

/// Applies the test's `limit`, giving the rows that dbt counts or stores.
void LimitTestRows(const dbt::Node& test, SqlTemplate& sql);

/// Selects the failure count, whether to warn and whether to fail, over the test's rows.
warehouse::Question StatusQuestion(const warehouse::Dialect& dialect, const dbt::Node& test,
                                   const std::string& rows_sql);

/// From the rows that StatusQuestion returned, as text.
TestStatus StatusOf(const dbt::Node& test,
                    const std::vector<std::vector<std::optional<std::string>>>& result);

/// Whether dbt puts the test's rows in a table first, which evaluates every column.
bool StoresFailures(const dbt::Node& test);

/// Adds the columns of a snapshot's first run.
void AddSnapshotColumns(const warehouse::Dialect& dialect, const dbt::Node& snapshot,
                        SqlTemplate& sql);

/// An expression for dbt_scd_id, from those of a row's key and time.
std::string SnapshotId(const warehouse::Dialect& dialect, std::vector<std::string> parts);

/// An expression for the time at which dbt took the snapshot.
std::string SnapshotTime(const dbt::Node& snapshot);

/// The names of those columns, in lower case.
std::vector<std::string> SnapshotColumns(const dbt::Node& snapshot);

/// Whether dbt creates the model's table with the contract's types and constraints.
bool HasContractedTable(const dbt::Node& model);

/// The rules of an enforced contract. A foreign key is not among them.
std::vector<Constraint> ConstraintsOf(const warehouse::Dialect& dialect, const dbt::Node& model);

/// The rules of the model's unique indexes, for an engine on which dbt creates them.
std::vector<Constraint> UniqueIndexesOf(const dbt::Node& model);

/// What a model's rows are known to meet, since its build would otherwise have failed.
EnforcedConstraints EnforcedOnModel(const Unit& model);

/// Has a model that selects its `columns` treat them as an insert into the `declared` ones does,
/// which may round a value or refuse it. False if that changes nothing.
bool ApplyDeclaredTypes(const warehouse::Columns& declared, Unit& model);

bool HasForeignKey(const dbt::Node& model);

}  // namespace firedamp::replay
