#pragma once

#include "app/watch.hpp"
#include "cause/investigate.hpp"
#include "store/loads.hpp"

namespace firedamp::app {

/// One recorded run, and what was made of it.
struct Review {
  store::Run run;
  cause::Graph graph;
  cause::Observations observations;
  cause::IncidentLog ledger;  ///< As earlier runs left it; after Judge, as this one does.
  /// Why a watched node is missing from the run, by its id.
  std::map<std::string, std::string> failures;
  store::LastLoads last_loads;
  cause::Findings findings;
  std::vector<cause::Headline> resolved;
};

/// Reads the latest run back from the history, a node at a time as it is judged, and as if it had
/// been made at `as_of`. Throws Error if there is none.
Review LoadLatest(Watch& watch, const std::optional<profile::Moment>& as_of = std::nullopt);

/// Finds the run's incidents, and writes them to the history, in the caller's transaction. Judging
/// a run again replaces what was written before.
void Judge(Watch& watch, Review& review);

/// Masks the profile's columns that are among `masked`.
void ApplyMasks(const lineage::ColumnSet& masked, const std::string& id,
                profile::RelationProfile& profile);

/// The columns that are masked now, and the fields of the latest run that are.
lineage::ColumnSet MaskedInHistory(Watch& watch, const cause::Graph& graph,
                                   const cause::ColumnNames& columns);

}  // namespace firedamp::app
