#pragma once

#include "app/session.hpp"
#include "store/sqlite.hpp"

namespace firedamp::app {

struct DecisionOptions {
  ProjectOptions project;
  std::vector<std::string> incidents;  ///< Ids or roots. Empty for all that are open.
  std::string reason;
  std::string until;  ///< For a snooze, its last day.
};

/// Takes open incidents as the new normal.
Outcome AcceptIncidents(const Context& context, const DecisionOptions& options);

/// Keeps open incidents from failing a check, and from raising alerts, for a while.
Outcome SnoozeIncidents(const Context& context, const DecisionOptions& options);

/// Sets `snooze` and `snoozed` in each incident of a check's document.
void AddSnoozes(store::Database& history, Json& check);

}  // namespace firedamp::app
