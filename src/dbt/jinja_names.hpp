#pragma once

#include <set>
#include <string>
#include <string_view>

namespace firedamp::dbt {

/// What a piece of dbt code may refer to, read from its text. The manifest's own lists leave out
/// calls under `if execute`, and differ between one dbt command and another.
struct JinjaNames {
  std::set<std::string> words;  ///< Every word between Jinja's braces, in strings too.
  std::set<std::string> vars;
  std::set<std::string> environment;
  bool computes_a_var_name = false;

  void Scan(std::string_view code);
  void Add(const JinjaNames& other);
};

}  // namespace firedamp::dbt
