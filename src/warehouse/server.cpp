#include "warehouse/server.hpp"

#include "core/text.hpp"

namespace firedamp::warehouse {

bool IsScratchSchema(std::string_view schema) { return Lower(schema).starts_with(kScratchPrefix); }

std::string WithoutRunIds(std::string text) {
  const std::string lower = Lower(text);
  for (std::size_t at = lower.size();
       at > 0 && (at = lower.rfind(kScratchPrefix, at - 1)) != std::string::npos;)
    text.erase(at + kScratchPrefix.size(), kRunIdLength);
  return text;
}

std::vector<std::string> Server::Schemas(Connection& connection,
                                         const std::string& database) const {
  std::vector<std::string> names;
  for (const Row& row : connection.Query(fmt::format(
           "select {} from {}.schemata order by 1", dialect().Cast("schema_name", Family::kText),
           SchemaName(database, dialect().grammar().Stored("information_schema")))))
    names.push_back(*row[0]);
  return names;
}

void Server::DropSchema(Connection& connection, const std::string& database,
                        const std::string& schema) const {
  connection.Execute(fmt::format("drop schema if exists {} cascade", SchemaName(database, schema)));
}

}  // namespace firedamp::warehouse
