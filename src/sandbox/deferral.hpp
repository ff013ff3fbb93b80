#pragma once

#include <map>
#include <set>

#include "dbt/manifest.hpp"

namespace firedamp::sandbox {

/// What --defer leaves to be built, and what is read from another build instead.
struct Deferral {
  std::set<std::string> built;
  std::map<std::string, std::string> relations;  ///< By id, where the other build has a parent.
};

/// As in dbt, a parent that is not selected is deferred if `state` has it. Otherwise it is built.
Deferral Defer(const dbt::Manifest& project, const std::set<std::string>& selected,
               const dbt::Manifest& state);

}  // namespace firedamp::sandbox
