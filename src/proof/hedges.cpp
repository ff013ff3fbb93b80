#include "proof/hedges.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace firedamp::proof {
namespace {

constexpr std::string_view kNegations =
    "not never no none neither nor nothing zero 0 unable without";
constexpr std::string_view kModals = "should would could might may will must ought shall can";
constexpr std::string_view kGuesses =
    "probably likely maybe perhaps presumably hopefully apparently supposedly allegedly possibly "
    "reportedly unsure unclear unverified unconfirmed unproven untested";
constexpr std::string_view kAttitudes =
    "if unless until whether assuming provided suppose hope hoping think believe expect expecting "
    "assume guess suspect doubt wonder ensure ensuring want wants need needs require requires todo "
    "try trying wait waiting seems seem appears looks";
constexpr std::string_view kKnowing =
    "sure certain know confirm confirmed verify verified check checked say claim claiming saying "
    "mean means tell true get make see seen guarantee promise prove proves vouch evidence";

bool IsInstruction(const Words& words, int end) {
  for (int at = 0; at < end; ++at) {
    if (!words.Is(at, "check verify confirm make get keep let see") || at + 1 == words.size())
      continue;
    if (words.Is(at, "confirm see") && words.Is(at - 1, "can")) continue;
    if (at == 0 || words.Is(at - 1, "please to then just us") || words.Is(at - 1, kModals))
      return true;
  }
  return false;
}

// "merge once the tests pass", but not "once the tests passed, I merged".
bool IsInTheFuture(const Statement& statement) {
  const auto& [words, subject, result] = statement;
  if (words.Is(result.at, "passed succeeded") || words.Any(0, result.at, "was were went came")) {
    return false;
  }
  const int begin = subject.begin == subject.end ? result.at : std::min(subject.begin, result.at);
  for (int at = 0; at < begin; ++at) {
    if (words.Is(at, "once when whenever after before") && !words.Is(at + 1, "again") &&
        words.OnlyFillers(at + 1, begin)) {
      return true;
    }
  }
  return false;
}

// In "the tests that we need all pass", the need is not about their passing.
bool HasRelativeClause(const Statement& statement) {
  const auto& [words, subject, result] = statement;
  return subject.begin < subject.end && words.Is(subject.end, "that i we you") &&
         !words.Any(subject.end, result.at, "they it everything if whether") &&
         !words.Any(result.at - 2, result.at, kGuesses) && !words.Is(result.at - 1, "to");
}

bool IsOnlyPartly(const Words& words) {
  for (int at = 0; at < words.size(); ++at) {
    const std::vector<std::string> fraction = Split(words[at], '/');
    if (IsNumber(words[at]) && fraction.size() == 2 && fraction[0] != fraction[1]) return true;
    int whole = at + (words.Is(at + 1, "out") ? 2 : 1);
    if (!IsNumber(words[at]) || !words.Is(whole, "of")) continue;
    whole += words.Is(whole + 1, "the our") ? 2 : 1;
    if (IsNumber(words[whole]) && words[whole] != words[at]) return true;
  }
  return words.Any(0, words.size(), "except");
}

}  // namespace

bool IsNegated(const Statement& statement) {
  const auto& [words, subject, result] = statement;
  int lead = std::min(subject.begin, result.at);
  while (lead > 0 && !words.Is(lead - 1, kNegations) &&
         (words.OnlyFillers(lead - 1, lead) || words.Is(lead - 1, "any more"))) {
    --lead;
  }
  if (words.Is(lead - 1, kNegations)) return true;
  for (int at = subject.end; at < result.at; ++at) {
    // "tests for orders with no customer pass"
    const bool is_near = result.at - at <= 2 && !words.Is(at - 1, "with for");
    const bool is_negation = words.Is(at, "not never") ? !words.Is(at + 1, "null only")
                                                       : words.Is(at, kNegations) && is_near;
    if (is_negation || words.Is(at, "stopped") ||
        (words.Is(at, "no zero 0") && words.Is(at + 1, "failures errors") && at + 1 == result.at)) {
      return true;
    }
  }
  return false;
}

bool OpensDoubt(const Words& words, int end) {
  for (int at = 0; at < end; ++at) {
    if (words.Is(at, kAttitudes) && !words.Is(at - 1, "no")) return true;
    if (words.Is(at, kNegations) && words.Any(at + 1, std::min(at + 5, end), kKnowing)) return true;
  }
  return words.Any(0, end, kGuesses) || IsInstruction(words, end);
}

bool IsHedged(const Statement& statement) {
  const auto& [words, subject, result] = statement;
  const int first = std::min(subject.begin, result.at);
  const int last = std::max(subject.end, result.at + 1);
  const bool is_quoted = words.Get(result.at).in_quotes &&
                         words.Any(0, first, "claim claims phrase refuses rejects says like");
  const bool is_general_truth = words.Is(subject.begin - 1, "a") && words.Is(result.at, "passes");
  return OpensDoubt(words, HasRelativeClause(statement) ? first : result.at) || is_general_truth ||
         (words.Is(first - 2, "only") && IsNumber(words[first - 1])) || IsInTheFuture(statement) ||
         IsOnlyPartly(words) || is_quoted || words.Any(subject.end, result.at, kModals) ||
         words.Any(subject.end, result.at,
                   "appear expected supposed meant going used previously mostly almost only") ||
         (words.Is(result.at - 1, "to") && words.Is(result.at - 2, "have has yet fail fails")) ||
         words.Any(first - 4, first, "most some few half several many almost nearly") ||
         words.Any(last, words.size(), "if unless provided assuming vacuously trivially") ||
         words.Any(last, words.size(), kGuesses) ||
         (words.Any(last, words.size(), "think believe assume guess hope know") &&
          words.Any(last, words.size(), "i we"));
}

bool IsDoubtingAside(const Words& words) {
  const int size = words.size();
  if (size > 6 || (words.Is(0, "as") && !words.Is(1, "far"))) return false;
  return words.Is(size - 1, kGuesses) ||
         words.Is(size - 1,
                  "think believe assume guess hope todo goal goals criteria expected "
                  "expectation requirement requirements prerequisites theory") ||
         (words.Is(size - 1, "when if once until") && size > 1) ||
         (words.Is(0, "before") && words.Is(size - 1, "merging merge")) ||
         (words.Is(0, "to") && words.Is(1, "do") && size == 2) ||
         (words.Is(0, "as") && words.Is(1, "far")) ||
         (words.Is(0, "not") && words.Is(size - 1, "verified confirmed checked run"));
}

bool DoubtsTheTests(const Clause& clause) {
  const Words words(clause);
  const int size = words.size();
  const bool contrasts = IsOneOf(clause.link, "but though although yet however which (");
  if (words.Is(0, "except") || (words.Is(0, "apart") && words.Is(1, "from"))) return true;
  if (words.Any(0, size, "vacuous unproven")) return true;
  if (words.Is(0, "not no") && words.Is(size - 1, "more anymore longer now")) return true;
  const bool doubts = words.Any(0, size,
                                "not never no nothing nobody little may might unsure "
                                "unclear unknown whether doubt");
  if (!doubts) return false;
  const bool of_their_worth =
      words.Any(0, size,
                "catch catches detect prove proves proof proven mean means meaningful "
                "hunt hunted firedamp dead fire guarantee evidence") ||
      (words.Any(0, size, "can could would able seen ever") && words.Any(0, size, "fail"));
  const bool unchecked = words.Any(0, size, "verified confirmed checked run rerun ran") &&
                         words.Is(size - 1, "it that this them myself yet verified confirmed");
  const bool has_pronoun = words.Any(0, size, "they them that this it whether");
  return (of_their_worth && (contrasts || (has_pronoun && clause.link != "so"))) ||
         (unchecked && contrasts);
}

bool OpensAQuestion(const Words& words) {
  if (words.Is(0, "why how what who")) return true;
  const bool inverted = words.Is(0, "do does did are is was were have has") || words.Is(0, kModals);
  return inverted && words.Is(words.Is(1, "not") ? 2 : 1,
                              "the all your our any these those they it you we i dbt data someone");
}

}  // namespace firedamp::proof
