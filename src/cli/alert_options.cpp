#include "cli/alert_options.hpp"

#include "core/text.hpp"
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
                  "Seconds to wait for a server's answer (default: 10)")
      ->check(CLI::Range(0.1, 600.0))
      ->group("Alerts");
}

Action DefineAlertTest(CLI::App& parser) {
  const auto project = std::make_shared<app::ProjectOptions>();
  const auto alerts = std::make_shared<app::AlertOptions>();
  AddProjectOptions(parser, *project);
  AddDeliveryOptions(parser, *alerts);
  std::vector<std::string> variables;
  for (const notify::Channel& channel : notify::kChannels) variables.emplace_back(channel.variable);
  parser.footer(fmt::format("It goes to what these name, and the routes in firedamp.yml:\n  {}",
                            Join(variables, "\n  ")));
  return [=](const app::Context& context) { return app::TestAlerts(context, *project, *alerts); };
}

const Command kAlertTest(48, "alert-test", "Send a test message to each webhook and address",
                         DefineAlertTest);

}  // namespace

void AddAlertOptions(CLI::App& parser, app::AlertOptions& options) {
  for (const notify::Channel& channel : notify::kChannels) {
    parser
        .add_option(
            fmt::format("--{}-on", channel.name), options.least[channel.name],
            fmt::format("Send incidents of at least this severity to {}, or by their routes",
                        channel.variable))
        ->transform(CLI::IsMember({"warning", "high", "critical"}, CLI::ignore_case))
        ->group("Alerts");
  }
  AddDeliveryOptions(parser, options);
}

}  // namespace firedamp::cli
