#pragma once

#include "app/check.hpp"
#include "cli/command.hpp"

namespace firedamp::cli {

/// Declares PROJECT, the project options, --fail-on and --as-of.
void AddWatchOptions(CLI::App& parser, app::CheckOptions& options);

/// For the commands that read the warehouse.
void AddMeasuringOptions(CLI::App& parser, app::CheckOptions& options);

/// For the commands that judge a run.
void AddJudgingOptions(CLI::App& parser, app::CheckOptions& options);

}  // namespace firedamp::cli
