#include "drift/assess.hpp"

#include "drift/arrivals.hpp"
#include "drift/changepoint.hpp"
#include "drift/compare.hpp"
#include "drift/fields.hpp"
#include "drift/freshness.hpp"
#include "drift/rewrites.hpp"
#include "drift/segments.hpp"
#include "drift/stopped_updates.hpp"

namespace firedamp::drift {
namespace {

// The share of runs in which some ordinary metric, anywhere in the project, may look unusual.
constexpr double kFalseAlarmsPerRun = 0.02;
constexpr double kMetricsPerColumn = 3;

// A first run cannot tell which columns mature, so where some seem to, all may.
void AllowForUnfinishedRows(const Subject& subject, Assessment& assessment) {
  if (!(subject.upstream ? subject.upstream->matures : LooksUnfinished(subject.current))) return;
  for (const profile::Column& column : subject.current.layout.columns)
    assessment.moves_since[column.name] = profile::kWhole;
  if (subject.upstream) return;
  assessment.not_judged.emplace_back(
      kRows, "Its rows seem to change as they age, so only gross faults show before the next run.");
}

}  // namespace

bool Marks::Suspects(const std::string& column, Bucket bucket) const {
  const auto found = suspect.find(column);
  return found != suspect.end() && found->second.contains(bucket);
}

void Marks::ClearRepaired(const std::set<Bucket>& ordinary) {
  for (auto& [column, buckets] : suspect)
    std::erase_if(buckets, [&](Bucket bucket) { return ordinary.contains(bucket); });
  std::erase_if(suspect, [](const auto& entry) { return entry.second.empty(); });
}

bool Assessment::Matures(const std::string& column, Bucket bucket) const {
  const auto since = moves_since.find(column);
  return since != moves_since.end() && (!profile::IsDated(bucket) || bucket >= since->second);
}

Triangle TriangleOf(const Subject& subject, const profile::RelationProfile* reference) {
  if (!subject.earlier.empty() || reference == nullptr) return subject.earlier;
  Diagonal diagonal{reference->as_of};
  auto at = reference->slices.upper_bound(NewestBucket(*reference).value_or(profile::kUndated));
  for (int left = BucketsOfDiagonal(reference->layout.grain); left > 0 && at != reference->dated();
       --left) {
    diagonal.slices.insert(*--at);
  }
  return {diagonal};
}

std::map<std::string, Bucket> MovingColumnsOf(const Subject& subject,
                                              const profile::RelationProfile& reference) {
  // A seed changes only when someone edits it.
  if (!subject.freshness && !subject.upstream) return {};
  const bool aged = subject.project_moved_on || TimePassed(reference, subject.current);
  return MovingColumns(subject.habits, aged ? EditsBetween(reference, subject.current) : Edits{},
                       reference, subject.settings.late_days);
}

double RarityFor(std::size_t columns) {
  return kFalseAlarmsPerRun / (kMetricsPerColumn * std::max<std::size_t>(columns, 30));
}

Assessment Assess(const Subject& subject) {
  const profile::RelationProfile& current = subject.current;
  Assessment assessment{.grain = CadenceOf(current)};
  const auto keep = [&](std::vector<Signal> signals) {
    std::move(signals.begin(), signals.end(), std::back_inserter(assessment.signals));
  };
  std::optional<profile::RelationProfile> reference;
  if (subject.reference != nullptr) {
    reference = profile::Rearranged(*subject.reference, current.layout);
    SignalList signals(Basis::kRewritten, subject.settings);
    CompareLayouts(subject.reference->layout, current.layout, signals);
    JudgeRewrites(subject, *reference, signals, assessment);
    keep(signals.Take());
    assessment.judged = true;
    if (!reference->layout.SameAxis(current.layout)) reference.reset();
  } else {
    assessment.not_judged.emplace_back(
        kRows, "Changes to rows that were there before can be seen from the next run on.");
    AllowForUnfinishedRows(subject, assessment);
  }
  if (!current.layout.day_column.empty()) {
    keep(JudgeArrivals(subject, reference ? &*reference : nullptr, assessment));
  }
  if (reference) keep(FindStoppedUpdates(subject, *reference, assessment));
  if (subject.baseline != config::Baseline::kPrevious) keep(JudgeFreshness(subject, assessment));
  if (subject.baseline == config::Baseline::kChangepoint)
    keep(FindChangepoints(subject, assessment));
  JudgeSegments(subject, assessment);
  AttributeToFields(subject, assessment);
  return assessment;
}

}  // namespace firedamp::drift
