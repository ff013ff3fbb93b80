#pragma once

#include <optional>

#include "hunt/bad_values.hpp"
#include "hunt/experiment.hpp"

namespace firedamp::hunt {

/// Damage made to fire one test.
struct Attempt {
  enum class Kind { kLostRows, kRepeatedRows, kNull, kValue };

  Kind kind;
  std::string label;  ///< The same for the same kind of damage, whatever the table.
  sandbox::UnitId unit;
  std::string column;  ///< Empty unless it changes just one.
  std::string story;
  std::vector<sandbox::Edit> edits;
};

struct SearchResult {
  std::optional<Attempt> fired;
  int attempts = 0;
  int judged = 0;  ///< The attempts that changed rows, and were rebuilt without an error.
  bool unstable = false;
  bool cut_short = false;         ///< There were more attempts than one test is allowed.
  std::vector<Attempt> need_dbt;  ///< Replay could not finish these.
  std::map<std::string, sandbox::UnitId> crashes;  ///< By label, the unit that an attempt broke.
};

enum class Effort {
  kBrief,  ///< Whole tables, NULL and one unknown value in the tested columns, and mixtures.
  kFull,
};

/// Tries damage in each of `targets`, which may be inputs or models, until the test fires: whole
/// tables, whole columns, some rows, added rows, and last many bad values at once.
SearchResult Search(sandbox::Sandbox& sandbox, int worker, sandbox::UnitId test, const Aim& aim,
                    const std::vector<sandbox::UnitId>& targets, Effort effort);

}  // namespace firedamp::hunt
