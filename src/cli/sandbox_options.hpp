#pragma once

#include "app/hunt.hpp"
#include "cli/command.hpp"

namespace firedamp::cli {

/// Declares the options of every command that runs in the private copy.
void AddCopyOptions(CLI::App& parser, app::SandboxOptions& options);

/// Those, and the options of a command that runs many trials there.
void AddSandboxOptions(CLI::App& parser, app::SandboxOptions& options);

/// Declares which trials run, and how. `trials` names them, in the plural.
void AddTrialOptions(CLI::App& parser, const std::string& trials, app::HuntOptions& options);

/// Declares the floor of the score, and the baseline, which is by default in this file.
void AddScoreOptions(CLI::App& parser, const std::string& baseline_file,
                     app::PolicyOptions& policy);

void AddSampleOption(CLI::App& parser, app::SandboxOptions& options);
void AddDeferOption(CLI::App& parser, app::ProjectOptions& options);

}  // namespace firedamp::cli
