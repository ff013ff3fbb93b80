#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/host.hpp"
#include "core/process.hpp"
#include "warehouse/connection.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::warehouse {

struct ConnectOptions {
  bool read_only = true;
  /// The rest apply to an engine that runs inside this process.
  int threads = 0;           ///< 0 leaves the engine's default.
  std::string memory_limit;  ///< Such as "4GB"; empty leaves the engine's default.
  fs::path spill_folder;     ///< Where it may write what does not fit in memory; empty forbids it.
};

/// A kind of database. Each has a folder of its own, and a line in engines.cpp.
class Engine {
 public:
  virtual ~Engine() = default;

  /// The adapter's name in a dbt profile.
  virtual std::string name() const = 0;

  virtual const Dialect& dialect() const = 0;

  /// `target` is a rendered output of a dbt profile. Relative paths in it, and in SQL, follow the
  /// working directory. The session's time zone is the one that dbt's would have on a UTC host.
  virtual std::unique_ptr<Connection> Connect(Host& host, const Json& target,
                                              const ConnectOptions& options) const = 0;

  /// The columns of a relation, as dbt's SQL names it after FROM. Throws SqlError if it cannot be
  /// read.
  virtual Columns Describe(Connection& connection, const std::string& relation) const = 0;

  /// What follows FROM to read all the rows of one of the user's relations.
  virtual std::string WholeTable(Connection& /*connection*/, const std::string& relation) const {
    return relation;
  }

  /// The database and the schema in which this session looks for a name that gives none.
  virtual std::pair<std::string, std::string> SearchedSchema(Connection& connection,
                                                             const Json& target) const;

  /// Variables that keep the vendor's client, in dbt, from contacting what the target does not
  /// name.
  virtual Environment QuietEnvironment(const Json& /*target*/) const { return {}; }
};

/// Where a target's bare names lead, under whichever of dbt's keys it says so.
std::string DatabaseOf(const Json& target);
std::string SchemaOf(const Json& target);

/// Those that Firedamp supports.
const std::vector<const Engine*>& Engines();

/// Throws Error if Firedamp does not support this dbt adapter.
const Engine& EngineFor(const std::string& adapter);

}  // namespace firedamp::warehouse
