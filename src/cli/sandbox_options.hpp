#pragma once

#include "app/hunt.hpp"
#include "cli/command.hpp"

namespace firedamp::cli {

/// Declares the options of every command that runs in the private copy.
void AddSandboxOptions(CLI::App& parser, app::SandboxOptions& options);

}  // namespace firedamp::cli
