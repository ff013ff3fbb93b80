#pragma once

#include "mutate/mutate.hpp"
#include "suggest/suggest.hpp"

namespace firedamp::suggest {

/// Finds the survivors among these mutants, and returns tests that kill them, with the patch that
/// adds those: a data test where one will do, and otherwise a small unit test.
Json SuggestForMutants(replay::Replay& replay, hunt::ResultCache& cache, Progress& progress,
                       const mutate::Plan& plan, const hunt::Options& how, const Options& options);

}  // namespace firedamp::suggest
