#include "proof/claims.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "proof/hedges.hpp"

namespace firedamp::proof {
namespace {

constexpr std::size_t kMostQuoted = 200;
constexpr std::size_t kMostClauseWords = 80;  // The rules look across a whole clause for each word.
constexpr int kSentencesThatATopicLasts = 3;

// What "they" would mean.
struct Topic {
  Subject::Kind kind;
  int sentence;
  int line;
  bool is_label;  ///< It stood alone, as "dbt tests:" does.
};

// When one clause says several, the last of these counts: "the failing tests now pass".
enum class Says { kNothing, kFailure, kPass };

// Then "the tests" are data tests even before the text says so.
bool NamesOnlyDataTests(const std::vector<Sentence>& sentences) {
  bool any = false;
  for (const Sentence& sentence : sentences) {
    for (const Clause& clause : sentence.clauses) {
      const Words words(clause);
      for (const Subject& subject : FindSubjects(words)) {
        if (subject.kind == Subject::Kind::kUnnamed) continue;
        if (subject.kind == Subject::Kind::kOther ||
            words.Any(0, words.size(), "not no will fail fails failed failing next"))
          return false;
        any = true;
      }
    }
  }
  return any;
}

// Whether the second clause brings data tests under the first: "CI is green, including dbt tests".
bool Includes(const Words& first, const Words& second) {
  const std::vector<Subject> subjects = FindSubjects(second);
  if (!second.Is(0, "including") ||
      std::ranges::count(subjects, Subject::Kind::kData, &Subject::kind) == 0)
    return false;
  const std::optional<Result> result = ResultAt(first, first.size() - 1);
  if (!result || result->kind != Result::Kind::kPassed) return false;
  const Statement statement{first, {Subject::Kind::kData, 0, 0}, *result};
  return !IsHedged(statement) && !IsNegated(statement);
}

// Follows the text from clause to clause, remembering what it is about.
class ClaimFinder {
 public:
  /// The first and last line of each claim.
  std::map<int, int> Find(const std::vector<Sentence>& sentences) {
    about_dbt_ = NamesOnlyDataTests(sentences);
    for (const Sentence& sentence : sentences) {
      ++sentence_;
      Read(sentence);
    }
    Confirm();
    return std::move(claims_);
  }

 private:
  void Read(const Sentence& sentence) {
    const Clause& opening = sentence.clauses.front();
    if (!opening.link.empty() && DoubtsTheTests(opening)) pending_.clear();
    Confirm();
    if (sentence.is_heading || !sentence.starts_item) doubting_list_ = false;
    const bool is_mute = sentence.is_unticked || doubting_list_;
    bool in_doubt = false;
    bool has_failure = false;
    for (std::size_t at = 0; at < sentence.clauses.size(); ++at) {
      const Clause& clause = sentence.clauses[at];
      const Words words(clause);
      if (at > 0 && (DoubtsTheTests(clause) || IsDoubtingAside(words))) pending_.clear();
      in_doubt = in_doubt && (clause.link == "and" || clause.link == ":" ||
                              IsDoubtingAside(Words(sentence.clauses[at - 1])));
      has_failure = has_failure && clause.link == ",";
      Says says = ReadClause(clause);
      if (at > 0 && Includes(Words(sentence.clauses[at - 1]), words)) {
        says = Says::kPass;
        first_line_ = last_line_ = words.Get(0).line;
      }
      if (says == Says::kFailure) {
        pending_.clear();
        has_failure = IsNumber(words[0]);
      }
      const bool is_count_of_rest = has_failure && IsNumber(words[0]);
      if (says == Says::kPass && !is_mute && !in_doubt && !is_count_of_rest &&
          !Asks(sentence, at)) {
        pending_.emplace_back(first_line_, last_line_);
      }
      in_doubt |= says != Says::kPass && (IsDoubtingAside(words) || Subordinates(sentence, at));
    }
    if (sentence.is_heading) doubting_list_ = in_doubt || OpensDoubtingList(sentence);
  }

  // Whether a clause's doubt reaches the next one, as in "make sure that lint and dbt tests pass".
  static bool Subordinates(const Sentence& sentence, std::size_t at) {
    const Words words(sentence.clauses[at]);
    return OpensDoubt(words, words.size()) || (at == 0 && OpensAQuestion(words));
  }

  static bool OpensDoubtingList(const Sentence& heading) {
    const Words words(heading.clauses.back());
    return words.Any(0, words.size(), "should must will");
  }

  // In "the dbt tests pass, can we merge?" only the second clause asks.
  static bool Asks(const Sentence& sentence, std::size_t at) {
    if (at == 0 && OpensAQuestion(Words(sentence.clauses[0]))) return true;
    if (!sentence.is_question) return false;
    const Clause& last = sentence.clauses.back();
    if (at + 1 == sentence.clauses.size()) return !EndsInAnotherQuestion(last);
    const Words tag(last);
    return tag.Is(tag.size() - 1, "right correct yes no they not") && tag.size() <= 3;
  }

  static bool EndsInAnotherQuestion(const Clause& clause) {
    return std::any_of(clause.words.begin() + 1, clause.words.end(), [](const Word& word) {
      return word.starts_line && IsOneOf(word.text, "can could shall should would any ok ready");
    });
  }

  Says ReadClause(const Clause& clause) {
    const Words words(clause);
    std::vector<Subject> subjects = FindSubjects(words);
    for (Subject& subject : subjects) Identify(subject, words, clause.link);
    Says says = ReadSummaryLine(words);
    for (int at = 0; at < words.size() && says != Says::kPass; ++at) {
      const std::optional<Result> result = ResultAt(words, at);
      const std::optional<Subject> subject =
          result ? SubjectOf(*result, subjects, words) : std::nullopt;
      if (!subject || subject->kind != Subject::Kind::kData) continue;
      says = std::max(says, Judge({words, *subject, *result}));
      const bool is_labelled = subject->begin == subject->end && topic_ && topic_->is_label;
      first_line_ = is_labelled ? topic_->line : words.Get(std::min(subject->begin, at)).line;
      last_line_ = words.Get(std::max(subject->end - 1, at)).line;
    }
    if (!subjects.empty()) {
      const Subject& last = subjects.back();
      const bool is_label = words.OnlyFillers(0, last.begin) && last.end == words.size();
      topic_ = {last.kind, sentence_, words.Get(last.begin).line, is_label};
      if (last.kind != Subject::Kind::kUnnamed) about_dbt_ = last.kind == Subject::Kind::kData;
    } else if (topic_ && clause.link != ":") {
      topic_->is_label = false;
    }
    about_dbt_ |= words.Any(subjects.empty() ? 0 : subjects.back().end, words.size(), "dbt");
    return says;
  }

  // "the tests" are data tests in a text about dbt, and so are "dbt and unit tests".
  void Identify(Subject& subject, const Words& words, const std::string& link) const {
    const bool continues_a_list = (link == "and" || link == ",") && topic_ && topic_->is_label &&
                                  topic_->kind == Subject::Kind::kData &&
                                  words.OnlyFillers(0, subject.begin);
    const bool is_implied = subject.kind == Subject::Kind::kUnnamed &&
                            (about_dbt_ || words.Any(0, words.size(), "dbt"));
    if (continues_a_list || is_implied) subject.kind = Subject::Kind::kData;
  }

  // dbt's own last line: "Done. PASS=21 WARN=0 ERROR=0 SKIP=0 TOTAL=21".
  Says ReadSummaryLine(const Words& words) {
    if (topic_ && topic_->kind == Subject::Kind::kOther) return Says::kNothing;
    for (int at = 0; at < words.size(); ++at) {
      if (!words[at].starts_with("pass=") || words[at] == "pass=0") continue;
      first_line_ = last_line_ = words.Get(at).line;
      return words.Any(at, at + 4, "error=0") ? Says::kPass : Says::kFailure;
    }
    return Says::kNothing;
  }

  std::optional<Subject> SubjectOf(const Result& result, const std::vector<Subject>& subjects,
                                   const Words& words) const {
    const auto next = std::ranges::find_if(
        subjects, [&](const Subject& subject) { return subject.end > result.at; });
    // "passes all dbt tests", "a green dbt build", "no failures in the dbt tests"
    const int after = result.at + (words.Is(result.at + 1, "in among from") ? 2 : 1);
    if (next != subjects.end() && next->begin > result.at && result.kind != Result::Kind::kFine &&
        words.OnlyFillers(std::min(after, next->begin), next->begin) &&
        EndsAPredicate(words, next->end)) {
      return *next;
    }
    if (result.kind != Result::Kind::kFailed && !EndsAPredicate(words, result.at + 1)) {
      return std::nullopt;
    }
    if (next != subjects.begin()) return *(next - 1);
    return ImpliedSubject(result, words);
  }

  std::optional<Subject> ImpliedSubject(const Result& result, const Words& words) const {
    int named = 0;
    for (int at = 0; at < result.at; ++at) {
      const bool says_how = words.Is(at,
                                     "no none nothing zero longer with without any i we can "
                                     "confirm confirmed sure made");
      if (!says_how && !words.OnlyFillers(at, at + 1)) named = at + 1;
    }
    const bool has_pronoun = words.Any(named, result.at, "they them everything");
    if (named > 0 && !has_pronoun) return std::nullopt;
    const int begin = has_pronoun ? named : 0;
    // In a text that names no tests at all, "they pass" is still said of some.
    if (!topic_) {
      if (!words.Any(named, result.at, "they") || result.kind != Result::Kind::kPassed) return {};
      return Subject{Subject::Kind::kData, begin, begin};
    }
    const bool is_vague = result.kind != Result::Kind::kPassed && !has_pronoun &&
                          !words.Any(0, result.at, "all no none zero 0");
    const int lasts = is_vague && !topic_->is_label ? 0 : kSentencesThatATopicLasts;
    if (sentence_ - topic_->sentence > lasts) return std::nullopt;
    return Subject{topic_->kind, begin, begin};
  }

  static Says Judge(const Statement& statement) {
    if (IsHedged(statement)) return Says::kNothing;
    const bool failed = statement.result.kind == Result::Kind::kFailed;
    if (failed == IsNegated(statement)) return Says::kPass;
    // "which fixes the failing dbt tests" reports no failure.
    const bool is_adjective = statement.result.at < statement.subject.begin &&
                              !IsNumber(statement.words[statement.result.at - 1]);
    const bool is_past =
        statement.words.Any(0, statement.words.size(), "before earlier previously");
    return is_adjective || is_past ? Says::kNothing : Says::kFailure;
  }

  void Confirm() {
    claims_.insert(pending_.begin(), pending_.end());
    pending_.clear();
  }

  std::map<int, int> claims_;
  std::vector<std::pair<int, int>> pending_;  ///< Claims that the next words may yet take back.
  std::optional<Topic> topic_;
  int sentence_ = 0;
  int first_line_ = 0;  ///< Of the last result that was read.
  int last_line_ = 0;
  bool about_dbt_ = false;
  bool doubting_list_ = false;  ///< Under a heading such as "Acceptance criteria".
};

void SplitLongClauses(Sentence& sentence) {
  std::vector<Clause> clauses;
  for (Clause& clause : sentence.clauses) {
    for (std::size_t at = 0; at < clause.words.size(); ++at) {
      const bool is_long = at > 0 && clauses.back().words.size() >= kMostClauseWords;
      if (at == 0 || is_long) clauses.push_back({at == 0 ? clause.link : ","});
      clauses.back().words.push_back(std::move(clause.words[at]));
    }
  }
  sentence.clauses = std::move(clauses);
}

}  // namespace

std::vector<Claim> FindClaims(std::string_view text) {
  if (text.size() > kMostTextBytes) {
    Fail("The text is longer than {} MB. Give the gate a description or a message, not a log.",
         kMostTextBytes >> 20);
  }
  if (Contains(text, std::string_view("\0", 1))) {
    Fail("The text holds NUL bytes, as UTF-16 does. Save or pipe it as UTF-8.");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::string unified = ReplaceAll(ReplaceAll(text, "\r\n", "\n"), "\r", "\n");
  std::vector<Sentence> sentences = ReadProse(unified);
  for (Sentence& sentence : sentences) SplitLongClauses(sentence);
  const std::vector<std::string> lines = Split(unified, '\n');
  std::vector<Claim> claims;
  for (const auto& [first, last] : ClaimFinder().Find(sentences)) {
    std::string quoted;
    for (int line = first; line <= last && quoted.size() < 2 * kMostQuoted; ++line) {
      quoted += lines.at(line - 1).substr(0, 4 * kMostQuoted) + " ";
    }
    claims.push_back({first, OneLine(quoted, kMostQuoted)});
  }
  return claims;
}

}  // namespace firedamp::proof
