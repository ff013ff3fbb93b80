#include "app/review.hpp"

#include "cause/fields.hpp"
#include "core/text.hpp"
#include "profile/detail.hpp"
#include "store/incidents.hpp"
#include "store/segments.hpp"

namespace firedamp::app {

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

Review LoadLatest(Watch& watch) {
  Review review{watch.LatestRun()};
  store::History& history = watch.history();
  const cause::ColumnNames columns = history.ColumnNames();
  review.graph = watch.BuildGraph(columns);
  review.ledger = store::LoadIncidentLog(history.database(), review.run.number - 1);
  // A mask may be newer than the run.
  const lineage::ColumnSet masked = MaskedInHistory(watch, review.graph, columns);
  const std::map<std::string, std::string> failures = history.FailuresOf(review.run.number);
  for (cause::Node& node : review.graph.nodes) {
    const dbt::Node& entry = *watch.manifest().Find(node.id);
    if (!watch.IsWatched(entry) || !watch.IsSelected(entry)) continue;
    if (failures.contains(node.id)) review.failures[node.id] = failures.at(node.id);
    std::optional<cause::Observation> observation =
        history.Observe(review.run.number, node.id, review.ledger.HoldOn(node.id));
    if (!observation) continue;
    observation->current.segments = store::ReadSegments(history.database(), node.id);
    const profile::Layout as_stored = observation->current.layout;
    ApplyMasks(masked, node.id, observation->current);
    if (observation->current.layout != as_stored) observation->earlier.clear();
    if (observation->reference) ApplyMasks(masked, node.id, *observation->reference);
    node.recipe = history.RecipeAt(review.run.number, node.id);
    review.observations[node.id] = std::move(*observation);
  }
  review.last_loads = store::ReadLastLoads(history.database(), review.run.number);
  std::erase_if(review.last_loads,
                [&](const auto& load) { return !review.observations.contains(load.first); });
  return review;
}

void Judge(Watch& watch, Review& review) {
  // An earlier diagnosis may quote a column that has been masked since.
  for (cause::OpenIncident& open : review.ledger.cases) {
    const auto root = review.observations.find(open.headline.root_id);
    if (root == review.observations.end()) continue;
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
