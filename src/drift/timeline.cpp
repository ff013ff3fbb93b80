#include "drift/timeline.hpp"

#include <algorithm>

#include "drift/statistics.hpp"

namespace firedamp::drift {
namespace {

Seconds LongSilence(Grain grain) {
  return std::max(28 * profile::kDay, 12 * profile::LengthOf(grain));
}

}  // namespace

Grain CadenceOf(const profile::RelationProfile& profile) {
  if (profile.layout.grain != Grain::kDay) return profile.layout.grain;
  int buckets = 0;
  bool monthly = true;
  bool weekly = true;
  for (auto at = profile.dated(); at != profile.slices.end() && (monthly || weekly); ++at) {
    ++buckets;
    monthly &= profile::BucketOf(at->first, Grain::kMonth) == at->first;
    weekly &= (at->first - profile.dated()->first) % profile::LengthOf(Grain::kWeek) == 0;
  }
  if (buckets < 2) return Grain::kDay;
  return monthly ? Grain::kMonth : weekly ? Grain::kWeek : Grain::kDay;
}

std::optional<Bucket> NewestBucket(const profile::RelationProfile& profile) {
  auto at = profile.slices.upper_bound(profile.as_of);
  if (at == profile.dated()) return std::nullopt;
  const Seconds silence = LongSilence(CadenceOf(profile));
  std::int64_t stray_rows = 0;
  Bucket newest = std::prev(at)->first;
  for (--at; at != profile.dated(); --at) {
    stray_rows += at->second->rows;
    if (stray_rows * 1000 > profile.whole().rows && stray_rows > 3) break;
    const auto before = std::prev(at);
    if (at->first - before->first > silence && stray_rows * 10 <= before->second->rows) {
      newest = before->first;
    }
  }
  return newest;
}

int Timeline::Period() const {
  if (grain == Grain::kHour) return size() > 15 * 24 ? 7 * 24 : 24;
  if (grain == Grain::kMonth) return size() > 24 ? 12 : 1;
  return grain == Grain::kDay ? 7 : 1;
}

double Timeline::UsualRows() const {
  std::vector<double> rows;
  for (const profile::Slice* slice : slices) {
    if (slice != nullptr) rows.push_back(static_cast<double>(slice->rows));
  }
  return Median(std::move(rows));
}

Timeline MakeTimeline(const profile::RelationProfile& profile, int most) {
  Timeline timeline{CadenceOf(profile)};
  const std::optional<Bucket> newest = NewestBucket(profile);
  if (!newest) return timeline;
  auto first = profile.slices.find(*newest);
  while (first != profile.dated()) {
    const Seconds gap = first->first - std::prev(first)->first;
    const Seconds span = *newest - std::prev(first)->first;
    if (gap > LongSilence(timeline.grain) || span / profile::LengthOf(timeline.grain) >= most)
      break;
    --first;
  }
  for (Bucket at = first->first; at <= *newest; at = profile::Advance(at, timeline.grain)) {
    timeline.buckets.push_back(at);
    timeline.slices.push_back(profile.Find(at));
  }
  return timeline;
}

int WindowOf(Grain grain) { return grain == Grain::kHour ? 5 * 7 * 24 : 16 * 7; }

int LeastHistoryOf(Grain grain) {
  return grain == Grain::kHour ? 48 : grain == Grain::kDay ? 14 : 8;
}

}  // namespace firedamp::drift
