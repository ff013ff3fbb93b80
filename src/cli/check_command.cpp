#include "cli/check_options.hpp"
#include "cli/report_files.hpp"

namespace firedamp::cli {
namespace {

Action DefineCheck(CLI::App& parser) {
  auto options = std::make_shared<app::CheckOptions>();
  options->fail_on = "high";
  AddWatchOptions(parser, *options);
  AddMeasuringOptions(parser, *options);
  AddJudgingOptions(parser, *options);
  return WithReportFiles(parser, options->project, [options](const app::Context& context) {
    return app::Check(context, *options);
  });
}

const Command kCheckCommand(20, "check",
                            "Profile the warehouse, find drift, and say where it began",
                            DefineCheck);

}  // namespace
}  // namespace firedamp::cli
