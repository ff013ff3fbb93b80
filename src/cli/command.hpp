#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <vector>

#include "app/session.hpp"

namespace firedamp::cli {

/// Runs a command whose arguments have been parsed.
using Action = std::function<app::Outcome(const app::Context&)>;

/// A subcommand. Defining one at namespace scope adds it to the command line.
struct Command {
  /// `define` declares the options on the parser; every command also gets --json and --quiet.
  /// Help lists the commands by `rank`.
  Command(int rank, std::string name, std::string summary, Action (*define)(CLI::App&));

  int rank;
  std::string name;
  std::string summary;
  Action (*define)(CLI::App&);
};

/// By rank.
std::vector<const Command*> AllCommands();

/// Declares PROJECT and the options that every project command has.
void AddProjectOptions(CLI::App& parser, app::ProjectOptions& options);

/// Declares a path, which is made absolute because a session changes the working directory.
CLI::Option* AddPath(CLI::App& parser, const std::string& name, fs::path& path,
                     const std::string& help);

}  // namespace firedamp::cli
