#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "warehouse/engine.hpp"

namespace firedamp::warehouse {

/// Every schema that Firedamp creates is named with this, a run's id, and a suffix.
inline constexpr std::string_view kScratchPrefix = "firedamp_scratch_";
inline constexpr std::size_t kRunIdLength = 12;

/// Whether a schema's name begins so, in either letter case.
bool IsScratchSchema(std::string_view schema);

/// `text` without the ids of runs in the scratch names that it holds, so that it repeats.
std::string WithoutRunIds(std::string text);

/// SQL for dbt to send around a statement, so that the server lets it do nothing but read.
struct QueryGuard {
  std::string before;  ///< Its {} is for the statement, with backslashes and quotes doubled.
  std::string after;
};

/// How the guard's SQL begins, by which it is known in dbt's log.
inline constexpr std::string_view kQueryGuardComment = "/* firedamp guard */";

/// What an engine's metadata says of a table's contents. Equal stamps mean equal rows.
struct TableVersion {
  std::string stamp;  ///< Empty if the metadata cannot tell, as for a view.
  /// If it is partitioned by its day column, a stamp for each day, such as "2026-01-31".
  std::map<std::string, std::string> days;
};

/// An engine in another process. It is sent aggregates to compute and schemas to keep.
class Server : public Engine {
 public:
  const ServerDialect& dialect() const override = 0;

  /// The databases in which this session could create a schema, its own first.
  virtual std::vector<std::string> Databases(Connection& connection) const = 0;

  /// A schema's name as CREATE SCHEMA takes it.
  virtual std::string SchemaName(const std::string& database, const std::string& schema) const = 0;

  /// The names of a database's schemas.
  virtual std::vector<std::string> Schemas(Connection& connection,
                                           const std::string& database) const;

  /// The statement that makes a scratch schema, as short-lived as the engine allows.
  virtual std::string CreateSchema(const std::string& name) const {
    return "create schema " + name;
  }

  /// What stands between a new table's name and AS. One that `lasts` must outlive its schema's
  /// rest.
  virtual std::string TableOptions(bool /*lasts*/) const { return ""; }

  /// Drops a scratch schema with its contents. Throws SqlError if more than scratch would go.
  virtual void DropSchema(Connection& connection, const std::string& database,
                          const std::string& schema) const;

  /// From metadata alone. `day` may be null. Days are left out if the stamp is still `known`.
  virtual TableVersion VersionOf(Connection& /*connection*/, const std::string& /*relation*/,
                                 const Column* /*day*/, const std::string& /*known*/) const {
    return {};
  }

  /// The most that a query would read, without running it. nullopt if the engine cannot say.
  virtual std::optional<std::int64_t> BytesToScan(Connection& /*connection*/,
                                                  const std::string& /*sql*/) const {
    return std::nullopt;
  }

  /// Whether use of it is paid for, so that a hunt takes a sample unless it is told not to.
  virtual bool IsMetered() const { return false; }

  /// `target`, with its sessions named for EndSessions, where the engine needs that.
  virtual Json Tagged(Json target, const std::string& /*tag*/) const { return target; }

  /// Ends the other sessions whose tag begins so. A killed client's query can run on, with locks.
  virtual void EndSessions(Connection& /*connection*/, const std::string& /*tag*/) const {}

  /// nullopt if the engine has no such permission that dbt's session can use.
  virtual std::optional<QueryGuard> GuardForQueries() const { return std::nullopt; }

  /// Whether a view is tied to the very tables that it was made on, and must be dropped with them.
  virtual bool ViewsHoldTables() const { return false; }

  /// A connection that holds a lock for as long as it lives. Null if the engine has no locks.
  virtual std::unique_ptr<Connection> HoldLock(Host& /*host*/, const Json& /*target*/,
                                               const std::string& /*name*/) const {
    return nullptr;
  }

  /// Takes that lock and lets it go. False if another session has it, and nullopt if there are
  /// none.
  virtual std::optional<bool> TryLock(Connection& /*connection*/,
                                      const std::string& /*name*/) const {
    return std::nullopt;
  }

  /// The definitions of the functions that users have stored, in a fixed order.
  virtual std::string Routines(Connection& /*connection*/) const { return ""; }

  /// Whether an error that dbt relayed as text says nothing about the SQL or the data.
  virtual bool IsOutage(std::string_view message) const = 0;
};

/// Null for an engine that runs inside this process.
inline const Server* AsServer(const Engine& engine) { return dynamic_cast<const Server*>(&engine); }

}  // namespace firedamp::warehouse
