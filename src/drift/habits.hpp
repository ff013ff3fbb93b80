#pragma once

#include <map>
#include <vector>

#include "drift/timeline.hpp"

namespace firedamp::drift {

/// How a table has been loaded so far, which no single profile can show.
struct Habits {
  /// How far behind the clock the table was, in recent runs that found it up to date.
  std::vector<Seconds> lags;
  /// The rows that recent buckets had at each age. The newest closed bucket has age 0.
  std::map<Bucket, std::map<int, std::int64_t>> rows_by_age;
  /// The rows gained in recent runs, by a table with no day column.
  std::vector<std::int64_t> gains;
};

/// `habits` with one more run. `previous` is nullptr for the first.
Habits Learn(Habits habits, const profile::RelationProfile* previous,
             const profile::RelationProfile& current);

/// The share of its final rows that a bucket of this age usually has.
double UsualCompleteness(const Habits& habits, const Timeline& timeline, int age);

/// The longest silence between buckets that is ordinary for this table.
Seconds OrdinaryGap(const Timeline& timeline);

/// Whether a table with no day column grew about as it has before, or modestly if that is unknown.
bool GrewSteadily(const Habits& habits, const profile::Slice& before, const profile::Slice& after);

}  // namespace firedamp::drift
