#pragma once

#include <optional>
#include <vector>

#include "proof/prose.hpp"

/// The two halves of a claim: what is spoken of, and how it is said to have gone.
namespace firedamp::proof {

/// A clause's words by position. Out of range is "", so that rules can look around freely.
class Words {
 public:
  explicit Words(const Clause& clause) : words_(clause.words) {}

  int size() const { return static_cast<int>(words_.size()); }
  std::string_view operator[](int at) const;
  const Word& Get(int at) const { return words_[at]; }

  bool Is(int at, std::string_view choices) const { return IsOneOf((*this)[at], choices); }
  /// Whether any word from `begin` up to `end` is one of `choices`.
  bool Any(int begin, int end, std::string_view choices) const;
  /// Whether those words name nothing: "they are all", "the 12", or no words.
  bool OnlyFillers(int begin, int end) const;

 private:
  const std::vector<Word>& words_;
};

struct Subject {
  enum class Kind {
    kData,     ///< "dbt tests", "data quality checks", "dbt build"
    kUnnamed,  ///< "the tests", which may be of either kind
    kOther,    ///< "unit tests", "the linter", "dbt compile"
  };

  Kind kind;
  int begin;
  int end;
};

/// In order, and without overlap.
std::vector<Subject> FindSubjects(const Words& words);

/// A word that says how something went.
struct Result {
  enum class Kind {
    kPassed,  ///< "pass", "green"
    kFine,    ///< "clean", "ok", "succeeded": a pass only when plainly said of the tests
    kFailed,
  };

  Kind kind;
  int at;
};

std::optional<Result> ResultAt(const Words& words, int at);

/// Whether the word at `at` could follow an intransitive verb: "pass locally", not "pass the id".
bool EndsAPredicate(const Words& words, int at);

bool IsNumber(std::string_view word);

}  // namespace firedamp::proof
