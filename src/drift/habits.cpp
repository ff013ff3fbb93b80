#include "drift/habits.hpp"

#include <algorithm>

#include "drift/columns.hpp"
#include "drift/statistics.hpp"

namespace firedamp::drift {
namespace {

constexpr std::size_t kRunsRemembered = 14;
constexpr int kOldestAge = 7;

template <typename Value>
void Append(std::vector<Value>& recent, Value value) {
  recent.push_back(value);
  if (recent.size() > kRunsRemembered) recent.erase(recent.begin());
}

}  // namespace

Habits Learn(Habits habits, const profile::RelationProfile* previous,
             const profile::RelationProfile& current) {
  if (previous != nullptr && !previous->layout.SameAxis(current.layout)) habits = {};
  if (current.layout.day_column.empty()) {
    const std::int64_t gain =
        previous == nullptr ? 0 : current.whole().rows - previous->whole().rows;
    if (gain > 0) Append(habits.gains, gain);
    return habits;
  }
  const Timeline timeline = MakeTimeline(current, WindowOf(current.layout.grain));
  if (timeline.size() == 0) return habits;
  const Seconds lag = current.as_of - timeline.EndOf(timeline.size() - 1);
  const Seconds allowed =
      std::max(profile::kDay, 3 * profile::LengthOf(timeline.grain)) + OrdinaryGap(timeline);
  const bool advanced = previous == nullptr || NewestBucket(*previous) < timeline.buckets.back();
  if (advanced && lag <= allowed) Append(habits.lags, lag);

  int at = timeline.size() - (lag < 0 ? 2 : 1);
  for (int age = 0; age <= kOldestAge && at >= 0; ++age, --at) {
    if (timeline.slices[at] == nullptr) continue;
    habits.rows_by_age[timeline.buckets[at]].try_emplace(age, timeline.slices[at]->rows);
  }
  while (habits.rows_by_age.size() > kRunsRemembered + kOldestAge) {
    habits.rows_by_age.erase(habits.rows_by_age.begin());
  }
  return habits;
}

double UsualCompleteness(const Habits& habits, const Timeline& timeline, int age) {
  std::vector<double> shares;
  for (int at = 0; at < timeline.size() - 1 - age; ++at) {
    const auto seen = habits.rows_by_age.find(timeline.buckets[at]);
    if (seen == habits.rows_by_age.end() || timeline.slices[at] == nullptr) continue;
    if (const auto rows = seen->second.find(age); rows != seen->second.end()) {
      shares.push_back(static_cast<double>(rows->second) / timeline.slices[at]->rows);
    }
  }
  return shares.empty() ? 1 : std::min(1.0, Median(std::move(shares)));
}

Seconds OrdinaryGap(const Timeline& timeline) {
  int longest = 0;
  int empty = 0;
  for (const profile::Slice* slice : timeline.slices) {
    empty = slice == nullptr ? empty + 1 : 0;
    longest = std::max(longest, empty);
  }
  // Where rows are few and their number varies, chance alone leaves buckets empty.
  const double usual = timeline.UsualRows();
  const bool sparse = usual < 8 && std::any_of(
                                       timeline.slices.begin(), timeline.slices.end(),
                                       [&](const profile::Slice* slice) {
                                         return slice == nullptr || slice->rows != usual;
                                       });
  return (sparse ? 2 * longest + 3 : longest + longest / 2) * profile::LengthOf(timeline.grain);
}

bool GrewSteadily(const Habits& habits, const profile::Slice& before, const profile::Slice& after) {
  const auto gain = static_cast<double>(after.rows - before.rows);
  if (gain <= 0 || GrewByCopies(before, after)) return false;
  if (habits.gains.size() < 2) return gain <= before.rows / 2.0;
  // A weekend or a missed run makes one gain of several.
  return gain <= 5 * Median({habits.gains.begin(), habits.gains.end()}) + 10;
}

}  // namespace firedamp::drift
