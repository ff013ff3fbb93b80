#pragma once

#include "app/proof.hpp"
#include "cli/command.hpp"

namespace firedamp::cli {

inline void AddAttestOptions(CLI::App& parser, app::ProofOptions& options) {
  parser.add_flag("--attest", options.attest, "Record what a complete hunt proved, to commit")
      ->group("Proof");
  AddPath(parser, "--claims", options.claims, "The proof (default: PROJECT/firedamp-proof.json)")
      ->group("Proof");
}

/// Call it after hunt's own options are declared.
inline void AddProofOptions(CLI::App& parser, app::ProofOptions& options) {
  AddAttestOptions(parser, options);
  parser
      .add_flag("--recheck", options.recheck, "Measure nothing; exit 1 if the proof is out of date")
      ->excludes("--attest", "--only")
      ->group("Proof");
}

}  // namespace firedamp::cli
