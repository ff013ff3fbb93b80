#include "eval/backtest.hpp"

#include "cause/investigate.hpp"
#include "drift/timeline.hpp"

namespace firedamp::eval {
namespace {

using profile::Grain;

// The ends of the last `most` days, or coarser steps, that the inputs filled. Oldest first.
std::vector<profile::Seconds> CheckTimes(const ProjectState& state, int most, Grain& step) {
  std::optional<profile::Seconds> last;
  step = Grain::kMonth;
  for (const auto& [id, profile] : state.profiles) {
    const std::optional<Span> span = LatestFullSpan(profile);
    if (!span || !state.graph[id].parents.empty()) continue;
    const bool is_fed = state.graph[id].kind != dbt::Kind::kModel;
    if (!is_fed && profile.whole().rows < 2 * std::ssize(profile.slices)) continue;  // A calendar.
    last = std::max(last, std::optional(span->to));
    step = std::min(step, std::max(Grain::kDay, drift::CadenceOf(profile)));
  }
  std::vector<profile::Seconds> times;
  for (int back = most; last && back >= 0; --back)
    times.push_back(profile::Advance(*last, step, -back));
  return times;
}

bool JudgedAnArrival(const cause::Findings& findings) {
  return std::ranges::any_of(findings.assessments,
                             [](const auto& entry) { return !entry.second.unusual.empty(); });
}

}  // namespace

std::optional<Span> LatestFullSpan(const profile::RelationProfile& profile) {
  const drift::Timeline timeline = drift::MakeTimeline(profile, drift::WindowOf(Grain::kHour));
  for (int at = timeline.size() - 1; at >= 0; --at) {
    const profile::Slice* slice = timeline.slices[at];
    if (slice == nullptr || 2.0 * slice->rows < timeline.UsualRows()) continue;
    Span span{timeline.buckets[at], timeline.EndOf(at)};
    if (timeline.grain == Grain::kHour) {
      span.to = profile::BucketOf(span.to, Grain::kDay);
      span.from = span.to - profile::kDay;
    }
    if (span.to <= profile.as_of) return span;
  }
  return std::nullopt;
}

Json Backtest(const ProjectState& state, const config::Config& config, int most,
              Progress& progress) {
  Grain step = Grain::kDay;
  const std::vector<profile::Seconds> times = CheckTimes(state, most, step);
  std::map<std::string, int> counts = {{"judged", 0}, {"alarmed", 0}, {"warned", 0}};
  Json days = Json::array();
  cause::IncidentLog ledger;
  std::map<std::string, drift::Habits> habits;
  Profiles before = times.empty() ? Profiles() : AsItStood(state, times[0]);
  for (const auto& [id, profile] : before) habits[id] = drift::Learn({}, nullptr, profile);
  if (!times.empty()) progress.Stage("Checking the past, a day at a time", times.size() - 1);
  for (std::size_t run = 1; run < times.size(); ++run) {
    Profiles now = AsItStood(state, times[run]);
    cause::Observations observations = Observe({state.graph, before}, {state.graph, now});
    for (const auto& [id, profile] : now) {
      observations[id].habits = habits[id];
      habits[id] = drift::Learn(habits[id], &before.at(id), profile);
    }
    cause::Findings findings = cause::Investigate(state.graph, observations, config, ledger);
    cause::Advance(ledger, findings, observations, {static_cast<std::int64_t>(run)});
    before = std::move(now);
    progress.Step();
    if (!JudgedAnArrival(findings)) continue;
    ++counts["judged"];
    Alarms opened;
    std::ranges::copy_if(findings.incidents, std::back_inserter(opened),
                         [](const auto& incident) { return incident.state == cause::State::kNew; });
    if (opened.empty()) continue;
    const auto worst = std::ranges::max(opened, {}, &cause::Headline::severity).severity;
    ++counts[worst >= drift::Severity::kHigh ? "alarmed" : "warned"];
    days.push_back({{"day", profile::Label(times[run - 1], step)}, {"incidents", ToJson(opened)}});
  }
  Json result = counts;
  result["step"] = config::kGrainNames[static_cast<int>(step)];
  result["days"] = std::move(days);
  return result;
}

}  // namespace firedamp::eval
