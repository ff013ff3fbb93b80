#include "warehouse/trino/engine.hpp"

#include "core/text.hpp"
#include "warehouse/client_session.hpp"
#include "warehouse/trino/dialect.hpp"

namespace firedamp::warehouse {
namespace {

// Trino files these under the user's errors, though they say nothing about the SQL.
constexpr std::array kTrinoOutages = {
    "PERMISSION_DENIED",    "USER_CANCELED",       "ADMINISTRATIVELY_KILLED",
    "QUERY_REJECTED",       "ABANDONED_QUERY",     "READ_ONLY_VIOLATION",
    "TRANSACTION_CONFLICT", "UNKNOWN_TRANSACTION", "ADMINISTRATIVELY_PREEMPTED"};

bool IsTrinoRejection(const ClientFailure& failure) {
  const bool scratch_is_gone =
      Contains(failure.message, kScratchPrefix) && Contains(failure.message, "not found");
  return failure.state == "USER_ERROR" && !Has(kTrinoOutages, failure.code) && !scratch_is_gone;
}

class TrinoEngine : public Server {
 public:
  std::string name() const override { return "trino"; }
  const ServerDialect& dialect() const override { return kTrinoSql; }

  std::unique_ptr<Connection> Connect(Host& host, const Json& target,
                                      const ConnectOptions& options) const override {
    return std::make_unique<ClientSession>(
        host, ClientSpec{"trino", "Trino", kTrinoSql, IsTrinoRejection}, target, options.read_only);
  }

  Columns Describe(Connection& connection, const std::string& relation) const override {
    Columns columns;
    for (const Row& row : connection.Query("describe " + relation)) {
      columns.push_back(kTrinoSql.ColumnOf(*row[0], *row[1]));
    }
    return columns;
  }

  std::vector<std::string> Databases(Connection& connection) const override {
    std::vector<std::string> catalogs;
    for (const Row& row : connection.Query("select catalog_name from system.metadata.catalogs "
                                           "order by catalog_name <> current_catalog, 1")) {
      catalogs.push_back(*row[0]);
    }
    return catalogs;
  }

  std::string SchemaName(const std::string& database, const std::string& schema) const override {
    return kTrinoSql.Quote(database) + "." + kTrinoSql.Quote(schema);
  }

  bool IsOutage(std::string_view message) const override {
    static constexpr std::array kSigns = {"type=INTERNAL_ERROR", "type=INSUFFICIENT_RESOURCES",
                                          "type=EXTERNAL",       "Failed to establish",
                                          "Connection aborted",  "failed to execute",
                                          "failed to fetch"};
    const auto shown = [&](const char* sign) { return Contains(message, sign); };
    return std::ranges::any_of(kSigns, shown) || std::ranges::any_of(kTrinoOutages, shown);
  }
};

}  // namespace

const Server& Trino() {
  static const TrinoEngine kEngine;
  return kEngine;
}

}  // namespace firedamp::warehouse
