#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/files.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace firedamp::store {

/// One SQLite file. Every failure is an Error that names the file and the next step.
class Database {
 public:
  explicit Database(const fs::path& file);

  /// Runs any number of statements that take no parameters.
  void Execute(const std::string& sql);
  std::int64_t QueryNumber(const std::string& sql);
  [[noreturn]] void FailAsDamaged(std::string_view cause) const;

 private:
  friend class Statement;

  void Check(int status) const;

  fs::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  Statement(Database& database, const std::string& sql);

  /// Starts again, with these as the first parameters.
  template <typename... Values>
  Statement& With(const Values&... values) {
    Reset();
    (Bind(values), ...);
    return *this;
  }

  /// Sets the next parameter. NaN is NULL.
  void Bind(std::int64_t value);
  void Bind(double value);
  void Bind(std::string_view value);
  void Bind(std::nullptr_t);

  /// Moves to the next row, or runs a statement that returns none.
  bool Step();

  /// Each reads the row's next column. NULL is 0, NaN or empty.
  std::int64_t Integer();
  double Real();
  std::string_view Text();

 private:
  void Reset();

  Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int bound_ = 0;
  int read_ = 0;
};

/// Rolls back unless it is committed.
class Transaction {
 public:
  explicit Transaction(Database& database);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void Commit();

 private:
  Database& database_;
  bool open_ = true;
};

}  // namespace firedamp::store
