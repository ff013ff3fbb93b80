#include "app/doctor.hpp"
#include "cli/command.hpp"

namespace firedamp::cli {
namespace {

Action DefineDoctor(CLI::App& parser) {
  const auto project = std::make_shared<app::ProjectOptions>();
  AddProjectOptions(parser, *project);
  return [project](const app::Context& context) {
    app::Session session(context, *project);
    return app::Doctor(session);
  };
}

const Command kDoctor(39, "doctor",
                      "Try the connection, the privileges and the SQL that Firedamp needs",
                      DefineDoctor);

}  // namespace
}  // namespace firedamp::cli
