#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cause/observations.hpp"

namespace firedamp::cause {

using drift::Bucket;

using Assessments = std::map<std::string, drift::Assessment>;

struct Evidence {
  std::string node;
  drift::Signal signal;
  std::set<Bucket> earlier;  ///< Where the incident showed in this column in earlier runs.
};

struct Diagnosis {
  /// unit_change, missing_values, new_code, case_change, whitespace_change, lost_precision,
  /// lost_rows, doubled_rows, time_shift, schema_change, stopped_feed, stopped_updates or unknown.
  std::string kind = "unknown";
  std::string text;
};

enum class State { kNew, kOngoing, kResolved, kAccepted, kMerged };
inline const std::vector<std::string> kStateNames = {"new", "ongoing", "resolved", "accepted",
                                                     "merged"};

/// What is remembered of an incident from run to run.
struct Headline {
  std::string id;
  State state = State::kNew;
  std::string root;
  std::string root_id;
  std::vector<std::string> columns;  ///< Empty if only the number of rows is at fault.
  drift::Severity severity = drift::Severity::kNone;
  bool code_changed = false;
  drift::Basis basis = drift::Basis::kRewritten;
  Bucket since = profile::kWhole;
  profile::Grain grain = profile::Grain::kDay;
  Diagnosis diagnosis;
  std::string opened_at;
};

/// One cause, and all that it did.
struct Incident : Headline {
  std::set<Bucket> buckets;        ///< At the root.
  std::set<Bucket> earlier;        ///< At the root, in earlier runs.
  std::vector<Evidence> evidence;  ///< The root's first, then downstream; worst first in a node.
  /// The columns that are computed from those at fault, by node id, parents first.
  std::vector<std::pair<std::string, std::set<std::string>>> downstream;
  std::vector<ColumnRef> path;  ///< From the root to the furthest signal.
  std::vector<std::string> exposures;
  std::optional<drift::Segment> segment;  ///< If the change is confined to one.
};

struct Findings {
  Assessments assessments;
  std::vector<Incident> incidents;  ///< Worst first.
};

}  // namespace firedamp::cause
