#include "store/versions.hpp"

namespace firedamp::store {

// The table is made on first use. Releases that do not know it pass over it, so the format stays.
void SaveTableVersion(Database& database, RunNumber run, const std::string& id,
                      const std::string& settings, const warehouse::TableVersion& version) {
  if (version.stamp.empty()) return;
  database.Execute(
      "create table if not exists table_versions (unique_id text primary key, run integer not "
      "null, "
      "settings text not null, stamp text not null, days text not null)");
  Statement(database, "insert or replace into table_versions values (?, ?, ?, ?, ?)")
      .With(id, run, settings, version.stamp, Dump(Json(version.days)))
      .Step();
}

warehouse::TableVersion ReadTableVersion(Database& database, const std::string& id,
                                         const std::string& settings) {
  if (database.QueryNumber("select count(*) from sqlite_master where name = 'table_versions'") == 0)
    return {};
  Statement query(
      database,
      "select stamp, days from table_versions join nodes using (unique_id) where unique_id = ? and "
      "settings = ? and run = (select max(run) from node_runs where node_runs.node = nodes.node)");
  if (!query.With(id, settings).Step()) return {};
  warehouse::TableVersion version{std::string(query.Text())};
  const Json days = ParseJson(query.Text(), "A table's version in the history");
  for (const auto& [day, stamp] : days.items())
    version.days[day] = stamp.is_string() ? stamp.get<std::string>() : "";
  return version;
}

}  // namespace firedamp::store
