#include "warehouse/spark/engine.hpp"

#include <cmath>
#include <regex>

#include "core/hash.hpp"
#include "warehouse/client_session.hpp"
#include "warehouse/refusal.hpp"
#include "warehouse/spark/dialect.hpp"

namespace firedamp::warehouse {
namespace {

bool IsSparkDenial(std::string_view message) {
  return ContainsAny(message, {"INSUFFICIENT_PERMISSIONS", "PERMISSION_DENIED", "Permission denied",
                               "AccessControlException", "SQLSTATE: 42501"});
}

// Spark has given an SQLSTATE since 3.4.
bool IsSparkRejection(const ClientFailure& failure) {
  const std::size_t told = failure.message.find("SQLSTATE: ");
  const std::string state =
      told == std::string::npos ? failure.state : failure.message.substr(told + 10, 5);
  return !IsSparkDenial(failure.message) && state != "42501" &&
         (Has(std::array{"0A", "21", "22", "23", "42", "P0"}, state.substr(0, 2)) ||
          ContainsAny(failure.message, {"sql.AnalysisException", "parser.ParseException"}));
}

// Spark's names have two parts, so its databases are empty.
class SparkEngine : public Server {
 public:
  std::string name() const override { return "spark"; }
  const ServerDialect& dialect() const override { return kSparkSql; }
  bool IsMetered() const override { return true; }

  std::unique_ptr<Connection> Connect(Host& host, const Json& target,
                                      const ConnectOptions& options) const override {
    return std::make_unique<ClientSession>(
        host,
        ClientSpec{name(), name() == "spark" ? "Spark" : "Databricks", dialect(), IsSparkRejection},
        target, options.read_only);
  }

  Columns Describe(Connection& connection, const std::string& relation) const override {
    Columns columns;
    for (const Row& row : connection.Query("describe query select * from " + relation)) {
      const bool is_collated = row[1]->starts_with("string collate ");
      columns.push_back(dialect().ColumnOf(*row[0], is_collated ? "string" : *row[1]));
      columns.back().is_collated = is_collated;
    }
    return columns;
  }

  std::pair<std::string, std::string> SearchedSchema(Connection& /*connection*/,
                                                     const Json& /*target*/) const override {
    return {"", "default"};
  }

  std::vector<std::string> Databases(Connection& /*connection*/) const override { return {""}; }

  std::vector<std::string> Schemas(Connection& connection,
                                   const std::string& database) const override {
    return FirstValues(
        connection, "show schemas" + (database.empty() ? "" : " in " + dialect().Quote(database)));
  }

  std::string SchemaName(const std::string& database, const std::string& schema) const override {
    return (database.empty() ? "" : dialect().Quote(database) + ".") + dialect().Quote(schema);
  }

  // Before Spark 4 the default is Hive's text format, which breaks a value at a line feed.
  std::string TableOptions(bool /*lasts*/) const override { return " using parquet"; }

  // A row changes only by coming into another file, and the count shows deletion vectors. A view
  // has no _metadata. No column is read, since a partition's value is in its files' paths.
  TableVersion VersionOf(Connection& connection, const std::string& relation, const Column* day,
                         const std::string& /*known*/) const override {
    TableVersion version;
    Refusal([&] {
      const std::string date = day != nullptr && IsPartitionedBy(connection, relation, *day)
                                   ? "cast(cast(" + day->Quoted() + " as date) as string)"
                                   : "cast(null as string)";
      for (const Row& row : connection.Query(fmt::format(
               "select {}, count(*), cast({} as string) from {} group by 1 order by 1", date,
               dialect().SumOfHashes(dialect().Hash({"_metadata.file_path", "_metadata.file_size",
                                                     "_metadata.file_modification_time"})),
               relation))) {
        const std::string stamp = fmt::format("{} {} ", *row[1], *row[2]);
        if (row[0]) version.days[*row[0]] = stamp;
        version.stamp = Digest(version.stamp + stamp);
      }
    });
    return version;
  }

  // The sizes of the relations in the plan, after partitions are pruned.
  std::optional<std::int64_t> BytesToScan(Connection& connection,
                                          const std::string& sql) const override {
    static const std::regex kSize(R"(sizeInBytes=([0-9.]+) ([KMGTPE]?)i?B)");
    double bytes = 0;
    for (const std::string& line :
         Split(*connection.Query("explain cost " + sql).at(0).at(0), '\n')) {
      const std::size_t word = line.find_first_not_of(" :+-");
      const std::size_t statistics = line.rfind("Statistics(");
      if (word == std::string::npos || statistics == std::string::npos ||
          !Contains(line.substr(word, line.find_first_of(" [", word) - word), "Relation"))
        continue;
      const std::string tail = line.substr(statistics);
      std::smatch size;
      if (!std::regex_search(tail, size, kSize)) return std::nullopt;
      // Spark says 8 EiB where it has not listed the files, as for all of a table's partitions.
      if (size[2] == "E") {
        const std::size_t name = line.find(' ', word) + 1;
        const auto listed = SizeOfFiles(connection, line.substr(name, line.find('[', name) - name));
        if (!listed) return std::nullopt;
        bytes += static_cast<double>(*listed);
        continue;
      }
      bytes += std::stod(size[1]) *
               std::pow(1024, size[2] == "" ? 0 : std::string_view("KMGTP").find(size.str(2)) + 1);
    }
    return std::llround(bytes);
  }

  bool IsOutage(std::string_view message) const override {
    return IsSparkDenial(message) ||
           ContainsAny(message, {"failed to connect", "Failed to connect", "Could not connect",
                                 "TSocket read 0 bytes", "Broken pipe", "Connection lost",
                                 "Connection reset", "Error during request to server",
                                 "OutOfMemoryError", "ExecutorLostFailure", "FAILED_READ_FILE",
                                 "Query exceeded timeout", "CANCELED"});
  }

 protected:
  static std::vector<std::string> FirstValues(Connection& connection, const std::string& sql) {
    std::vector<std::string> values;
    for (const Row& row : connection.Query(sql)) values.push_back(*row[0]);
    return values;
  }

 private:
  static std::optional<std::int64_t> SizeOfFiles(Connection& connection, const std::string& table) {
    std::vector<std::string> parts = Split(table, '.');
    for (std::string& part : parts) part = kSparkSql.Quote(part);
    std::optional<std::int64_t> bytes;
    Refusal([&] {
      bytes =
          connection.QueryCount(fmt::format("select sum(file_size) from (select distinct "
                                            "_metadata.file_path, _metadata.file_size from {})",
                                            Join(parts, ".")));
    });
    return bytes;
  }

  // DESCRIBE lists the partition columns a second time, under a heading.
  static bool IsPartitionedBy(Connection& connection, const std::string& relation,
                              const Column& day) {
    const std::vector<std::string> lines = FirstValues(connection, "describe table " + relation);
    const auto heading = std::ranges::find(lines, "# Partition Information");
    return day.family == Family::kDate && std::find(heading, lines.end(), day.name) != lines.end();
  }
};

class DatabricksEngine : public SparkEngine {
 public:
  std::string name() const override { return "databricks"; }

  Json Tagged(Json target, const std::string& /*tag*/) const override {
    target["connection_parameters"]["enable_telemetry"] = false;
    return target;
  }

  std::pair<std::string, std::string> SearchedSchema(Connection& /*connection*/,
                                                     const Json& target) const override {
    return {DatabaseOf(target).empty() ? "hive_metastore" : DatabaseOf(target), SchemaOf(target)};
  }

  std::vector<std::string> Databases(Connection& connection) const override {
    std::vector<std::string> names = FirstValues(connection, "select current_catalog()");
    for (const std::string& name : FirstValues(connection, "show catalogs")) {
      if (name != names[0]) names.push_back(name);
    }
    return names;
  }

  // Unity Catalog manages only Delta and Iceberg tables, and Delta is the default.
  std::string TableOptions(bool /*lasts*/) const override { return ""; }
};

}  // namespace

const Server& Spark() {
  static const SparkEngine kEngine;
  return kEngine;
}

const Server& Databricks() {
  static const DatabricksEngine kEngine;
  return kEngine;
}

}  // namespace firedamp::warehouse
