#pragma once

#include <optional>

#include "solve/term.hpp"

// What is known of functions on the engines that Rules calls unfamiliar.
namespace firedamp::solve {

/// The call in the standard's terms, or nullopt if this engine has no such definition of it.
std::optional<Term> InStandardTerms(const std::string& name, const Terms& args, const Rules& rules);

/// Whether it gives one value for each row, whatever that value is.
bool IsWarehouseScalar(const std::string& name);

}  // namespace firedamp::solve
