#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "warehouse/deadline.hpp"

namespace firedamp::warehouse {

/// A connection for many threads at once. It holds each one's questions until all are waiting, and
/// sends them together. An answer is kept, so ask only about tables that no longer change.
class Batcher : public Connection {
 public:
  /// It opens up to `most_sessions`, as it needs them.
  Batcher(std::function<std::unique_ptr<Connection>()> connect, int most_sessions,
          std::size_t most_weight);

  /// As ParallelFor, with `threads` jobs that share their statements.
  void ForEach(std::size_t items, int threads,
               const std::function<void(int worker, std::size_t item)>& job);

  std::vector<Answer> AskAll(const std::vector<Question>& questions) override;
  void Execute(const std::string& sql) override;
  void ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) override;
  void Cancel() override {}  ///< Each session watches for an interrupt itself.

 private:
  struct Session {
    std::mutex mutex;
    std::unique_ptr<Connection> connection;
    std::unique_ptr<Deadline> deadline;
  };
  struct Pending {
    std::string key;
    Question question;
    std::optional<Answer> answer;
  };
  using Batch = std::vector<std::shared_ptr<Pending>>;

  void WithSession(int number, double seconds, const std::function<void(Connection&)>& use);
  std::vector<Answer> Send(const Batch& batch);

  std::function<std::unique_ptr<Connection>()> connect_;
  std::vector<Session> sessions_;
  std::size_t most_weight_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, std::shared_ptr<Pending>> asked_;
  Batch unsent_;
  std::size_t running_ = 0;  // The jobs that may yet ask something.
  std::size_t waiting_ = 0;  // Those with a question in `unsent_`.
  std::size_t rounds_ = 0;
  bool is_sending_ = false;
};

}  // namespace firedamp::warehouse
