#pragma once

#include "cli/command.hpp"

namespace firedamp::cli {

/// Declares --junit, --sarif and --markdown, and returns `action` followed by writing those files.
/// They are written when it fails too, so that CI never publishes the last run's. `action` must
/// keep `options` alive.
Action WithReportFiles(CLI::App& parser, const app::ProjectOptions& options, Action action);

/// Leaves word for `report` if the action stops with an error. `options` must outlive the action.
Action NotingFailure(std::string command, const app::ProjectOptions& options, Action action);

}  // namespace firedamp::cli
