#include "store/sqlite.hpp"

#include <sqlite3.h>

#include <cmath>

#include "core/error.hpp"

namespace firedamp::store {

Database::Database(const fs::path& file) : file_(file), handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  const int status =
      sqlite3_open_v2(file.c_str(), &handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  Check(status);
  sqlite3_busy_timeout(handle, 5000);
}

void Database::Execute(const std::string& sql) {
  Check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::QueryNumber(const std::string& sql) {
  Statement query(*this, sql);
  return query.Step() ? query.Integer() : 0;
}

void Database::FailAsDamaged(std::string_view cause) const {
  Fail("The history {} is damaged ({}). Restore it from a copy, or move it away to start afresh.",
       file_.string(), cause);
}

void Database::Check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const char* message = sqlite3_errmsg(handle_.get());
  if (status == SQLITE_BUSY) {
    Fail("Another program holds {} locked. Close it, and try again.", file_.string());
  }
  if (status == SQLITE_FULL || status == SQLITE_IOERR || status == SQLITE_READONLY ||
      status == SQLITE_CANTOPEN || status == SQLITE_PERM) {
    Fail(
        "Cannot write {}: {}. Earlier runs are intact. Check the folder's free space and "
        "permissions, or pass --state-dir.",
        file_.string(), message);
  }
  FailAsDamaged(message);
}

Statement::Statement(Database& database, const std::string& sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  database.Check(sqlite3_prepare_v2(database.handle_.get(), sql.c_str(), -1, &handle, nullptr));
  handle_.reset(handle);
}

void Statement::Reset() {
  sqlite3_reset(handle_.get());
  bound_ = 0;
}

void Statement::Bind(std::int64_t value) {
  database_.Check(sqlite3_bind_int64(handle_.get(), ++bound_, value));
}

void Statement::Bind(double value) {
  database_.Check(sqlite3_bind_double(handle_.get(), ++bound_, value));
}

void Statement::Bind(std::string_view value) {
  database_.Check(sqlite3_bind_text64(handle_.get(), ++bound_, value.empty() ? "" : value.data(),
                                      value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::Bind(std::nullptr_t) {
  database_.Check(sqlite3_bind_null(handle_.get(), ++bound_));
}

bool Statement::Step() {
  read_ = 0;
  const int status = sqlite3_step(handle_.get());
  database_.Check(status);
  return status == SQLITE_ROW;
}

std::int64_t Statement::Integer() { return sqlite3_column_int64(handle_.get(), read_++); }

double Statement::Real() {
  sqlite3_value* value = sqlite3_column_value(handle_.get(), read_++);
  return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

std::string_view Statement::Text() {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), read_));
  return {text, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), read_++))};
}

Transaction::Transaction(Database& database) : database_(database) {
  database.Execute("begin immediate");
}

Transaction::~Transaction() {
  try {
    if (open_) database_.Execute("rollback");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // SQLite has rolled back already, as it does on a full disk.
  }
}

void Transaction::Commit() {
  database_.Execute("commit");
  open_ = false;
}

}  // namespace firedamp::store
