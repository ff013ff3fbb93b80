#include "app/review.hpp"

#include "cause/fields.hpp"
#include "core/text.hpp"
#include "dbt/last_run.hpp"
#include "profile/detail.hpp"
#include "store/incidents.hpp"
#include "store/segments.hpp"

namespace firedamp::app {
namespace {

// A model has no loader to check if dbt says why it is stale.
void ExplainUnbuilt(Watch& watch, std::vector<cause::Incident>& incidents) {
  std::optional<Json> last_run;
  for (cause::Incident& incident : incidents) {
    if (incident.diagnosis.kind != "stopped_feed") continue;
    if (!last_run) last_run = dbt::ReadLastRun(watch.session().project());
    const std::string why = dbt::WhyNotBuilt(watch.manifest(), *last_run, incident.root_id);
    if (!why.empty()) incident.diagnosis.text = "It is out of date: " + why + ".";
  }
}

}  // namespace

void ApplyMasks(const lineage::ColumnSet& masked, const std::string& id,
                profile::RelationProfile& profile) {
  std::vector<int> columns;
  for (std::size_t i = 0; i < profile.layout.columns.size(); ++i) {
    const profile::Column& column = profile.layout.columns[i];
    if (column.masked || masked.contains({id, column.name})) columns.push_back(static_cast<int>(i));
  }
  profile::Mask(profile, columns);
}

lineage::ColumnSet MaskedInHistory(Watch& watch, const cause::Graph& graph,
                                   const cause::ColumnNames& columns) {
  lineage::ColumnSet masked = cause::MaskedColumns(graph, columns, watch.config());
  if (!watch.config().MasksAnything()) return masked;
  const lineage::ColumnSet feeding_masks = cause::FeedingMasks(graph, masked);
  for (const cause::Node& node : graph.nodes) {
    profile::Layout layout{store::LatestColumns(watch.history().database(), node.id)};
    for (profile::Column& column : layout.columns) column.masked = false;
    profile::MaskFields(watch.config().For(node.names).mask,
                        cause::ColumnsOf(feeding_masks, node.id), layout);
    for (const profile::Column& column : layout.columns) {
      if (column.masked) masked.insert({node.id, column.name});
    }
  }
  return masked;
}

Review LoadLatest(Watch& watch, const std::optional<profile::Moment>& as_of) {
  Review review{watch.LatestRun()};
  const store::RunNumber run = review.run.number;
  store::History& history = watch.history();
  const cause::ColumnNames columns = history.ColumnNames();
  review.graph = watch.BuildGraph(columns);
  review.ledger = store::LoadIncidentLog(history.database(), run - 1);
  // A mask may be newer than the run.
  const lineage::ColumnSet masked = MaskedInHistory(watch, review.graph, columns);
  review.observations = cause::Observations([&watch, run, as_of, masked,
                                             ledger = review.ledger](const std::string& id) {
    cause::Observation observation = watch.history().Observe(run, id, ledger.HoldOn(id)).value();
    profile::RelationProfile& current = observation.current;
    current.segments = store::ReadSegments(watch.history().database(), id);
    const profile::Layout as_stored = current.layout;
    ApplyMasks(masked, id, current);
    if (current.layout != as_stored) observation.earlier.clear();
    if (observation.reference) ApplyMasks(masked, id, *observation.reference);
    if (as_of)
      current.as_of = profile::WallClock(watch.session().host(), *as_of, current.layout.time_zone);
    return observation;
  });
  const std::map<std::string, std::string> failures = history.FailuresOf(run);
  for (cause::Node& node : review.graph.nodes) {
    const dbt::Node& entry = *watch.manifest().Find(node.id);
    if (!watch.IsWatched(entry) || !watch.IsSelected(entry)) continue;
    if (failures.contains(node.id)) review.failures[node.id] = failures.at(node.id);
    std::optional<profile::RelationProfile> outline = history.Outline(run, node.id);
    if (!outline) continue;
    ApplyMasks(masked, node.id, *outline);
    node.recipe = history.RecipeAt(run, node.id);
    review.observations[node.id] = {std::move(*outline)};
  }
  for (auto& [id, load] : store::ReadLastLoads(history.database(), run)) {
    if (as_of) load.now = as_of->seconds;
    if (review.observations.contains(id)) review.last_loads[id] = std::move(load);
  }
  return review;
}

void Judge(Watch& watch, Review& review) {
  // An earlier diagnosis may quote a column that has been masked since.
  for (cause::OpenIncident& open : review.ledger.cases) {
    const auto root = review.observations.outlines().find(open.headline.root_id);
    if (root == review.observations.outlines().end()) continue;
    for (const profile::Column& column : root->second.current.layout.columns) {
      if (column.masked && (Has(open.headline.columns, column.name) ||
                            Contains(open.headline.diagnosis.text, "where " + column.name + " "))) {
        open.headline.diagnosis = {};
      }
    }
  }
  for (cause::Node& node : review.graph.nodes) {
    if (node.freshness && review.last_loads.contains(node.id))
      node.freshness->last_load = review.last_loads.at(node.id);
  }
  cause::LinkFields(review.observations, review.graph);
  store::Database& database = watch.history().database();
  review.findings =
      cause::Investigate(review.graph, review.observations, watch.config(), review.ledger);
  ExplainUnbuilt(watch, review.findings.incidents);
  cause::RunFacts facts{review.run.number, review.run.as_of,
                        watch.config().baseline == config::Baseline::kChangepoint};
  for (const cause::Node& node : review.graph.nodes) {
    if (watch.config().Watches(node.names) && !review.observations.contains(node.id))
      facts.unseen.insert(node.id);
  }
  review.resolved = cause::Advance(review.ledger, review.findings, review.observations, facts);
  // These were accepted after this run was first judged.
  const auto accept_again = [&](const cause::Headline& incident) {
    if (!store::HasState(database, incident.id, cause::State::kAccepted)) return false;
    cause::Accept(review.ledger, incident.id);
    return true;
  };
  std::erase_if(review.findings.incidents, accept_again);
  std::erase_if(review.resolved, accept_again);
  store::SaveIncidentLog(database, review.run.number, review.ledger);
  store::SaveIncidents(database, review.run.number, review.findings, review.resolved);
  std::erase_if(review.resolved,
                [](const cause::Headline& each) { return each.state == cause::State::kMerged; });
}

}  // namespace firedamp::app
