#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "hunt/report.hpp"

namespace firedamp::mutate {

/// What one mutant did.
struct Outcome {
  hunt::Verdict verdict = hunt::Verdict::kNoOp;
  std::vector<std::string> caught_by;
  std::string detail;  ///< Of a survivor, such as "revenue up 12%, 340 more rows in fct_orders".
  double effect = 0;   ///< The largest replay::Effect's size.
  std::vector<std::string> exposures;  ///< Those that read a model which it changed.
  bool second_run = false;
  bool through_dbt = false;
};

/// One edit of a model's own file.
struct Mutant {
  std::string id;
  std::string model;
  std::string file;
  int line = 0;
  std::string operator_id;
  std::string before;
  std::string after;
  std::string patch;
  Outcome outcome;
  hunt::Acceptance acceptance;

  bool Survived() const { return outcome.verdict == hunt::Verdict::kSurvived; }
};

/// A test that no raw data can fire.
struct ShieldedTest {
  std::string id;
  std::string name;
};

struct Score {
  int killed = 0;
  int survived = 0;  ///< Waived survivors are left out.

  std::optional<double> Value() const;
};

/// What `mutate` found. Every view of it is drawn from this.
struct Report {
  std::string project;
  std::string scope;        ///< project, selection, changed, sample, limit or shard.
  bool is_sampled = false;  ///< Even where `scope` names something narrower.
  std::vector<Mutant> mutants;
  std::vector<ShieldedTest> shielded;
  std::vector<hunt::Note> not_mutated;   ///< On purpose.
  std::vector<hunt::Note> not_measured;  ///< Though it should have been.
  std::size_t verified = 0;

  // From ApplyPolicy.
  bool has_baseline = false;
  std::vector<std::string> failures;

  int CountOf(hunt::Verdict verdict) const;
  Score TotalScore() const;
  std::map<std::string, Score> ScoresByModel() const;
  /// Those that reach an exposure first, and then by their effect.
  std::vector<const Mutant*> RankedSurvivors() const;
  std::vector<const Mutant*> KilledBy(const std::string& test) const;
};

struct Policy {
  std::vector<config::Waiver> waivers;
  std::optional<Json> baseline;
  std::optional<double> min_score;
};

/// Adds what is waived or known, and the reasons to exit 1. Pure.
void ApplyPolicy(const Policy& policy, Report& report);

/// The survivors, as the contents of a baseline file.
Json BaselineOf(const Report& report);

/// The report of a whole run, from those of its shards.
Report Merge(const std::vector<Report>& shards, const std::string& scope);

Json ToJson(const Outcome& outcome);
Json ToJson(const Report& report);

/// These throw Json::exception if the document is damaged. What ApplyPolicy adds is not read.
Outcome OutcomeFrom(const Json& json);
Report ReportFrom(const Json& document);

}  // namespace firedamp::mutate
