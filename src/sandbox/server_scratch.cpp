#include "sandbox/server_scratch.hpp"

namespace firedamp::sandbox {
namespace {

class ServerScratch : public Scratch {
 public:
  ServerScratch(const warehouse::Server& server, std::unique_ptr<warehouse::Connection> connection,
                ScratchSchemas& schemas, std::string database)
      : server_(server),
        connection_(std::move(connection)),
        schemas_(schemas),
        database_(std::move(database)) {}

  warehouse::Connection& connection() override { return *connection_; }

  void Recycle() override {}  // Each relation is replaced when its name is next needed.

  std::string Put(const Place& place, const std::string& select, bool as_view) override {
    if (!slots_.contains(place.slot)) slots_.emplace(place.slot, schemas_.Create(database_));
    std::string relation = SqlName(server_, {database_, slots_[place.slot], place.identifier});
    if (const auto held = held_.find(relation); held != held_.end()) {
      const bool was_view = held->second.has_value();
      const bool rebinds = as_view && was_view && !server_.ViewsHoldTables();
      if (rebinds && held->second == select) return relation;
      if (!rebinds) DropScratchRelation(server_, *connection_, relation, was_view);
    }
    // Noted first, since a statement that is cancelled may have taken effect.
    held_[relation] = as_view ? std::optional<std::string>("") : std::nullopt;
    connection_->Execute(fmt::format("create {} {}{} as\n{}\n",
                                     as_view ? "or replace view" : "table", relation,
                                     as_view ? "" : server_.TableOptions(false), select));
    if (as_view) held_[relation] = select;
    return relation;
  }

 private:
  const warehouse::Server& server_;
  std::unique_ptr<warehouse::Connection> connection_;
  ScratchSchemas& schemas_;
  std::string database_;
  std::map<int, std::string> slots_;
  std::map<std::string, std::optional<std::string>> held_;  // A view's text; nullopt for a table.
};

}  // namespace

std::string SqlName(const warehouse::Server& server, const QualifiedName& name) {
  const warehouse::Dialect& dialect = server.dialect();
  const std::string schema = server.SchemaName(name.database, name.schema);
  // Where CREATE SCHEMA takes no database, dbt still writes one.
  const bool lacks_database = !name.database.empty() && schema == dialect.Quote(name.schema);
  return fmt::format("{}{}.{}", lacks_database ? dialect.Quote(name.database) + "." : "", schema,
                     dialect.Quote(name.identifier));
}

void DropScratchRelation(const warehouse::Server& server, warehouse::Connection& connection,
                         const std::string& relation, bool is_view) {
  connection.Execute(fmt::format("drop {} if exists {}{}", is_view ? "view" : "table", relation,
                                 server.ViewsHoldTables() ? " cascade" : ""));
}

std::unique_ptr<Scratch> MakeServerScratch(const warehouse::Server& server,
                                           std::unique_ptr<warehouse::Connection> connection,
                                           ScratchSchemas& schemas, const std::string& database) {
  return std::make_unique<ServerScratch>(server, std::move(connection), schemas, database);
}

}  // namespace firedamp::sandbox
