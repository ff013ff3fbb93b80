#pragma once

#include <map>
#include <string>

#include "app/session.hpp"
#include "cause/graph.hpp"

namespace firedamp::app {

/// After `dbt test` or `dbt parse`, a manifest has no compiled SQL for models. This gives it to the
/// models in `columns`, from a cache keyed on their `code` digests, or else by compiling in a copy.
/// If that fails, it warns and leaves them without.
void SupplyCompiledSql(Session& session, const std::map<std::string, std::string>& code,
                       const cause::ColumnNames& columns, dbt::Manifest& manifest);

}  // namespace firedamp::app
