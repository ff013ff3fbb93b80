#pragma once

#include "app/alerts.hpp"
#include "cli/command.hpp"

namespace firedamp::cli {

/// Declares --slack-on, --webhook-on and the options of delivery.
void AddAlertOptions(CLI::App& parser, app::AlertOptions& options);

}  // namespace firedamp::cli
