#pragma once

#include <span>

#include "warehouse/connection.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::warehouse {

/// A session with a server, where each statement costs time or money. It counts them, and joins
/// questions into one.
class ServerConnection : public Connection {
 public:
  explicit ServerConnection(const ServerDialect& dialect) : dialect_(dialect) {}

  std::vector<Answer> AskAll(const std::vector<Question>& questions) override;

 protected:
  /// Call it before each statement. Throws SqlError if the engine would find it too long.
  void NoteStatement(const std::string& sql) const;

 private:
  /// False if any of them failed.
  bool AskTogether(std::span<const Question> questions, std::span<Answer> answers);

  const ServerDialect& dialect_;
  std::size_t most_weight_ = dialect_.MostWeightInABatch();
};

/// How many statements this process has sent to servers. If FIREDAMP_SQL_LOG names a file, each is
/// also added to that, as a JSON string on a line of its own.
std::int64_t StatementsSent();

}  // namespace firedamp::warehouse
