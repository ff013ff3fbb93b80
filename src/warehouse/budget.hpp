#pragma once

#include <atomic>

#include "warehouse/server.hpp"

namespace firedamp::warehouse {

/// The bytes that some sessions may scan between them.
struct ByteBudget {
  std::int64_t allowed = 0;
  std::atomic<std::int64_t> taken = 0;
};

/// Has the server estimate each query, and throws Error in place of one that the budget does not
/// cover, or that cannot be estimated.
class BudgetedConnection : public Connection {
 public:
  BudgetedConnection(const Server& server, Connection& connection, ByteBudget& budget)
      : server_(server), connection_(connection), budget_(budget) {}

  void Execute(const std::string& sql) override;
  void ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) override;
  std::optional<std::int64_t> BytesBilled() const override { return connection_.BytesBilled(); }
  void Cancel() override { connection_.Cancel(); }

 private:
  void Take(const std::string& sql);

  const Server& server_;
  Connection& connection_;
  ByteBudget& budget_;
};

}  // namespace firedamp::warehouse
