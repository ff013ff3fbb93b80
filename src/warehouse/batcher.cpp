#include "warehouse/batcher.hpp"

#include "core/hash.hpp"
#include "core/parallel.hpp"

namespace firedamp::warehouse {
namespace {

// A job may be slow, or held up by a lock that a waiting one has.
constexpr std::chrono::seconds kLongestWaitForOthers{2};
constexpr double kSecondsForEachQuestion = 0.5;

}  // namespace

Batcher::Batcher(std::function<std::unique_ptr<Connection>()> connect, int most_sessions,
                 std::size_t most_weight)
    : connect_(std::move(connect)), sessions_(most_sessions), most_weight_(most_weight) {}

void Batcher::ForEach(std::size_t items, int threads,
                      const std::function<void(int worker, std::size_t item)>& job) {
  std::size_t unfinished = items;
  const auto leave = [&](std::size_t finished) {
    const std::lock_guard lock(mutex_);
    unfinished -= std::min(unfinished, finished);
    running_ = std::min<std::size_t>(unfinished, threads);
    changed_.notify_all();
  };
  leave(0);
  try {
    ParallelFor(items, threads, [&](int worker, std::size_t item) {
      job(worker, item);
      leave(1);
    });
  } catch (...) {
    leave(items);
    throw;
  }
}

std::vector<Answer> Batcher::AskAll(const std::vector<Question>& questions) {
  std::vector<std::string> keys;
  for (const Question& question : questions) keys.push_back(Digest(question.Sql()));
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !is_sending_; });
  Batch own;
  for (std::size_t at = 0; at < questions.size(); ++at) {
    std::shared_ptr<Pending>& known = asked_[keys[at]];
    if (!known) known = unsent_.emplace_back(std::make_shared<Pending>(keys[at], questions[at]));
    own.push_back(known);
  }
  if (std::ranges::any_of(own, [](const auto& each) { return !each->answer; })) {
    const std::size_t round = rounds_;
    ++waiting_;
    changed_.wait_for(lock, kLongestWaitForOthers,
                      [&] { return rounds_ != round || is_sending_ || waiting_ >= running_; });
    if (rounds_ == round && !is_sending_) {
      is_sending_ = true;
      const Batch batch = std::exchange(unsent_, {});
      lock.unlock();
      std::vector<Answer> answers = Send(batch);
      lock.lock();
      for (std::size_t at = 0; at < batch.size(); ++at) {
        const std::optional<SqlError>& error = answers[at].error;
        if (error && error->kind() != SqlError::Kind::kRejected) asked_.erase(batch[at]->key);
        *batch[at] = {.answer = std::move(answers[at])};
      }
      std::tie(is_sending_, waiting_, rounds_) = std::tuple(false, 0, round + 1);
      changed_.notify_all();
    }
    changed_.wait(lock, [&] { return rounds_ != round; });
  }
  std::vector<Answer> answers;
  for (const auto& each : own) answers.push_back(*each->answer);
  return answers;
}

std::vector<Answer> Batcher::Send(const Batch& batch) {
  struct Share {
    std::size_t first = 0;
    std::vector<Question> questions;
    std::size_t weight = 0;
    double seconds = 0;
  };
  std::vector<Share> shares;
  for (std::size_t at = 0; at < batch.size(); ++at) {
    const Question& question = batch[at]->question;
    if (shares.empty() || shares.back().weight + question.Weight() > most_weight_)
      shares.push_back({at});
    shares.back().questions.push_back(question);
    shares.back().weight += question.Weight();
    shares.back().seconds = std::max(shares.back().seconds, question.seconds);
  }
  std::vector<Answer> answers(batch.size());
  try {
    ParallelFor(shares.size(), static_cast<int>(sessions_.size()), [&](int worker, std::size_t at) {
      const Share& share = shares[at];
      const double more = kSecondsForEachQuestion * static_cast<double>(share.questions.size());
      WithSession(worker, share.seconds > 0 ? share.seconds + more : 0,
                  [&](Connection& connection) {
                    std::ranges::move(connection.AskAll(share.questions), &answers[share.first]);
                  });
    });
  } catch (const std::exception& error) {  // Whoever is waiting must be told something.
    std::ranges::fill(answers, Answer{{}, SqlError(SqlError::Kind::kUnavailable, error.what())});
  }
  return answers;
}

void Batcher::WithSession(int number, double seconds, const std::function<void(Connection&)>& use) {
  Session& session = sessions_[number];
  const std::lock_guard lock(session.mutex);
  if (!session.connection) {
    session.connection = connect_();
    session.deadline = std::make_unique<Deadline>(*session.connection);
  }
  session.deadline->Allow(seconds);
  use(*session.connection);
  session.deadline->Allow(0);
}

void Batcher::Execute(const std::string& sql) {
  WithSession(0, 0, [&](Connection& connection) { connection.Execute(sql); });
}

void Batcher::ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) {
  WithSession(0, 0, [&](Connection& connection) { connection.ForEachRow(sql, visit); });
}

}  // namespace firedamp::warehouse
