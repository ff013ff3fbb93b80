#include "store/decisions.hpp"

#include "store/encoding.hpp"

namespace firedamp::store {
namespace {

std::optional<Level> LevelOf(Database& database, const std::string& incident) {
  Statement query(database,
                  "select unique_id, column_name, metric, baseline, current from signals "
                  "where incident = ? and baseline <> current order by run desc, rowid limit 1");
  if (!query.With(incident).Step()) return std::nullopt;
  Level level{std::string(query.Text()), std::string(query.Text())};
  const auto& names = drift::kMetricNames;
  const auto metric = std::ranges::find(names, query.Text());
  if (metric == names.end()) return std::nullopt;
  level.metric = static_cast<drift::Metric>(metric - names.begin());
  level.baseline = query.Real();
  level.current = query.Real();
  return level;
}

}  // namespace

void SaveDecision(Database& database, const std::string& incident, const Decision& decision) {
  Statement(database, "insert or replace into decisions values (?, ?, ?, nullif(?, ''))")
      .With(incident, decision.decided_at, decision.reason, decision.snoozed_until)
      .Step();
}

std::optional<Decision> DecisionOn(Database& database, const std::string& incident) {
  Statement query(database,
                  "select decided_at, reason, snoozed_until from decisions where incident = ?");
  if (!query.With(incident).Step()) return std::nullopt;
  return Decision{std::string(query.Text()), std::string(query.Text()), std::string(query.Text())};
}

std::vector<EndedIncident> EndedIncidents(Database& database, std::int64_t most) {
  Statement query(database, R"sql(
    select columns, id, state, root, root_id, severity, cause, since, diagnosis, opened_at,
      iif(state = 'accepted', decided_at, as_of), iif(state = 'accepted', reason, '')
    from incidents left join runs on run = last_run left join decisions on incident = id
    where state not in ('new', 'ongoing') order by last_run desc, id limit ?)sql");
  std::vector<EndedIncident> ended;
  for (query.With(most); query.Step();) {
    EndedIncident& each = ended.emplace_back();
    each.columns = Decode<std::vector<std::string>>(query.Text());
    for (std::string* text :
         {&each.id, &each.state, &each.root, &each.root_id, &each.severity, &each.cause,
          &each.since, &each.diagnosis, &each.opened_at, &each.ended_at, &each.reason}) {
      *text = query.Text();
    }
    if (each.state == "accepted") each.level = LevelOf(database, each.id);
  }
  return ended;
}

}  // namespace firedamp::store
