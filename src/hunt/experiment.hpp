#pragma once

#include "hunt/plan.hpp"

namespace firedamp::hunt {

/// A trial whose catches have been checked against chance.
struct Experiment {
  replay::Trial trial;
  std::set<replay::UnitId> unstable;  ///< These fired in a control.
  bool through_dbt = false;
  faults::Arrival arrival = faults::Arrival::kBeforeFirstRun;
};

/// What is known of a corruption before it is run.
struct Settled {
  const std::set<replay::UnitId>* units = nullptr;  ///< It makes none of these fail.
  std::set<replay::UnitId> fired;                   ///< The tests among them that it fires.
};

/// A test that random numbers or the clock can reach is credited only if it fires every time that
/// the trial is repeated, and never in the controls between.
Experiment RunExperiment(replay::Replay& replay, int worker, replay::Request request,
                         bool through_dbt);

/// Also asks whether the models repair the damage, and how a second run compares with a full
/// refresh. Replay answers both, even for a trial through dbt. `prune` is as in replay::Request.
Experiment RunPlanned(replay::Replay& replay, int worker, const Planned& planned, bool prune,
                      bool through_dbt, const Settled& settled = {});

/// Pure. The trial must be finished: one that needs dbt has no outcome yet.
Outcome OutcomeOf(const replay::Pipeline& pipeline, const Experiment& experiment);

}  // namespace firedamp::hunt
