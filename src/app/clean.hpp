#pragma once

#include "app/session.hpp"

namespace firedamp::app {

struct CleanOptions {
  bool dry_run = false;
  double older_than_hours = 24;  ///< When a run that no lock can vouch for counts as over.
};

/// Removes the scratch schemas and folders that killed runs left, and nothing else.
Outcome Clean(Session& session, const CleanOptions& options);

}  // namespace firedamp::app
