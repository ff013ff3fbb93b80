#include "cli/sandbox_options.hpp"

namespace firedamp::cli {

void AddSandboxOptions(CLI::App& parser, app::SandboxOptions& options) {
  for (CLI::Option* option : {
           parser.add_flag("--fresh", options.fresh, "Reuse nothing from earlier runs"),
           parser
               .add_option("--timeout", options.timeout_seconds,
                           "Seconds before a query is cancelled, beyond 50 times its usual time "
                           "(default: 10)")
               ->check(CLI::Range(0.1, 1e6)),
           parser
               .add_option(
                   "--max-hours", options.most_hours,
                   "Refuse a project whose slow models could take longer than this (default: 2)")
               ->check(CLI::Range(0.0, 1e6)),
           parser.add_option("--memory-limit", options.memory_limit,
                             "The most memory that DuckDB may use, such as 4GB"),
       }) {
    option->group("Private copy");
  }
}

}  // namespace firedamp::cli
