#include "app/suggest.hpp"
#include "cli/sandbox_options.hpp"

namespace firedamp::cli {
namespace {

Action DefineSuggest(CLI::App& parser) {
  struct Arguments {
    app::ProjectOptions project;
    app::SuggestOptions suggest;
  };
  auto arguments = std::make_shared<Arguments>();
  app::SuggestOptions& suggest = arguments->suggest;
  AddProjectOptions(parser, arguments->project);
  parser.add_option("--catalogue", suggest.catalogue, "Whose misses to close (default: full)")
      ->check(CLI::IsMember({"full", "classic"}));
  CLI::Option* mutants = parser
                             .add_flag("--mutants", suggest.for_mutants,
                                       "Catch the wrong edits that `mutate` finds, instead")
                             ->excludes("--catalogue");
  parser
      .add_option("--changed-since", suggest.changed_since,
                  "Only the edits on lines that changed since this git revision")
      ->needs(mutants);
  parser
      .add_option("--max,--limit", suggest.tests.most_tests,
                  "The most tests to suggest (default: 10)")
      ->check(CLI::Range(1, 10'000));
  parser
      .add_option(
          "--severity", suggest.tests.severity,
          "auto: what is inferred from values only warns (the default); or warn or error for all")
      ->transform(CLI::IsMember({"auto", "warn", "error"}, CLI::ignore_case));
  parser
      .add_option("--dbt-minutes", suggest.dbt_minutes,
                  "The most to spend on what only dbt can rebuild (default: 30)")
      ->check(CLI::Range(0.0, 1e6));
  AddSandboxOptions(parser, suggest.sandbox);
  return [arguments](const app::Context& context) {
    app::Session session(context, arguments->project);
    return app::Suggest(session, arguments->suggest);
  };
}

const Command kSuggest(12, "suggest",
                       "Print a patch that adds the tests that close the most misses",
                       DefineSuggest);

}  // namespace
}  // namespace firedamp::cli
