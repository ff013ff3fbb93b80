#include "warehouse/bigquery/engine.hpp"

#include "warehouse/bigquery/dialect.hpp"
#include "warehouse/client_session.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::warehouse {
namespace {

bool IsBigQueryRejection(const ClientFailure& failure) {
  return Has(std::array{"invalidQuery", "invalid", "notFound"}, failure.code);
}

// The API has older names for some types than SQL has.
std::string TypeOfField(const Json& field) {
  static const std::map<std::string, std::string> kInSql = {
      {"INTEGER", "INT64"}, {"FLOAT", "FLOAT64"}, {"BOOLEAN", "BOOL"}};
  std::string type = TextOf(field, "type");
  if (kInSql.contains(type)) type = kInSql.at(type);
  if (type == "RANGE") type += "<" + TextOf(Member(field, "rangeElementType"), "type") + ">";
  if (type == "RECORD" || type == "STRUCT") {
    std::vector<std::string> members;
    for (const Json& member : Member(field, "fields"))
      members.push_back(kBigQuerySql.Quote(TextOf(member, "name")) + " " + TypeOfField(member));
    type = "STRUCT<" + Join(members, ", ") + ">";
  }
  return TextOf(field, "mode") == "REPEATED" ? "ARRAY<" + type + ">" : type;
}

// The resource of the tables API, which costs nothing. Null if the name is not a table's.
Json TableResource(Connection& connection, const std::string& relation) {
  if (relation.starts_with('(') || ContainsAny(Lower(relation), {"*", "information_schema"}))
    return {};
  return connection.AskClient("table", {{"name", Join(kBigQuerySql.PartsOf(relation), ".")}});
}

class BigQueryEngine : public Server {
 public:
  std::string name() const override { return "bigquery"; }
  const ServerDialect& dialect() const override { return kBigQuerySql; }
  bool IsMetered() const override { return true; }

  std::unique_ptr<Connection> Connect(Host& host, const Json& target,
                                      const ConnectOptions& options) const override {
    return std::make_unique<ClientSession>(
        host, ClientSpec{"bigquery", "BigQuery", kBigQuerySql, IsBigQueryRejection}, target,
        options.read_only);
  }

  // Only the method oauth asks for the machine's own credentials.
  Environment QuietEnvironment(const Json& target) const override {
    if (TextOf(target, "method") == "oauth") return {};
    return {{"NO_GCE_CHECK", "true"}};
  }

  Columns Describe(Connection& connection, const std::string& relation) const override {
    Json table = TableResource(connection, relation);
    // What a view has stored of its columns may be out of date.
    if (TextOf(table, "type") != "TABLE")
      table = connection.AskClient("dry_run", {{"sql", "select * from " + relation}});
    Columns columns;
    for (const Json& field : Member(Member(table, "schema"), "fields")) {
      columns.push_back(kBigQuerySql.ColumnOf(TextOf(field, "name"), TypeOfField(field)));
      columns.back().is_collated = !TextOf(field, "collation").empty();
      columns.back().is_required = TextOf(field, "mode") == "REQUIRED";
    }
    return columns;
  }

  // A table may refuse a query that has no filter on its partitions. The alias is there because a
  // table's own name would hide a column of that name.
  std::string WholeTable(Connection& connection, const std::string& relation) const override {
    const Json table = TableResource(connection, relation);
    const Json& by_time = Member(table, "timePartitioning");
    if (!IsTrue(table, "requirePartitionFilter") && !IsTrue(by_time, "requirePartitionFilter"))
      return relation + " firedamp_table";
    const std::string field =
        TextOf(by_time.is_null() ? Member(table, "rangePartitioning") : by_time, "field");
    return fmt::format(
        "(select * from {0} firedamp_table where {1} >= {2} or {1} is null) firedamp_table",
        relation, field.empty() ? "_PARTITIONTIME" : kBigQuerySql.Quote(field),
        by_time.is_null() ? std::to_string(INT64_MIN) : "'0001-01-01'");
  }

  std::pair<std::string, std::string> SearchedSchema(Connection& connection,
                                                     const Json& target) const override {
    return {Databases(connection)[0], SchemaOf(target)};
  }

  std::vector<std::string> Databases(Connection& connection) const override {
    return {connection.AskClient("project", Json::object())};
  }

  // INFORMATION_SCHEMA lists only the datasets of one region.
  std::vector<std::string> Schemas(Connection& connection,
                                   const std::string& database) const override {
    return Strings(connection.AskClient("datasets", {{"project", database}}));
  }

  std::string SchemaName(const std::string& database, const std::string& schema) const override {
    return kBigQuerySql.Quote(database) + "." + kBigQuerySql.Quote(schema);
  }

  std::string CreateSchema(const std::string& name) const override {
    return fmt::format("create schema {} options (default_table_expiration_days = 2)", name);
  }

  std::string TableOptions(bool lasts) const override {
    return lasts ? " options (expiration_timestamp = timestamp '2200-01-01 00:00:00+00')" : "";
  }

  // Rows in the streaming buffer do not move the time, and whatever has no size may as well be
  // read.
  TableVersion VersionOf(Connection& connection, const std::string& relation, const Column* day,
                         const std::string& known) const override {
    const Json table = TableResource(connection, relation);
    if (TextOf(table, "type") != "TABLE" || table.contains("streamingBuffer") ||
        TextOf(table, "numBytes", "0") == "0")
      return {};
    TableVersion version{fmt::format("{} {} {}", TextOf(table, "lastModifiedTime"),
                                     TextOf(table, "numRows"), TextOf(table, "numBytes"))};
    const Json& by_time = Member(table, "timePartitioning");
    if (version.stamp == known || day == nullptr ||
        Lower(TextOf(by_time, "field")) != Lower(day->name) ||
        !Has(std::array{"DAY", "HOUR"}, TextOf(by_time, "type")))
      return version;
    const Json& name = Member(table, "tableReference");
    for (const Row& row : connection.Query(
             fmt::format("select partition_id, unix_millis(last_modified_time), total_rows from "
                         "{}.INFORMATION_SCHEMA.PARTITIONS where table_name = {} order by 1",
                         SchemaName(TextOf(name, "projectId"), TextOf(name, "datasetId")),
                         kBigQuerySql.Literal(TextOf(name, "tableId"))))) {
      const std::string id = row[0].value_or("__NULL__");
      if (id == "__NULL__") continue;  // Rows without a day are always read.
      // __UNPARTITIONED__ holds days outside the range, which may be the earliest.
      const std::string date = id.starts_with('_') ? "0001-01-01"
                                                   : fmt::format("{}-{}-{}", id.substr(0, 4),
                                                                 id.substr(4, 2), id.substr(6, 2));
      version.days[date] += fmt::format("{} {} ", row[1].value_or(""), row[2].value_or(""));
    }
    return version;
  }

  std::optional<std::int64_t> BytesToScan(Connection& connection,
                                          const std::string& sql) const override {
    const std::string bytes =
        TextOf(connection.AskClient("dry_run", {{"sql", sql}}), "totalBytesProcessed");
    return bytes.empty() ? std::nullopt : std::optional(std::stoll(bytes));
  }

  bool IsOutage(std::string_view message) const override {
    return ContainsAny(message,
                       {"Access Denied", "Permission", "Quota exceeded", "Exceeded rate limits",
                        "Resources exceeded", "exceeded limit for bytes billed", "timed out",
                        "Job execution was cancelled", "internal error", "Max retries exceeded",
                        "Connection aborted", "Unable to generate access token", "Timeout of"});
  }
};

}  // namespace

const Server& BigQuery() {
  static const BigQueryEngine kEngine;
  return kEngine;
}

}  // namespace firedamp::warehouse
