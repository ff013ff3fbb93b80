#include "drift/bucket_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "drift/statistics.hpp"

namespace firedamp::drift {
namespace {

using Stage = BucketPlan::Stage;

constexpr int kJudgedOnFirstRun = 14;

// The buckets that the previous run looked for and did not find, up to the newest.
std::set<Bucket> NewBuckets(const Subject& subject, const profile::RelationProfile* reference,
                            const Assessment& assessment) {
  std::set<Bucket> buckets;
  const std::optional<Bucket> newest = NewestBucket(subject.current);
  if (reference == nullptr || !newest || !NewestBucket(*reference)) return buckets;
  for (const Bucket bucket : assessment.ordinary) {
    if (profile::IsDated(bucket) && bucket >= reference->scanned_from && bucket <= *newest &&
        reference->Find(bucket) == nullptr) {
      buckets.insert(bucket);
    }
  }
  return buckets;
}

// Long enough for the oldest new bucket to have a whole window before it.
int BucketsNeeded(const Subject& subject, const std::set<Bucket>& arrived, Grain grain) {
  std::size_t suspect = 0;
  for (const auto& [column, buckets] : subject.marks.suspect)
    suspect = std::max(suspect, buckets.size());
  const Seconds span =
      arrived.empty() ? 0 : NewestBucket(subject.current).value_or(0) - *arrived.begin();
  return WindowOf(grain) + static_cast<int>(suspect) +
         static_cast<int>(span / profile::LengthOf(grain));
}

// An old extract whose last bucket stops well before the usual time was cut there, and never
// closed.
bool WasCutShort(const Subject& subject, const Timeline& timeline) {
  const int last = timeline.size() - 1;
  const Seconds length = profile::LengthOf(timeline.grain);
  if (subject.current.as_of - timeline.EndOf(last) < 7 * length) return false;
  const int day = subject.current.layout.Find(subject.current.layout.day_column);
  std::vector<double> ends;
  for (int at = 0; at <= last; ++at) {
    if (timeline.slices[at] == nullptr) continue;
    const double latest = timeline.slices[at]->columns[day].max;
    if (!std::isnan(latest)) ends.push_back(latest - timeline.buckets[at]);
  }
  return !ends.empty() && ends.back() < Median(ends) - length / 8.0;
}

void MarkLoading(const Subject& subject, const profile::RelationProfile* reference,
                 BucketPlan& plan, Assessment& assessment) {
  const Timeline& timeline = plan.timeline;
  const int last = timeline.size() - 1;
  Seconds until = subject.current.as_of;
  if (subject.upstream) {
    until = std::min(until, subject.upstream->complete_until.value_or(until));
  } else if (reference == nullptr && WasCutShort(subject, timeline)) {
    until = timeline.buckets[last];
  }
  assessment.complete_until = std::min(until, timeline.EndOf(last));
  int at = last;
  for (; at >= 0 && timeline.EndOf(at) > until; --at) plan.entries[at].loading = true;
  const Triangle triangle = TriangleOf(subject, reference);
  const BucketsByColumn& suspect = subject.marks.suspect;
  const std::set<Bucket> flagged = suspect.contains(kRows) ? suspect.at(kRows) : std::set<Bucket>();
  for (const Seconds clock = ClockOf(subject.current); at >= 0 && !subject.upstream; --at) {
    const double completeness = UsualCompleteness(triangle, subject.current, timeline.grain,
                                                  clock - timeline.buckets[at], flagged);
    if (completeness > 1 - subject.settings.thresholds.row_count / 2) break;
    plan.entries[at].completeness = completeness;
    assessment.complete_until = timeline.buckets[at];
    assessment.fills_late = true;
  }
}

void MarkJudged(const Subject& subject, const profile::RelationProfile* reference,
                const std::set<Bucket>& arrived, const Assessment& assessment, BucketPlan& plan) {
  const Timeline& timeline = plan.timeline;
  const int size = timeline.size();
  int last_closed = size - 1;
  while (last_closed > 0 && plan.entries[last_closed].loading) --last_closed;
  const Bucket newest_before = reference == nullptr
                                   ? profile::kUndated
                                   : NewestBucket(*reference).value_or(profile::kUndated);
  for (int at = 0; at < size; ++at) {
    const Bucket bucket = timeline.buckets[at];
    Stage& stage = plan.entries[at].stage;
    if (reference == nullptr || !profile::IsDated(newest_before)) {
      if (at >= size - kJudgedOnFirstRun)
        stage = at >= last_closed ? Stage::kJudged : Stage::kProvisional;
      continue;
    }
    if (bucket < reference->dated()->first) continue;
    plan.new_buckets += arrived.contains(bucket) ? 1 : 0;
    const bool recent = bucket >= newest_before - subject.settings.late_days * profile::kDay;
    const bool skipped = bucket > newest_before && timeline.slices[at] == nullptr;
    const bool has_closed = bucket == newest_before && timeline.EndOf(at) > reference->as_of &&
                            !plan.entries[at].loading &&
                            reference->Find(timeline.EndOf(at)) == nullptr;
    if ((assessment.ordinary.contains(bucket) && recent) || arrived.contains(bucket) || skipped ||
        has_closed || (subject.marks.under_watch && at >= last_closed)) {
      stage = Stage::kJudged;
    }
  }
}

// Leaves out the buckets that have too little behind them, and says so.
void RequireHistory(BucketPlan& plan, Assessment& assessment) {
  const Timeline& timeline = plan.timeline;
  const int needed = LeastHistoryOf(timeline.grain);
  const std::string& unit = config::kGrainNames[static_cast<int>(timeline.grain)];
  int behind = 0;
  for (int at = 0; at < timeline.size(); ++at) {
    BucketPlan::Entry& entry = plan.entries[at];
    const std::string label = profile::Label(timeline.buckets[at], timeline.grain);
    const bool reported =
        entry.stage == Stage::kJudged && at == timeline.size() - 1 && !plan.backwards;
    if (behind < needed) entry.stage = Stage::kHistory;
    if (reported && behind < needed) {
      assessment.not_judged.emplace_back(
          kRows, fmt::format("Too little history to judge {}: it has {} before it, and needs {}.",
                             label, Count(behind, unit), needed));
    } else if (reported && entry.loading) {
      assessment.not_judged.emplace_back(
          kRows, fmt::format("{} is still loading, so its volume is not judged yet.", label));
    }
    assessment.judged |= entry.stage == Stage::kJudged;
    behind += timeline.slices[at] == nullptr ? 0 : 1;
  }
}

// Buckets older than all that was known have no past, so they are judged by what follows them.
BucketPlan Backwards(const BucketPlan& forwards, const std::set<Bucket>& arrived,
                     Bucket first_known) {
  BucketPlan plan{.timeline = {forwards.timeline.grain}, .backwards = true};
  for (int at = forwards.timeline.size() - 1; at >= 0; --at) {
    const Bucket bucket = forwards.timeline.buckets[at];
    plan.timeline.buckets.push_back(bucket);
    plan.timeline.slices.push_back(forwards.timeline.slices[at]);
    BucketPlan::Entry& entry = plan.entries.emplace_back(forwards.entries[at]);
    // The backfill may start in mid-bucket, and need not have reached the known buckets yet.
    if (bucket < first_known) entry.loading = at == 0 || !arrived.contains(bucket);
    const bool is_new = bucket < first_known && arrived.contains(bucket);
    entry.stage = is_new ? Stage::kJudged : Stage::kHistory;
    plan.new_buckets += is_new ? 1 : 0;
  }
  return plan;
}

void NoteUnjudged(std::set<Bucket> arrived, const std::vector<BucketPlan>& plans,
                  Assessment& assessment) {
  for (const BucketPlan& plan : plans) {
    for (int at = 0; at < plan.timeline.size(); ++at) {
      if (plan.entries[at].stage == Stage::kJudged) arrived.erase(plan.timeline.buckets[at]);
    }
  }
  arrived.erase(plans.front().timeline.buckets.back());  // RequireHistory speaks for the newest.
  if (arrived.empty()) return;
  const Grain grain = assessment.grain;
  const std::string first = profile::Label(*arrived.begin(), grain);
  assessment.not_judged.emplace_back(
      kRows,
      fmt::format(
          "Too little history to judge {} ({}).",
          Count(std::ssize(arrived), "new " + config::kGrainNames[static_cast<int>(grain)]),
          arrived.size() == 1 ? first : first + " to " + profile::Label(*arrived.rbegin(), grain)));
}

}  // namespace

std::vector<BucketPlan> PlanBuckets(const Subject& subject,
                                    const profile::RelationProfile* reference,
                                    Assessment& assessment) {
  const std::set<Bucket> arrived = NewBuckets(subject, reference, assessment);
  BucketPlan plan{MakeTimeline(subject.current, BucketsNeeded(subject, arrived, assessment.grain))};
  Timeline& timeline = plan.timeline;
  if (timeline.size() == 0) return {plan};
  plan.entries.resize(timeline.size());
  MarkLoading(subject, reference, plan, assessment);
  // A calendar or a forecast is written ahead of time, and does not arrive.
  const bool written_ahead = timeline.UsualRows() < 2 &&
                             subject.current.Find(timeline.EndOf(timeline.size() - 1)) != nullptr;
  if (written_ahead || subject.baseline == config::Baseline::kPrevious) return {plan};
  MarkJudged(subject, reference, arrived, assessment, plan);
  RequireHistory(plan, assessment);
  // History that was rewritten in this same run is learned from as it used to be.
  for (int at = 0; at < timeline.size() && reference != nullptr; ++at) {
    if (!assessment.rewritten.contains(timeline.buckets[at])) continue;
    if (plan.entries[at].stage == Stage::kHistory) {
      timeline.slices[at] = reference->Find(timeline.buckets[at]);
    }
  }
  std::vector<BucketPlan> plans = {plan};
  if (reference != nullptr && !arrived.empty() && *arrived.begin() < reference->dated()->first) {
    plans.push_back(Backwards(plan, arrived, reference->dated()->first));
    RequireHistory(plans.back(), assessment);
  }
  NoteUnjudged(arrived, plans, assessment);
  return plans;
}

}  // namespace firedamp::drift
