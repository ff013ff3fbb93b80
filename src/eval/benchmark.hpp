#pragma once

#include "eval/monitor.hpp"
#include "eval/suite.hpp"

namespace firedamp::eval {

/// Plants each case in a DuckDB sandbox, and returns their Score.
Json RunBenchmark(const Monitor& monitor, const std::vector<Case>& cases, Progress& progress);

}  // namespace firedamp::eval
