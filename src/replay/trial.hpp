#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "replay/pipeline.hpp"

namespace firedamp::replay {

/// New contents for an input or a model.
struct Edit {
  UnitId unit;
  SqlTemplate select;
  Damage at_most = {.rows = true};
  double growth = 1;  ///< The most by which it multiplies the rows.
  /// If it touches only a few rows of an input, a SELECT of them before it, and one after.
  std::optional<std::array<std::string, 2>> few_rows;
};

/// One experiment. Each starts from the clean data.
struct Request {
  std::vector<Edit> edits;
  std::map<UnitId, std::string> new_sql;      ///< Compiled SQL in place of these models' own.
  std::map<UnitId, LaterRun> new_later_runs;  ///< In place of these models' own, on a second run.
  /// Through dbt, the text of these models' files. The unit tests are then run too.
  std::map<UnitId, std::string> new_files;
  /// For a control: these and all downstream are rebuilt, though nothing was changed.
  std::set<UnitId> rebuild;
  /// If given, nothing outside it is rebuilt or run.
  std::optional<std::set<UnitId>> scope;
  /// Whether to skip what reads only unchanged columns. That never changes the outcome.
  bool prune = true;
  bool find_altered = false;  ///< Whether to fill in Trial::altered, at some cost.
  double seed = 0.5;          ///< For random(), from 0 to 1.
  double patience = 1;        ///< The share of the usual time that a statement is given.
  /// Real dbt rebuilds the whole project, which takes seconds. Only inputs may then be edited.
  bool through_dbt = false;
  /// The clean build was the first run. The edits then arrive, and every incremental model and
  /// snapshot in scope takes its next run, whether or not an edit reaches it. There may be no
  /// edits.
  bool second_run = false;
  /// Whether a second run in process fills in Trial::unlike_full_refresh.
  bool compare_with_full_refresh = false;
  /// Whether a trial in process fills in Trial::repaired. That may build models outside `scope`.
  bool find_repaired = false;
  lineage::ColumnSet restamped;     ///< For `find_repaired`: new values in these are no damage.
  bool ignore_constraints = false;  ///< Makes edits that the raw tables would refuse.
  bool on_warehouse = false;        ///< It is not to be replayed locally.

  bool InScope(UnitId id) const { return !scope || scope->contains(id); }

  Damages MostDamage() const {
    Damages edited;
    for (const Edit& edit : edits) edited[edit.unit] = edit.at_most;
    return edited;
  }
};

/// The rows of an incremental model after its second run, and those that a full refresh gives.
struct RowCounts {
  std::int64_t incremental = 0;
  std::int64_t full_refresh = 0;
};

/// What happened. Verdicts are drawn from this elsewhere.
struct Trial {
  /// The edited data, read back, differs from the clean data. Without edits, a second run's does.
  bool changed = false;
  std::string refused;             ///< Why the engine would not make an edit.
  bool breaks_constraint = false;  ///< Then `refused` describes it, and quotes no data.
  bool undone = false;             ///< After the rebuild, the edit was no longer there.
  /// No test fired, and every model in which the damage could come to rest has its clean values.
  bool repaired = false;
  std::set<UnitId> fired;  ///< Green tests that now warn or fail, on freshly built data.
  std::map<UnitId, std::string> errors;
  std::map<std::string, std::string> unit_tests;  ///< dbt's status of each, by id. See `new_files`.
  std::optional<UnitId> timed_out;  ///< The first that was stopped, for its time or for its rows.
  bool ran_out_of_time = false;     ///< Unlike too many rows, that may not happen again.
  /// The damage reached this unit, which only dbt can rebuild, so the trial is unfinished.
  std::optional<UnitId> needs_dbt;
  Damages altered;  ///< The models whose rows differ from their clean ones, and how.
  /// The models that hold other rows than a full refresh on the same parents would give them.
  std::map<UnitId, RowCounts> unlike_full_refresh;
};

}  // namespace firedamp::replay
