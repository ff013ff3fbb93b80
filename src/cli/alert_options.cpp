#include "cli/alert_options.hpp"

#include "notify/channel.hpp"

namespace firedamp::cli {
namespace {

void AddDeliveryOptions(CLI::App& parser, app::AlertOptions& options) {
  parser
      .add_option("--report-url", options.report_url, "Link each alert to the report at this URL")
      ->type_name("URL")
      ->group("Alerts");
  parser
      .add_option("--alert-timeout", options.timeout_seconds,
                  "Seconds to wait for a webhook's answer (default: 10)")
      ->check(CLI::Range(0.1, 600.0))
      ->group("Alerts");
}

Action DefineAlertTest(CLI::App& parser) {
  const auto project = std::make_shared<app::ProjectOptions>();
  const auto alerts = std::make_shared<app::AlertOptions>();
  AddProjectOptions(parser, *project);
  AddDeliveryOptions(parser, *alerts);
  parser.footer(fmt::format("The URLs are read from {} and {}.", notify::kChannels[0].variable,
                            notify::kChannels[1].variable));
  return [=](const app::Context& context) { return app::TestAlerts(context, *project, *alerts); };
}

const Command kAlertTest(48, "alert-test", "Post a test message to the webhooks that are set up",
                         DefineAlertTest);

}  // namespace

void AddAlertOptions(CLI::App& parser, app::AlertOptions& options) {
  for (const notify::Channel& channel : notify::kChannels) {
    parser
        .add_option(fmt::format("--{}-on", channel.name), options.least[channel.name],
                    fmt::format("Post incidents of at least this severity to the URL in {}",
                                channel.variable))
        ->transform(CLI::IsMember({"warning", "high", "critical"}, CLI::ignore_case))
        ->group("Alerts");
  }
  AddDeliveryOptions(parser, options);
}

}  // namespace firedamp::cli
