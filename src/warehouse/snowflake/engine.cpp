#include "warehouse/snowflake/engine.hpp"

#include "warehouse/client_session.hpp"
#include "warehouse/refusal.hpp"
#include "warehouse/snowflake/dialect.hpp"

namespace firedamp::warehouse {
namespace {

bool IsSnowflakeRejection(const ClientFailure& failure) {
  // Codes from 90000 are about the session and its warehouse, but for a subquery of many rows.
  const bool is_of_session =
      failure.code.size() == 5 && failure.code.starts_with("90") && failure.code != "90150";
  return Has(std::array{"02", "0A", "21", "22", "23", "42", "P0"}, failure.state.substr(0, 2)) &&
         failure.state != "42501" && !is_of_session;
}

class SnowflakeEngine : public Server {
 public:
  std::string name() const override { return "snowflake"; }
  const ServerDialect& dialect() const override { return kSnowflakeSql; }
  bool IsMetered() const override { return true; }

  std::unique_ptr<Connection> Connect(Host& host, const Json& target,
                                      const ConnectOptions& options) const override {
    return std::make_unique<ClientSession>(
        host, ClientSpec{"snowflake", "Snowflake", kSnowflakeSql, IsSnowflakeRejection}, target,
        options.read_only);
  }

  Environment QuietEnvironment(const Json& /*target*/) const override {
    return {{"SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true"},
            {"SF_TELEMETRY_DISABLE_CONNECTION_SHAPE", "true"}};
  }

  Json Tagged(Json target, const std::string& tag) const override {
    if (TextOf(target, "query_tag").empty()) target["query_tag"] = tag;
    return target;
  }

  Columns Describe(Connection& connection, const std::string& relation) const override {
    Columns columns;
    // Of a subquery only the names are needed.
    if (relation.starts_with('(')) {
      for (const std::string& name :
           Strings(connection.AskClient("column_names", {{"sql", "select * from " + relation}})))
        columns.push_back(kSnowflakeSql.ColumnOf(name, "VARIANT"));
      return columns;
    }
    for (const Row& row : connection.Query("describe table " + relation)) {
      const std::size_t collation = row[1]->find(" COLLATE ");
      columns.push_back(kSnowflakeSql.ColumnOf(*row[0], row[1]->substr(0, collation)));
      columns.back().is_collated = collation != std::string::npos;
      columns.back().is_required = row[3] == "N";
    }
    return columns;
  }

  std::pair<std::string, std::string> SearchedSchema(Connection& /*connection*/,
                                                     const Json& target) const override {
    return {DatabaseOf(target), SchemaOf(target)};
  }

  std::vector<std::string> Databases(Connection& connection) const override {
    std::vector<std::string> names = {
        connection.Query("select current_database()")[0][0].value_or("")};
    if (names[0].empty()) Fail("The profile's role cannot use its database. Grant it USAGE there.");
    for (const Row& row : connection.Query("show terse databases")) {
      if (*row[1] != names[0]) names.push_back(*row[1]);
    }
    return names;
  }

  // dbt leaves a database's name as the user wrote it, with or without quotes.
  std::string SchemaName(const std::string& database, const std::string& schema) const override {
    return kSnowflakeSql.Quote(kSnowflakeSql.PartsOf(database).at(0)) + "." +
           kSnowflakeSql.Quote(schema);
  }

  // Neither Time Travel nor Fail-safe then keeps what a hunt drops.
  std::string CreateSchema(const std::string& name) const override {
    return fmt::format("create transient schema {} data_retention_time_in_days = 0", name);
  }

  // A hybrid table reports no size in time, and whatever has none may as well be read.
  TableVersion VersionOf(Connection& connection, const std::string& relation, const Column* /*day*/,
                         const std::string& /*known*/) const override {
    const std::vector<std::string> parts = kSnowflakeSql.PartsOf(relation);
    TableVersion version;
    if (parts.size() != 3) return version;
    Refusal([&] {
      for (const Row& row : connection.Query(fmt::format(
               "select date_part(epoch_millisecond, last_altered), row_count, bytes from "
               "{}.information_schema.tables where table_schema = {} and table_name = {} and "
               "table_type = 'BASE TABLE' and is_hybrid = 'NO' and bytes > 0",
               kSnowflakeSql.Quote(parts[0]), kSnowflakeSql.Literal(parts[1]),
               kSnowflakeSql.Literal(parts[2]))))
        version.stamp = fmt::format("{} {} {}", *row[0], row[1].value_or(""), *row[2]);
    });
    return version;
  }

  std::optional<std::int64_t> BytesToScan(Connection& connection,
                                          const std::string& sql) const override {
    Json plan;
    Refusal([&] {
      plan = ParseJson(*connection.Query("explain using json " + sql).at(0).at(0), "a plan");
    });
    const Json& bytes = Member(Member(plan, "GlobalStats"), "bytesAssigned");
    return bytes.is_number() ? std::optional(bytes.get<std::int64_t>()) : std::nullopt;
  }

  bool IsOutage(std::string_view message) const override {
    return ContainsAny(message, {"not authorized", "Insufficient privileges", "(42501)", "(57014)",
                                 "(57P03)", "(08001)", "(08003)", "(08006)", "(XX000)", "250001",
                                 "250003", "resource monitor", "Authentication token has expired",
                                 "Failed to connect", "Failed to execute request"});
  }
};

}  // namespace

const Server& Snowflake() {
  static const SnowflakeEngine kEngine;
  return kEngine;
}

}  // namespace firedamp::warehouse
