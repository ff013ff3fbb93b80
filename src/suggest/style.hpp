#pragma once

#include <set>
#include <string>

#include "dbt/manifest.hpp"
#include "dbt/project.hpp"

namespace firedamp::suggest {

/// How a project spells its generic tests.
struct Style {
  std::string tests_key;  ///< tests or data_tests.
  bool nests_arguments = false;
  std::set<std::string> generics;  ///< Those that are installed, and that it has not redefined.
};

/// What the project does already, and where it does nothing yet, what its dbt prefers.
/// `properties` is the text of its YAML files that declare tests. Pure.
Style StyleOf(const dbt::Project& project, const dbt::Manifest& manifest,
              const std::string& properties);

}  // namespace firedamp::suggest
