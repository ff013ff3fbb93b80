#include "app/mutate.hpp"

#include "app/hunt_setup.hpp"
#include "app/proof.hpp"
#include "core/clock.hpp"
#include "core/hash.hpp"
#include "core/redaction.hpp"
#include "hunt/policy.hpp"
#include "mutate/mutate.hpp"
#include "report/caveats.hpp"
#include "report/mutate_text.hpp"

namespace firedamp::app {
namespace {

constexpr int kMutateFormat = 1;

fs::path MutateBaselineFile(const Session& session, const PolicyOptions& options) {
  return options.baseline.empty() ? session.project().root / "firedamp-mutate-baseline.json"
                                  : options.baseline;
}

mutate::Policy MutatePolicyOf(const Session& session, const PolicyOptions& options) {
  mutate::Policy policy{config::Load(session.host(), session.project().root).waivers, std::nullopt,
                        options.min_score};
  if (policy.min_score > 1) *policy.min_score /= 100;  // Given as a percentage.
  const fs::path file = MutateBaselineFile(session, options);
  if (!options.write_baseline && (!options.baseline.empty() || fs::exists(file)))
    policy.baseline.emplace(hunt::ReadBaseline(file, "mutate", {"survived"}));
  return policy;
}

// `document` comes with the keys that no view shows.
Outcome DeliverMutants(Session& session, mutate::Report report, Json document,
                       mutate::Policy policy, const PolicyOptions& options) {
  if (options.write_baseline && (report.scope != "project" || !report.not_measured.empty())) {
    session.progress().Warn(
        "No baseline was written, since this run did not measure the whole project.");
  } else if (options.write_baseline) {
    const fs::path file = MutateBaselineFile(session, options);
    WriteFile(file, Dump(policy.baseline.emplace(mutate::BaselineOf(report)), 2) + "\n");
    session.progress().Note(
        fmt::format("Wrote {}. Commit it, and only new survivors will fail.", file.string()));
  }
  mutate::ApplyPolicy(policy, report);
  document.update(mutate::ToJson(report));
  document.update({{"format", kMutateFormat}, {"measured_at", UtcNow()}});
  const report::Caveats caveats = report::CaveatsOfMutants(document);
  document["caveats"] = report::ToJson(caveats);
  const fs::path saved = session.MakeStateDir() / kMutateReportFile;
  RefuseUsersFile(session.state_dir(), kMutateReportFile);
  WriteResultFile(saved, document, 1);
  const bool is_partial = !report.not_measured.empty() || report.scope == "limit";
  const int exit_code = is_partial                ? kCannotTell
                        : report.failures.empty() ? kNothingFound
                                                  : kFindings;
  return {
      .exit_code = exit_code,
      .document = std::move(document),
      .text = report::MutateText(report) + report::CaveatsText(caveats) +
              fmt::format("\nEvery edit, with its patch, is in {}\n", saved.string()),
      .summary = std::make_shared<report::CiSummary>(report::SummariseMutants(report, exit_code))};
}

}  // namespace

Outcome Mutate(Session& session, const HuntOptions& options) {
  const Stopwatch clock;
  mutate::Policy policy = MutatePolicyOf(session, options.policy);
  hunt::Options how = ForHunt(options);
  how.config = config::Load(session.host(), session.project().root);
  std::optional<GitRevision> since;
  if (!options.changed_since.empty())
    since.emplace(session.project().root, options.changed_since, "--changed-since");
  Json document = {{"files_digest", FilesDigest(session)}};
  SandboxOptions sandbox = options.sandbox;
  sandbox.with_unit_tests = true;
  HuntSetup setup(session, sandbox, how.catalogue);
  const double baseline_seconds = clock.Seconds();

  mutate::Plan plan = mutate::MakePlan(setup.replay, since);
  std::string scope = since                               ? "changed"
                      : setup.replay.sandbox().Selected() ? "selection"
                                                          : "project";
  if (how.limit && *how.limit < plan.mutants.size()) {
    plan.mutants.resize(*how.limit);
    scope = "limit";
  }
  mutate::Run run = mutate::RunMutants(setup.replay, setup.cache, session.progress(), plan, how);
  run.report.shielded =
      mutate::FindShieldedTests(setup.replay, setup.cache, session.progress(), plan, how);
  run.report.is_sampled = std::ranges::any_of(
      setup.replay.pipeline().nodes, [](const auto& unit) { return unit.sample.is_sampled; });
  if (run.report.is_sampled && scope == "project") scope = "sample";
  for (const std::string& note : setup.replay.sandbox().containment().Notes())
    session.progress().Warn(note);
  run.report.scope = how.shards > 1 ? "shard" : scope;
  setup.cache.Tidy();
  if (how.shards > 1) {
    std::string all = scope;
    for (const replay::Unit& unit : setup.replay.pipeline().nodes) all += unit.key;
    for (const mutate::Planned& planned : plan.mutants) all += planned.mutant.id;
    document["shard"] = {
        {"index", how.shard + 1}, {"count", how.shards}, {"run", Digest(all)}, {"scope", scope}};
  }
  document["timings"] = {{"baseline_seconds", baseline_seconds},
                         {"mutant_seconds", run.seconds},
                         {"mutants_reused", run.reused}};
  document["seconds"] = clock.Seconds();
  // One shard's score says little, so only the merged report is held to the floor.
  if (how.shards > 1) policy.min_score.reset();
  return DeliverMutants(session, std::move(run.report), std::move(document), std::move(policy),
                        options.policy);
}

Outcome MergeMutants(Session& session, const std::vector<Json>& shards,
                     const PolicyOptions& policy) {
  std::vector<mutate::Report> reports;
  try {
    for (const Json& shard : shards) reports.push_back(mutate::ReportFrom(shard));
  } catch (const Json::exception&) {
    Fail("A shard's report is damaged. Save each with `firedamp mutate --shard K/N --json`.");
  }
  return DeliverMutants(session,
                        mutate::Merge(reports, TextOf(Member(shards[0], "shard"), "scope")),
                        {{"files_digest", TextOf(shards[0], "files_digest")}},
                        MutatePolicyOf(session, policy), policy);
}

}  // namespace firedamp::app
