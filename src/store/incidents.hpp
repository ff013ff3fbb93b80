#pragma once

#include "cause/open_incidents.hpp"
#include "store/measurements.hpp"

namespace firedamp::store {

/// As the last run up to this one that was judged left it.
cause::IncidentLog LoadIncidentLog(Database& database, RunNumber up_to);
void SaveIncidentLog(Database& database, RunNumber run, const cause::IncidentLog& ledger);

/// Replaces what the tables `incidents` and `signals` say of this run.
void SaveIncidents(Database& database, RunNumber run, const cause::Findings& findings,
                   const std::vector<cause::Headline>& resolved);

bool WasJudged(Database& database, RunNumber run);

void MarkAccepted(Database& database, const std::string& id);
bool HasState(Database& database, const std::string& id, cause::State state);

/// Erases the signals and diagnoses that may quote a column's values.
void ScrubIncidents(Database& database, const std::string& node, const std::string& column);

}  // namespace firedamp::store
