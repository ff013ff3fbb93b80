#pragma once

#include "drift/assess.hpp"

namespace firedamp::drift {

/// Judges the buckets that are new, or that filled in, against the buckets before them. Call after
/// JudgeRewrites, with the same `reference`, or nullptr on a first run.
std::vector<Signal> JudgeArrivals(const Subject& subject, const profile::RelationProfile* reference,
                                  Assessment& assessment);

}  // namespace firedamp::drift
