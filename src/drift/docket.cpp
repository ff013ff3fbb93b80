#include "drift/docket.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "drift/statistics.hpp"

namespace firedamp::drift {
namespace {

using Stage = Docket::Stage;

constexpr int kRehearsed = 14;
constexpr int kMostJudged = 60;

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

void MarkLoading(const Subject& subject, bool first_run, Docket& docket, Assessment& assessment) {
  const Timeline& timeline = docket.timeline;
  const int last = timeline.size() - 1;
  Seconds until = subject.current.as_of;
  if (subject.upstream) {
    until = std::min(until, subject.upstream->complete_until.value_or(until));
  } else if (first_run && WasCutShort(subject, timeline)) {
    until = timeline.buckets[last];
  }
  assessment.complete_until = std::min(until, timeline.EndOf(last));
  int at = last;
  for (; at >= 0 && timeline.EndOf(at) > until; --at) docket.entries[at].loading = true;
  for (int age = 0; at >= 0 && !subject.upstream; --at, ++age) {
    const double completeness = UsualCompleteness(subject.habits, timeline, age);
    if (completeness > 1 - subject.settings.thresholds.row_count / 2) break;
    docket.entries[at].completeness = completeness;
    assessment.complete_until = timeline.buckets[at];
    assessment.fills_late = true;
  }
}

void MarkJudged(const Subject& subject, const profile::RelationProfile* reference,
                const Assessment& assessment, Docket& docket) {
  const Timeline& timeline = docket.timeline;
  const int size = timeline.size();
  int last_closed = size - 1;
  while (last_closed > 0 && docket.entries[last_closed].loading) --last_closed;
  const Bucket newest_before = reference == nullptr
                                   ? profile::kUndated
                                   : NewestBucket(*reference).value_or(profile::kUndated);
  for (int at = std::max(0, size - kMostJudged); at < size; ++at) {
    const Bucket bucket = timeline.buckets[at];
    Stage& stage = docket.entries[at].stage;
    if (!profile::IsDated(newest_before)) {
      if (at >= size - kRehearsed) stage = at >= last_closed ? Stage::kJudged : Stage::kRehearsal;
      continue;
    }
    const bool recent = bucket >= newest_before - subject.settings.late_days * profile::kDay;
    const bool skipped = bucket > newest_before && timeline.slices[at] == nullptr;
    const bool has_closed = bucket == newest_before && timeline.EndOf(at) > reference->as_of &&
                            !docket.entries[at].loading &&
                            reference->Find(timeline.EndOf(at)) == nullptr;
    if ((assessment.ordinary.contains(bucket) && recent) || skipped || has_closed ||
        (subject.marks.under_watch && at >= last_closed)) {
      stage = Stage::kJudged;
    }
  }
}

// Leaves out the buckets that have too little behind them, and says so.
void RequireHistory(Docket& docket, Assessment& assessment) {
  const Timeline& timeline = docket.timeline;
  const int needed = LeastHistoryOf(timeline.grain);
  const std::string& unit = config::kGrainNames[static_cast<int>(timeline.grain)];
  int behind = 0;
  for (int at = 0; at < timeline.size(); ++at) {
    Docket::Entry& entry = docket.entries[at];
    const std::string label = profile::Label(timeline.buckets[at], timeline.grain);
    const bool reported = entry.stage == Stage::kJudged && at == timeline.size() - 1;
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

}  // namespace

Docket MakeDocket(const Subject& subject, const profile::RelationProfile* reference,
                  Assessment& assessment) {
  std::size_t suspect = 0;
  for (const auto& [column, buckets] : subject.marks.suspect)
    suspect = std::max(suspect, buckets.size());
  Docket docket{
      MakeTimeline(subject.current, WindowOf(assessment.grain) + static_cast<int>(suspect))};
  Timeline& timeline = docket.timeline;
  if (timeline.size() == 0) return docket;
  docket.entries.resize(timeline.size());
  MarkLoading(subject, reference == nullptr, docket, assessment);
  // A calendar or a forecast is written ahead of time, and does not arrive.
  const bool written_ahead = timeline.UsualRows() < 2 &&
                             subject.current.Find(timeline.EndOf(timeline.size() - 1)) != nullptr;
  if (written_ahead || subject.baseline == config::Baseline::kPrevious) return docket;
  MarkJudged(subject, reference, assessment, docket);
  RequireHistory(docket, assessment);
  // History that was rewritten in this same run is learned from as it used to be.
  for (int at = 0; at < timeline.size() && reference != nullptr; ++at) {
    if (!assessment.rewritten.contains(timeline.buckets[at])) continue;
    if (docket.entries[at].stage == Stage::kHistory) {
      timeline.slices[at] = reference->Find(timeline.buckets[at]);
    }
  }
  return docket;
}

}  // namespace firedamp::drift
