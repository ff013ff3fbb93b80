#pragma once

#include <set>

#include "suggest/subject.hpp"

namespace firedamp::suggest {

/// A generic test, as it is listed in a properties file.
struct Generic {
  std::string name;                                            ///< With its package, if any.
  std::vector<std::pair<std::string, std::string>> arguments;  ///< The values are YAML on one line.
  bool warns = false;
};

/// A test that might be suggested.
struct Candidate {
  std::string kind;
  std::string claim;  ///< What it asserts, in words.
  const Subject* subject = nullptr;
  const SubjectColumn* column = nullptr;  ///< Null if it is about whole rows.
  const Subject* parent = nullptr;        ///< What a relationship points at.
  const SubjectColumn* parent_column = nullptr;
  std::string sql;                 ///< As a singular test, with a {{ call }} for each subject.
  std::optional<Generic> generic;  ///< The same test, where dbt or dbt_utils has one.
  /// It follows from what the table is, and not only from the values that it has held so far.
  bool is_structural = false;
  bool warns = false;  ///< Whether it is written with `severity: warn`.
};

using Joins = std::set<std::pair<replay::ColumnId, replay::ColumnId>>;

/// The tests that today's data supports, and that ordinary new data should not break. They point
/// into `subjects`. Pure.
std::vector<Candidate> Propose(const std::vector<Subject>& subjects, const Joins& joins);

/// Sets `warns`. `severity` is "warn" or "error" for all, or else only what is structural blocks.
void ChooseSeverity(const std::string& severity, std::vector<Candidate>& candidates);

/// A name, call or SQL expression as a YAML scalar, in quotes only if it needs them.
std::string YamlText(const std::string& text);

/// The least of 1, 2, 5, 10, 20 and so on that is at least `number`, or the greatest that is at
/// most it. `number` is positive.
double RoundUp(double number);
double RoundDown(double number);

}  // namespace firedamp::suggest
