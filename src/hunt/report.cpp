#include "hunt/report.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace firedamp::hunt {
namespace {

template <typename Predicate>
std::vector<std::string> IdsOfTests(const Report& report, Predicate is_wanted) {
  std::vector<std::string> ids;
  for (const JudgedTest& test : report.tests) {
    if (is_wanted(test)) ids.push_back(test.id);
  }
  return ids;
}

Json TextOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json WithAcceptance(Json entry, const Acceptance& acceptance) {
  entry["waived"] = acceptance.waiver.has_value();
  entry["in_baseline"] = acceptance.in_baseline;
  if (acceptance.waiver) entry["waiver"] = *acceptance.waiver;
  return entry;
}

Json TestJson(const JudgedTest& test) {
  const Finding& finding = test.finding;
  Json fired_by;
  if (finding.status == Status::kAlive) {
    fired_by = {{"id", TextOrNull(test.fired_by)},
                {"name", finding.firing.name},
                {"table", finding.firing.table},
                {"column", TextOrNull(finding.firing.column)},
                {"story", finding.firing.story}};
  }
  return {{"id", test.id},
          {"name", test.name},
          {"status", NameOf(finding.status)},
          {"file", test.file},
          {"line", test.line},
          {"reason", test.IsDead() ? ToJson(finding.reason) : Json()},
          {"why", finding.why},
          {"fired_by", fired_by},
          {"witness", finding.witness.story.empty() ? Json() : ToJson(finding.witness)},
          {"directed_attempts", finding.attempts},
          {"catches", test.catches},
          {"inputs", test.inputs}};
}

JudgedTest TestFrom(const Json& entry, const Json& document) {
  const Json& fired_by = Member(entry, "fired_by");
  JudgedTest test{.id = entry.at("id"),
                  .name = entry.at("name"),
                  .file = entry.at("file"),
                  .line = entry.at("line"),
                  .finding = {.status = StatusFrom(entry.at("status")),
                              .why = entry.at("why"),
                              .firing = {TextOf(fired_by, "name"), TextOf(fired_by, "table"),
                                         TextOf(fired_by, "column"), TextOf(fired_by, "story")},
                              .attempts = entry.at("directed_attempts")},
                  .fired_by = TextOf(fired_by, "id"),
                  .catches = entry.at("catches"),
                  .inputs = Strings(entry.at("inputs")),
                  .acceptance = AcceptanceFrom(entry)};
  if (Member(entry, "witness").is_object()) test.finding.witness = WitnessFrom(entry["witness"]);
  if (test.IsDead()) test.finding.reason = ReasonFrom(entry.at("reason"));
  for (const Json& name : Member(document.at("killers"), test.id))
    test.killers.insert(name.get<std::string>());
  const Json& provisional = document.at("dead_canaries_provisional");
  test.is_provisionally_dead =
      std::find(provisional.begin(), provisional.end(), entry.at("id")) != provisional.end();
  return test;
}

JudgedCorruption CorruptionFrom(const Json& entry) {
  JudgedCorruption corruption{.id = entry.at("id"),
                              .name = entry.at("name"),
                              .table = entry.at("table"),
                              .story = entry.at("story"),
                              .verdict = VerdictFrom(entry.at("verdict")),
                              .caught_by = Strings(entry.at("caught_by")),
                              .detail = entry.at("detail"),
                              .harm = entry.at("harm"),
                              .through_dbt = IsTrue(entry, "through_dbt"),
                              .second_run = IsTrue(entry, "second_run"),
                              .handled = IsTrue(entry, "handled"),
                              .acceptance = AcceptanceFrom(entry)};
  if (!entry.at("column").is_null()) corruption.column = TextOf(entry, "column");
  if (entry.contains("reach")) corruption.reach = ReachFrom(entry["reach"]);
  const Json& usual = Member(entry, "usual_test");
  corruption.usual_test =
      entry.contains("usual_test")
          ? faults::UsualTest{TextOf(usual, "kind"), TextOf(usual, "column")}
          : faults::UsualTestAgainst(corruption.name, TextOf(entry, "column"), {});
  if (entry.contains("unlike_full_refresh"))
    corruption.unlike_full_refresh = UnlikeFullRefreshFrom(entry["unlike_full_refresh"]);
  if (entry.contains("incidents") || entry.contains("monitor_detail")) {
    corruption.monitored = {TextOf(entry, "noticed_by") == "monitor",
                            TextOf(entry, "monitor_detail"), Member(entry, "incidents")};
  }
  return corruption;
}

void AddCorruptions(const Report& report, Json& document) {
  Json& entries = document["corruptions"] = Json::array();
  for (const JudgedCorruption& corruption : report.corruptions) {
    Json& entry = entries.emplace_back(WithAcceptance(ToJson(corruption), corruption.acceptance));
    if (corruption.IsMiss()) {
      const auto& [kind, column] = corruption.usual_test;
      entry["usual_test"] =
          kind.empty() ? Json() : Json{{"kind", kind}, {"column", TextOrNull(column)}};
      entry["reach"] = ToJson(corruption.reach);
    }
    if (report.monitor_gaps) entry["noticed_by"] = TextOrNull(corruption.NoticedBy());
    if (!corruption.monitored) continue;
    if (corruption.monitored->trouble.empty()) {
      entry["incidents"] = corruption.monitored->incidents;
    } else {
      entry["monitor_detail"] = corruption.monitored->trouble;
    }
  }
  if (!report.monitor_gaps) return;
  const int by_monitor = report.CountNoticedBy("monitor");
  const int by_nothing = report.CountNoticedBy("nothing");
  document["monitor"] = {{"caught_by_test", report.CountNoticedBy("test")},
                         {"caught_only_by_monitor", by_monitor},
                         {"caught_by_nothing", by_nothing},
                         {"unknown", report.CountOf(Verdict::kSurvived) - by_monitor - by_nothing},
                         {"not_measured", ToJson(*report.monitor_gaps)}};
}

}  // namespace

Acceptance AcceptanceFrom(const Json& entry) {
  Acceptance acceptance{.in_baseline = IsTrue(entry, "in_baseline")};
  if (IsTrue(entry, "waived")) acceptance.waiver = TextOf(entry, "waiver");
  return acceptance;
}

std::string_view JudgedCorruption::NoticedBy() const {
  if (verdict == Verdict::kKilled) return "test";
  if (!monitored || !monitored->trouble.empty()) return "";
  return monitored->noticed ? "monitor" : "nothing";
}

int Report::CountOf(Verdict verdict) const {
  return static_cast<int>(std::ranges::count(corruptions, verdict, &JudgedCorruption::verdict));
}

int Report::CountNoticedBy(std::string_view who) const {
  return static_cast<int>(std::ranges::count(corruptions, who, &JudgedCorruption::NoticedBy));
}

int Report::Applied() const {
  return static_cast<int>(corruptions.size()) - CountOf(Verdict::kNoOp) - CountOf(Verdict::kUndone);
}

std::string Divergence::Describe() const {
  if (rows->rows == rows->full_refresh_rows) return "it has other values than a full refresh";
  return "it has " + Count(rows->rows, "row") + ", and a full refresh " +
         Thousands(rows->full_refresh_rows);
}

std::map<std::string, std::vector<Divergence>> Report::Divergences() const {
  std::map<std::string, std::vector<Divergence>> by_model;
  for (const JudgedCorruption& corruption : corruptions) {
    for (const UnlikeFullRefresh& each : corruption.unlike_full_refresh)
      by_model[each.model].push_back({&corruption, &each});
  }
  return by_model;
}

std::vector<std::string> Report::DeadTests() const {
  return IdsOfTests(*this, [](const JudgedTest& test) { return test.IsDead(); });
}

std::vector<std::string> Report::UndecidedTests() const {
  return IdsOfTests(*this, [](const JudgedTest& test) { return test.IsUndecided(); });
}

std::vector<std::string> Report::ProvisionallyDeadTests() const {
  return IdsOfTests(*this, [](const JudgedTest& test) { return test.is_provisionally_dead; });
}

Json ToJson(const JudgedCorruption& corruption) {
  return {{"id", corruption.id},
          {"name", corruption.name},
          {"table", corruption.table},
          {"column", corruption.column ? Json(*corruption.column) : Json()},
          {"story", corruption.story},
          {"verdict", NameOf(corruption.verdict)},
          {"caught_by", corruption.caught_by},
          {"detail", corruption.detail},
          {"harm", corruption.harm},
          {"through_dbt", corruption.through_dbt},
          {"second_run", corruption.second_run},
          {"handled", corruption.handled},
          {"unlike_full_refresh", ToJson(corruption.unlike_full_refresh)}};
}

Json ToJson(const Report& report) {
  const auto never_ran = [](const JudgedTest& test) {
    return test.finding.status == Status::kNeverExecuted;
  };
  Json document = {{"project", report.project},
                   {"catalogue", report.catalogue},
                   {"catalogue_version", report.catalogue_version},
                   {"executor", report.executor},
                   {"scope", report.scope},
                   {"is_selection", report.is_selection},
                   {"coverage_complete", report.coverage_complete},
                   {"tests", Json::array()},
                   {"tests_total", report.tests.size()},
                   {"tests_green", report.tests_green},
                   {"dead_canaries", report.DeadTests()},
                   {"dead_canaries_provisional", report.ProvisionallyDeadTests()},
                   {"undecided", report.UndecidedTests()},
                   {"never_executed", IdsOfTests(report, never_ran)},
                   {"killers", Json::object()},
                   {"tables_available", report.inputs},
                   {"tables_corrupted", report.inputs_corrupted},
                   {"tables_untouched", report.inputs_untouched},
                   {"mutations_planned", report.corruptions.size()},
                   {"mutations_available", report.whole_plan},
                   {"mutations_applied", report.Applied()},
                   {"mutations_caught", report.CountOf(Verdict::kKilled)},
                   {"mutations_missed", report.CountOf(Verdict::kSurvived)},
                   {"mutations_noop", report.CountOf(Verdict::kNoOp)},
                   {"mutations_undone", report.CountOf(Verdict::kUndone)},
                   {"mutations_broke", report.CountOf(Verdict::kBrokeTheRun)},
                   {"mutations_timed_out", report.CountOf(Verdict::kTimedOut)},
                   {"left_out", ToJson(report.left_out)},
                   {"not_measured", ToJson(report.not_measured)},
                   {"broken_models", ToJson(report.broken)},
                   {"notes", report.notes},
                   {"score", report.score ? Json(*report.score) : Json()},
                   {"has_baseline", report.has_baseline},
                   {"stale_waivers", Json::array()},
                   {"failures", report.failures},
                   {"files_digest", report.files_digest},
                   {"settings_digest", report.settings_digest},
                   {"measured_at", report.measured_at},
                   {"seconds", report.seconds}};
  for (const JudgedTest& test : report.tests) {
    document["tests"].push_back(WithAcceptance(TestJson(test), test.acceptance));
    if (!test.killers.empty()) document["killers"][test.id] = test.killers;
  }
  AddCorruptions(report, document);
  for (const StaleWaiver& stale : report.stale_waivers)
    document["stale_waivers"].push_back({{"waiver", stale.waiver}, {"reason", stale.reason}});
  if (report.verified) document["verified"] = *report.verified;
  if (report.sample_rows > 0)
    document["sample"] = {{"rows", report.sample_rows}, {"tables", Json::array()}};
  for (const Slice& slice : report.slices) {
    document["sample"]["tables"].push_back(
        {{"table", slice.table}, {"rows", slice.rows}, {"whole_rows", slice.whole_rows}});
  }
  return document;
}

Report ReportFrom(const Json& document) {
  Report report;
  const auto read = [&](const char* key, auto& field) { document.at(key).get_to(field); };
  read("project", report.project);
  read("catalogue", report.catalogue);
  read("executor", report.executor);
  read("scope", report.scope);
  report.is_selection = IsTrue(document, "is_selection") || report.scope == "selection";
  read("coverage_complete", report.coverage_complete);
  read("tables_available", report.inputs);
  read("tables_corrupted", report.inputs_corrupted);
  read("tables_untouched", report.inputs_untouched);
  read("mutations_available", report.whole_plan);
  read("tests_green", report.tests_green);
  read("notes", report.notes);
  read("has_baseline", report.has_baseline);
  read("failures", report.failures);
  read("files_digest", report.files_digest);
  report.settings_digest = TextOf(document, "settings_digest");
  read("measured_at", report.measured_at);
  read("seconds", report.seconds);
  read("catalogue_version", report.catalogue_version);
  report.left_out = NotesFrom(document.at("left_out"));
  report.not_measured = NotesFrom(document.at("not_measured"));
  report.broken = NotesFrom(document.at("broken_models"));
  for (const Json& entry : document.at("tests")) report.tests.push_back(TestFrom(entry, document));
  for (const Json& entry : document.at("corruptions"))
    report.corruptions.push_back(CorruptionFrom(entry));
  for (const Json& stale : document.at("stale_waivers"))
    report.stale_waivers.push_back({stale.at("waiver"), stale.at("reason")});
  if (!document.at("score").is_null()) read("score", report.score.emplace());
  if (document.contains("verified")) read("verified", report.verified.emplace());
  if (document.contains("monitor"))
    report.monitor_gaps = NotesFrom(document["monitor"].at("not_measured"));
  if (document.contains("sample")) {
    report.sample_rows = document["sample"].at("rows");
    for (const Json& slice : document["sample"].at("tables"))
      report.slices.push_back({slice.at("table"), slice.at("rows"), slice.at("whole_rows")});
  }
  return report;
}

}  // namespace firedamp::hunt
