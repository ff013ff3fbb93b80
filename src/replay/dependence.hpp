#pragma once

#include "replay/pipeline.hpp"

namespace firedamp::replay {

/// Fills in each unit's `lineage` and `edges`, once the columns of all are known.
void TraceColumns(Pipeline& pipeline, const warehouse::Dialect& dialect, sql::Parser& parser);

/// A column of a unit, by position.
using ColumnId = std::pair<UnitId, std::size_t>;

/// The pairs of input columns that some model or test matches, under whatever names.
std::set<std::pair<ColumnId, ColumnId>> JoinsBetweenInputs(const Pipeline& pipeline);

/// The input column of which this is a copy, if it is one.
std::optional<ColumnId> OriginOf(const Pipeline& pipeline, const lineage::ColumnRef& column);

/// Fills in the `key` of each model and test, from those of the inputs. `project_digest` stands
/// for the code that a unit left to dbt might run, and `jinja` for that of the units which it
/// names.
void DeriveKeys(Pipeline& pipeline, const warehouse::Dialect& dialect,
                const std::string& project_digest, const std::map<UnitId, std::string>& jinja);

}  // namespace firedamp::replay
