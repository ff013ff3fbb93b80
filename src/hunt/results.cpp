#include "hunt/results.hpp"

#include <cmath>

namespace firedamp::faults {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UsualTest, kind, column)
}  // namespace firedamp::faults

namespace firedamp::hunt {

NLOHMANN_JSON_SERIALIZE_ENUM(Verdict, {{Verdict::kKilled, "KILLED"},
                                       {Verdict::kSurvived, "SURVIVED"},
                                       {Verdict::kNoOp, "NO-OP"},
                                       {Verdict::kUndone, "UNDONE-BY-REBUILD"},
                                       {Verdict::kBrokeTheRun, "BROKE-THE-RUN"},
                                       {Verdict::kTimedOut, "TIMED-OUT"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::kUnmeasured, "unmeasured"},
                                      {Status::kAlive, "alive"},
                                      {Status::kDead, "dead"},
                                      {Status::kUndecided, "undecided"},
                                      {Status::kNotGreen, "not-green"},
                                      {Status::kNeverExecuted, "never-executed"},
                                      {Status::kUnstable, "unstable"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Witness, story, sql, second_run, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reach, exposures, public_models, marts, example)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UnlikeFullRefresh, model, rows, full_refresh_rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Outcome, fired, unstable, if_uncaught, detail,
                                                through_dbt, handled, unlike_full_refresh)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CorruptionResult, order, id, name, table, column,
                                                story, outcome, second_run, stale_sources, witness,
                                                usual_test, reach)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reason, kind, node, text, file, line, expression, advice)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Firing, name, table, column, story)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Finding, status, why, firing, reason, attempts,
                                                witness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestResult, id, name, file, line, inputs, is_green, finding)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, node, why)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Slice, table, rows, whole_rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Measurements, project, catalogue, executor, scope,
                                                inputs, whole_plan, corruptions, tests, left_out,
                                                not_measured, broken, notes, sample_rows, slices,
                                                is_selection)

double Reach::Weight() const {
  return 1 + 4 * std::log2(1 + exposures.size()) + 2 * std::log2(1 + public_models) +
         std::log2(1 + marts);
}

std::string NameOf(Verdict verdict) { return Json(verdict).get<std::string>(); }
std::string NameOf(Status status) { return Json(status).get<std::string>(); }

Json ToJson(const Outcome& outcome) { return outcome; }
Json ToJson(const std::vector<UnlikeFullRefresh>& models) { return models; }
Json ToJson(const Finding& finding) { return finding; }
Json ToJson(const Reason& reason) { return reason; }
Json ToJson(const Witness& witness) { return witness; }
Json ToJson(const Reach& reach) { return reach; }
Json ToJson(const std::vector<Note>& notes) { return notes; }
Json ToJson(const Measurements& measurements) { return measurements; }

Verdict VerdictFrom(const Json& json) { return json.get<Verdict>(); }
Status StatusFrom(const Json& json) { return json.get<Status>(); }
Witness WitnessFrom(const Json& json) { return json.get<Witness>(); }
Reach ReachFrom(const Json& json) { return json.get<Reach>(); }
Reason ReasonFrom(const Json& json) { return json.get<Reason>(); }
std::vector<Note> NotesFrom(const Json& json) { return json.get<std::vector<Note>>(); }
std::vector<UnlikeFullRefresh> UnlikeFullRefreshFrom(const Json& json) {
  return json.get<std::vector<UnlikeFullRefresh>>();
}
Outcome OutcomeFrom(const Json& json) { return json.get<Outcome>(); }
Finding FindingFrom(const Json& json) { return json.get<Finding>(); }
Measurements MeasurementsFrom(const Json& json) { return json.get<Measurements>(); }

}  // namespace firedamp::hunt
