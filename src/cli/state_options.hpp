#pragma once

#include "app/state_store.hpp"
#include "cli/command.hpp"

namespace firedamp::cli {

/// Declares --state-store for a command that uses the history. `options` must outlive the action.
inline Action WithStateStore(CLI::App& parser, app::ProjectOptions& options,
                             app::StateAccess access, Action action) {
  parser
      .add_option("--state-store", options.state_store,
                  "Keep the history here, such as s3://bucket/firedamp (or FIREDAMP_STATE_STORE)")
      ->type_name("URL")
      ->group("Project");
  return [&options, access, action = std::move(action)](const app::Context& context) {
    return app::WithStateStore(context, options, access, action);
  };
}

}  // namespace firedamp::cli
