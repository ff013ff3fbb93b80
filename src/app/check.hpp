#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/session.hpp"

namespace firedamp::app {

/// Empty fields leave the choice to firedamp.yml or the clock.
struct CheckOptions {
  ProjectOptions project;
  std::string as_of;
  std::string memory_limit;
  std::optional<int> lookback_days;
  std::string max_bytes;
  std::optional<double> max_seconds;
  bool scan_all = false;  ///< Even what the metadata shows to be unchanged.
  bool dry_run = false;
  std::string baseline;           ///< One of config::kBaselineNames.
  std::string fail_on = "never";  ///< Or one of drift::kSeverityNames.
};

/// Measures the warehouse and records a run.
Outcome RecordProfile(const Context& context, const CheckOptions& options);

/// Judge the latest run, and show its signals, or its incidents.
Outcome ShowDrift(const Context& context, const CheckOptions& options);
Outcome ShowCauses(const Context& context, const CheckOptions& options);

/// Records a run and judges it, all or nothing. The document is also saved as STATE/check.json.
Outcome Check(const Context& context, const CheckOptions& options);

}  // namespace firedamp::app
