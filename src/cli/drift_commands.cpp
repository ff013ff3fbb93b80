#include "app/decisions.hpp"
#include "cli/check_options.hpp"
#include "cli/state_options.hpp"

// The steps of `check` one by one, and what people decide about its incidents.
namespace firedamp::cli {
namespace {

Action DefineProfile(CLI::App& parser) {
  auto options = std::make_shared<app::CheckOptions>();
  AddWatchOptions(parser, *options);
  AddMeasuringOptions(parser, *options);
  return WithStateStore(
      parser, options->project, app::StateAccess::kWrite,
      [options](const app::Context& context) { return app::RecordProfile(context, *options); });
}

template <auto kShow>
Action DefineJudging(CLI::App& parser) {
  auto options = std::make_shared<app::CheckOptions>();
  AddWatchOptions(parser, *options);
  AddJudgingOptions(parser, *options);
  return WithStateStore(
      parser, options->project, app::StateAccess::kWrite,
      [options](const app::Context& context) { return kShow(context, *options); });
}

template <bool kSnoozes>
Action DefineDecision(CLI::App& parser) {
  auto options = std::make_shared<app::DecisionOptions>();
  AddProjectOptions(parser, options->project);
  parser
      .add_option("-i,--incident", options->incidents,
                  "Only the incident with this id or root (default: all)")
      ->allow_extra_args(false);
  parser.add_option("--reason", options->reason, "Why, for the report");
  if (kSnoozes) {
    parser.add_option("--until", options->until, "The last quiet day, such as 2027-01-31")
        ->type_name("DAY")
        ->required();
  }
  return WithStateStore(
      parser, options->project, app::StateAccess::kWrite, [options](const app::Context& context) {
        return (kSnoozes ? app::SnoozeIncidents : app::AcceptIncidents)(context, *options);
      });
}

const Command kProfileCommand(21, "profile", "Measure every column, and record a run",
                              DefineProfile);
const Command kDriftCommand(22, "drift", "List the latest run's signals",
                            DefineJudging<app::ShowDrift>);
const Command kRcaCommand(23, "rca", "Group the latest run's signals by root cause",
                          DefineJudging<app::ShowCauses>);
const Command kAcceptCommand(24, "accept", "Take open incidents as the new normal",
                             DefineDecision<false>);
const Command kSnoozeCommand(25, "snooze", "Keep open incidents quiet until a day",
                             DefineDecision<true>);

}  // namespace
}  // namespace firedamp::cli
