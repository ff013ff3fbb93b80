#include "app/report.hpp"
#include "cli/command.hpp"
#include "cli/state_options.hpp"

namespace firedamp::cli {
namespace {

Action DefineReport(CLI::App& parser) {
  const auto project = std::make_shared<app::ProjectOptions>();
  const auto report = std::make_shared<app::ReportOptions>();
  AddProjectOptions(parser, *project);
  AddPath(parser, "-o,--output", report->output,
          "The file to write (default: report.html in the state folder)");
  parser.add_flag("--open", report->open, "Open it in a browser");
  return WithStateStore(
      parser, *project, app::StateAccess::kRead,
      [=](const app::Context& context) { return app::WriteReport(context, *project, *report); });
}

const Command kReport(46, "report", "Write the latest results as one HTML file", DefineReport);

}  // namespace
}  // namespace firedamp::cli
