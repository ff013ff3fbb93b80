#include "cli/sandbox_options.hpp"

namespace firedamp::cli {

void AddCopyOptions(CLI::App& parser, app::SandboxOptions& options) {
  parser.add_flag("--fresh", options.fresh, "Reuse nothing from earlier runs")
      ->group("Private copy");
  parser
      .add_option("--memory-limit", options.memory_limit,
                  "The most memory that DuckDB may use, such as 4GB")
      ->group("Private copy");
}

void AddSandboxOptions(CLI::App& parser, app::SandboxOptions& options) {
  AddCopyOptions(parser, options);
  for (CLI::Option* option : {
           parser
               .add_option("--timeout", options.timeout_seconds,
                           "Seconds before a query is cancelled, beyond 50 times its usual time "
                           "(default: 10, but 120 on Snowflake, BigQuery, Spark and Databricks)")
               ->check(CLI::Range(0.1, 1e6)),
           parser
               .add_option(
                   "--max-hours", options.most_hours,
                   "Refuse a project whose slow models could take longer than this (default: 2)")
               ->check(CLI::Range(0.0, 1e6)),
       }) {
    option->group("Private copy");
  }
}

void AddSampleOption(CLI::App& parser, app::SandboxOptions& options) {
  options.sample_rows.reset();
  parser
      .add_option("--sample-rows", options.sample_rows,
                  "Use about this many rows of each large table, and the rows that they join "
                  "(default: all, "
                  "but 10,000 on Snowflake, BigQuery, Spark and Databricks)")
      ->transform(CLI::Transformer({{"all", "0"}}, CLI::ignore_case).description(""))
      ->check(CLI::Range(0, 2'000'000'000).description("or all"));
}

void AddDeferOption(CLI::App& parser, app::ProjectOptions& options) {
  parser
      .add_flag(
          "--defer", options.flags.defer,
          "On a server, build only what is selected, and read its parents from --state's build")
      ->group("Project");
}

void AddTrialOptions(CLI::App& parser, const std::string& trials, app::HuntOptions& options) {
  parser
      .add_option("--executor", options.executor,
                  "Replay compiled SQL, or run real dbt (default: replay)")
      ->check(CLI::IsMember({"replay", "dbt"}));
  parser
      .add_option("--limit", options.limit,
                  "Stop after this many " + trials + "; the run is then partial")
      ->check(CLI::Range(0, 1'000'000'000));
  parser.add_option("--shard", options.shard, "Run share K/N of the work, for `firedamp merge`");
  parser
      .add_option("--verify", options.verify,
                  "Run this many " + trials + " again through dbt; exit 2 if it disagrees")
      ->check(CLI::Range(0, 1'000'000));
  parser
      .add_option("--dbt-minutes", options.dbt_minutes,
                  "The most to spend on what only dbt can rebuild (default: 30)")
      ->check(CLI::Range(0.0, 1e6));
}

void AddScoreOptions(CLI::App& parser, const std::string& baseline_file,
                     app::PolicyOptions& policy) {
  for (CLI::Option* option : {
           parser
               .add_option("--min-score", policy.min_score,
                           "Exit 1 if less of the damage is caught: 0.8 or 80")
               ->check(CLI::Range(0.0, 100.0)),
           AddPath(parser, "--baseline", policy.baseline,
                   "Known findings; only new ones fail (default: PROJECT/" + baseline_file + ")"),
           parser.add_flag("--write-baseline", policy.write_baseline,
                           "Record today's findings as the baseline"),
       }) {
    option->group("Failing");
  }
}

}  // namespace firedamp::cli
