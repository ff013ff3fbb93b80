#include "cause/open_incidents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "drift/timeline.hpp"

namespace firedamp::cause {
namespace {

using drift::Basis;
using drift::Severity;

constexpr std::size_t kBucketsOfWarning = 7;

void KeepOldest(std::int64_t& run, std::int64_t other) {
  if (other != 0 && (run == 0 || other < run)) run = other;
}

bool Continues(const Incident& incident, const OpenIncident& open) {
  const Headline& was = open.headline;
  if (incident.root_id != was.root_id) return false;
  if (was.state == State::kAccepted && incident.since != was.since) return false;
  if (incident.columns.empty() && was.columns.empty()) return true;
  // From day to day, a fault in the rows may take some columns with it or not.
  if ((incident.columns.empty() || was.columns.empty()) && incident.basis == Basis::kArrival &&
      was.basis == Basis::kArrival && open.marks.contains(was.root_id) &&
      open.marks.at(was.root_id).contains(drift::kRows)) {
    return std::ranges::any_of(incident.evidence, [&](const Evidence& evidence) {
      return evidence.node == was.root_id && evidence.signal.column == drift::kRows &&
             evidence.signal.Headline().second.severity >= Severity::kHigh;
    });
  }
  return std::ranges::any_of(incident.columns,
                             [&](const std::string& column) { return Has(was.columns, column); });
}

// A rewritten bucket is judged again in every run, but a new one only once.
void RecallEarlierBuckets(const OpenIncident& open, Incident& incident) {
  for (Evidence& evidence : incident.evidence) {
    const auto marks = open.marks.find(evidence.node);
    if (evidence.signal.basis != Basis::kArrival || marks == open.marks.end() ||
        !marks->second.contains(evidence.signal.column)) {
      continue;
    }
    evidence.earlier = marks->second.at(evidence.signal.column);
    if (evidence.node == incident.root_id)
      incident.earlier.insert(evidence.earlier.begin(), evidence.earlier.end());
  }
}

// What were two incidents has turned out to be one.
void Absorb(const OpenIncident& other, OpenIncident& open) {
  open.headline.severity = std::max(open.headline.severity, other.headline.severity);
  for (const auto& [id, hold] : other.holds) {
    for (const auto& [bucket, run] : hold.buckets) KeepOldest(open.holds[id].buckets[bucket], run);
    KeepOldest(open.holds[id].layout, hold.layout);
    KeepOldest(open.holds[id].recipe, hold.recipe);
  }
  for (const auto& [id, columns] : other.marks) {
    for (const auto& [column, buckets] : columns)
      open.marks[id][column].insert(buckets.begin(), buckets.end());
  }
}

void AddHolds(const Incident& incident, const Assessments& assessments,
              const Observations& observations, OpenIncident& open) {
  std::vector<std::string> nodes = {incident.root_id};
  for (const auto& [id, columns] : incident.downstream) nodes.push_back(id);
  for (const std::string& id : nodes) {
    if (!assessments.contains(id) || assessments.at(id).rewritten.empty()) continue;
    const std::int64_t run = observations.at(id).previous_run;
    Hold& hold = open.holds[id];
    hold.buckets.try_emplace(profile::kWhole, run);
    for (const auto& [bucket, rewrite] : assessments.at(id).rewritten)
      hold.buckets.try_emplace(bucket, run);
  }
  for (const Evidence& evidence : incident.evidence) {
    const std::int64_t run = observations.at(evidence.node).previous_run;
    if (evidence.signal.basis != Basis::kRewritten) continue;
    Hold& hold = open.holds[evidence.node];
    hold.buckets.try_emplace(profile::kWhole, run);
    if (drift::IsSchemaChange(evidence.signal.metric)) KeepOldest(hold.layout, run);
  }
  if (incident.code_changed) {
    KeepOldest(open.holds[incident.root_id].recipe, observations.at(incident.root_id).previous_run);
  }
}

void AddMarks(const Incident& incident, const Assessments& assessments,
              const Observations& observations, OpenIncident& open, IncidentLog& ledger) {
  const auto mark = [&](const std::string& id, const std::string& column, Bucket bucket,
                        bool suspect) {
    open.marks[id][column].insert(bucket);
    if (suspect && profile::IsDated(bucket)) ledger.marks[id].suspect[column].insert(bucket);
  };
  for (const Evidence& evidence : incident.evidence) {
    for (const auto& [bucket, reading] : evidence.signal.readings) {
      mark(evidence.node, evidence.signal.column, bucket, evidence.signal.basis == Basis::kArrival);
    }
  }
  // A rewrite that reaches the end of the table probably goes on in the buckets that arrive.
  const Observation& root = observations.at(incident.root_id);
  const std::optional<Bucket> newest =
      root.reference ? drift::NewestBucket(*root.reference) : std::nullopt;
  for (const std::string& column :
       incident.columns.empty() ? std::vector{drift::kRows} : incident.columns) {
    const bool goes_on = incident.basis == Basis::kRewritten && newest &&
                         (incident.buckets.contains(*newest) ||
                          open.marks[incident.root_id][column].contains(*newest));
    for (const Bucket bucket : incident.buckets) {
      mark(incident.root_id, column, bucket, incident.basis == Basis::kArrival);
    }
    for (const Bucket bucket : assessments.at(incident.root_id).ordinary) {
      if (goes_on && bucket >= *newest) mark(incident.root_id, column, bucket, true);
    }
  }
}

// A suspect bucket that has changed is trusted again, unless this run flags it anew.
void ClearRepaired(IncidentLog& ledger, const Assessments& assessments) {
  for (auto& [id, marks] : ledger.marks) {
    const auto assessment = assessments.find(id);
    if (assessment != assessments.end()) marks.ClearRepaired(assessment->second.ordinary);
  }
}

// A warning is kept from what is learned only while it is young. Otherwise a change of season would
// look unusual for ever, and its column would be judged against an ever older past.
void LearnFromWarning(const OpenIncident& open, bool is_over, IncidentLog& ledger) {
  if (open.headline.severity >= Severity::kHigh) return;
  for (const auto& [id, columns] : open.marks) {
    for (const auto& [column, buckets] : columns) {
      const auto kept = is_over ? 0 : std::min(buckets.size(), kBucketsOfWarning);
      for (const Bucket bucket : buckets | std::views::take(buckets.size() - kept))
        ledger.marks[id].suspect[column].erase(bucket);
    }
  }
}

bool CouldBeSeen(const OpenIncident& open, const RunFacts& run) {
  const auto unseen = [&](const auto& entry) { return run.unseen.contains(entry.first); };
  return (open.headline.basis != Basis::kChangepoint || run.sought_changepoints) &&
         std::none_of(open.marks.begin(), open.marks.end(), unseen);
}

void Name(Incident& incident, const Headline* open, const RunFacts& run) {
  if (open == nullptr) {
    incident.id = Digest(fmt::format("{} {} {} {}", incident.root_id, Join(incident.columns, ","),
                                     incident.since, run.number))
                      .substr(0, 8);
    incident.opened_at = run.time;
    return;
  }
  incident.id = open->id;
  incident.opened_at = open->opened_at;
  incident.code_changed |= open->code_changed;
  if (profile::IsDated(open->since) &&
      (open->since < incident.since || !profile::IsDated(incident.since))) {
    incident.since = open->since;
  }
  if (incident.diagnosis.kind == "unknown" && open->diagnosis.kind != "unknown")
    incident.diagnosis = open->diagnosis;
  // Those who hear only of serious incidents have not heard of this one yet.
  const bool turned_serious =
      open->severity < Severity::kHigh && incident.severity >= Severity::kHigh;
  incident.state = turned_serious ? State::kNew : State::kOngoing;
  incident.severity = std::max(incident.severity, open->severity);
}

}  // namespace

Hold IncidentLog::HoldOn(const std::string& id) const {
  Hold all;
  for (const OpenIncident& open : cases) {
    const auto hold = open.holds.find(id);
    if (hold == open.holds.end()) continue;
    for (const auto& [bucket, run] : hold->second.buckets) KeepOldest(all.buckets[bucket], run);
    KeepOldest(all.layout, hold->second.layout);
    KeepOldest(all.recipe, hold->second.recipe);
  }
  return all;
}

drift::Marks IncidentLog::MarksOn(const std::string& id) const {
  drift::Marks found = marks.contains(id) ? marks.at(id) : drift::Marks{};
  found.under_watch = std::any_of(cases.begin(), cases.end(), [&](const OpenIncident& open) {
    return open.headline.basis == Basis::kArrival && open.marks.contains(id);
  });
  return found;
}

std::vector<Headline> Advance(IncidentLog& ledger, Findings& findings,
                              const Observations& observations, const RunFacts& run) {
  ClearRepaired(ledger, findings.assessments);
  std::vector<OpenIncident> waiting = std::exchange(ledger.cases, {});
  // An accepted change can show again only through a bucket that another incident holds back.
  if (std::all_of(waiting.begin(), waiting.end(),
                  [](const OpenIncident& open) { return open.holds.empty(); })) {
    std::erase_if(waiting,
                  [](const OpenIncident& open) { return open.headline.state == State::kAccepted; });
  }
  // Of several that one incident continues, the oldest gives it its id and its first day.
  std::ranges::stable_sort(waiting, {}, [](const OpenIncident& open) {
    return std::pair(open.headline.opened_at, open.headline.since);
  });
  std::vector<Incident> kept;
  for (Incident& incident : findings.incidents) {
    const auto match = std::ranges::find_if(
        waiting, [&](const OpenIncident& open) { return Continues(incident, open); });
    const bool is_known = match != waiting.end();
    OpenIncident& open = ledger.cases.emplace_back(is_known ? std::move(*match) : OpenIncident{});
    if (is_known) waiting.erase(match);
    if (open.headline.state == State::kAccepted) continue;
    RecallEarlierBuckets(open, incident);
    if (incident.basis == Basis::kRewritten)
      AddHolds(incident, findings.assessments, observations, open);
    AddMarks(incident, findings.assessments, observations, open, ledger);
    Name(incident, is_known ? &open.headline : nullptr, run);
    open.headline = static_cast<const Headline&>(incident);
    LearnFromWarning(open, false, ledger);
    kept.push_back(std::move(incident));
  }
  findings.incidents = std::move(kept);
  std::vector<Headline> resolved;
  for (OpenIncident& open : waiting) {
    if (open.headline.state == State::kAccepted) continue;
    const auto heir = std::ranges::find_if(
        findings.incidents, [&](const Incident& incident) { return Continues(incident, open); });
    if (heir != findings.incidents.end()) {
      heir->severity = std::max(heir->severity, open.headline.severity);
      Absorb(open, *std::ranges::find(ledger.cases, heir->id,
                                      [](const OpenIncident& each) { return each.headline.id; }));
      resolved.push_back(open.headline);
      resolved.back().state = State::kMerged;
    } else if (CouldBeSeen(open, run)) {
      LearnFromWarning(open, true, ledger);
      resolved.push_back(open.headline);
      resolved.back().state = State::kResolved;
    } else {
      ledger.cases.push_back(std::move(open));
    }
  }
  return resolved;
}

bool Accept(IncidentLog& ledger, const std::string& id) {
  const auto open =
      std::find_if(ledger.cases.begin(), ledger.cases.end(), [&](const OpenIncident& candidate) {
        return candidate.headline.id == id && candidate.headline.state != State::kAccepted;
      });
  if (open == ledger.cases.end()) return false;
  for (const auto& [node, columns] : open->marks) {
    drift::Marks& marks = ledger.marks[node];
    for (const auto& [column, buckets] : columns) {
      for (const Bucket bucket : buckets) marks.suspect[column].erase(bucket);
      const auto first = buckets.upper_bound(profile::kUndated);
      if (first != buckets.end() || column == drift::kRows) {
        marks.accepted[column] = first == buckets.end() ? profile::kWhole : *first;
      }
    }
  }
  *open = {open->headline};
  open->headline.state = State::kAccepted;
  return true;
}

}  // namespace firedamp::cause
