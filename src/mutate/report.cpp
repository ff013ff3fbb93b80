#include "mutate/report.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "hunt/policy.hpp"

namespace firedamp::mutate {
namespace {

void AddToScore(const Mutant& mutant, Score& score) {
  score.killed += mutant.outcome.verdict == hunt::Verdict::kKilled ? 1 : 0;
  score.survived += mutant.Survived() && !mutant.acceptance.waiver ? 1 : 0;
}

Json ScoreJson(const Score& score) { return score.Value() ? Json(*score.Value()) : Json(); }

Json IdsOf(const std::vector<const Mutant*>& mutants) {
  Json ids = Json::array();
  for (const Mutant* mutant : mutants) ids.push_back(mutant->id);
  return ids;
}

Json MutantJson(const Mutant& mutant) {
  Json json = ToJson(mutant.outcome);
  json.update({{"id", mutant.id},
               {"model", mutant.model},
               {"file", mutant.file},
               {"line", mutant.line},
               {"operator", mutant.operator_id},
               {"before", mutant.before},
               {"after", mutant.after},
               {"patch", mutant.patch},
               {"waived", mutant.acceptance.waiver ? Json(*mutant.acceptance.waiver) : Json()},
               {"in_baseline", mutant.acceptance.in_baseline}});
  return json;
}

}  // namespace

std::optional<double> Score::Value() const {
  if (killed + survived == 0) return std::nullopt;
  return static_cast<double>(killed) / (killed + survived);
}

int Report::CountOf(hunt::Verdict verdict) const {
  return static_cast<int>(std::ranges::count(
      mutants, verdict, [](const Mutant& mutant) { return mutant.outcome.verdict; }));
}

Score Report::TotalScore() const {
  Score score;
  for (const Mutant& mutant : mutants) AddToScore(mutant, score);
  return score;
}

std::map<std::string, Score> Report::ScoresByModel() const {
  std::map<std::string, Score> scores;
  for (const Mutant& mutant : mutants) AddToScore(mutant, scores[mutant.model]);
  return scores;
}

std::vector<const Mutant*> Report::RankedSurvivors() const {
  std::vector<const Mutant*> survivors;
  for (const Mutant& mutant : mutants) {
    if (mutant.Survived()) survivors.push_back(&mutant);
  }
  std::ranges::stable_sort(survivors, std::greater(), [](const Mutant* mutant) {
    return std::tuple(!mutant->acceptance.Any(), !mutant->outcome.exposures.empty(),
                      mutant->outcome.effect);
  });
  return survivors;
}

std::vector<const Mutant*> Report::KilledBy(const std::string& test) const {
  std::vector<const Mutant*> killed;
  for (const Mutant& mutant : mutants) {
    if (Has(mutant.outcome.caught_by, test)) killed.push_back(&mutant);
  }
  return killed;
}

void ApplyPolicy(const Policy& policy, Report& report) {
  report.has_baseline = policy.baseline.has_value();
  const std::vector<std::string> known =
      Strings(Member(policy.baseline.value_or(Json()), "survived"));
  std::vector<std::string> fresh;
  for (Mutant& mutant : report.mutants) {
    if (!mutant.Survived()) continue;
    mutant.acceptance.in_baseline = Has(known, mutant.id);
    for (const config::Waiver& waiver : policy.waivers) {
      if (!waiver.mutant.empty() && config::Matches(waiver.mutant, mutant.id))
        mutant.acceptance.waiver = waiver.reason;
    }
    if (!mutant.acceptance.Any()) fresh.push_back(mutant.id);
  }
  if (policy.baseline && !fresh.empty()) {
    report.failures.push_back(
        fmt::format("{}: {}.", Count(std::ssize(fresh), "new survivor"), ListSome(fresh, 3)));
  }
  if (const auto failure = hunt::ScoreFailure(report.TotalScore().Value(), policy.min_score))
    report.failures.push_back(*failure);
}

Json BaselineOf(const Report& report) {
  Json survived = IdsOf(report.RankedSurvivors());
  std::sort(survived.begin(), survived.end());
  return {{"format", hunt::kBaselineFormat}, {"survived", survived}};
}

Report Merge(const std::vector<Report>& shards, const std::string& scope) {
  Report whole{.project = shards.at(0).project,
               .scope = scope,
               .is_sampled = shards[0].is_sampled,
               .not_mutated = shards[0].not_mutated};
  for (const Report& shard : shards) {
    std::ranges::copy(shard.mutants, std::back_inserter(whole.mutants));
    std::ranges::copy(shard.shielded, std::back_inserter(whole.shielded));
    for (const hunt::Note& note : shard.not_measured) {
      if (std::ranges::count(whole.not_measured, note.node, &hunt::Note::node) == 0)
        whole.not_measured.push_back(note);
    }
    whole.verified += shard.verified;
  }
  std::ranges::sort(whole.mutants, {}, [](const Mutant& mutant) {
    return std::tie(mutant.file, mutant.line, mutant.id);
  });
  std::ranges::sort(whole.shielded, {}, &ShieldedTest::id);
  return whole;
}

Json ToJson(const Outcome& outcome) {
  return {{"verdict", hunt::NameOf(outcome.verdict)},
          {"caught_by", outcome.caught_by},
          {"detail", outcome.detail},
          {"effect", outcome.effect},
          {"exposures", outcome.exposures},
          {"second_run", outcome.second_run},
          {"through_dbt", outcome.through_dbt}};
}

Json ToJson(const Report& report) {
  Json json = {{"project", report.project},
               {"scope", report.scope},
               {"is_sampled", report.is_sampled},
               {"score", ScoreJson(report.TotalScore())},
               {"mutants", Json::array()},
               {"survivors", IdsOf(report.RankedSurvivors())},
               {"models", Json::array()},
               {"shielded_tests", Json::array()},
               {"not_mutated", hunt::ToJson(report.not_mutated)},
               {"not_measured", hunt::ToJson(report.not_measured)},
               {"verified", report.verified},
               {"failures", report.failures}};
  for (const Mutant& mutant : report.mutants) json["mutants"].push_back(MutantJson(mutant));
  for (const auto& [model, score] : report.ScoresByModel()) {
    json["models"].push_back({{"model", model},
                              {"killed", score.killed},
                              {"survived", score.survived},
                              {"score", ScoreJson(score)}});
  }
  for (const ShieldedTest& test : report.shielded) {
    json["shielded_tests"].push_back(
        {{"id", test.id}, {"name", test.name}, {"kills", IdsOf(report.KilledBy(test.id))}});
  }
  return json;
}

Outcome OutcomeFrom(const Json& json) {
  return {hunt::VerdictFrom(json.at("verdict")),
          json.at("caught_by"),
          json.at("detail"),
          json.at("effect"),
          json.at("exposures"),
          json.at("second_run"),
          json.at("through_dbt")};
}

Report ReportFrom(const Json& document) {
  Report report{.project = document.at("project"),
                .scope = document.at("scope"),
                .is_sampled = IsTrue(document, "is_sampled"),
                .not_mutated = hunt::NotesFrom(document.at("not_mutated")),
                .not_measured = hunt::NotesFrom(document.at("not_measured")),
                .verified = document.at("verified")};
  for (const Json& each : document.at("mutants")) {
    report.mutants.push_back({each.at("id"), each.at("model"), each.at("file"), each.at("line"),
                              each.at("operator"), each.at("before"), each.at("after"),
                              each.at("patch"), OutcomeFrom(each)});
  }
  for (const Json& each : document.at("shielded_tests"))
    report.shielded.push_back({each.at("id"), each.at("name")});
  return report;
}

}  // namespace firedamp::mutate
