#include "suggest/suggest.hpp"

#include <cmath>

#include "hunt/conclude.hpp"
#include "hunt/corruptions.hpp"
#include "hunt/policy.hpp"
#include "hunt/starting_state.hpp"
#include "replay/dependence.hpp"
#include "suggest/choose.hpp"
#include "suggest/measure_subjects.hpp"
#include "suggest/patch.hpp"
#include "suggest/trials.hpp"

namespace firedamp::suggest {
namespace {

constexpr int kBonusForMendingATest = 6;

std::set<std::string> MissesIn(const hunt::Report& report) {
  std::set<std::string> missed;
  for (const hunt::JudgedCorruption& corruption : report.corruptions) {
    if (corruption.IsMiss() && !corruption.acceptance.waiver) missed.insert(corruption.id);
  }
  return missed;
}

Json IdentityOf(const hunt::Report& report) {
  return {{"catalogue", report.catalogue},
          {"catalogue_version", report.catalogue_version},
          {"missed", MissesIn(report)}};
}

Offer OfferOf(const Candidate& candidate, std::set<std::size_t> closes, const Patch& patch) {
  // Most tests pass on NULL, so a column that is tested looks safer than it is.
  const bool mends_a_test = candidate.kind == "not_null" && candidate.column->is_tested;
  const Subject& parent = candidate.parent != nullptr ? *candidate.parent : *candidate.subject;
  return {.closes = std::move(closes),
          .bonus = mends_a_test ? kBonusForMendingATest : 0,
          .preference = candidate.subject->preference + parent.preference +
                        (patch.HasGenericFor(candidate) ? 100 : 0),
          .is_routine = candidate.kind == "in_range" && HasDate(candidate.column->facts.holds)};
}

Json CloseMisses(replay::Replay& replay, Progress& progress, const std::vector<Subject>& subjects,
                 const std::vector<hunt::Planned>& misses, const Options& options) {
  std::vector<Candidate> candidates =
      Propose(subjects, replay::JoinsBetweenInputs(replay.pipeline()));
  ChooseSeverity(options.severity, candidates);
  std::vector<replay::Request> requests;
  for (const hunt::Planned& miss : misses) requests.push_back(miss.ToRequest());
  const auto closes = TryCandidates(replay, progress, candidates, requests);
  Patch patch(replay.copy().host(), replay.copy().project(), replay.baseline().manifest);
  std::vector<Offer> offers;
  for (std::size_t at = 0; at < candidates.size(); ++at)
    offers.push_back(closes[at].empty() ? Offer() : OfferOf(candidates[at], closes[at], patch));
  std::vector<int> harms;
  std::set<std::string> open;
  for (const hunt::Planned& miss : misses) {
    harms.push_back(static_cast<int>(
        std::lround(faults::HarmOf(miss.result.name) * miss.result.reach.Weight())));
    open.insert(miss.result.id);
  }
  std::set<std::size_t> closable;
  for (const Offer& offer : offers) {
    if (!offer.is_routine) closable.insert(offer.closes.begin(), offer.closes.end());
  }
  Json tests = Json::array();
  for (const std::size_t at : Choose(offers, harms, options.most_tests)) {
    Json& test = tests.emplace_back(Describe(candidates[at], patch.Add(candidates[at])));
    for (const std::size_t miss : closes[at]) {
      test["closes"].push_back(misses[miss].result.id);
      open.erase(misses[miss].result.id);
      closable.erase(miss);
    }
  }
  return {{"patch", patch.Diff()},
          {"tests", tests},
          {"still_missed", open},
          {"closable", closable.size()}};
}

}  // namespace

Json Suggest(replay::Replay& replay, hunt::ResultCache& cache, Progress& progress,
             const config::Config& config, const hunt::Options& how, const Options& options) {
  const std::vector<replay::UnitId> inputs = hunt::InputsToCorrupt(replay, how.catalogue);
  hunt::Hunt hunt{hunt::StartingState(replay, inputs, /*needs_tests=*/false)};
  hunt.measured.catalogue = how.catalogue == faults::Catalogue::kClassic ? "classic" : "full";
  progress.Stage("Planning", 0);
  std::vector<hunt::Planned> plan =
      hunt::MakePlan(replay, cache, inputs, how.catalogue).corruptions;
  hunt::RunCorruptions(replay, cache, progress, how, plan, hunt);
  hunt::Report report = hunt::Conclude(hunt.measured);
  hunt::ApplyPolicy({.waivers = config.waivers}, report);
  const std::set<std::string> missed = MissesIn(report);
  std::erase_if(plan, [&](const hunt::Planned& each) { return !missed.contains(each.result.id); });

  progress.Stage("Looking at what the data holds", 0);
  const std::vector<Subject> subjects =
      missed.empty() ? std::vector<Subject>() : SurveySubjects(replay, config, inputs);
  Json document = CloseMisses(replay, progress, subjects, plan, options);
  const std::size_t counted = report.CountOf(hunt::Verdict::kKilled) + missed.size();
  for (const auto& [when, misses] :
       {std::pair{"before", missed.size()}, {"after", document["still_missed"].size()}}) {
    document[fmt::format("misses_{}", when)] = misses;
    document[fmt::format("miss_rate_{}", when)] =
        counted == 0 ? Json() : Json(static_cast<double>(misses) / static_cast<double>(counted));
  }
  document["corruptions"] = counted;
  document["hunt"] = IdentityOf(report);
  document["coverage_complete"] = report.coverage_complete;
  document["not_measured"] = hunt::ToJson(report.not_measured);
  document["tables_untouched"] = report.inputs_untouched;
  document["broken_models"] = hunt::ToJson(report.broken);
  return document;
}

bool BelongsTo(const Json& suggestions, const hunt::Report& hunt_report) {
  Json identity = IdentityOf(hunt_report);
  identity["files_digest"] = hunt_report.files_digest;
  return identity == Member(suggestions, "hunt");
}

}  // namespace firedamp::suggest
