#include "drift/ages.hpp"

#include <algorithm>
#include <set>

#include "drift/series.hpp"
#include "drift/statistics.hpp"

namespace firedamp::drift {
namespace {

using profile::kDay;

constexpr std::size_t kLatestRuns = 7;
constexpr int kDaysOfTriangle = 28;
constexpr Seconds kShortestPause = 600;
constexpr double kClearly = 4;  // Standard deviations.

// Whether a rate stands apart in the newest bucket, and less so in the one before it.
bool Fades(const Series& series, bool is_missing_time) {
  const int last = static_cast<int>(series.points.size()) - 1;
  Fraction settled;
  for (int at = 0; at <= last / 2; ++at) {
    settled.part += series.fractions[at].part;
    settled.of += series.fractions[at].of;
  }
  const auto apart = [&](int at, const Fraction& from) {
    const auto [part, of] = series.fractions[at];
    return BinomialDistance(part, of, (from.part + 0.5) / (from.of + 1.0)) > kClearly;
  };
  const double newest = series.points[last];
  const double usual = settled.value();
  if (!apart(last, settled)) return false;
  // An event that has happened to some of the newest rows has yet to happen to the others.
  if (is_missing_time && newest > usual && newest < 1) return true;
  for (int at = last - 1; at > last / 2 && apart(at, settled); --at) {
    const double left = (series.points[at] - usual) / (newest - usual);
    if (left > 0 && left < 0.8 && apart(at, series.fractions[last]))
      return is_missing_time || std::abs(newest - usual) > 0.25;
  }
  return false;
}

}  // namespace

int BucketsOfDiagonal(Grain grain) { return grain == Grain::kHour ? 32 : 8; }

std::vector<std::size_t> RunsOfTriangle(const std::vector<Seconds>& runs, Seconds now) {
  std::map<Seconds, std::size_t> nearest;  // By whole days before `now`.
  std::set<std::size_t> chosen;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    if (at + kLatestRuns >= runs.size()) chosen.insert(at);
    const Seconds days = (now - runs[at] + kDay / 2) / kDay;
    if (days < 1 || days > kDaysOfTriangle) continue;
    const auto off = [&](std::size_t run) { return std::abs(now - runs[run] - days * kDay); };
    std::size_t& best = nearest.try_emplace(days, at).first->second;
    if (off(at) <= off(best)) best = at;
  }
  for (const auto& [days, at] : nearest) chosen.insert(at);
  return {chosen.begin(), chosen.end()};
}

Seconds ClockOf(const profile::RelationProfile& profile) {
  const std::optional<Bucket> newest = NewestBucket(profile);
  return newest ? std::min(profile.as_of, profile::Advance(*newest, CadenceOf(profile)))
                : profile.as_of;
}

bool TimePassed(const profile::RelationProfile& before, const profile::RelationProfile& after) {
  // The same rows in a newer bucket have had their dates shifted.
  if (NewestBucket(after) > NewestBucket(before) && after.whole().rows != before.whole().rows)
    return true;
  return after.as_of - before.as_of >= kShortestPause && after.as_of - ClockOf(after) < 7 * kDay;
}

bool BucketsCorrespond(const profile::RelationProfile& before,
                       const profile::RelationProfile& after) {
  if (after.layout.day_column.empty() || !before.layout.SameAxis(after.layout)) return false;
  if (before.dated() == before.slices.end() || after.dated() == after.slices.end()) return true;
  return after.dated()->first <= std::prev(before.slices.end())->first;
}

std::vector<Peer> PeersAtAge(const Triangle& triangle, Grain grain, Seconds age) {
  std::vector<Peer> peers;
  for (const Diagonal& diagonal : triangle) {
    if (diagonal.slices.empty() || !profile::IsDated(diagonal.slices.rbegin()->first)) continue;
    const Seconds clock =
        std::min(diagonal.as_of, profile::Advance(diagonal.slices.rbegin()->first, grain));
    Peer best{.age_apart = profile::LengthOf(grain) / 2};
    for (const auto& [bucket, slice] : diagonal.slices) {
      if (!profile::IsDated(bucket)) continue;
      const Seconds apart = std::abs(clock - bucket - age);
      if (apart <= best.age_apart) best = {bucket, slice.get(), apart};
    }
    if (best.slice != nullptr) peers.push_back(best);
  }
  return peers;
}

double UsualCompleteness(const Triangle& triangle, const profile::RelationProfile& current,
                         Grain grain, Seconds age, const std::set<Bucket>& flagged) {
  const Seconds length = profile::LengthOf(grain);
  const Seconds clock = ClockOf(current);
  std::map<Bucket, double> shares;
  for (const Peer& peer : PeersAtAge(triangle, grain, age)) {
    const profile::Slice* now = flagged.contains(peer.bucket) ? nullptr : current.Find(peer.bucket);
    const bool was_closed = age - peer.age_apart >= length || peer.age_apart <= length / 8;
    if (now != nullptr && was_closed && clock - peer.bucket > age + length / 2)
      shares[peer.bucket] = static_cast<double>(peer.slice->rows) / now->rows;
  }
  std::vector<double> all;
  for (const auto& [bucket, share] : shares) all.push_back(share);
  return all.empty() ? 1 : std::min(1.0, Median(std::move(all)));
}

bool LooksUnfinished(const profile::RelationProfile& profile) {
  const Timeline timeline = MakeTimeline(profile, WindowOf(profile.layout.grain));
  if (timeline.size() < LeastHistoryOf(timeline.grain)) return false;
  for (int column = 0; column < std::ssize(profile.layout.columns); ++column) {
    const bool is_time = profile.layout.columns[column].kind == profile::Kind::kTime;
    for (const Series& series :
         ColumnSeries(timeline, profile.layout, column, RoleOf(timeline, profile, column))) {
      if (IsRate(series.metric) && Fades(series, is_time)) return true;
    }
  }
  return false;
}

}  // namespace firedamp::drift
