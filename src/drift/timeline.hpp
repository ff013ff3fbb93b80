#pragma once

#include <optional>
#include <vector>

#include "drift/signal.hpp"

namespace firedamp::drift {

using profile::Grain;
using profile::Seconds;

/// The grain at which rows really come: days that all start a week or a month stand for those.
Grain CadenceOf(const profile::RelationProfile& profile);

/// The newest bucket that had begun when the profile was taken. A few stray rows far ahead of the
/// rest do not count.
std::optional<Bucket> NewestBucket(const profile::RelationProfile& profile);

/// Consecutive buckets up to the newest, with the empty ones.
struct Timeline {
  Grain grain = Grain::kDay;
  std::vector<Bucket> buckets;
  std::vector<const profile::Slice*> slices;  ///< nullptr where a bucket has no rows.

  int size() const { return static_cast<int>(buckets.size()); }
  Seconds EndOf(int at) const { return profile::Advance(buckets[at], grain); }
  /// How many buckets make one season: a day or week of hours, a week of days, a year of months.
  int Period() const;
  /// The median over the buckets that have rows.
  double UsualRows() const;
};

/// The last `most` buckets at most. What lies before a long silence is left out.
Timeline MakeTimeline(const profile::RelationProfile& profile, int most);

/// How many earlier buckets a new one is judged against, at most and at least.
int WindowOf(Grain grain);
int LeastHistoryOf(Grain grain);

}  // namespace firedamp::drift
