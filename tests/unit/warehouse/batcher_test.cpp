#include "warehouse/batcher.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "core/text.hpp"
#include "warehouse/server_connection.hpp"
#include "warehouse/trino/dialect.hpp"

namespace firedamp::warehouse {
namespace {

// Counts 7 rows in each table, and refuses a statement that reads `broken` or more than `most`.
class SevenRows : public ServerConnection {
 public:
  explicit SevenRows(std::atomic<int>& statements, int most = 1000)
      : ServerConnection(kTrinoSql), statements_(statements), most_(most) {}

  void Execute(const std::string& /*sql*/) override {}
  void Cancel() override {}

  void ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) override {
    ++statements_;
    int questions = 0;
    while (Contains(sql, fmt::format(" {} as firedamp_question", questions))) ++questions;
    if (Contains(sql, "broken") || questions > most_)
      throw SqlError(SqlError::Kind::kRejected, "No.");
    if (questions == 0) visit({"7"});
    for (int at = 0; at < questions; ++at) visit({std::to_string(at), "0", "7"});
  }

 private:
  std::atomic<int>& statements_;
  int most_;
};

std::vector<Question> CountsOfTables(int tables) {
  std::vector<Question> questions;
  questions.reserve(tables);
  for (int at = 0; at < tables; ++at) questions.push_back(CountOf(fmt::format("t{:02}", at)));
  return questions;
}

TEST(Batches, OneFailureSpoilsNoOtherAnswer) {
  std::atomic<int> statements = 0;
  std::vector<Question> questions = CountsOfTables(32);
  questions[5].from = "broken";
  const std::vector<Answer> answers = SevenRows(statements).AskAll(questions);
  for (std::size_t at = 0; at < answers.size(); ++at)
    EXPECT_EQ(answers[at].error.has_value(), at == 5);
  EXPECT_EQ(answers[31].Count(), 7);
  EXPECT_EQ(statements, 11);
}

TEST(Batches, ASizeThatWasRefusedIsNotSentAgain) {
  std::atomic<int> statements = 0;
  SevenRows connection(statements, 12);
  connection.AskAll(CountsOfTables(32));
  statements = 0;
  connection.AskAll(CountsOfTables(30));
  EXPECT_EQ(statements, 3);
}

TEST(Batches, JobsShareTheirStatements) {
  std::atomic<int> statements = 0;
  std::atomic<std::int64_t> rows = 0;
  Batcher batcher([&] { return std::make_unique<SevenRows>(statements); }, 2, 100'000);
  batcher.ForEach(40, 20, [&](int /*worker*/, std::size_t item) {
    rows += batcher.Count(fmt::format("first_{}", item)) + batcher.Count("the_same");
  });
  EXPECT_EQ(rows, 40 * 14);
  EXPECT_LT(statements, 20);
}

}  // namespace
}  // namespace firedamp::warehouse
