#pragma once

#include <set>

#include "solve/type.hpp"
#include "warehouse/engine.hpp"

namespace firedamp::solve {

/// Asks the engine how its settings read SQL. One that cannot be asked about collations is taken to
/// have some if the caller `sees_collation` in a column or in the project's SQL.
Rules RulesOf(const warehouse::Engine& engine, warehouse::Connection& connection,
              bool sees_collation);

/// The functions that give one value for each row: none of that name is an aggregate or gives rows.
std::set<std::string> ScalarFunctionsOf(const Rules& rules, warehouse::Connection& connection);

}  // namespace firedamp::solve
