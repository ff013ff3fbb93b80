#pragma once

#include "proof/phrases.hpp"

/// The ways in which words about passing tests stop short of saying that they pass.
namespace firedamp::proof {

/// One result, and the subject that it is said of. With no subject in the clause, that is empty
/// and at the start.
struct Statement {
  Words words;
  Subject subject;
  Result result;
};

/// Whether it is negated: "do not pass", "none of the tests", "without errors".
bool IsNegated(const Statement& statement);

/// Whether it is a guess, a wish, a condition, an instruction, a quotation or only partly so.
bool IsHedged(const Statement& statement);

/// Whether the clause has a word whose doubt covers all that follows: "if", "I hope", "make sure".
bool OpensDoubt(const Words& words, int end);

/// Whether the clause is only an aside or a label that casts doubt: "I think", "TODO", "right".
bool IsDoubtingAside(const Words& words);

/// Whether the clause admits that passing may mean little: "but I have not seen them fail".
bool DoubtsTheTests(const Clause& clause);

/// Whether the clause opens as a question does, or an offer: "do the tests", "can you".
bool OpensAQuestion(const Words& words);

}  // namespace firedamp::proof
