#pragma once

#include <set>
#include <vector>

#include "drift/timeline.hpp"

// A bucket's profile depends on its age. Each run sees every bucket at one age, which is a diagonal
// of the table's development triangle.
namespace firedamp::drift {

/// What one earlier run saw of the youngest buckets, or of a table with no day column, as kWhole.
struct Diagonal {
  Seconds as_of = 0;
  profile::Slices slices;  ///< With the current profile's columns.
};

/// Oldest run first.
using Triangle = std::vector<Diagonal>;

/// How many of the youngest buckets a diagonal holds.
int BucketsOfDiagonal(Grain grain);

/// Of the runs at these times, the positions of those that make the triangle for a run at `now`:
/// the latest few, and from each recent day the one that is nearest in its time of day.
std::vector<std::size_t> RunsOfTriangle(const std::vector<Seconds>& runs, Seconds now);

/// The time that a table has reached: the run's, or the end of its newest bucket if that is
/// earlier. Ages are counted up to it, so they do not depend on how long after a load a run is.
Seconds ClockOf(const profile::RelationProfile& profile);

/// Whether rows had time to mature between two runs. An old extract does not age.
bool TimePassed(const profile::RelationProfile& before, const profile::RelationProfile& after);

/// False if there is no day column, or it is the time of a full load, which gives every row a new
/// day.
bool BucketsCorrespond(const profile::RelationProfile& before,
                       const profile::RelationProfile& after);

struct Peer {
  Bucket bucket = 0;
  const profile::Slice* slice = nullptr;
  Seconds age_apart = 0;
};

/// From each diagonal, the bucket that had begun about `age` before, if there is one.
std::vector<Peer> PeersAtAge(const Triangle& triangle, Grain grain, Seconds age);

/// The share of its final rows that a bucket of this age usually has. One that was flagged for
/// its rows is no guide, since what it has gained is a repair.
double UsualCompleteness(const Triangle& triangle, const profile::RelationProfile& current,
                         Grain grain, Seconds age, const std::set<Bucket>& flagged);

/// Whether a single run shows that the newest rows are unfinished: something that they lack, or
/// hold in excess, fades with age. A fault begins with a step instead.
bool LooksUnfinished(const profile::RelationProfile& profile);

}  // namespace firedamp::drift
