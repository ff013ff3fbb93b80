#include "warehouse/budget.hpp"

#include "core/text.hpp"

namespace firedamp::warehouse {

void BudgetedConnection::Take(const std::string& sql) {
  const std::optional<std::int64_t> bytes = server_.BytesToScan(connection_, sql);
  if (!bytes)
    Fail(
        "What it would scan cannot be estimated. Exclude it, or use max_seconds in place of "
        "max_bytes.");
  if (budget_.taken.fetch_add(*bytes) + *bytes <= budget_.allowed) return;
  budget_.taken -= *bytes;
  Fail("Scanning it would pass the budget of {}. Raise max_bytes, or set lookback_days.",
       Bytes(budget_.allowed));
}

void BudgetedConnection::Execute(const std::string& sql) {
  Take(sql);
  connection_.Execute(sql);
}

void BudgetedConnection::ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) {
  Take(sql);
  connection_.ForEachRow(sql, visit);
}

}  // namespace firedamp::warehouse
