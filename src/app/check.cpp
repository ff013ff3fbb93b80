#include "app/check.hpp"

#include <algorithm>

#include "app/decisions.hpp"
#include "app/offending_rows.hpp"
#include "app/profile_run.hpp"
#include "app/review.hpp"
#include "app/source_freshness.hpp"
#include "app/unmatched_patterns.hpp"
#include "cause/fields.hpp"
#include "core/clock.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "drift/segments.hpp"
#include "report/caveats.hpp"
#include "report/check_json.hpp"
#include "report/check_text.hpp"
#include "store/incidents.hpp"
#include "store/segments.hpp"

namespace firedamp::app {
namespace {

void OverrideConfig(const CheckOptions& options, config::Config& config) {
  if (!options.memory_limit.empty()) config.memory_limit = options.memory_limit;
  if (!options.max_bytes.empty()) config.max_bytes = options.max_bytes;
  if (options.max_seconds) config.max_seconds = *options.max_seconds;
  if (options.lookback_days) config.defaults.lookback_days = *options.lookback_days;
  const auto& names = config::kBaselineNames;
  if (const auto name = std::find(names.begin(), names.end(), options.baseline);
      name != names.end()) {
    config.baseline = static_cast<config::Baseline>(name - names.begin());
  }
}

// A source that is declared but feeds nothing may be missing without making the run a partial one.
bool IsPartial(const Review& review) {
  const auto has_failed = [](const auto& load) { return !load.second.failure.empty(); };
  if (std::ranges::any_of(review.last_loads, has_failed)) return true;
  return std::any_of(review.failures.begin(), review.failures.end(), [&](const auto& failure) {
    const auto reads_it = [&](const cause::Node& node) { return Has(node.parents, failure.first); };
    return review.graph[failure.first].kind != dbt::Kind::kSource ||
           std::any_of(review.graph.nodes.begin(), review.graph.nodes.end(), reads_it);
  });
}

Json CostJson(const ScanCost& cost) {
  const auto or_null = [](const std::optional<std::int64_t>& bytes) {
    return bytes ? Json(*bytes) : Json();
  };
  return {{"unchanged", cost.is_unchanged},
          {"seconds", cost.seconds},
          {"estimated_bytes", or_null(cost.estimated_bytes)},
          {"billed_bytes", or_null(cost.billed_bytes)}};
}

Outcome DryRun(Watch& watch, const CheckOptions& options) {
  ProfileRun profile_run(watch, ParseAsOf(options.as_of));
  if (AsServer(watch.session().engine()) != nullptr && watch.HasHistory()) {
    lineage::ColumnSet feeding_masks;
    if (watch.config().MasksAnything()) {
      const cause::Graph graph = watch.BuildGraph(profile_run.columns());
      const lineage::ColumnSet masked =
          cause::MaskedColumns(graph, profile_run.columns(), watch.config());
      profile_run.PlanMasks(masked);
      feeding_masks = cause::FeedingMasks(graph, masked);
    }
    profile_run.SkipUnchanged(feeding_masks, !options.scan_all);
  }
  profile_run.Estimate();
  const SourceFreshness freshness(watch, profile_run, options.as_of);
  Json document = {
      {"queries", Json::array()}, {"nodes", Json::array()}, {"not_measured", Json::array()}};
  for (const auto& [id, plan] : profile_run.plans()) {
    std::vector<std::string> statements = profile::Statements(watch.session().engine(), plan);
    const ScanCost& cost = profile_run.costs().at(id);
    if (cost.is_unchanged) statements.clear();
    document["nodes"].push_back(
        {{"node", watch.manifest().Find(id)->name}, {"node_id", id}, {"cost", CostJson(cost)}});
    if (freshness.queries().contains(id)) statements.push_back(freshness.queries().at(id));
    for (const std::string& sql : statements) {
      document["queries"].push_back(
          {{"node", watch.manifest().Find(id)->name}, {"node_id", id}, {"sql", sql}});
    }
  }
  for (const auto& [id, why] : profile_run.failures()) {
    document["not_measured"].push_back(
        report::GapJson(watch.manifest().Find(id)->name, id, "", why));
  }
  return {profile_run.failures().empty() ? kNothingFound : kCannotTell, document,
          report::DryRunText(document)};
}

profile::Detail DetailOf(Watch& watch, const Review& review,
                         const lineage::ColumnSet& feeding_masks, const std::string& id) {
  config::NodeSettings settings = watch.config().For(review.graph[id].names);
  store::Database& database = watch.history().database();
  profile::Detail detail{.segment_by = std::move(settings.segment_by),
                         .mask = std::move(settings.mask),
                         .feeding_masks = cause::ColumnsOf(feeding_masks, id),
                         .earlier_columns = store::LatestColumns(database, id),
                         .earlier_segments = store::ReadSegments(database, id)};
  detail.doubts = drift::DoubtsOf(review.ledger.MarksOn(id));
  const cause::Hold hold = review.ledger.HoldOn(id);
  for (const auto& [bucket, run] : hold.buckets) detail.doubts[bucket].insert(drift::kRows);
  return detail;
}

// Measures and writes a run, in the caller's transaction. Returns what the document says of it.
Json RecordRun(Watch& watch, const CheckOptions& options, bool keep_observations, Review& review) {
  const Stopwatch stopwatch;
  const profile::Moment as_of = ParseAsOf(options.as_of);
  store::History& history = watch.history();
  ProfileRun profile_run(watch, as_of);
  review.graph = watch.BuildGraph(profile_run.columns());
  review.run = history.AddRun(profile::Timestamp(as_of.seconds));
  review.ledger = store::LoadIncidentLog(history.database(), review.run.number);
  for (const auto& [id, names] : profile_run.columns())
    history.NoteColumns(review.graph[id], names);
  WarnOfUnmatchedColumns(watch.session().progress(), watch.config(), watch.manifest(),
                         history.ColumnNames());
  const lineage::ColumnSet masked =
      cause::MaskedColumns(review.graph, profile_run.columns(), watch.config());
  profile_run.PlanMasks(masked);
  const lineage::ColumnSet feeding_masks = cause::FeedingMasks(review.graph, masked);
  profile_run.SkipUnchanged(feeding_masks, !options.scan_all);
  profile_run.EnforceBudgets();
  review.last_loads = SourceFreshness(watch, profile_run, options.as_of).Measure(masked);
  store::SaveLastLoads(history.database(), review.run.number, review.last_loads);
  std::map<std::string, Json> nodes;
  const auto detail_of = [&](const std::string& id) {
    return DetailOf(watch, review, feeding_masks, id);
  };
  profile_run.Measure(detail_of, [&](const std::string& id, profile::RelationProfile measured) {
    ApplyMasks(masked, id, measured);
    profile::RedactValues(measured);
    store::SaveSegments(history.database(), id, measured.segments.get());
    const cause::Node& node = review.graph[id];
    cause::Observation observation =
        history.Record(review.run.number, node, std::move(measured), review.ledger.HoldOn(id));
    nodes[id] = report::ProfileJson(node, observation.current,
                                    profile_run.plans().at(id).day_reason, !keep_observations);
    profile_run.SaveVersion(review.run.number, id);
    if (AsServer(watch.session().engine()) != nullptr)
      nodes[id]["cost"] = CostJson(profile_run.costs().at(id));
    if (keep_observations) review.observations[id] = std::move(observation);
  });
  review.failures = profile_run.failures();
  if (nodes.empty()) {
    Fail("Nothing could be measured. {}: {}", review.graph[review.failures.begin()->first].name,
         review.failures.begin()->second);
  }
  for (const auto& [id, why] : review.failures) history.NoteFailure(review.run.number, id, why);
  history.ScrubFailures();
  if (const int days = watch.config().retention_days; days > 0) {
    history.Prune(profile::Timestamp(as_of.seconds - days * profile::kDay), review.graph,
                  review.ledger);
  }
  Json document = {{"nodes", Json::array()}, {"seconds", stopwatch.Seconds()}};
  for (const cause::Node& node : review.graph.nodes) {
    if (nodes.contains(node.id)) document["nodes"].push_back(std::move(nodes[node.id]));
  }
  return document;
}

Json RunJson(Watch& watch, const Review& review) {
  Json document = {{"run", review.run.number},
                   {"as_of", review.run.as_of},
                   {"project", watch.session().project().name},
                   {"target", watch.session().profile().target_name},
                   {"complete", !IsPartial(review)},
                   {"is_selection", watch.session().project().flags.HasSelection()},
                   {"recent_days_only", Json::array()},
                   {"not_measured", Json::array()}};
  for (const auto& [id, observation] : review.observations.outlines()) {
    if (profile::IsDated(observation.current.scanned_from) &&
        watch.config().For(review.graph[id].names).lookback_days > 0) {
      document["recent_days_only"].push_back(review.graph[id].name);
    }
  }
  for (const auto& [id, why] : review.failures) {
    document["not_measured"].push_back(report::GapJson(review.graph[id].name, id, "", why));
  }
  for (const auto& [id, load] : review.last_loads) {
    if (load.failure.empty()) continue;
    document["not_measured"].push_back(
        report::GapJson(review.graph[id].name, id, "", load.failure));
  }
  return document;
}

// Adds the findings to `document`, and saves it.
Outcome Conclude(Watch& watch, const CheckOptions& options, const Review& review, Json document) {
  document.update(RunJson(watch, review));
  std::map<std::string, std::string> files;
  for (const cause::Incident& incident : review.findings.incidents) {
    const dbt::Node* root = watch.manifest().Find(incident.root_id);
    if (root != nullptr && root->package == watch.session().project().name)
      files[root->id] = root->file;
  }
  report::AddFindings(review.graph, review.findings, review.resolved, files, document);
  for (std::size_t at = 0; at < review.findings.incidents.size(); ++at) {
    const std::string query = QueryForRows(watch.session().engine().dialect(), watch.manifest(),
                                           review.observations, review.findings.incidents[at]);
    document["incidents"][at]["query"] = query.empty() ? Json() : Json(query);
  }
  document["fail_on"] = options.fail_on;
  const auto& severities = drift::kSeverityNames;
  const auto least =
      std::find(severities.begin(), severities.end(), options.fail_on) - severities.begin();
  AddSnoozes(watch.history().database(), document);
  bool fails = false;
  for (std::size_t at = 0; at < review.findings.incidents.size(); ++at) {
    fails |= static_cast<int>(review.findings.incidents[at].severity) >= least &&
             !IsTrue(document["incidents"][at], "snoozed");
  }
  document["caveats"] = report::ToJson(report::CaveatsOfCheck(document));
  const bool can_tell = !IsPartial(review) &&
                        std::ranges::any_of(review.findings.assessments,
                                            [](const auto& entry) { return entry.second.judged; });
  document["format"] = 1;
  WriteResultFile(watch.session().MakeStateDir() / "check.json", document, 2);
  return {!can_tell ? kCannotTell : fails ? kFindings : kNothingFound, std::move(document)};
}

Outcome JudgeLatest(const Context& context, const CheckOptions& options) {
  Watch watch(context, options.project);
  OverrideConfig(options, watch.config());
  std::optional<profile::Moment> as_of;
  if (!options.as_of.empty()) as_of = ParseAsOf(options.as_of);
  Review review = LoadLatest(watch, as_of);
  store::Transaction transaction(watch.history().database());
  // A look at a part of a judged run must not erase the incidents of the rest.
  const bool is_only_a_look = watch.session().project().flags.HasSelection() &&
                              store::WasJudged(watch.history().database(), review.run.number);
  Judge(watch, review);
  Outcome outcome = Conclude(watch, options, review, Json::object());
  if (!is_only_a_look) transaction.Commit();
  return outcome;
}

}  // namespace

Outcome RecordProfile(const Context& context, const CheckOptions& options) {
  Watch watch(context, options.project);
  OverrideConfig(options, watch.config());
  if (options.dry_run) return DryRun(watch, options);
  // To fail on findings, it has to look for them.
  const bool judges = options.fail_on != "never";
  store::Transaction transaction(watch.history().database());
  Review review;
  Outcome outcome{.document = RecordRun(watch, options, judges, review)};
  if (judges) {
    Judge(watch, review);
    outcome = Conclude(watch, options, review, std::move(outcome.document));
  } else {
    outcome.document.update(RunJson(watch, review));
    outcome.exit_code = IsPartial(review) ? kCannotTell : kNothingFound;
  }
  transaction.Commit();
  outcome.text = report::ProfileText(outcome.document) +
                 (judges ? "\n" + report::IncidentsText(outcome.document) : "");
  return outcome;
}

Outcome ShowDrift(const Context& context, const CheckOptions& options) {
  Outcome outcome = JudgeLatest(context, options);
  outcome.text = report::SignalsText(outcome.document);
  return outcome;
}

Outcome ShowCauses(const Context& context, const CheckOptions& options) {
  Outcome outcome = JudgeLatest(context, options);
  outcome.text = report::IncidentsText(outcome.document);
  return outcome;
}

Outcome Check(const Context& context, const CheckOptions& options) {
  Watch watch(context, options.project);
  OverrideConfig(options, watch.config());
  if (options.dry_run) return DryRun(watch, options);
  store::Transaction transaction(watch.history().database());
  Review review;
  Json document = RecordRun(watch, options, true, review);
  Judge(watch, review);
  Outcome outcome = Conclude(watch, options, review, std::move(document));
  transaction.Commit();
  outcome.text = report::IncidentsText(outcome.document);
  return outcome;
}

}  // namespace firedamp::app
