#pragma once

#include "faults/catalogue.hpp"
#include "hunt/memo.hpp"
#include "hunt/results.hpp"
#include "sandbox/sandbox.hpp"

namespace firedamp::hunt {

/// One corruption, ready to run.
struct Planned {
  CorruptionResult result;  ///< Without its outcome.
  sandbox::Edit edit;
};

struct Plan {
  std::vector<Planned> corruptions;  ///< By input, then in the catalogue's order.
  std::vector<Note> left_out;
};

Plan MakePlan(sandbox::Sandbox& sandbox, Memo& memo, const std::vector<sandbox::UnitId>& inputs,
              faults::Catalogue catalogue);

}  // namespace firedamp::hunt
