#include "app/models_and_history.hpp"
#include "app/settings.hpp"
#include "cli/command.hpp"
#include "cli/state_options.hpp"

// The commands that show what is configured, watched and remembered.
namespace firedamp::cli {
namespace {

template <auto kShow>
Action DefineShowing(CLI::App& parser) {
  auto options = std::make_shared<app::ProjectOptions>();
  AddProjectOptions(parser, *options);
  return [options](const app::Context& context) { return kShow(context, *options); };
}

Action DefineHistory(CLI::App& parser) {
  auto options = std::make_shared<app::HistoryOptions>();
  AddProjectOptions(parser, options->project);
  parser.add_option("-m,--model,--node", options->node, "A source table, seed, snapshot or model");
  parser.add_option("-c,--column", options->column, "One of its columns");
  parser.add_option("--last", options->last, "How many runs and days to show")
      ->check(CLI::Range(1, 100'000))
      ->capture_default_str();
  return WithStateStore(
      parser, options->project, app::StateAccess::kRead,
      [options](const app::Context& context) { return app::ShowHistory(context, *options); });
}

Action DefineInit(CLI::App& parser) {
  auto options = std::make_shared<app::ProjectOptions>();
  auto force = std::make_shared<bool>(false);
  AddProjectOptions(parser, *options);
  parser.add_flag("--force", *force, "Replace an existing firedamp.yml");
  return [options, force](const app::Context& context) {
    return app::WriteStarter(context, *options, *force);
  };
}

const Command kHistoryCommand(30, "history", "Show a column's past, or the recorded runs",
                              DefineHistory);
const Command kModelsCommand(31, "models", "List what is watched, and by which day column",
                             DefineShowing<app::ListModels>);
const Command kConfigCommand(32, "config", "Show the settings in force",
                             DefineShowing<app::ShowConfig>);
const Command kInitCommand(33, "init", "Write a starter firedamp.yml, converting any upstrace.yml",
                           DefineInit);

}  // namespace
}  // namespace firedamp::cli
