#include "app/lineage.hpp"
#include "cli/command.hpp"

namespace firedamp::cli {
namespace {

Action DefineLineage(CLI::App& parser) {
  const auto options = std::make_shared<app::ProjectOptions>();
  AddProjectOptions(parser, *options);
  return [options](const app::Context& context) { return app::ShowLineage(context, *options); };
}

const Command kLineage(55, "lineage", "Show which columns each model and test depends on",
                       DefineLineage);

}  // namespace
}  // namespace firedamp::cli
