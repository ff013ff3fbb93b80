#include "cause/investigate.hpp"

#include <algorithm>

#include "cause/grouping.hpp"
#include "cause/segments.hpp"
#include "core/interrupt.hpp"

namespace firedamp::cause {
namespace {

// The nearest ancestors that were assessed.
void CollectWatched(const Graph& graph, const Assessments& assessments, const Node& node,
                    std::set<std::string>& seen, std::vector<const drift::Assessment*>& watched) {
  for (const std::string& id : node.parents) {
    if (!seen.insert(id).second) continue;
    if (const auto found = assessments.find(id); found != assessments.end()) {
      watched.push_back(&found->second);
    } else {
      CollectWatched(graph, assessments, graph[id], seen, watched);
    }
  }
}

std::optional<drift::Upstream> UpstreamOf(const Node& node,
                                          const std::vector<const drift::Assessment*>& parents) {
  if (parents.empty()) return std::nullopt;
  drift::Upstream upstream{.summarises = node.summarises};
  // A snapshot grows whenever its parent's rows are edited.
  if (node.kind == dbt::Kind::kSnapshot)
    upstream.ordinary.emplace_back(profile::kWhole, profile::kWhole);
  // The parent that is furthest ahead sets the pace, unless one is known to fill in late.
  for (const drift::Assessment* parent : parents) {
    upstream.complete_until = std::max(upstream.complete_until, parent->complete_until);
    upstream.matures |= !parent->moves_since.empty();
    upstream.stalled |=
        std::any_of(parent->signals.begin(), parent->signals.end(),
                    [](const auto& signal) { return signal.metric == drift::Metric::kFreshness; });
    for (const Bucket bucket : parent->ordinary) {
      upstream.ordinary.emplace_back(
          bucket, profile::IsDated(bucket) ? profile::Advance(bucket, parent->grain) : bucket);
    }
  }
  for (const drift::Assessment* parent : parents) {
    if (parent->fills_late)
      upstream.complete_until = std::min(upstream.complete_until, parent->complete_until);
  }
  return upstream;
}

void NoteBlindSpots(const Node& node, drift::Assessment& assessment) {
  if (!node.lineage.unparsed_because.empty() && !node.parents.empty()) {
    assessment.not_judged.emplace_back(
        drift::kRows, "Causes are traced through it by table and not by column, because " +
                          node.lineage.unparsed_because + ".");
  }
}

}  // namespace

drift::Subject SubjectOf(const Node& node, const Observations& observations,
                         const config::Config& config, const IncidentLog& ledger) {
  std::size_t columns = 0;
  for (const auto& [id, observation] : observations.outlines())
    columns += observation.current.layout.columns.size();
  const Observation& own = observations.at(node.id);
  drift::Subject subject{.current = own.current,
                         .reference = own.reference ? &*own.reference : nullptr,
                         .settings = config.For(node.names),
                         .baseline = config.baseline,
                         .rarity = drift::RarityFor(columns),
                         .earlier = own.earlier,
                         .marks = ledger.MarksOn(node.id),
                         .freshness = node.freshness};
  if (own.reference)
    subject.habits = own.habits ? *own.habits : drift::Learn({}, nullptr, *own.reference);
  if (node.kind == dbt::Kind::kSnapshot) subject.settings.ignore_columns.emplace_back("dbt_*");
  if (subject.settings.freshness_hours > 0) {
    subject.freshness = drift::WithOwnLimit(node.freshness.value_or(drift::Freshness{}),
                                            subject.settings.freshness_hours, own.current.layout);
  }
  return subject;
}

Findings Investigate(const Graph& graph, const Observations& observations,
                     const config::Config& config, const IncidentLog& ledger) {
  Findings findings;
  const auto any_source = [&](const auto& holds) {
    return std::ranges::any_of(graph.nodes, [&](const Node& node) {
      if (!node.parents.empty() || !observations.contains(node.id)) return false;
      const bool held = holds(node);
      observations.Release(node.id);
      return held;
    });
  };
  const bool moved_on = any_source([&](const Node& node) {
    const Observation& source = observations.at(node.id);
    return source.reference && drift::NewestBucket(*source.reference) &&
           drift::TimePassed(*source.reference, source.current);
  });
  const bool lives =
      moved_on && any_source([&](const Node& node) {
        const drift::Subject source = SubjectOf(node, observations, config, ledger);
        return source.reference != nullptr &&
               !drift::MovingColumnsOf(
                    source, profile::Rearranged(*source.reference, source.current.layout))
                    .empty();
      });
  for (const Node& node : graph.nodes) {
    if (!observations.contains(node.id)) continue;
    ThrowIfInterrupted();
    std::set<std::string> seen;
    std::vector<const drift::Assessment*> parents;
    CollectWatched(graph, findings.assessments, node, seen, parents);
    drift::Subject subject = SubjectOf(node, observations, config, ledger);
    subject.upstream = UpstreamOf(node, parents);
    subject.project_moved_on = moved_on;
    subject.project_lives = lives;
    drift::Assessment assessment = drift::Assess(subject);
    for (const drift::Assessment* parent : parents) assessment.fills_late |= parent->fills_late;
    // What was held back may have fallen behind by ordinary growth, which then shows on repair.
    assessment.held = !ledger.HoldOn(node.id).buckets.empty();
    if (assessment.held && assessment.rewritten.empty())
      assessment.ordinary.insert(profile::kUndated);
    subject.marks.ClearRepaired(assessment.ordinary);
    assessment.marks = std::move(subject.marks);
    NoteBlindSpots(node, assessment);
    if (assessment.signals.empty()) observations.Release(node.id);
    findings.assessments[node.id] = std::move(assessment);
  }
  lineage::ColumnSet blamed;
  for (const OpenIncident& open : ledger.cases) {
    for (const std::string& column : open.headline.columns) {
      blamed.insert({open.headline.root_id, column});
    }
  }
  Tracer tracer(graph, observations, findings.assessments, std::move(blamed));
  findings.incidents = GroupIntoIncidents(graph, observations, findings.assessments, tracer);
  for (Incident& incident : findings.incidents) NameSegment(graph, incident);
  lineage::ColumnSet excused = tracer.excused_as_volatile();
  // A number that is drawn anew in each build passes for one that matures.
  for (const auto& [id, assessment] : findings.assessments) {
    for (const profile::Column& column : observations.outlines().at(id).current.layout.columns) {
      if (profile::IsNumber(column.kind) && assessment.moved.contains(column.name) &&
          graph[id].volatility.columns.contains(column.name)) {
        excused.insert({id, column.name});
      }
    }
  }
  for (const auto& [id, column] : excused) {
    findings.assessments.at(id).not_judged.emplace_back(
        column,
        "It depends on the clock or a random number, so a rebuild alone is not held against it.");
  }
  return findings;
}

}  // namespace firedamp::cause
