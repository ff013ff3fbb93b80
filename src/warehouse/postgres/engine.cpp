#include "warehouse/postgres/engine.hpp"

#include <atomic>
#include <random>
#include <set>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "warehouse/adbc.hpp"
#include "warehouse/postgres/dialect.hpp"
#include "warehouse/server_connection.hpp"

namespace firedamp::warehouse {
namespace {

SqlError::Kind ClassifyPostgresError(std::string_view message, std::string_view sqlstate) {
  // The classes of SQLSTATE that blame the statement or the values.
  static const std::set<std::string_view> kOfTheSql = {"0A", "20", "21", "22", "23", "2F",
                                                       "38", "39", "3F", "42", "54", "P0"};
  if (sqlstate == "57014") return SqlError::Kind::kCancelled;
  const bool scratch_is_gone = (sqlstate == "42P01" || sqlstate == "3F000") &&
                               Contains(message.substr(0, message.find('\n')), kScratchPrefix);
  const bool denied = sqlstate == "42501";
  return kOfTheSql.contains(sqlstate.substr(0, 2)) && !denied && !scratch_is_gone
             ? SqlError::Kind::kRejected
             : SqlError::Kind::kUnavailable;
}

// Runs each statement in a transaction of its own, with its settings. Behind a transaction pooler
// whatever outlasts a transaction is lost to us, and is inherited by another client.
class PostgresSession : public ServerConnection {
 public:
  PostgresSession(std::unique_ptr<Connection> driver, std::string opening)
      : ServerConnection(kPostgresSql), driver_(std::move(driver)), opening_(std::move(opening)) {}

  void Execute(const std::string& sql) override {
    NoteStatement(sql);
    InTransaction([&] { driver_->Execute(sql); });
  }

  void ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) override {
    NoteStatement(sql);
    InTransaction([&] { driver_->ForEachRow(sql, visit); });
  }

  // The next statement ends its transaction.
  BatchStream Stream(const std::string& sql) override {
    Begin();
    return driver_->Stream(sql);
  }

  void Seed(const std::string& sql) override { seeding_ = sql; }

  void Cancel() override {
    cancelled_ = true;
    driver_->Cancel();
  }

  // Leaves the transaction open, and so keeps what `sql` locks.
  void Hold(const std::string& sql) {
    NoteStatement(sql);
    Begin();
    driver_->Execute(sql);
  }

 private:
  void Begin() {
    if (is_open_) End("rollback");
    is_open_ = true;
    driver_->Execute(opening_ + seeding_);
  }

  // A seed cannot be made local, so it is replaced. A pooler keeps one message on one connection.
  void End(const std::string& command) {
    const double chance = std::random_device()() / (std::random_device::max() + 1.0);
    driver_->Execute(seeding_.empty() ? command
                                      : fmt::format("{}; select setseed({})", command, chance));
    is_open_ = false;
  }

  void InTransaction(const std::function<void()>& statement) {
    cancelled_ = false;
    try {
      Begin();
      statement();
      End("commit");
    } catch (const SqlError& error) {
      // The server's statement_timeout has the same SQLSTATE as our own Cancel.
      const bool by_server = error.kind() == SqlError::Kind::kCancelled && !cancelled_;
      try {
        End("rollback");
      } catch (const SqlError&) {  // NOLINT(bugprone-empty-catch)
        // The first error is the one to report, and Begin tries again.
      }
      throw SqlError(by_server ? SqlError::Kind::kUnavailable : error.kind(),
                     ServersWords(error.what()));
    }
  }

  // The driver puts its own preamble before them, and the whole statement after.
  static std::string ServersWords(std::string_view message) {
    message = message.substr(0, message.find("\nQuery was"));
    for (const std::string_view severity : {"ERROR:  ", "FATAL:  "}) {
      const std::size_t at = message.find(severity);
      if (at != std::string_view::npos) message.remove_prefix(at + severity.size());
    }
    return std::string(Trim(message));
  }

  std::unique_ptr<Connection> driver_;
  std::string opening_;
  std::string seeding_;
  bool is_open_ = false;
  std::atomic<bool> cancelled_ = false;
};

// libpq's keywords, from the names and aliases that dbt-postgres takes.
std::string ConnectionString(const Json& target) {
  std::map<std::string, std::string> keywords = {
      {"dbname", TextOf(target, "dbname", TextOf(target, "database"))},
      {"password", TextOf(target, "password", TextOf(target, "pass"))},
      {"connect_timeout", TextOf(target, "connect_timeout", "10")},
      {"application_name", TextOf(target, "application_name", "firedamp")},
      {"client_encoding", "UTF8"}};
  for (const char* key : {"host", "port", "user", "sslmode", "sslcert", "sslkey", "sslrootcert"}) {
    keywords[key] = TextOf(target, key);
  }
  if (TextOf(target, "keepalives_idle", "0") != "0") {
    keywords["keepalives_idle"] = TextOf(target, "keepalives_idle");
  }
  std::string all;
  for (const auto& [key, value] : keywords) {
    if (value.empty()) continue;
    all += fmt::format("{}='{}' ", key, ReplaceAll(ReplaceAll(value, "\\", "\\\\"), "'", "\\'"));
  }
  return all;
}

// Begins a transaction, with settings that end with it.
std::string Opening(const Json& target, bool read_only) {
  std::vector<std::string> settings = {"standard_conforming_strings = on", "datestyle = 'ISO'",
                                       "extra_float_digits = 3", "client_min_messages = error",
                                       "jit = off"};
  if (!read_only) {
    // Rows then meet a model in one order, so its float sums and tie-breaks repeat.
    settings.insert(settings.end(), {"max_parallel_workers_per_gather = 0",
                                     "synchronize_seqscans = off", "synchronous_commit = off"});
  }
  if (!TextOf(target, "role").empty()) settings.push_back("role " + TextOf(target, "role"));
  std::string sql = read_only ? "begin read only;" : "begin;";
  for (const std::string& setting : settings) sql += " set local " + setting + ";";
  if (const std::string path = TextOf(target, "search_path"); !path.empty()) {
    sql += fmt::format(" select set_config('search_path', {}, true);", kPostgresSql.Literal(path));
  }
  return sql;
}

std::unique_ptr<PostgresSession> OpenSession(Host& host, const Json& target, std::string opening) {
  const AdbcSource source{
      .library = host.Call("environment.bundled_library",
                           {{"module", "adbc_driver_postgresql"}, {"extra", "postgres"}}),
      .entry_point = "AdbcDriverInit",
      .options = {{"uri", ConnectionString(target)}},
      .classify = ClassifyPostgresError};
  try {
    auto session = std::make_unique<PostgresSession>(ConnectAdbc(source), std::move(opening));
    session->Execute("select 1");  // A role that cannot be taken fails here.
    return session;
  } catch (const SqlError& error) {
    throw SqlError(SqlError::Kind::kUnavailable,
                   fmt::format("Cannot connect to PostgreSQL: {}\nCheck that the server is up, "
                               "and the profile with `dbt debug`.",
                               OneLine(error.what(), 400)));
  }
}

class PostgresEngine : public Server {
 public:
  std::string name() const override { return "postgres"; }
  const ServerDialect& dialect() const override { return kPostgresSql; }

  std::unique_ptr<Connection> Connect(Host& host, const Json& target,
                                      const ConnectOptions& options) const override {
    return OpenSession(host, target, Opening(target, options.read_only));
  }

  // A domain is described as the type beneath it.
  Columns Describe(Connection& connection, const std::string& relation) const override {
    Columns columns;
    for (const Row& row : connection.Query(fmt::format(
             "select cast(attname as text), case when typtype = 'd' then format_type(typbasetype, "
             "typtypmod) else format_type(atttypid, atttypmod) end from pg_attribute join pg_type "
             "on pg_type.oid = atttypid where attrelid = cast({} as regclass) and attnum > 0 and "
             "not attisdropped order by attnum",
             kPostgresSql.Literal(relation)))) {
      columns.push_back(kPostgresSql.ColumnOf(*row[0], *row[1]));
    }
    return columns;
  }

  std::vector<std::string> Databases(Connection& connection) const override {
    return {*connection.Query("select cast(current_database() as text)").at(0).at(0)};
  }

  std::string SchemaName(const std::string& /*database*/,
                         const std::string& schema) const override {
    return kPostgresSql.Quote(schema);
  }

  void DropSchema(Connection& connection, const std::string& /*database*/,
                  const std::string& schema) const override {
    const Rows outsiders = connection.Query(fmt::format(
        "select distinct cast(cast(reader.oid as regclass) as text) from pg_depend "
        "join pg_class source on refclassid = cast('pg_class' as regclass) and source.oid = "
        "refobjid "
        "join pg_rewrite on classid = cast('pg_rewrite' as regclass) and pg_rewrite.oid = objid "
        "join pg_class reader on reader.oid = ev_class "
        "join pg_namespace home on home.oid = reader.relnamespace "
        "where source.relnamespace = to_regnamespace({}) and not starts_with(nspname, {})",
        kPostgresSql.Literal(kPostgresSql.Quote(schema)), kPostgresSql.Literal(kScratchPrefix)));
    if (!outsiders.empty()) {
      throw SqlError(SqlError::Kind::kRejected,
                     fmt::format("the view {} reads it, and would be lost", *outsiders[0][0]));
    }
    // One transaction has room for only so many locks, so the bulk goes a table at a time.
    for (const Row& table : connection.Query(fmt::format(
             "select cast(cast(oid as regclass) as text) from pg_class where relkind = 'r' and "
             "relnamespace = to_regnamespace({}) order by oid offset 100",
             kPostgresSql.Literal(kPostgresSql.Quote(schema))))) {
      connection.Execute(fmt::format("drop table if exists {} cascade", *table[0]));
    }
    connection.Execute(fmt::format("drop schema if exists {} cascade", kPostgresSql.Quote(schema)));
  }

  Json Tagged(Json target, const std::string& tag) const override {
    target["application_name"] = tag;
    return target;
  }

  // An idle one holds nothing, and behind a pooler it is no longer ours.
  void EndSessions(Connection& connection, const std::string& tag) const override {
    connection.Execute(
        fmt::format("select pg_terminate_backend(pid) from pg_stat_activity where pid <> "
                    "pg_backend_pid() and usename = current_user and state <> 'idle' and "
                    "starts_with(application_name, {})",
                    kPostgresSql.Literal(tag)));
  }

  // Only a single query can be opened as a cursor, so none can commit its way out of the read-only
  // savepoint, which then stops a write however it is reached.
  std::optional<QueryGuard> GuardForQueries() const override {
    return QueryGuard{
        "begin; savepoint firedamp; set local transaction_read_only = on; "
        "set local firedamp.statement = E'{}'; do $$ declare answer refcursor; begin "
        "open answer for execute current_setting('firedamp.statement'); close answer; "
        "exception when invalid_cursor_definition then "
        "raise 'Firedamp stopped a run_query or statement that is not a query: %', sqlerrm; end $$",
        "rollback to savepoint firedamp; release savepoint firedamp"};
  }

  bool ViewsHoldTables() const override { return true; }

  // Under read committed, an idle transaction that has written nothing does not hold back vacuum.
  std::unique_ptr<Connection> HoldLock(Host& host, const Json& target,
                                       const std::string& name) const override {
    std::unique_ptr<PostgresSession> session = OpenSession(
        host, target,
        "begin isolation level read committed; set local idle_in_transaction_session_timeout = 0;");
    session->Hold(fmt::format("select pg_advisory_xact_lock({})", Hash64(name) >> 1));
    return session;
  }

  std::optional<bool> TryLock(Connection& connection, const std::string& name) const override {
    const std::string sql = fmt::format("select pg_try_advisory_xact_lock({})", Hash64(name) >> 1);
    return connection.Query(sql).at(0).at(0) == "true";
  }

  std::string Routines(Connection& connection) const override {
    const Rows all = connection.Query(fmt::format(
        "select md5(string_agg(definition, ';' order by definition)) from (select "
        "pg_get_functiondef(pg_proc.oid) as definition from pg_proc join pg_namespace on "
        "pg_namespace.oid = pronamespace where prokind = 'f' and nspname <> 'information_schema' "
        "and not starts_with(nspname, 'pg_') and not starts_with(nspname, {})) routines",
        kPostgresSql.Literal(kScratchPrefix)));
    return all.at(0).at(0).value_or("");
  }

  bool IsOutage(std::string_view message) const override {
    static constexpr std::array kSigns = {"canceling statement",   "terminating connection",
                                          "closed the connection", "connection already closed",
                                          "connection to server",  "SSL SYSCALL",
                                          "SSL connection",        "permission denied",
                                          "must be owner",         "deadlock detected",
                                          "out of memory",         "out of shared memory",
                                          "No space left",         "read-only transaction"};
    return std::ranges::any_of(kSigns, [&](const char* sign) { return Contains(message, sign); });
  }
};

}  // namespace

const Server& Postgres() {
  static const PostgresEngine kEngine;
  return kEngine;
}

}  // namespace firedamp::warehouse
