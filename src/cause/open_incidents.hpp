#pragma once

#include "cause/incident.hpp"

namespace firedamp::cause {

/// The parts of a node that are compared with an earlier run than the previous one, so that a
/// fault which persists does not become normal. The values are run numbers; 0 is no hold.
struct Hold {
  std::map<Bucket, std::int64_t> buckets;
  std::int64_t layout = 0;
  std::int64_t recipe = 0;
};

/// An open incident.
struct OpenIncident {
  Headline headline;
  std::map<std::string, Hold> holds;                    ///< By node id.
  std::map<std::string, drift::BucketsByColumn> marks;  ///< Where it showed, by node id.
};

/// All that is carried from one judged run to the next.
struct IncidentLog {
  std::vector<OpenIncident> cases;
  std::map<std::string, drift::Marks> marks;  ///< By node id.

  /// The oldest of the open cases' holds on a node.
  Hold HoldOn(const std::string& id) const;
  drift::Marks MarksOn(const std::string& id) const;
};

struct RunFacts {
  std::int64_t number = 0;
  std::string time;
  bool sought_changepoints = false;
  std::set<std::string> unseen;  ///< Watched nodes that this run did not measure.
};

/// Gives each incident its id and state, drops those that were accepted, and brings the ledger up
/// to date. Returns the incidents that have just been resolved, or merged into another.
std::vector<Headline> Advance(IncidentLog& ledger, Findings& findings,
                              const Observations& observations, const RunFacts& run);

/// Takes an open incident as the new normal. Returns whether there is one with this id.
bool Accept(IncidentLog& ledger, const std::string& id);

}  // namespace firedamp::cause
