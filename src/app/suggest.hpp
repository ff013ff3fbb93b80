#pragma once

#include "app/hunt.hpp"
#include "suggest/suggest.hpp"

namespace firedamp::app {

struct SuggestOptions {
  std::string catalogue = "full";
  bool for_mutants = false;   ///< Of the surviving mutants, and not of the missed corruptions.
  std::string changed_since;  ///< As for `mutate`.
  suggest::Options tests;
  double dbt_minutes = HuntOptions().dbt_minutes;
  SandboxOptions sandbox;
};

/// The text is a patch. Having one is no finding, so that a script can go on to apply it.
Outcome Suggest(Session& session, const SuggestOptions& options);

}  // namespace firedamp::app
