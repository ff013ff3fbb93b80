#include "app/suggest.hpp"

#include "app/hunt_setup.hpp"
#include "app/proof.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "report/suggest_text.hpp"
#include "suggest/for_mutants.hpp"
#include "suggest/suggest.hpp"

namespace firedamp::app {
namespace {

constexpr int kSuggestFormat = 1;

Outcome SuggestForMutants(Session& session, const SuggestOptions& options) {
  const hunt::Options how{.dbt_minutes = options.dbt_minutes,
                          .config = config::Load(session.host(), session.project().root)};
  std::optional<GitRevision> since;
  if (!options.changed_since.empty())
    since.emplace(session.project().root, options.changed_since, "--changed-since");
  SandboxOptions sandbox = options.sandbox;
  sandbox.with_unit_tests = true;
  HuntSetup setup(session, sandbox, how.catalogue);
  const Json document =
      suggest::SuggestForMutants(setup.replay, setup.cache, session.progress(),
                                 mutate::MakePlan(setup.replay, since), how, options.tests);
  const bool is_whole = document["not_measured"].empty();
  if (!is_whole)
    session.progress().Warn("Some mutants could not be measured. `firedamp mutate` says why.");
  session.progress().Note(report::SuggestSummary(document));
  return {is_whole ? kNothingFound : kCannotTell, document, report::SuggestPatch(document), true};
}

}  // namespace

Outcome Suggest(Session& session, const SuggestOptions& options) {
  if (options.for_mutants) return SuggestForMutants(session, options);
  const config::Config config = config::Load(session.host(), session.project().root);
  const hunt::Options how{.catalogue = faults::CatalogueNamed(options.catalogue),
                          .dbt_minutes = options.dbt_minutes};
  const std::string files_digest = FilesDigest(session);
  HuntSetup setup(session, options.sandbox, how.catalogue);
  Json document =
      suggest::Suggest(setup.replay, setup.cache, session.progress(), config, how, options.tests);
  document["format"] = kSuggestFormat;
  document["hunt"]["files_digest"] = files_digest;
  WriteResultFile(session.MakeStateDir() / suggest::kFileName, document, 1);

  std::vector<std::string> gaps = Strings(document["tables_untouched"]);
  for (const char* key : {"broken_models", "not_measured"}) {
    for (const Json& note : document[key]) gaps.push_back(TextOf(note, "node"));
  }
  if (!gaps.empty()) {
    session.progress().Warn(fmt::format(
        "The miss rates are partial: {} could not be measured. `firedamp hunt` says why.",
        ListSome(gaps, 3)));
  }
  session.progress().Note(report::SuggestSummary(document));
  return {gaps.empty() ? kNothingFound : kCannotTell, document, report::SuggestPatch(document),
          true};
}

}  // namespace firedamp::app
