#include "app/diff.hpp"
#include "app/mutate.hpp"
#include "cli/report_files.hpp"
#include "cli/sandbox_options.hpp"
#include "diff/report.hpp"

namespace firedamp::cli {
namespace {

Action DefineMutate(CLI::App& parser) {
  struct Arguments {
    app::ProjectOptions project;
    app::HuntOptions mutate;
  };
  auto arguments = std::make_shared<Arguments>();
  app::HuntOptions& mutate = arguments->mutate;
  AddProjectOptions(parser, arguments->project);
  AddDeferOption(parser, arguments->project);
  AddSampleOption(parser, mutate.sandbox);
  parser.add_option("--changed-since", mutate.changed_since,
                    "Edit only the lines that changed since this git revision");
  AddTrialOptions(parser, "mutants", mutate);
  AddSandboxOptions(parser, mutate.sandbox);
  AddScoreOptions(parser, "firedamp-mutate-baseline.json", mutate.policy);
  return WithReportFiles(parser, arguments->project, [arguments](const app::Context& context) {
    app::Session session(context, arguments->project);
    return app::Mutate(session, arguments->mutate);
  });
}

Action DefineDiff(CLI::App& parser) {
  struct Arguments {
    app::ProjectOptions project;
    app::DiffOptions diff;
  };
  auto arguments = std::make_shared<Arguments>();
  AddProjectOptions(parser, arguments->project);
  parser.add_flag("--defer")
      ->description("Accepted for slim CI; both versions are built with their own parents")
      ->group("Project");
  parser.add_option("--base", arguments->diff.base,
                    "The git revision to compare the working tree with");
  parser
      .add_option("--fail-on", arguments->diff.fail_on,
                  "What exits 1; repeat it for several (default: data and tests)")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::IsMember(diff::kFailOnNames));
  AddCopyOptions(parser, arguments->diff.sandbox);
  return WithReportFiles(parser, arguments->project, [arguments](const app::Context& context) {
    app::Session session(context, arguments->project);
    return app::Diff(session, arguments->diff);
  });
}

const Command kMutate(16, "mutate",
                      "Edit the SQL wrongly on purpose, and see whether the tests notice",
                      DefineMutate);
const Command kDiff(17, "diff", "Show what an edit does to the data and to the tests", DefineDiff);

}  // namespace
}  // namespace firedamp::cli
