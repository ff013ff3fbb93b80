#include "hunt/reasons.hpp"

#include <fmt/core.h>

#include <regex>

#include "core/text.hpp"
#include "replay/materialization.hpp"

namespace firedamp::hunt {
namespace {

using ClauseRole = solve::Clause::Role;

constexpr std::size_t kMostClausesQuoted = 4;
constexpr std::size_t kLongestQuotation = 160;

struct Wording {
  const char* effect;  // Of the model and the clause.
  const char* edit;    // That the test would catch.
};

Wording WordingOf(const solve::Clause& clause, const replay::Unit& unit) {
  switch (clause.role) {
    case ClauseRole::kGenerated:
      return {"{0} generates {1} from its SQL alone, whatever the raw data",
              "generates other values"};
    case ClauseRole::kJoin:
      return {"{0} keeps only rows that find a match in {1}", "loosens that join"};
    case ClauseRole::kFilter:
      return {"{0} keeps only rows where {1}", "removes or loosens that filter"};
    case ClauseRole::kUnpivot:
      return {"{0} unpivots, which names each column and drops its NULLs", "changes that unpivot"};
    case ClauseRole::kGrouping:
      return {"{0} keeps one row for each key, with {1}", "changes that key"};
    case ClauseRole::kLimit:
      return {"{0} has {1}", "raises that limit"};
    case ClauseRole::kConstraint:
      return {unit.IsInput()                           ? "the engine enforces {1} on {0}"
              : replay::HasContractedTable(*unit.node) ? "the contract of {0} enforces {1}"
                                                       : "the unique index of {0} enforces {1}",
              "drops that constraint"};
    case ClauseRole::kUniqueKey:
      return {"every run of {0} keeps the rule that follows from {1}",
              "changes how its runs add rows"};
    case ClauseRole::kKeyword:
      return {"in {0}, {1} is the connected role and not a column", "quotes that name"};
    default:
      return {"{0} computes {1}", "changes that expression"};
  }
}

std::string Quotation(const solve::Clause& clause, const replay::Unit& unit, const Places& places) {
  const std::string sql = OneLine(clause.sql, clause.sql.size());
  if (clause.role == ClauseRole::kGenerated) return sql;
  if (unit.IsInput()) return clause.sql.starts_with("check") ? "a check constraint" : sql;
  // Another model's name is not as the user wrote it.
  static const std::regex kSchema(R"(["`]firedamp_\d+["`]\.["`]([^"`]*)["`])");
  return places.AsWritten(*unit.node, std::regex_replace(sql, kSchema, "$1"));
}

Reason VacuousReason(const replay::Unit& test, const solve::Proof& proof, const Places& places) {
  Reason reason{.kind = "vacuous",
                .node = test.name,
                .text = "it selects no failure, whatever the data",
                .advice = "Correct its condition, or remove it."};
  if (test.parents.empty() && proof.clauses.empty())
    return {.kind = "vacuous",
            .node = test.name,
            .text = "it reads no table",
            .advice = "Point it at a model, or remove it."};
  std::vector<std::string> conditions;
  std::string besides;
  for (const solve::ClausePtr& clause : proof.clauses) {
    const std::string sql = Quotation(*clause, test, places);
    if (reason.expression.empty()) reason.expression = sql;
    if (clause->role == ClauseRole::kKeyword) {
      besides = fmt::format(", since {} is the connected role and not a column", sql);
      reason.advice = "Set `quote: true` on the column, or write it in double quotes.";
    } else if (clause->role == ClauseRole::kFilter || clause->role == ClauseRole::kJoin) {
      conditions.push_back(OneLine(sql, kLongestQuotation));
    } else {
      besides += (besides.empty() ? ", given " : " and ") + OneLine(sql, kLongestQuotation);
    }
  }
  if (conditions.size() > kMostClausesQuoted) conditions.resize(kMostClausesQuoted, "...");
  if (!conditions.empty())
    reason.text = fmt::format("nothing can meet {}{}", conditions.size() > 1 ? "all of: " : "",
                              Join(conditions, "; "));
  reason.text += besides;
  return reason;
}

}  // namespace

Reason ReasonFor(const replay::Pipeline& pipeline, replay::UnitId test, const solve::Proof& proof,
                 const Places& places) {
  if (proof.is_vacuous) return VacuousReason(pipeline[test], proof, places);
  std::vector<solve::ClausePtr> clauses = proof.clauses;
  std::erase_if(clauses, [&](const solve::ClausePtr& clause) { return clause->table == test; });
  // What decides which rows there are says more than the expressions that carry values along.
  std::ranges::stable_sort(clauses, std::greater(), [](const solve::ClausePtr& clause) {
    return std::pair(clause->role, clause->table);
  });
  const replay::Unit& shield =
      pipeline[clauses.empty() ? *std::ranges::max_element(pipeline[test].parents)
                               : clauses[0]->table];
  Reason reason{.kind = "shielded", .node = shield.name};
  std::vector<std::string> steps;
  for (const solve::ClausePtr& clause : clauses) {
    const replay::Unit& unit = pipeline[clause->table];
    const std::string sql = Quotation(*clause, unit, places);
    const std::string step = fmt::format(fmt::runtime(WordingOf(*clause, unit).effect), unit.name,
                                         OneLine(sql, kLongestQuotation));
    if (steps.empty()) reason.expression = sql;
    if (!Has(steps, step)) steps.push_back(step);
  }
  if (steps.size() > kMostClausesQuoted) {
    steps[kMostClausesQuoted - 1] =
        "and the proof has " + Count(steps.size() - kMostClausesQuoted + 1, "more step");
    steps.resize(kMostClausesQuoted);
  }
  reason.text = steps.empty()
                    ? fmt::format("{} is built from the very rows that the test compares it with",
                                  shield.name)
                    : Join(steps, "; ");
  if (proof.trusts_hashes) reason.text += " (if different texts have different hashes)";
  reason.advice =
      fmt::format("Keep it: it guards {} against an edit that {}.", shield.name,
                  steps.empty() ? "drops or changes rows" : WordingOf(*clauses[0], shield).edit);
  return reason;
}

}  // namespace firedamp::hunt
