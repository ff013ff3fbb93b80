#include "warehouse/server_connection.hpp"

#include <atomic>
#include <fstream>
#include <mutex>

#include "core/process.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"

namespace firedamp::warehouse {
namespace {

std::atomic<std::int64_t> statements_sent = 0;

// Its rows are the question's position, the row's place in that answer, and the items as text.
std::string JoinedQuestions(const Dialect& dialect, std::span<const Question> questions) {
  std::size_t width = 0;
  std::vector<NamedQuery> with;
  std::set<std::string> named;
  for (const Question& question : questions) {
    width = std::max(width, question.items.size());
    for (const NamedQuery& query : question.with) {
      if (named.insert(query.name).second) with.push_back(query);
    }
  }
  std::vector<std::string> parts;
  for (const Question& question : questions) {
    Question own{
        {fmt::format("{} as firedamp_question", parts.size()),
         (question.order.empty() ? "0" : "row_number() over (order by " + question.order + ")") +
             " as firedamp_place"},
        question.from,
        question.order,
        question.limit};
    for (std::size_t at = 0; at < width; ++at) {
      own.items.push_back(fmt::format(
          "{} as firedamp_{}",
          dialect.Cast(at < question.items.size() ? question.items[at] : "null", Family::kText),
          at));
    }
    parts.push_back(fmt::format("select * from ({}\n) firedamp_answer", own.Sql()));
  }
  return WithClause(with) + Join(parts, "\nunion all ");
}

std::size_t WeightOf(std::span<const Question> questions) {
  std::size_t weight = 0;
  for (const Question& question : questions) weight += question.Weight();
  return weight;
}

}  // namespace

std::int64_t StatementsSent() { return statements_sent; }

void ServerConnection::NoteStatement(const std::string& sql) const {
  if (sql.size() > dialect_.MostStatementBytes()) {
    throw SqlError(
        SqlError::Kind::kUnavailable,
        fmt::format("The statement has {} bytes, and the engine takes {}.",
                    Thousands(std::ssize(sql)), Thousands(dialect_.MostStatementBytes())));
  }
  ++statements_sent;
  if (const auto file = GetEnv("FIREDAMP_SQL_LOG")) {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    std::ofstream(*file, std::ios::app) << Dump(Redact(sql)) << '\n';
  }
}

std::vector<Answer> ServerConnection::AskAll(const std::vector<Question>& questions) {
  std::vector<Answer> answers(questions.size());
  for (std::size_t first = 0, count = 0; first < questions.size(); first += count) {
    std::size_t weight = questions[first].Weight();
    for (count = 1; first + count < questions.size(); ++count) {
      weight += questions[first + count].Weight();
      if (weight > most_weight_) break;
    }
    AskTogether(std::span(questions).subspan(first, count),
                std::span(answers).subspan(first, count));
  }
  return answers;
}

bool ServerConnection::AskTogether(std::span<const Question> questions, std::span<Answer> answers) {
  if (questions.size() == 1) return !(answers[0] = Attempt(questions[0].Sql())).error;
  Answer all = Attempt(JoinedQuestions(dialect_, questions));
  if (!all.error) {
    std::ranges::stable_sort(all.rows, {}, [](const Row& row) { return std::stoll(*row[1]); });
    for (const Row& row : all.rows) {
      const std::size_t at = std::stoul(*row[0]);
      answers[at].rows.emplace_back(row.begin() + 2,
                                    row.begin() + 2 + std::ssize(questions[at].items));
    }
    return true;
  }
  const SqlError::Kind kind = all.error->kind();
  if (kind == SqlError::Kind::kCancelled ||
      (kind == SqlError::Kind::kUnavailable && Attempt("select 1").error)) {
    std::ranges::fill(answers, all);
    return false;
  }
  const std::size_t half = questions.size() / 2;
  const bool first_passed = AskTogether(questions.first(half), answers.first(half));
  const bool both_passed =
      AskTogether(questions.subspan(half), answers.subspan(half)) && first_passed;
  // Then it was their size that the engine refused.
  if (both_passed) most_weight_ = std::min(most_weight_, WeightOf(questions) * 2 / 3);
  return both_passed;
}

}  // namespace firedamp::warehouse
