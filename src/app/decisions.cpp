#include "app/decisions.hpp"

#include "app/review.hpp"
#include "core/clock.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "report/check_json.hpp"
#include "report/check_text.hpp"
#include "store/incidents.hpp"

namespace firedamp::app {
namespace {

constexpr std::size_t kLongestDecisionReason = 2000;

std::string DayOf(const std::string& time) { return time.substr(0, time.find_first_of(" T")); }

std::vector<cause::Headline> ChosenIncidents(const cause::IncidentLog& ledger,
                                             const std::vector<std::string>& which) {
  std::set<std::string> unmatched(which.begin(), which.end());
  std::vector<cause::Headline> chosen;
  std::vector<std::string> open;
  for (const cause::OpenIncident& entry : ledger.cases) {
    const cause::Headline& incident = entry.headline;
    if (incident.state == cause::State::kAccepted) continue;
    open.push_back(fmt::format("{} ({})", incident.id, incident.root));
    bool is_chosen = which.empty();
    for (const std::string& name : {incident.id, incident.root, incident.root_id}) {
      is_chosen |= Has(which, name);
      unmatched.erase(name);
    }
    if (is_chosen) chosen.push_back(incident);
  }
  if (!unmatched.empty()) {
    Fail("No open incident has the id or root '{}'. {}", *unmatched.begin(),
         open.empty() ? "None is open." : "These are open: " + ListSome(open, 10) + ".");
  }
  return chosen;
}

// Snoozes until `last_day`, or accepts if that is empty. Returns the incidents.
Json Decide(const Context& context, const DecisionOptions& options, const std::string& last_day) {
  if (options.reason.size() > kLongestDecisionReason)
    Fail("--reason may hold {} bytes. Shorten it.", Thousands(kLongestDecisionReason));
  Watch watch(context, options.project);
  const store::Run run = watch.LatestRun();
  if (!last_day.empty() && last_day < DayOf(run.as_of)) {
    Fail("--until {} is before the last check, of {}. Give that day or a later one.", last_day,
         DayOf(run.as_of));
  }
  store::Database& database = watch.history().database();
  store::Transaction transaction(database);
  if (!store::WasJudged(database, run.number)) {
    Review review = LoadLatest(watch);
    Judge(watch, review);
  }
  cause::IncidentLog ledger = store::LoadIncidentLog(database, run.number);
  const store::Decision decision{UtcNow(), Redact(options.reason), last_day};
  Json decided = Json::array();
  for (cause::Headline& incident : ChosenIncidents(ledger, options.incidents)) {
    store::SaveDecision(database, incident.id, decision);
    if (last_day.empty()) {
      store::MarkAccepted(database, incident.id);
      cause::Accept(ledger, incident.id);
      incident.state = cause::State::kAccepted;
    }
    decided.emplace_back(report::HeadlineJson(incident))["reason"] = decision.reason;
  }
  store::SaveIncidentLog(database, run.number, ledger);
  transaction.Commit();
  return decided;
}

}  // namespace

Outcome AcceptIncidents(const Context& context, const DecisionOptions& options) {
  const Json accepted = Decide(context, options, "");
  return {kNothingFound,
          {{"accepted", accepted}},
          report::DecidedText("Accepted as the new normal", accepted)};
}

Outcome SnoozeIncidents(const Context& context, const DecisionOptions& options) {
  const std::optional<profile::Moment> until = profile::ParseMoment(options.until);
  if (!until) {
    Fail("--until must be a day, written as year, month and day: 2027-01-31, not '{}'.",
         OneLine(options.until, 40));
  }
  const std::string last_day = DayOf(profile::Timestamp(until->seconds));
  const Json snoozed = Decide(context, options, last_day);
  return {kNothingFound,
          {{"snoozed", snoozed}, {"until", last_day}},
          report::DecidedText("Snoozed until the end of " + last_day, snoozed)};
}

void AddSnoozes(store::Database& history, Json& check) {
  const std::string today = DayOf(check.at("as_of"));
  for (Json& incident : check.at("incidents")) {
    const std::optional<store::Decision> decision = store::DecisionOn(history, incident.at("id"));
    incident["snoozed"] = decision && today <= decision->snoozed_until;
    incident["snooze"] =
        decision ? Json{{"until", decision->snoozed_until}, {"reason", decision->reason}} : Json();
  }
}

}  // namespace firedamp::app
