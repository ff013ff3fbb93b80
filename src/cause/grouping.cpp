#include "cause/grouping.hpp"

#include <algorithm>

#include "cause/beyond_rows.hpp"
#include "cause/diagnosis.hpp"
#include "cause/reach.hpp"
#include "cause/symptoms.hpp"
#include "drift/timeline.hpp"

namespace firedamp::cause {
namespace {

using drift::Basis;
using drift::kRows;
using profile::kWhole;

// One row can leave a bucket and join another.
constexpr std::size_t kBucketsOfOneRow = 2;
// A fault that begins late in a bucket may show some of its symptoms only in the next.
constexpr int kBucketsToShowAll = 1;

// What was traced to one column, or to the rows, of a root.
struct RootColumn {
  std::string column;
  std::set<Bucket> buckets;
  /// By node position and signal, the buckets whose readings lead here.
  std::map<std::pair<std::size_t, std::size_t>, std::set<Bucket>> readings;
  Diagnosis diagnosis;
  drift::Severity severity = drift::Severity::kNone;  ///< The worst, here or downstream.
  Extent extent;
  bool beyond_rows = false;  ///< No choice of rows from a usual bucket would give it.
};

bool MostlyShared(const std::set<Bucket>& a, const std::set<Bucket>& b) {
  const auto shared =
      std::count_if(a.begin(), a.end(), [&](Bucket bucket) { return b.contains(bucket); });
  return 2 * static_cast<std::size_t>(shared) >= std::max(a.size(), b.size());
}

class IncidentBuilder {
 public:
  IncidentBuilder(const Graph& graph, const Observations& observations,
                  const Assessments& assessments, Tracer& tracer, const std::string& id)
      : graph_(graph),
        assessments_(assessments),
        tracer_(tracer),
        root_(graph[id]),
        observation_(observations.at(id)),
        assessment_(assessments.at(id)) {}

  void Build(std::vector<RootColumn> root_columns, std::vector<Incident>& incidents) {
    std::set<std::string> changed;
    for (const RootColumn& traced : root_columns) changed.insert(traced.column);
    for (RootColumn& traced : root_columns) {
      SettleBuckets(traced);
      const Comparison comparison = ComparisonOf(traced);
      traced.diagnosis = Diagnose(comparison);
      traced.extent = ExtentOf(comparison.signals, traced.diagnosis, changed);
      traced.beyond_rows = IsBeyondRows(comparison, traced.diagnosis);
      updates_stopped_ |= traced.diagnosis.kind == "stopped_updates";
    }
    std::vector<std::vector<RootColumn>> groups;
    for (RootColumn& traced : root_columns) {
      const auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& members) {
        return ShareACause(members.front(), traced);
      });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(std::move(traced));
    }
    for (const std::vector<RootColumn>& group : groups) {
      Incident incident = Assemble(group);
      if (IsOneRow(incident)) continue;
      TraceReach(graph_, incident);
      incidents.push_back(std::move(incident));
    }
  }

 private:
  std::vector<const drift::Signal*> OwnSignals(const RootColumn& traced) const {
    std::vector<const drift::Signal*> signals;
    for (const auto& [key, buckets] : traced.readings) {
      if (graph_.nodes[key.first].id != root_.id) continue;
      const drift::Signal& signal = assessment_.signals[key.second];
      if (signal.column == traced.column) signals.push_back(&signal);
    }
    std::stable_sort(signals.begin(), signals.end(), [](const auto* a, const auto* b) {
      return a->Headline().second.severity > b->Headline().second.severity;
    });
    return signals;
  }

  void SettleBuckets(RootColumn& traced) {
    const std::set<Bucket>& rewritten = tracer_.Rewritten({root_.id, traced.column});
    if (traced.buckets.size() > 1 && !rewritten.contains(kWhole)) traced.buckets.erase(kWhole);
    if (traced.buckets == std::set{kWhole} && !rewritten.empty()) traced.buckets = rewritten;
    // A fault began where the unbroken run of changed buckets did, though only some of them alert.
    for (const Bucket bucket : std::set(traced.buckets)) {
      if (!profile::IsDated(bucket) || rewritten.size() + 2 >= observation_.current.slices.size())
        break;
      for (const int step : {-1, 1}) {
        Bucket next = profile::Advance(bucket, assessment_.grain, step);
        while (rewritten.contains(next) && traced.buckets.insert(next).second) {
          next = profile::Advance(next, assessment_.grain, step);
        }
      }
    }
  }

  bool WasRewritten(const RootColumn& traced) const {
    return std::any_of(traced.buckets.begin(), traced.buckets.end(), [&](Bucket bucket) {
      return bucket == kWhole || assessment_.rewritten.contains(bucket);
    });
  }

  bool WasFlagged(const RootColumn& traced, Bucket bucket) const {
    return traced.buckets.contains(bucket) || assessment_.marks.Suspects(traced.column, bucket);
  }

  // The unbroken run of flagged buckets that leads up to `end`, oldest first.
  std::vector<Bucket> FlaggedJustBefore(const RootColumn& traced, Bucket end) const {
    const auto& slices = observation_.current.slices;
    std::vector<Bucket> run;
    for (auto at = std::reverse_iterator(slices.lower_bound(end));
         at != slices.rend() && profile::IsDated(at->first) && WasFlagged(traced, at->first);
         ++at) {
      run.push_back(at->first);
    }
    std::ranges::reverse(run);
    return run;
  }

  Comparison ComparisonOf(const RootColumn& traced) {
    const profile::RelationProfile& current = observation_.current;
    Comparison comparison{traced.column, {}, current.layout.Find(traced.column)};
    if (comparison.index >= 0) comparison.kind = current.layout.columns[comparison.index].kind;
    comparison.signals = OwnSignals(traced);
    const drift::Signal* lead = comparison.signals.empty() ? nullptr : comparison.signals.front();
    comparison.exact = observation_.reference &&
                       (lead != nullptr ? lead->basis == Basis::kRewritten : WasRewritten(traced));
    const Bucket bucket = lead != nullptr
                              ? lead->Headline().first
                              : *std::next(traced.buckets.begin(), traced.buckets.size() / 2);
    comparison.after = current.Find(bucket);
    if (comparison.exact) {
      if (!reference_) reference_ = profile::Rearranged(*observation_.reference, current.layout);
      comparison.before = reference_->Find(bucket);
    } else if (profile::IsDated(bucket)) {
      // The same weekday before the fault, or failing that the last bucket before it.
      Bucket first = *traced.buckets.upper_bound(profile::kUndated);
      if (const auto earlier = FlaggedJustBefore(traced, first); !earlier.empty())
        first = earlier.front();
      const drift::Seconds week = profile::LengthOf(profile::Grain::kWeek);
      comparison.before = current.Find(bucket - ((bucket - first) / week + 1) * week);
      const auto at = current.slices.lower_bound(first);
      if (comparison.before == nullptr && at != current.dated())
        comparison.before = std::prev(at)->second.get();
    }
    return comparison;
  }

  // Whether `older` was flagged in bucket after bucket before `newer` first was. If the two were
  // one incident, nobody would be told of the new fault.
  bool BeganBefore(const RootColumn& older, const RootColumn& newer) const {
    if (WasRewritten(older) || WasRewritten(newer)) return false;
    const std::vector<Bucket> before = FlaggedJustBefore(older, *newer.buckets.begin());
    const auto first_shared =
        std::ranges::find_if(before, [&](Bucket bucket) { return WasFlagged(newer, bucket); });
    return first_shared - before.begin() > kBucketsToShowAll;
  }

  // In a new bucket, missing or extra rows can unsettle any column. Only a column with a fault of
  // its own, which can be named or is beyond what they could do, is then blamed.
  bool FollowsRows(const RootColumn& rows, const RootColumn& traced) const {
    const std::string& kind = traced.diagnosis.kind;
    const bool many_are_lost = rows.diagnosis.kind == "lost_rows" &&
                               rows.severity >= drift::Severity::kHigh &&
                               !AreApart(rows.extent, traced.extent) && !BeganBefore(rows, traced);
    const bool could_follow = kind == "unknown" || kind == "time_shift" ||
                              kind == "lost_precision" || (kind == "unit_change" && many_are_lost);
    return rows.column == kRows && !WasRewritten(traced) && could_follow && !traced.beyond_rows &&
           !BeganBefore(traced, rows) &&
           std::includes(rows.buckets.begin(), rows.buckets.end(), traced.buckets.begin(),
                         traced.buckets.end());
  }

  bool ShareACause(const RootColumn& first, const RootColumn& other) const {
    if (tracer_.CodeChanged(root_.id) || FollowsRows(first, other)) return true;
    // Without updates, the new rows of every column that matures stay unfinished too.
    const auto has_stopped = [&](const RootColumn& traced) {
      return updates_stopped_ && assessment_.moves_since.contains(traced.column) &&
             traced.column != kRows && !WasRewritten(traced);
    };
    if (has_stopped(first) || has_stopped(other)) return has_stopped(first) && has_stopped(other);
    if (!MostlyShared(first.buckets, other.buckets) || AreApart(first.extent, other.extent) ||
        BeganBefore(first, other) || BeganBefore(other, first)) {
      return false;
    }
    if (WasRewritten(other)) return true;
    if (first.column == kRows)
      return std::min(first.severity, other.severity) >= drift::Severity::kHigh;
    // In a new bucket, what cannot be named may be the weather, unless it is gross.
    const auto is_sure = [](const RootColumn& traced) {
      return traced.diagnosis.kind != "unknown" || traced.severity == drift::Severity::kCritical;
    };
    return first.diagnosis.kind == other.diagnosis.kind || (is_sure(first) && is_sure(other));
  }

  // Whether an edited model computes `column` from `from`, and has no edit of its own in it.
  bool IsCollateral(const std::string& column, const std::string& from) const {
    if (!tracer_.CodeChanged(root_.id) || column == from || from == kRows) return false;
    const auto& before = observation_.reference_recipe->steps;
    const auto& now = root_.recipe.steps;
    if (!before.contains(column) || !now.contains(column) || !now.contains(from)) return false;
    std::set<std::string> explained = before.at(column);
    explained.insert(now.at(from).begin(), now.at(from).end());
    const std::set<std::string>& steps = now.at(column);
    return steps != before.at(column) && steps.size() > now.at(from).size() &&
           std::includes(explained.begin(), explained.end(), steps.begin(), steps.end());
  }

  std::vector<Evidence> EvidenceOf(const std::vector<RootColumn>& group) const {
    std::map<std::pair<std::size_t, std::size_t>, std::set<Bucket>> readings;
    for (const RootColumn& traced : group) {
      for (const auto& [key, buckets] : traced.readings)
        readings[key].insert(buckets.begin(), buckets.end());
    }
    std::vector<Evidence> evidence;
    for (const auto& [key, buckets] : readings) {
      const std::string& id = graph_.nodes[key.first].id;
      drift::Signal signal = assessments_.at(id).signals[key.second];
      std::erase_if(signal.readings,
                    [&kept = buckets](const auto& entry) { return !kept.contains(entry.first); });
      evidence.push_back({id, std::move(signal)});
    }
    const auto rank = [&](const Evidence& item) {
      return std::pair{graph_.positions.at(item.node),
                       -static_cast<int>(item.signal.Headline().second.severity)};
    };
    std::stable_sort(evidence.begin(), evidence.end(),
                     [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    return evidence;
  }

  Incident Assemble(const std::vector<RootColumn>& group) const {
    Incident incident;
    incident.root = root_.name;
    incident.root_id = root_.id;
    incident.code_changed = tracer_.CodeChanged(root_.id);
    incident.grain = assessment_.grain;
    incident.evidence = EvidenceOf(group);
    incident.basis = Basis::kChangepoint;
    for (const Evidence& evidence : incident.evidence) {
      incident.severity = std::max(incident.severity, evidence.signal.Headline().second.severity);
      if (evidence.signal.basis == Basis::kArrival) incident.basis = Basis::kArrival;
    }
    const RootColumn* diagnosed = &group.front();
    std::vector<Diagnosis> symptoms;
    if (diagnosed->column == kRows && diagnosed->severity >= drift::Severity::kHigh)
      symptoms.push_back(diagnosed->diagnosis);
    for (const RootColumn& traced : group) {
      incident.buckets.insert(traced.buckets.begin(), traced.buckets.end());
      if (WasRewritten(traced) && traced.diagnosis.kind != "stopped_feed")
        incident.basis = Basis::kRewritten;
      const auto causes_it = [&](const RootColumn& other) {
        return IsCollateral(traced.column, other.column);
      };
      // Beside a fault in a new bucket, what is only a little unusual is not a part of it.
      const bool is_bystander = traced.severity < drift::Severity::kHigh &&
                                !incident.code_changed && !WasRewritten(traced) &&
                                incident.severity >= drift::Severity::kHigh;
      if (traced.column == kRows || is_bystander || FollowsRows(group.front(), traced) ||
          std::any_of(group.begin(), group.end(), causes_it)) {
        continue;
      }
      const bool says_more =
          traced.diagnosis.kind == "stopped_updates" ||
          (diagnosed->diagnosis.kind == "unknown" && traced.diagnosis.kind != "unknown");
      if (incident.columns.empty() || says_more) diagnosed = &traced;
      incident.columns.push_back(traced.column);
      symptoms.push_back(traced.diagnosis);
    }
    incident.diagnosis = incident.code_changed ? diagnosed->diagnosis
                                               : WithOtherSymptoms(diagnosed->diagnosis, symptoms);
    const auto first_dated = incident.buckets.upper_bound(profile::kUndated);
    incident.since = first_dated == incident.buckets.end() ? kWhole : *first_dated;
    return incident;
  }

  // One row in a tiny bucket is no alarm, however an aggregate magnifies it. The exception is a
  // table with one row in each bucket, where that row is all there is to watch.
  bool IsOneRow(const Incident& incident) const {
    if (incident.code_changed || incident.basis != Basis::kRewritten ||
        incident.buckets.size() > kBucketsOfOneRow) {
      return false;
    }
    for (const Bucket bucket : incident.buckets) {
      const auto rewrite = assessment_.rewritten.find(bucket);
      if (rewrite == assessment_.rewritten.end() || !rewrite->second.one_row) return false;
    }
    for (const Evidence& evidence : incident.evidence) {
      const auto& readings = evidence.signal.readings;
      const auto is_tiny = [](const auto& entry) { return entry.second.tiny; };
      if (readings.size() > kBucketsOfOneRow ||
          !std::all_of(readings.begin(), readings.end(), is_tiny))
        return false;
    }
    const profile::RelationProfile& before = *observation_.reference;
    const auto buckets =
        std::max<std::int64_t>(1, std::distance(before.dated(), before.slices.end()));
    return before.whole().rows != buckets;
  }

  const Graph& graph_;
  const Assessments& assessments_;
  Tracer& tracer_;
  const Node& root_;
  const Observation& observation_;
  const drift::Assessment& assessment_;
  std::optional<profile::RelationProfile> reference_;  ///< Arranged like the current profile.
  bool updates_stopped_ = false;
};

// A column that comes, goes or is retyped does so because a parent's did, unless the code changed.
Origins TraceSchemaChange(const Graph& graph, const Assessments& assessments, const Tracer& tracer,
                          const ColumnRef& place, drift::Metric metric) {
  const Node& node = graph[place.node];
  for (const bool by_name : {true, false}) {
    for (const std::string& parent : node.parents) {
      if (!assessments.contains(parent)) continue;
      for (const drift::Signal& signal : assessments.at(parent).signals) {
        const bool related =
            by_name ? signal.column == place.column
                    : node.InputsOf(place.column).contains({parent, signal.column}) ||
                          (metric == drift::Metric::kColumnDropped && !tracer.CodeChanged(node.id));
        if (signal.metric != metric || !related) continue;
        return TraceSchemaChange(graph, assessments, tracer, {parent, signal.column}, metric);
      }
    }
  }
  return {{place, kWhole}};
}

// A feed that stopped stops everything built on it, whatever their calendars.
Origins TraceStop(const Graph& graph, const Observations& observations,
                  const Assessments& assessments, Tracer& tracer, const std::string& id,
                  Bucket bucket) {
  Origins origins;
  for (const std::string& parent : graph[id].parents) {
    if (!assessments.contains(parent)) continue;
    for (const drift::Signal& signal : assessments.at(parent).signals) {
      if (signal.metric != drift::Metric::kFreshness) continue;
      origins.merge(TraceStop(graph, observations, assessments, tracer, parent,
                              signal.readings.begin()->first));
    }
  }
  // A table also ends early when its newest rows are taken away.
  if (origins.empty() && tracer.Rewritten({id, kRows}).contains(bucket))
    origins = tracer.TraceRewrite({id, kRows}, bucket);
  if (!origins.empty()) return origins;
  // A model of a later step, such as delivery, is up to date if no row has taken that step since.
  bool has_nothing_to_take = false;
  for (const ColumnRef& input : graph[id].InputsOf(observations.at(id).current.layout.day_column)) {
    if (!observations.contains(input.node)) continue;
    const profile::RelationProfile& parent = observations.at(input.node).current;
    const int at = parent.layout.Find(input.column);
    if (at < 0 || !assessments.at(input.node).moves_since.contains(input.column) ||
        parent.layout.columns[at].kind != profile::Kind::kTime ||
        input.column == parent.layout.day_column || !(parent.whole().columns[at].max < bucket)) {
      continue;
    }
    has_nothing_to_take = true;
    for (const drift::Signal& signal : assessments.at(input.node).signals) {
      if (signal.column == input.column && signal.metric == drift::Metric::kStoppedUpdates)
        origins.merge(tracer.TraceArrival(input, signal.readings.begin()->first));
    }
  }
  return has_nothing_to_take ? origins : Origins{{{id, kRows}, bucket}};
}

}  // namespace

std::vector<Incident> GroupIntoIncidents(const Graph& graph, const Observations& observations,
                                         const Assessments& assessments, Tracer& tracer) {
  std::map<std::string, std::map<std::string, RootColumn>> root_columns;
  for (const auto& [id, assessment] : assessments) {
    for (std::size_t i = 0; i < assessment.signals.size(); ++i) {
      const drift::Signal& signal = assessment.signals[i];
      const ColumnRef place{id, signal.column};
      for (const auto& [bucket, reading] : signal.readings) {
        const Origins origins =
            drift::IsSchemaChange(signal.metric)
                ? TraceSchemaChange(graph, assessments, tracer, place, signal.metric)
            : signal.metric == drift::Metric::kFreshness
                ? TraceStop(graph, observations, assessments, tracer, id, bucket)
            : signal.basis == Basis::kRewritten ? tracer.TraceRewrite(place, bucket)
                                                : tracer.TraceArrival(place, bucket);
        for (const Origin& origin : origins) {
          RootColumn& traced = root_columns[origin.place.node][origin.place.column];
          traced.column = origin.place.column;
          traced.buckets.insert(origin.bucket);
          traced.severity = std::max(traced.severity, reading.severity);
          traced.readings[{graph.positions.at(id), i}].insert(bucket);
        }
      }
    }
  }
  std::vector<Incident> incidents;
  for (auto& [id, by_column] : root_columns) {
    std::vector<RootColumn> list;  // The rows come first, as their name is empty.
    for (auto& [column, traced] : by_column) list.push_back(std::move(traced));
    IncidentBuilder(graph, observations, assessments, tracer, id).Build(std::move(list), incidents);
  }
  std::stable_sort(incidents.begin(), incidents.end(),
                   [](const Incident& a, const Incident& b) { return a.severity > b.severity; });
  return incidents;
}

}  // namespace firedamp::cause
