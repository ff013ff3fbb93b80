#pragma once

#include "app/session.hpp"

namespace firedamp::app {

/// The column lineage of the compiled models and tests in the manifest that the user's dbt left.
Outcome ShowLineage(const Context& context, const ProjectOptions& options);

}  // namespace firedamp::app
