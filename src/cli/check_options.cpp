#include "cli/check_options.hpp"

#include "config/config.hpp"

namespace firedamp::cli {

void AddWatchOptions(CLI::App& parser, app::CheckOptions& options) {
  AddProjectOptions(parser, options.project);
  parser.add_option("--fail-on", options.fail_on, "Exit 1 on an open incident this severe")
      ->transform(CLI::IsMember({"warning", "high", "critical", "never"}, CLI::ignore_case))
      ->capture_default_str();
  parser.add_option("--as-of", options.as_of, "Use this ISO 8601 time in place of the clock")
      ->type_name("TIMESTAMP");
}

void AddMeasuringOptions(CLI::App& parser, app::CheckOptions& options) {
  parser
      .add_option_function<int>(
          "--lookback-days", [&options](int days) { options.lookback_days = days; },
          "Scan only this many recent days, and keep the stored rest (0 scans all)")
      ->check(CLI::Range(0, 100'000));
  parser.add_option("--memory-limit", options.memory_limit, "Spill to disk past this, such as 4GB")
      ->type_name("SIZE");
  parser
      .add_option("--max-bytes", options.max_bytes,
                  "Exit 2 rather than scan more than this, such as 50GB")
      ->type_name("SIZE");
  parser
      .add_option("--max-seconds", options.max_seconds,
                  "Stop the queries after this long, and exit 2")
      ->check(CLI::Range(0.0, 1e7));
  parser.add_flag("--scan-all", options.scan_all,
                  "Scan even what the warehouse's metadata shows to be unchanged");
  parser.add_flag("--dry-run", options.dry_run,
                  "Print the queries and what they would scan, and run none");
}

void AddJudgingOptions(CLI::App& parser, app::CheckOptions& options) {
  parser
      .add_option("--baseline", options.baseline,
                  "auto: rewritten and new days; previous: rewritten days only; changepoint: also "
                  "lasting shifts in all history")
      ->transform(CLI::IsMember(config::kBaselineNames, CLI::ignore_case));
}

}  // namespace firedamp::cli
