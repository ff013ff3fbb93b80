#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/json.hpp"
#include "warehouse/arrow.hpp"
#include "warehouse/question.hpp"

namespace firedamp::warehouse {

/// A statement failed. Only kRejected says anything about the SQL or the data.
class SqlError : public Error {
 public:
  enum class Kind {
    kRejected,     ///< The engine refused the SQL or the values that it met.
    kCancelled,    ///< We called Cancel.
    kUnavailable,  ///< A lock, a lost connection, a denied permission, no memory or no disk.
  };

  SqlError(Kind kind, const std::string& message) : Error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

/// Values as text; nullopt is NULL. Booleans are "true" and "false".
using Row = std::vector<std::optional<std::string>>;
using Rows = std::vector<Row>;

/// What a Question came to.
struct Answer {
  Rows rows;
  std::optional<SqlError> error;

  /// Throws the error, if there is one.
  const Rows& Get() const {
    if (error) throw *error;
    return rows;
  }
  std::int64_t Count() const { return std::stoll(Get().at(0).at(0).value_or("0")); }
};

/// One session, for one thread at a time. Every failure is a SqlError.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual void Execute(const std::string& sql) = 0;

  /// Select booleans, numbers and text; cast anything else to text in the SQL.
  virtual void ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) = 0;

  /// The same, for small results.
  Rows Query(const std::string& sql) {
    Rows rows;
    ForEachRow(sql, [&](Row row) { rows.push_back(std::move(row)); });
    return rows;
  }

  /// Answers each, in as few statements as suit the engine. One that fails spoils no other.
  virtual std::vector<Answer> AskAll(const std::vector<Question>& questions) {
    std::vector<Answer> answers;
    for (const Question& question : questions) answers.push_back(Attempt(question.Sql()));
    return answers;
  }

  Rows Ask(const Question& question) { return AskAll({question})[0].Get(); }
  std::int64_t Count(std::string from) { return AskAll({CountOf(std::move(from))})[0].Count(); }

  /// Query, with its failure as a value.
  Answer Attempt(const std::string& sql) {
    try {
      return {Query(sql)};
    } catch (const SqlError& error) {
      return {{}, error};
    }
  }

  /// What the engine's client can tell without SQL. Only that engine knows the services.
  virtual Json AskClient(std::string_view /*service*/, const Json& /*request*/) { return {}; }

  /// All that its statements have been billed for, where the engine says.
  virtual std::optional<std::int64_t> BytesBilled() const { return std::nullopt; }

  /// For large results, on engines that speak Arrow. Drain or drop it before the next call.
  virtual BatchStream Stream(const std::string& /*sql*/) {
    throw SqlError(SqlError::Kind::kUnavailable, "This engine does not send Arrow batches.");
  }

  /// Makes random() repeat in the statements that follow, by one from Dialect::SeedRandom.
  virtual void Seed(const std::string& sql) { Execute(sql); }

  /// Stops the running statement, if any. The one call that another thread may make.
  virtual void Cancel() = 0;

  /// The first value of a query that returns a whole number; NULL counts as 0.
  std::int64_t QueryCount(const std::string& sql) {
    return std::stoll(Query(sql).at(0).at(0).value_or("0"));
  }
};

}  // namespace firedamp::warehouse
