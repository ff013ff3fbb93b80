#include "app/diff.hpp"

#include "app/hunt_setup.hpp"
#include "app/proof.hpp"
#include "core/clock.hpp"
#include "core/hash.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "diff/changes.hpp"
#include "diff/test_changes.hpp"
#include "diff/untested.hpp"
#include "report/caveats.hpp"
#include "report/diff_text.hpp"

namespace firedamp::app {
namespace {

constexpr int kDiffFormat = 1;

std::set<std::string> WhatFails(const std::vector<std::string>& given) {
  if (given.empty()) return {"data", "tests"};
  if (Has(given, "never") && given.size() > 1)
    Fail("--fail-on never contradicts the other --fail-on. Leave one of them out.");
  return {given.begin(), given.end()};
}

diff::Report Compare(Session& session, const SandboxOptions& sandbox, const config::Config& config,
                     const std::optional<GitRevision>& revision) {
  HuntSetup setup(session, sandbox, faults::Catalogue::kFull);
  replay::Replay& head = setup.replay;
  diff::RefuseIfBroken(head.sandbox(), "The working tree");
  const fs::path stated = session.project().flags.state / "manifest.json";
  std::optional<diff::Base> base;
  if (revision) {
    base.emplace(head, session.progress(), session.project(), session.profile(), *revision,
                 ForSandbox(session, sandbox, faults::Catalogue::kFull));
  } else {
    base.emplace(head, stated);
  }
  const std::optional<std::set<std::string>> selected = head.sandbox().Selected();
  diff::Report report{.project = session.project().name,
                      .base = revision ? revision->name() : stated.string(),
                      .is_selection = selected.has_value(),
                      .notes = head.sandbox().containment().Notes()};
  diff::FindChanges(head, *base, config, selected, session.progress(), report);
  diff::FindTestChanges(head, *base, report);
  // A selector cannot name a test that is gone, so lost protection is reported whatever it says.
  std::erase_if(report.tests, [&](const diff::TestChange& test) {
    return selected && !selected->contains(test.id) && !test.IsWeakened();
  });
  report.untested = diff::FindUntested(head, report.changes);
  return report;
}

}  // namespace

Outcome Diff(Session& session, const DiffOptions& options) {
  const Stopwatch clock;
  const std::set<std::string> fail_on = WhatFails(options.fail_on);
  std::optional<GitRevision> revision;
  if (!options.base.empty()) {
    revision.emplace(session.project().root, options.base, "--base");
  } else if (session.project().flags.state.empty()) {
    Fail(
        "There is nothing to compare with. Pass --base with a git revision, such as origin/main, "
        "or "
        "--state with the folder of an earlier manifest.");
  }
  const config::Config config = config::Load(session.host(), session.project().root);
  const std::string files_digest = FilesDigest(session);
  SandboxOptions sandbox = options.sandbox;
  sandbox.with_unit_tests = true;
  sandbox.most_hours = INFINITY;  // Each model is built a few times at most.
  diff::Report report = Compare(session, sandbox, config, revision);
  diff::ApplyPolicy(fail_on, config.waivers, report);

  Json document = diff::ToJson(report);
  document.update({{"format", kDiffFormat},
                   {"commit", revision ? Json(revision->commit()) : Json()},
                   {"files_digest", files_digest},
                   {"settings_digest", Digest(Dump(config::ToJson(config)))},
                   {"measured_at", UtcNow()},
                   {"seconds", clock.Seconds()}});
  const report::Caveats caveats = report::CaveatsOfDiff(document);
  document["caveats"] = report::ToJson(caveats);
  RefuseUsersFile(session.state_dir(), kDiffReportFile);
  WriteResultFile(session.state_dir() / kDiffReportFile, document, 1);
  const int exit_code = !report.not_measured.empty() ? kCannotTell
                        : report.failures.empty()    ? kNothingFound
                                                     : kFindings;
  return {.exit_code = exit_code,
          .document = std::move(document),
          .text = report::DiffText(report) + report::CaveatsText(caveats),
          .summary = std::make_shared<report::CiSummary>(report::SummariseDiff(report, exit_code))};
}

}  // namespace firedamp::app
