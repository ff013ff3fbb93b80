#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/host.hpp"
#include "warehouse/connection.hpp"
#include "warehouse/sql.hpp"

namespace firedamp::warehouse {

struct ConnectOptions {
  bool read_only = true;
  /// The rest apply to an engine that runs inside this process.
  int threads = 0;           ///< 0 leaves the engine's default.
  std::string memory_limit;  ///< Such as "4GB"; empty leaves the engine's default.
  fs::path spill_folder;     ///< Where it may write what does not fit in memory; empty forbids it.
};

/// All that differs between databases: how to connect, and the SQL that is not standard.
class Engine {
 public:
  virtual ~Engine() = default;

  /// The adapter's name in a dbt profile, which is also sqlglot's name for the dialect.
  virtual std::string name() const = 0;

  /// `target` is a rendered output of a dbt profile. Relative paths in it, and in SQL, follow the
  /// working directory. The session's time zone is the one that dbt's would have on a UTC host.
  virtual std::unique_ptr<Connection> Connect(Host& host, const Json& target,
                                              const ConnectOptions& options) const = 0;

  /// The columns of a relation, as dbt's SQL names it after FROM. Throws SqlError if it cannot be
  /// read.
  virtual Columns Describe(Connection& connection, const std::string& relation) const = 0;

  /// A whole number from 0 up to 2^64 that depends on these values alone, NULLs included.
  virtual std::string Hash(const std::vector<std::string>& expressions) const = 0;

  /// The Hash of these columns, whatever their types.
  virtual std::string HashOfRow(const Columns& columns) const;

  /// A column of any type as text.
  virtual std::string Text(const Column& column) const;

  /// The MD5 of text, in hexadecimal.
  virtual std::string Md5(const std::string& text) const;

  /// `text` with every match of a regular expression replaced. \1 stands for the first group.
  virtual std::string ReplaceMatches(const std::string& text, std::string_view pattern,
                                     std::string_view replacement) const;

  /// An aggregate of Hash values that does not depend on their order and cannot overflow.
  virtual std::string SumOfHashes(const std::string& hash) const = 0;

  /// A stored table's physical row position, or empty where rows have no order.
  virtual std::string RowPosition() const = 0;

  /// A statement that makes random() repeatable, for `seed` in [0, 1]; empty if there is none.
  virtual std::string SeedRandom(double seed) const = 0;
};

/// Throws Error if Firedamp does not support this dbt adapter.
const Engine& EngineFor(const std::string& adapter);

}  // namespace firedamp::warehouse
