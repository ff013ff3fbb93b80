#include "store/schema.hpp"

#include "core/error.hpp"

namespace firedamp::store {
namespace {

constexpr int kApplicationId = 0x46647031;  // "Fdp1"

constexpr const char* kFirstSchema = R"sql(
create table runs (
  run integer primary key autoincrement,
  recorded_at text not null,
  as_of text not null
);
create table nodes (
  node integer primary key,
  unique_id text not null unique,
  name text not null,
  column_names text not null
);
create table columns (
  col integer primary key,
  node integer not null,
  name text not null,
  unique (node, name)
);
create table designs (
  design integer primary key,
  digest text not null unique,
  layout text not null,
  recipe text not null
);
create table node_runs (
  node integer not null,
  run integer not null,
  design integer not null,
  wall_clock integer not null,
  scanned_from integer,
  habits text,
  primary key (node, run)
) without rowid;
-- One row for each version of a column in a bucket, valid from from_run up to, not including,
-- until_run. A bucket is its start in seconds; the least integer is the whole table, and the next
-- the rows that have no day.
create table measurements (
  node integer not null,
  bucket integer not null,
  col integer not null,
  from_run integer not null,
  until_run integer,
  row_count integer not null,
  null_count integer, distinct_count integer, non_finite_count integer, zero_count integer,
  negative_count integer, fraction_count integer, upper_count integer, lower_count integer,
  padded_count integer,
  fingerprint integer, pairing integer,
  mean real, deviation real, min real, max real,
  p05 real, p25 real, p50 real, p75 real, p95 real,
  min_text text, max_text text, value_counts text,
  primary key (node, bucket, col, from_run)
) without rowid;
create table failures (
  run integer not null,
  unique_id text not null,
  why text not null
);
create table ledgers (
  run integer primary key,
  state text not null
);
create table incidents (
  id text primary key,
  state text not null,
  root text not null,
  root_id text not null,
  columns text not null,
  severity text not null,
  cause text not null,
  since text,
  diagnosis text not null,
  opened_at text not null,
  last_run integer not null
);
create table signals (
  run integer not null,
  incident text not null,
  unique_id text not null,
  column_name text,
  metric text not null,
  severity text not null,
  baseline real,
  current real,
  first_day text,
  days integer not null
);
create index signals_by_run on signals (run);
create view profiles as
select nodes.name as node_name, unique_id, columns.name as column_name,
  case when bucket = -9223372036854775807 then 'undated'
       when bucket > -9223372036854775807
         then replace(datetime(bucket, 'unixepoch'), ' 00:00:00', '') end as day,
  1.0 * null_count / row_count as null_rate, measurements.*
from measurements join nodes using (node) join columns using (col);
)sql";

// What takes a history from format 1 to 2, and so on.
constexpr const char* kUpgrades[kFormat - 1] = {R"sql(
create table segments (
  unique_id text primary key,
  layout text not null,
  sums text not null
);
)sql",
                                                R"sql(
create table decisions (
  incident text primary key,
  decided_at text not null,
  reason text not null,
  snoozed_until text
);
create index signals_by_incident on signals (incident);
)sql"};

// In one transaction, so that a history is always of some format.
void Upgrade(Database& database) {
  database.Execute("begin immediate");
  // Another process may have got here first.
  for (auto format = database.QueryNumber("pragma user_version"); format < kFormat; ++format) {
    database.Execute(fmt::format("{} pragma user_version = {}", kUpgrades[format - 1], format + 1));
  }
  database.Execute("commit");
}

// Under another name first, so that a history which exists is never empty or half made.
void Create(const fs::path& file) {
  const fs::path draft = file.string() + ".new";
  for (const char* suffix : {".new", ".new-journal", "-journal"})
    fs::remove(file.string() + suffix);
  Database(draft).Execute(
      fmt::format("pragma auto_vacuum = full; begin; pragma application_id = {}; "
                  "pragma user_version = 1; {} commit",
                  kApplicationId, kFirstSchema));
  fs::rename(draft, file);
}

}  // namespace

Database OpenHistory(const fs::path& file) {
  if (!fs::exists(file)) Create(file);
  Database database(file);
  database.Execute("begin");
  const std::int64_t format = database.QueryNumber("pragma user_version");
  if (format > kFormat) {
    Fail(
        "{} was written by a newer Firedamp (format {}; this one reads {}). Upgrade Firedamp, or "
        "pass another --state-dir.",
        file.string(), format, kFormat);
  }
  if (database.QueryNumber("pragma application_id") != kApplicationId || format < 1) {
    database.FailAsDamaged("it is empty, or not Firedamp's");
  }
  const std::int64_t bytes =
      database.QueryNumber("pragma page_count") * database.QueryNumber("pragma page_size");
  if (static_cast<std::int64_t>(fs::file_size(file)) < bytes)
    database.FailAsDamaged("it is cut short");
  database.Execute("commit; pragma secure_delete = on");  // What a new mask erases must be gone.
  if (format < kFormat) Upgrade(database);
  return database;
}

}  // namespace firedamp::store
