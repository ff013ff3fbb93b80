#pragma once

#include "drift/assess.hpp"

namespace firedamp::drift {

/// A signal if the feed has stopped: it is past its configured limit, or an earlier run found it up
/// to date and it has since missed a bucket.
std::vector<Signal> JudgeFreshness(const Subject& subject, Assessment& assessment);

}  // namespace firedamp::drift
