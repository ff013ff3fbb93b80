#include "store/incidents.hpp"

#include "store/encoding.hpp"

namespace firedamp::store {
namespace {

void SaveHeadline(Database& database, RunNumber run, const cause::Headline& incident) {
  Statement(database,
            "insert or replace into incidents values (?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, ?)")
      .With(incident.id, cause::kStateNames[static_cast<int>(incident.state)], incident.root,
            incident.root_id, Encode(incident.columns), drift::NameOf(incident.severity),
            incident.code_changed ? "code" : "data", profile::Label(incident.since, incident.grain),
            incident.diagnosis.text, incident.opened_at, run)
      .Step();
}

}  // namespace

cause::IncidentLog LoadIncidentLog(Database& database, RunNumber up_to) {
  Statement query(database, "select state from ledgers where run <= ? order by run desc limit 1");
  return query.With(up_to).Step() ? Decode<cause::IncidentLog>(query.Text()) : cause::IncidentLog();
}

void SaveIncidentLog(Database& database, RunNumber run, const cause::IncidentLog& ledger) {
  Statement(database, "insert or replace into ledgers values (?, ?)")
      .With(run, Encode(ledger))
      .Step();
  // The one before is kept so that the latest run can be judged again.
  database.Execute(
      "delete from ledgers where run not in (select run from ledgers order by run desc limit 2)");
}

void SaveIncidents(Database& database, RunNumber run, const cause::Findings& findings,
                   const std::vector<cause::Headline>& resolved) {
  Statement(database,
            "delete from signals where run = ? and incident not in "
            "(select id from incidents where state = 'accepted')")
      .With(run)
      .Step();
  Statement(database, "delete from incidents where last_run = ? and state = 'new'")
      .With(run)
      .Step();
  Statement insert(
      database,
      "insert into signals values (?, ?, ?, nullif(?, ''), ?, ?, ?, ?, nullif(?, ''), ?)");
  for (const cause::Incident& incident : findings.incidents) {
    SaveHeadline(database, run, incident);
    for (const auto& [node, signal, earlier] : incident.evidence) {
      const drift::Reading reading = signal.Headline().second;
      insert
          .With(run, incident.id, node, signal.column, drift::NameOf(signal.metric),
                drift::NameOf(reading.severity), reading.baseline, reading.current,
                profile::Label(signal.readings.begin()->first, findings.assessments.at(node).grain),
                static_cast<std::int64_t>(signal.readings.size()))
          .Step();
    }
  }
  for (const cause::Headline& incident : resolved) SaveHeadline(database, run, incident);
}

bool WasJudged(Database& database, RunNumber run) {
  return Statement(database, "select 1 from ledgers where run = ?").With(run).Step();
}

void MarkAccepted(Database& database, const std::string& id) {
  Statement(database, "update incidents set state = 'accepted' where id = ?").With(id).Step();
}

bool HasState(Database& database, const std::string& id, cause::State state) {
  return Statement(database, "select 1 from incidents where id = ? and state = ?")
      .With(id, cause::kStateNames[static_cast<int>(state)])
      .Step();
}

void ScrubIncidents(Database& database, const std::string& node, const std::string& column) {
  Statement(database, "delete from signals where unique_id = ? and column_name = ?")
      .With(node, column)
      .Step();
  Statement(database, "update incidents set diagnosis = '' where root_id = ?").With(node).Step();
  std::vector<RunNumber> runs;
  for (Statement query(database, "select run from ledgers"); query.Step();)
    runs.push_back(query.Integer());
  for (const RunNumber run : runs) {
    cause::IncidentLog ledger = LoadIncidentLog(database, run);
    for (cause::OpenIncident& open : ledger.cases) {
      if (open.headline.root_id == node) open.headline.diagnosis = {};
    }
    SaveIncidentLog(database, run, ledger);
  }
}

}  // namespace firedamp::store
