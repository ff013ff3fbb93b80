#pragma once

#include "drift/assess.hpp"

namespace firedamp::drift {

/// Sorts every difference from `reference` into ordinary and rewritten, and judges the rewritten.
/// `reference` has the current profile's columns.
void JudgeRewrites(const Subject& subject, const profile::RelationProfile& reference,
                   SignalList& signals, Assessment& assessment);

}  // namespace firedamp::drift
