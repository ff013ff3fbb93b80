#pragma once

#include "app/session.hpp"

// A run that stops with an error leaves the last result in place. The report must not pass that off
// as the latest.
namespace firedamp::app {

inline constexpr const char* kFailedRunsFile = "failed-runs.json";

/// Does nothing unless `command` has a saved result. Never throws.
void NoteFailedRun(const ProjectOptions& project, const std::string& command,
                   const std::string& error);

/// A sentence on the run that failed after `saved` was written, or empty if none did.
std::string FailedRunAfter(const fs::path& state_dir, const std::string& command,
                           const Json& saved);

}  // namespace firedamp::app
