#pragma once

#include <optional>

#include "drift/signal.hpp"
#include "store/sqlite.hpp"

// What people decided about incidents, and what became of those that are over.
namespace firedamp::store {

struct Decision {
  std::string decided_at;
  std::string reason;
  std::string snoozed_until;  ///< The last day of a snooze. Empty if it was accepted.
};

/// Replaces any earlier decision.
void SaveDecision(Database& database, const std::string& incident, const Decision& decision);
std::optional<Decision> DecisionOn(Database& database, const std::string& incident);

/// An incident's leading signal, when it was last seen.
struct Level {
  std::string node;
  std::string column;
  drift::Metric metric;
  double baseline;
  double current;
};

struct EndedIncident {
  std::string id;
  std::string state;
  std::string root;
  std::string root_id;
  std::vector<std::string> columns;
  std::string severity;
  std::string cause;
  std::string since;
  std::string diagnosis;
  std::string opened_at;
  std::string ended_at;  ///< Empty if that was not recorded.
  std::string reason;
  std::optional<Level> level;  ///< Only if it was accepted.
};

/// The latest `most` that were resolved, accepted or merged, newest first.
std::vector<EndedIncident> EndedIncidents(Database& database, std::int64_t most);

}  // namespace firedamp::store
