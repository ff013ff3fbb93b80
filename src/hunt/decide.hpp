#pragma once

#include "hunt/attempts.hpp"
#include "hunt/moved_tests.hpp"
#include "hunt/witness_sql.hpp"
#include "solve/prover.hpp"

namespace firedamp::hunt {

struct Decision {
  Finding finding;
  bool may_be_kept;         ///< False if more time or a solver might give another.
  bool lacked_dbt = false;  ///< Leave to use dbt might give another.
};

/// Decides the green tests that the catalogue did not fire: by a proof, by rows from the solver,
/// or last by a search with the engine alone.
class Decider {
 public:
  /// All the arguments must outlive it.
  Decider(replay::Replay& replay, const config::Config& config,
          const std::vector<replay::UnitId>& tests, bool may_use_dbt);

  /// Safe from any worker. A reason's file and line are left for Places.
  Decision Decide(int worker, replay::UnitId test);

  /// The first step alone. There is a reason if the test is proved dead.
  std::pair<solve::Proof, std::optional<Reason>> TryProof(int worker, replay::UnitId test);

 private:
  std::string AdviceToAdd(int worker, replay::UnitId test);
  Decision FindWitness(int worker, replay::UnitId test, std::set<std::string> obstacles,
                       bool has_solver);

  replay::Replay& replay_;
  const config::Config& config_;
  bool may_use_dbt_;
  std::vector<MovedTest> moved_tests_;
  solve::Rules rules_;
  solve::Catalog catalog_;
  Attempts attempts_;
};

}  // namespace firedamp::hunt
