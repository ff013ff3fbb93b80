#include "cli/alert_options.hpp"
#include "cli/check_options.hpp"
#include "cli/report_files.hpp"
#include "cli/state_options.hpp"

namespace firedamp::cli {
namespace {

Action DefineCheck(CLI::App& parser) {
  auto options = std::make_shared<app::CheckOptions>();
  options->fail_on = "high";
  AddWatchOptions(parser, *options);
  AddMeasuringOptions(parser, *options);
  AddJudgingOptions(parser, *options);
  auto alerts = std::make_shared<app::AlertOptions>();
  AddAlertOptions(parser, *alerts);
  const Action check =
      NotingFailure("check", options->project, [options, alerts](const app::Context& context) {
        return app::CheckAndAlert(context, *options, *alerts);
      });
  return WithReportFiles(parser, options->project,
                         WithStateStore(parser, options->project, app::StateAccess::kWrite, check));
}

const Command kCheckCommand(20, "check",
                            "Profile the warehouse, find drift, and say where it began",
                            DefineCheck);

}  // namespace
}  // namespace firedamp::cli
