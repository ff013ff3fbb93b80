#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "core/json.hpp"
#include "faults/usual_test.hpp"

namespace firedamp::hunt {

/// What one corruption taught us about the data tests.
enum class Verdict {
  kKilled,       ///< A test that passed on clean data fired.
  kSurvived,     ///< Rows changed, and no test objected.
  kNoOp,         ///< No row changed; counted neither way.
  kUndone,       ///< The rebuild wiped or repaired the damage; counted neither way.
  kBrokeTheRun,  ///< A model or test raised an error, and no test fired.
  kTimedOut,     ///< A query was cancelled before there was an answer.
};

enum class Status { kAlive, kDead, kNotGreen, kNeverExecuted, kUnstable, kUnmeasured, kUndecided };

/// An incremental model that holds other rows after its second run than a full refresh gives it.
struct UnlikeFullRefresh {
  std::string model;
  std::int64_t rows = 0;
  std::int64_t full_refresh_rows = 0;
};

/// A change to the raw data that fired a test on the real engine.
struct Witness {
  std::string story;        ///< Empty if there is none. It quotes no data.
  std::string sql;          ///< Empty if it might reveal a masked value.
  bool second_run = false;  ///< It is to be made after one build, and before the next.
  std::int64_t rows = 0;    ///< How many it adds, changes or removes.

  /// The less, the more use it is to a reader.
  auto Size() const { return std::tuple(sql.empty(), second_run, rows); }
};

/// What one corruption did.
struct Outcome {
  std::vector<std::string> fired;
  std::vector<std::string> unstable;         ///< Tests that were seen to fire without it, too.
  Verdict if_uncaught = Verdict::kSurvived;  ///< The verdict unless one of `fired` counts.
  std::string detail;
  bool through_dbt = false;
  bool handled = false;  ///< It is undone because the models deal with it, so it did reach them.
  std::vector<UnlikeFullRefresh> unlike_full_refresh;
};

/// Who would see damage, going by column lineage.
struct Reach {
  std::vector<std::string> exposures;
  int public_models = 0;
  int marts = 0;        ///< Models that no other model reads.
  std::string example;  ///< One of the public models, or else of the marts.

  /// How much a miss matters for it. At least 1.
  double Weight() const;
};

struct CorruptionResult {
  std::size_t order = 0;  ///< Its place in the whole plan.
  std::string id;
  std::string name;
  std::string table;
  std::vector<std::string> column;  ///< One, or none if it hits whole rows.
  std::string story;
  Outcome outcome;
  bool second_run = false;
  std::vector<std::string> stale_sources;  ///< Those whose configured freshness it would break.
  Witness witness;  ///< Only if it is the smallest of those that fire some test.
  faults::UsualTest usual_test;
  Reach reach;
};

/// Why a dead test is dead.
struct Reason {
  std::string kind;  ///< shielded, vacuous or unreached.
  std::string node;  ///< The model where the damage disappears, or else the test.
  std::string text;
  std::string file;
  int line = 0;
  std::string expression;  ///< The SQL that disarms the test.
  std::string advice;
};

/// Damage that fires a test.
struct Firing {
  std::string name;
  std::string table;
  std::string column;
  std::string story;
};

/// What is known of a test that no corruption of the catalogue fires.
struct Finding {
  Status status = Status::kUnmeasured;
  std::string why;  ///< For any status but alive and dead.
  Firing firing;    ///< If alive.
  Reason reason;    ///< If dead.
  int attempts = 0;
  Witness witness;  ///< If alive.
};

/// The `why` of a test that --changed-since passed over.
inline constexpr const char* kUnaffected = "the change cannot affect it";

struct TestResult {
  std::string id;
  std::string name;
  std::string file;
  int line = 0;
  std::vector<std::string> inputs;  ///< The names of those upstream of it.
  bool is_green = false;
  Finding finding;
};

struct Note {
  std::string node;
  std::string why;
};

/// An input of which only a part was hunted on.
struct Slice {
  std::string table;
  std::int64_t rows = 0;
  std::int64_t whole_rows = 0;
};

/// All that a run, or one shard of a run, measured. Conclude draws the report from it.
struct Measurements {
  std::string project;
  std::string catalogue;
  std::string executor;
  std::string scope;  ///< project, sample, selection, changed, limit, budget or shard.
  std::vector<std::string> inputs;
  std::size_t whole_plan = 0;  ///< How many corruptions a run without a limit or shards has.
  std::vector<CorruptionResult> corruptions;
  std::vector<TestResult> tests;
  std::vector<Note> left_out;      ///< On purpose.
  std::vector<Note> not_measured;  ///< Though it should have been. Any makes the coverage partial.
  std::vector<Note> broken;        ///< Models that dbt could not build on clean data.
  std::vector<std::string> notes;  ///< How to read the results.
  std::int64_t sample_rows = 0;    ///< As asked for; 0 if no sample was.
  std::vector<Slice> slices;
  bool is_selection = false;  ///< Even where `scope` names something narrower.

  /// Whether some corruptions were not tried, though they could have fired any test.
  bool IsCutShort() const { return scope == "limit" || scope == "budget" || scope == "shard"; }
};

/// As the report spells them.
std::string NameOf(Verdict verdict);
std::string NameOf(Status status);

/// For keeping results between runs, and for passing them between shards.
Json ToJson(const Outcome& outcome);
Json ToJson(const std::vector<UnlikeFullRefresh>& models);
Json ToJson(const Finding& finding);
Json ToJson(const Reason& reason);
Json ToJson(const Witness& witness);
Json ToJson(const Reach& reach);
Json ToJson(const std::vector<Note>& notes);
Json ToJson(const Measurements& measurements);
Verdict VerdictFrom(const Json& json);
Status StatusFrom(const Json& json);
Reason ReasonFrom(const Json& json);
Witness WitnessFrom(const Json& json);
Reach ReachFrom(const Json& json);
std::vector<Note> NotesFrom(const Json& json);
std::vector<UnlikeFullRefresh> UnlikeFullRefreshFrom(const Json& json);
Outcome OutcomeFrom(const Json& json);
Finding FindingFrom(const Json& json);
Measurements MeasurementsFrom(const Json& json);

}  // namespace firedamp::hunt
