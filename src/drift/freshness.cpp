#include "drift/freshness.hpp"

#include <algorithm>

namespace firedamp::drift {
namespace {

constexpr int kFewestBucketsOfFeed = 3;

Reading InHours(Seconds allowed, Seconds age) {
  return {.baseline = static_cast<double>(allowed) / profile::kHour,
          .current = static_cast<double>(age) / profile::kHour};
}

// When the newest row came to be, as near as the profile says.
std::optional<Seconds> NewestRow(const Subject& subject, const Timeline& timeline) {
  const profile::RelationProfile& current = subject.current;
  const int day = current.layout.Find(current.layout.day_column);
  const int named = current.layout.Find(subject.freshness->column);
  if (named >= 0 && named != day && current.layout.columns[named].kind == profile::Kind::kTime) {
    const double latest = current.whole().columns[named].max;
    if (!std::isnan(latest)) return static_cast<Seconds>(latest);
  }
  if (timeline.size() == 0) return std::nullopt;
  const profile::ColumnStats& stats = timeline.slices.back()->columns[day];
  const bool has_time_of_day = current.layout.columns[day].kind == profile::Kind::kTime &&
                               current.layout.time_zone == "UTC" &&
                               stats.max > timeline.buckets.back();
  return has_time_of_day ? static_cast<Seconds>(stats.max) : timeline.EndOf(timeline.size() - 1);
}

}  // namespace

std::vector<Signal> JudgeFreshness(const Subject& subject, Assessment& assessment) {
  if (!subject.freshness) return {};
  const Timeline timeline = MakeTimeline(subject.current, WindowOf(assessment.grain));
  const Bucket missing =
      timeline.size() == 0 ? profile::kWhole : timeline.EndOf(timeline.size() - 1);
  const auto accepted = subject.marks.accepted.find(kRows);
  if (accepted != subject.marks.accepted.end() && accepted->second >= missing) return {};
  SignalList signals(Basis::kArrival, subject.settings);
  const Freshness& limits = *subject.freshness;
  Seconds now = subject.current.as_of;

  if (limits.warning_after > 0 || limits.high_after > 0) {
    const std::optional<Seconds> newest = NewestRow(subject, timeline);
    assessment.judged |= newest.has_value();
    if (!newest) {
      assessment.not_judged.emplace_back(kRows,
                                         "Its freshness is configured, but no row has a time.");
    }
    for (const auto& [severity, allowed] : {std::pair{Severity::kWarning, limits.warning_after},
                                            std::pair{Severity::kHigh, limits.high_after}}) {
      if (!newest || allowed == 0 || now - *newest <= allowed) continue;
      signals.AddAs(severity, kRows, Metric::kFreshness, missing, InHours(allowed, now - *newest));
    }
    return signals.Take();
  }

  const std::vector<Seconds>& lags = subject.habits.lags;
  if (lags.empty() || timeline.size() < kFewestBucketsOfFeed) return {};
  // A model is late only if its parents have moved on without it, or have stopped themselves.
  if (subject.upstream && !subject.upstream->stalled) {
    now = std::min(now, subject.upstream->complete_until.value_or(missing) + lags.back());
  }
  const Seconds length = profile::LengthOf(timeline.grain);
  const Seconds usual = *std::max_element(lags.begin(), lags.end());
  // Runs do not start at the same minute every day.
  const Seconds allowed = std::max(length, usual + length * 9 / 10) + OrdinaryGap(timeline);
  if (now - missing >= allowed) {
    signals.AddAs(Severity::kHigh, kRows, Metric::kFreshness, missing,
                  InHours(allowed, subject.current.as_of - missing));
  }
  return signals.Take();
}

}  // namespace firedamp::drift
