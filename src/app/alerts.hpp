#pragma once

#include <map>
#include <string>

#include "app/check.hpp"

namespace firedamp::app {

inline constexpr const char* kOutboxFile = "alerts.json";

struct AlertOptions {
  /// The least severity to post, by the name of the channel. Empty for a channel that is off.
  std::map<std::string, std::string> least;
  std::string report_url;
  double timeout_seconds = 10;
};

/// Checks, and then posts what is new or resolved and what earlier runs still owe. A channel that
/// is not set up is an Error before anything is measured. A failed delivery is a warning, and
/// leaves the exit code as it is.
Outcome CheckAndAlert(const Context& context, const CheckOptions& check,
                      const AlertOptions& options);

/// Posts a test message to each destination that is set up.
Outcome TestAlerts(const Context& context, const ProjectOptions& project,
                   const AlertOptions& options);

}  // namespace firedamp::app
