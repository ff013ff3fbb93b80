#include "cli/check_options.hpp"

// The steps of `check` one by one, and `accept`.
namespace firedamp::cli {
namespace {

Action DefineProfile(CLI::App& parser) {
  auto options = std::make_shared<app::CheckOptions>();
  AddWatchOptions(parser, *options);
  AddMeasuringOptions(parser, *options);
  return [options](const app::Context& context) { return app::RecordProfile(context, *options); };
}

template <auto kShow>
Action DefineJudging(CLI::App& parser) {
  auto options = std::make_shared<app::CheckOptions>();
  AddWatchOptions(parser, *options);
  AddJudgingOptions(parser, *options);
  return [options](const app::Context& context) { return kShow(context, *options); };
}

Action DefineAccept(CLI::App& parser) {
  auto options = std::make_shared<app::ProjectOptions>();
  auto which = std::make_shared<std::vector<std::string>>();
  AddProjectOptions(parser, *options);
  parser
      .add_option("-i,--incident", *which, "Only the incident with this id or root (default: all)")
      ->allow_extra_args(false);
  return [options, which](const app::Context& context) {
    return app::AcceptIncidents(context, *options, *which);
  };
}

const Command kProfileCommand(21, "profile", "Measure every column, and record a run",
                              DefineProfile);
const Command kDriftCommand(22, "drift", "List the latest run's signals",
                            DefineJudging<app::ShowDrift>);
const Command kRcaCommand(23, "rca", "Group the latest run's signals by root cause",
                          DefineJudging<app::ShowCauses>);
const Command kAcceptCommand(24, "accept", "Take open incidents as the new normal", DefineAccept);

}  // namespace
}  // namespace firedamp::cli
