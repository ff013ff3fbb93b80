#pragma once

#include "app/session.hpp"

namespace firedamp::app {

struct ReportOptions {
  fs::path output;  ///< Absolute, or empty for report.html in the state folder.
  bool open = false;
};

/// Writes the last hunt and the last check as one HTML file, whose place is the document's "path".
/// It measures nothing. Throws Error if neither has been run.
Outcome WriteReport(const Context& context, const ProjectOptions& project,
                    const ReportOptions& options);

}  // namespace firedamp::app
