#include "app/hunt.hpp"

#include "app/eval.hpp"
#include "app/hunt_setup.hpp"
#include "app/mutate.hpp"
#include "app/proof.hpp"
#include "app/score_history.hpp"
#include "core/clock.hpp"
#include "core/hash.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "hunt/changed.hpp"
#include "hunt/conclude.hpp"
#include "hunt/policy.hpp"
#include "report/caveats.hpp"
#include "report/hunt_summary.hpp"
#include "report/hunt_text.hpp"
#include "report/remedies.hpp"
#include "warehouse/server.hpp"
#include "warehouse/server_connection.hpp"

namespace firedamp::app {
namespace {

constexpr int kHuntFormat = 1;

fs::path BaselineFile(const Session& session, const fs::path& given) {
  return given.empty() ? session.project().root / "firedamp-baseline.json" : given;
}

hunt::Policy PolicyOf(const Session& session, const PolicyOptions& options) {
  const config::Config config = config::Load(session.host(), session.project().root);
  hunt::Policy policy{config.waivers, std::nullopt,
                      options.min_score ? options.min_score : config.min_score, options.expect_dead,
                      config.hunt_fail_on};
  const std::vector<std::string>& names = config::kHuntFailOnNames;
  if (!options.fail_on.empty())
    policy.fail_on =
        static_cast<config::HuntFailOn>(std::ranges::find(names, options.fail_on) - names.begin());
  if (policy.min_score > 1) *policy.min_score /= 100;  // Given as a percentage.
  if (!options.write_baseline) policy.baseline = LoadBaseline(session, options.baseline);
  return policy;
}

// Shards may be merged only if they measured the same code and data in the same way.
std::string DigestOfRun(const replay::Replay& replay, const hunt::Measurements& measured) {
  std::string all =
      Dump({measured.catalogue, measured.executor, measured.inputs, measured.tests.size()});
  for (const replay::Unit& unit : replay.pipeline().nodes) all += unit.key;
  return Digest(all);
}

// One for each shard, in order.
std::vector<Json> ReadShards(const std::vector<fs::path>& files) {
  std::map<std::size_t, Json> reports;
  Json first;
  for (const fs::path& file : files) {
    Json report = ReadJsonFile(file);
    const Json shard = Member(report, "shard");
    if (!Member(shard, "index").is_number_unsigned() ||
        !Member(shard, "count").is_number_unsigned()) {
      Fail("{} is not the report of a shard. Save one with `firedamp hunt --shard K/N --json`.",
           file.string());
    }
    if (first.is_null()) first = {{"run", Member(shard, "run")}, {"count", shard["count"]}};
    if (first["run"] != Member(shard, "run") || first["count"] != shard["count"]) {
      Fail("{} and {} are of different code, data or options. Run every shard on one commit.",
           files[0].string(), file.string());
    }
    reports[shard["index"]] = std::move(report);
  }
  std::vector<Json> ordered;
  for (std::size_t index = 1; ordered.empty() || index <= first["count"]; ++index) {
    if (!reports.contains(index))
      Fail("Shard {}/{} is missing. Give the report of every shard.", index, Dump(first["count"]));
    ordered.push_back(std::move(reports[index]));
  }
  return ordered;
}

// `document` comes with the keys that no view shows.
Outcome Deliver(Session& session, hunt::Report report, Json document, hunt::Policy policy,
                const PolicyOptions& options) {
  if (options.write_baseline) {
    if (!report.IsSound() || report.scope != "project") {
      session.progress().Warn(
          "No baseline was written, since this run did not measure the whole project.");
    } else {
      WriteFile(BaselineFile(session, options.baseline),
                Dump(policy.baseline.emplace(hunt::BaselineOf(report)), 2) + "\n");
      report.notes.push_back(fmt::format("Wrote {}. Commit it, and only new findings will fail.",
                                         BaselineFile(session, options.baseline).string()));
    }
  }
  if (policy.baseline &&
      TextOf(*policy.baseline, "catalogue", report.catalogue) != report.catalogue) {
    session.progress().Warn(
        "The baseline was written with another catalogue, so known misses may count as new.");
  }
  hunt::ApplyPolicy(policy, report);
  report.measured_at = UtcNow();
  document.update(hunt::ToJson(report));
  document.update({{"format", kHuntFormat},
                   {"caveats", report::ToJson(report::CaveatsOf(report))},
                   {"remedies", report::ToJson(report::RemediesFor(report))}});
  const fs::path saved = session.MakeStateDir() / kHuntReportFile;
  WriteResultFile(saved, document, 1);
  RecordScore(session.state_dir(), report);
  const int exit_code = !report.IsSound()         ? kCannotTell
                        : report.failures.empty() ? kNothingFound
                                                  : kFindings;
  std::string text =
      options.verbose ? report::HuntText(report) + "\n"
                      : report::HuntSummary(report) +
                            "\nFor every finding, add --verbose or run `firedamp report --open`.\n";
  if (report.CountOf(hunt::Verdict::kSurvived) > 0)
    text += "`firedamp suggest` writes the tests that close the most misses.\n";
  return {.exit_code = exit_code,
          .document = std::move(document),
          .text = std::move(text),
          .hunt = std::make_shared<hunt::Report>(std::move(report))};
}

}  // namespace

std::optional<Json> LoadBaseline(const Session& session, const fs::path& given) {
  const fs::path file = BaselineFile(session, given);
  if (given.empty() && !fs::exists(file)) return std::nullopt;
  return std::make_optional(hunt::ReadBaseline(file));
}

Outcome Hunt(Session& session, const HuntOptions& options) {
  const Stopwatch clock;
  const hunt::Policy policy = PolicyOf(session, options.policy);
  hunt::Options how = ForHunt(options);
  how.config = config::Load(session.host(), session.project().root);
  std::set<std::string> changed_files;
  if (!options.changed_since.empty())
    changed_files = hunt::FilesChangedSince(session.project(), options.changed_since);
  const std::string files_digest = FilesDigest(session);
  HuntSetup setup(session, options.sandbox, how.catalogue);
  const double baseline_seconds = clock.Seconds();
  if (!options.only.empty()) return RerunOne(session, setup, how, options.only);
  if (!options.changed_since.empty()) how.changed = hunt::AffectedBy(changed_files, setup.replay);

  hunt::Hunt hunt = hunt::RunHunt(setup.replay, setup.cache, session.progress(), how);
  Json document;
  if (how.shards > 1) {
    document["shard"] = {{"index", how.shard + 1},
                         {"count", how.shards},
                         {"run", DigestOfRun(setup.replay, hunt.measured)},
                         {"measurements", hunt::ToJson(hunt.measured)}};
    hunt.measured.scope = "shard";
  }
  hunt::Report report = hunt::Conclude(hunt.measured);
  if (options.with_monitor) AddMonitorToHunt(session, setup, how.catalogue, report);
  if (how.verify > 0) report.verified = hunt.verified;
  report.files_digest = files_digest;
  report.settings_digest = Digest(Dump(config::ToJson(how.config)));
  report.seconds = clock.Seconds();
  document["timings"] = {{"baseline_seconds", baseline_seconds},
                         {"corruption_seconds", hunt.corruption_seconds},
                         {"directed_seconds", hunt.directed_seconds},
                         {"users_build_used", setup.replay.baseline().is_users},
                         {"baseline_reused", setup.replay.baseline().reused},
                         {"corruptions_reused", hunt.reused}};
  if (AsServer(session.engine()) != nullptr)
    document["timings"]["statements"] = warehouse::StatementsSent();
  return Deliver(session, std::move(report), std::move(document), policy, options.policy);
}

Outcome MergeShards(Session& session, const std::vector<fs::path>& reports,
                    const PolicyOptions& policy) {
  const std::vector<Json> shards = ReadShards(reports);
  const Json& any_shard = shards[0];
  if (any_shard.contains("mutants")) return MergeMutants(session, shards, policy);
  std::vector<hunt::Measurements> ordered;
  std::map<std::string, double> seconds;
  try {
    for (const Json& shard : shards) {
      ordered.push_back(hunt::MeasurementsFrom(shard.at("shard").at("measurements")));
      for (const char* key : {"baseline_seconds", "corruption_seconds", "directed_seconds"})
        seconds[key] += shard.at("timings").at(key).get<double>();
    }
  } catch (const Json::exception&) {
    Fail("A shard's report is damaged. Save each with `firedamp hunt --shard K/N --json`.");
  }
  hunt::Report report = hunt::Conclude(hunt::Merge(ordered));
  report.files_digest = TextOf(any_shard, "files_digest");
  report.settings_digest = TextOf(any_shard, "settings_digest");
  report.seconds =
      seconds["baseline_seconds"] + seconds["corruption_seconds"] + seconds["directed_seconds"];
  return Deliver(session, std::move(report), {{"timings", seconds}}, PolicyOf(session, policy),
                 policy);
}

}  // namespace firedamp::app
