#include "app/clean.hpp"
#include "cli/command.hpp"

namespace firedamp::cli {
namespace {

Action DefineClean(CLI::App& parser) {
  const auto project = std::make_shared<app::ProjectOptions>();
  const auto options = std::make_shared<app::CleanOptions>();
  AddProjectOptions(parser, *project);
  parser.add_flag("--dry-run", options->dry_run, "List what would be removed, and remove nothing");
  parser
      .add_option(
          "--older-than", options->older_than_hours,
          "The hours after which another machine's hunt is taken to be over, but on PostgreSQL "
          "(default: 24)")
      ->check(CLI::Range(0.0, 1e6));
  return [project, options](const app::Context& context) {
    app::Session session(context, *project);
    return app::Clean(session, *options);
  };
}

const Command kClean(40, "clean", "Remove the scratch schemas and folders that a killed run left",
                     DefineClean);

}  // namespace
}  // namespace firedamp::cli
