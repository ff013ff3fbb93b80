#pragma once

#include "drift/assess.hpp"

namespace firedamp::drift {

/// Searches the whole of each metric's history for its largest lasting step, and dates it.
std::vector<Signal> FindChangepoints(const Subject& subject, Assessment& assessment);

}  // namespace firedamp::drift
