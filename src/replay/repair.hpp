#pragma once

#include "replay/trial.hpp"
#include "replay/value_summary.hpp"

// Whether damage ends up anywhere that people read.
namespace firedamp::replay {

/// Pure: of the units in `spread`, those that an exposure reads, and those that pass their damage
/// on to no model. The ones with the least to build come first.
std::vector<UnitId> LastHolders(const Pipeline& pipeline, const Damages& spread);

/// Pure: the columns of `holder` in which damage would show. Those that stamp the run are left
/// out, and so are those that take their values from the input columns in `restamped`.
warehouse::Columns TellingColumns(const Pipeline& pipeline, UnitId holder, const Damage& possible,
                                  const lineage::ColumnSet& restamped, bool second_run);

/// Compares relations with their units' clean rows, whose summaries it keeps. For one thread.
class CleanValues {
 public:
  bool AreIn(const std::string& relation, const Unit& unit, const warehouse::Columns& columns,
             const warehouse::Engine& engine, warehouse::Connection& connection);

  /// Whether the unit has no clean rows. AreIn must have been asked about it.
  bool IsEmpty(const Unit& unit) const { return empty_.contains(unit.id); }

 private:
  std::set<std::string> empty_;
  std::map<std::vector<std::string>, ValueSummary> summaries_;  ///< By columns and unit.
};

/// Whether every last holder of a request's damage has its clean values. `relation_of` builds one
/// and names it, or gives nullopt if it cannot.
bool IsRepaired(const Pipeline& pipeline, const Request& request,
                const std::function<std::optional<std::string>(UnitId)>& relation_of,
                CleanValues& clean, const warehouse::Engine& engine,
                warehouse::Connection& connection);

}  // namespace firedamp::replay
