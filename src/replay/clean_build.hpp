#pragma once

#include "core/progress.hpp"
#include "replay/replayer.hpp"
#include "sandbox/baseline.hpp"

namespace firedamp::replay {

/// The extra null controls for what random numbers or the clock can reach.
inline constexpr int kControlsForChance = 16;

/// Loads each input, through the project's own reader, into a numbered table in `shared`. Rows are
/// numbered in load order if `by_position` and the engine keeps one, and otherwise by their hash.
/// An input that cannot be read is added to the pipeline's `left_out`, and has no `numbered`.
void LoadInputs(Pipeline& pipeline, const warehouse::Engine& engine, sandbox::Scratch& shared,
                bool by_position, CleanFingerprints& prints);

/// How the reason begins where BuildCleanData leaves a model to dbt for its result.
inline constexpr const char* kReplayDiffers = "replay gives it other";

/// The first null control: builds every model from the loaded inputs, and runs every test. A model
/// that does not come out as dbt's did is left to dbt. Returns the tests whose status differs from
/// dbt's, none of which is marked green. `agreed` stands for the models whose values have been
/// found to be dbt's. Keep it with the build, so that they are compared once.
std::set<UnitId> BuildCleanData(Pipeline& pipeline, const sandbox::Baseline& baseline,
                                const warehouse::Engine& engine, Replayer& shared,
                                Progress& progress, std::set<std::string>& agreed);

/// The second null control, and more of them for what reads random numbers or the clock. Returns
/// the tests whose status moved, which are no longer green. With `skips_inlined`, what
/// FailingAsQueries has passed is not built again. `steady` stands for the tests that chance cannot
/// reach and that have passed it. Keep it with the build, so that they take it once.
std::set<UnitId> RepeatNullControl(Pipeline& pipeline, Replayer& replayer, bool skips_inlined,
                                   std::set<std::string>& steady);

}  // namespace firedamp::replay
