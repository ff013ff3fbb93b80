#include "cli/proof_options.hpp"
#include "cli/report_files.hpp"
#include "cli/sandbox_options.hpp"

namespace firedamp::cli {
namespace {

void AddPolicyOptions(CLI::App& parser, app::PolicyOptions& policy) {
  for (CLI::Option* option : {
           parser
               .add_option("--fail-on", policy.fail_on,
                           "Which tests exit 1: vacuous, dead (the default), undecided or never")
               ->check(CLI::IsMember({"vacuous", "dead", "undecided", "never"})),
           parser
               .add_option("--expect-dead", policy.expect_dead,
                           "Exit 0 on exactly this many dead tests")
               ->check(CLI::Range(0, 1'000'000)),
       }) {
    option->group("Failing");
  }
  AddScoreOptions(parser, "firedamp-baseline.json", policy);
  parser.add_flag("-v,--verbose", policy.verbose, "List every finding, and not just a summary");
}

void AddHuntOptions(CLI::App& parser, app::HuntOptions& hunt) {
  parser
      .add_option("--catalogue", hunt.catalogue,
                  "Which corruptions: full (the default), or classic, a short list with no proofs")
      ->check(CLI::IsMember({"full", "classic"}));
  AddTrialOptions(parser, "corruptions", hunt);
  parser.add_option("--changed-since", hunt.changed_since,
                    "Measure only what changes since this git revision can affect");
  parser.add_option("--only", hunt.only,
                    "Rerun the corruption with this id, and show the rows that it changes");
  AddSampleOption(parser, hunt.sandbox);
  parser.add_flag("--local", hunt.sandbox.local,
                  "Copy the rows out of the warehouse, and replay in DuckDB what matches there");
  parser
      .add_option("--budget", hunt.sandbox.budget_seconds,
                  "Try what matters most for this long, such as 10m; the run may then be partial")
      ->transform(CLI::AsNumberWithUnit(
          std::map<std::string, double>{{"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}},
          CLI::AsNumberWithUnit::Options(CLI::AsNumberWithUnit::UNIT_REQUIRED |
                                         CLI::AsNumberWithUnit::CASE_INSENSITIVE),
          "s|m|h"))
      ->check(CLI::Range(0.0, 1e7).description(""))
      ->excludes("--shard", "--only");
  parser.add_flag("--no-prune", hunt.no_prune, "Rebuild even what reads no damaged column");
  parser
      .add_flag("--with-monitor", hunt.with_monitor,
                "Also find out which of the misses `firedamp check` would notice")
      ->excludes("--shard", "--only");
  AddSandboxOptions(parser, hunt.sandbox);
  AddPolicyOptions(parser, hunt.policy);
}

Action DefineHunt(CLI::App& parser) {
  struct Arguments {
    app::ProjectOptions project;
    app::HuntOptions hunt;
    app::ProofOptions proof;
  };
  auto arguments = std::make_shared<Arguments>();
  AddProjectOptions(parser, arguments->project);
  AddDeferOption(parser, arguments->project);
  AddHuntOptions(parser, arguments->hunt);
  AddProofOptions(parser, arguments->proof);
  const Action hunt = [arguments](const app::Context& context) {
    app::Session session(context, arguments->project);
    return app::WithProof(session, arguments->proof,
                          [&] { return app::Hunt(session, arguments->hunt); });
  };
  return WithReportFiles(
      parser, arguments->project, [arguments, hunt](const app::Context& context) {
        const bool saves_result = !arguments->proof.recheck && arguments->hunt.only.empty();
        return (saves_result ? NotingFailure("hunt", arguments->project, hunt) : hunt)(context);
      });
}

Action DefineMerge(CLI::App& parser) {
  struct Arguments {
    app::ProjectOptions project;
    std::vector<std::string> reports;
    app::PolicyOptions policy;
    app::ProofOptions proof;
  };
  auto arguments = std::make_shared<Arguments>();
  parser.add_option("reports", arguments->reports, "The JSON report of each shard")->required();
  AddPath(parser, "--project", arguments->project.project,
          "The dbt project (default: the nearest at or above this folder)");
  AddPath(parser, "--state-dir", arguments->project.state_dir,
          "Where to save the report (default: PROJECT/.firedamp)");
  AddPolicyOptions(parser, arguments->policy);
  AddAttestOptions(parser, arguments->proof);
  return WithReportFiles(parser, arguments->project, [arguments](const app::Context& context) {
    std::vector<fs::path> reports;
    for (const std::string& report : arguments->reports) reports.push_back(fs::absolute(report));
    app::Session session(context, arguments->project);
    return app::WithProof(session, arguments->proof,
                          [&] { return app::MergeShards(session, reports, arguments->policy); });
  });
}

const Command kHunt(10, "hunt", "Corrupt the data on purpose, and see which tests can fail",
                    DefineHunt);
const Command kMerge(14, "merge", "Join the reports of `hunt --shard` or `mutate --shard` into one",
                     DefineMerge);

}  // namespace
}  // namespace firedamp::cli
