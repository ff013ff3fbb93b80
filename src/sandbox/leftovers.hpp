#pragma once

#include <optional>
#include <string>
#include <vector>

#include "warehouse/server.hpp"

namespace firedamp::sandbox {

/// A schema on a server that is named as Firedamp's are.
struct Leftover {
  std::string database;
  std::string schema;
  std::string kept_because;  ///< Empty if its run is over, so that it may be dropped.
  std::string run;
};

/// What is known of the run that a schema is named for.
struct RunEvidence {
  bool is_journalled = false;       ///< It was started with this state folder.
  std::optional<bool> is_running;   ///< nullopt if no lock can tell.
  std::optional<double> hours_old;  ///< From the schema's mark; nullopt if it has none.
};

/// Empty if the schema may be dropped. Where no lock can tell, a run is over after `most_hours`.
std::string WhyKeep(const RunEvidence& run, double most_hours);

/// The run's id in a scratch schema's name. nullopt for any other name.
std::optional<std::string> RunOfSchema(std::string_view schema);

std::vector<Leftover> FindLeftovers(const warehouse::Server& server,
                                    warehouse::Connection& connection, const fs::path& state_dir,
                                    double most_hours);

}  // namespace firedamp::sandbox
