#pragma once

#include <map>
#include <string>
#include <vector>

#include "lineage/clauses.hpp"
#include "lineage/columns.hpp"
#include "lineage/scope.hpp"

namespace firedamp::lineage {

/// The query's SQL with each parent that is a path or a reader call replaced by a plain name.
std::string WithNamedParents(const Query& query);

/// Follows one query's syntax tree from its parents' columns to its result. Any method throws
/// NotFollowed on meeting SQL whose effect it does not know.
class Resolver {
 public:
  /// `sql` is WithNamedParents(query).
  Resolver(const std::string& dialect, const Query& query, const std::string& sql);

  QueryLineage Follow(const Syntax& tree);

 private:
  /// The order in which one SELECT applies its clauses.
  enum class Step { kJoin, kWhere, kGroup, kItems, kHaving, kQualify, kDistinct, kLimit };

  /// The SELECT or set operation being read.
  struct Block {
    Clauses clauses;
    Scope scope;
    int number = 0;  ///< Higher than that of every block that feeds it.
  };

  struct FoundGuard {
    Guard::Kind kind;
    std::string text;
    Flow flow;
    std::pair<int, Step> position;
  };

  // resolver.cpp: parents in, lineage out.
  std::string Fold(const Syntax& name) const;
  std::string FoldStored(const std::string& name) const;
  std::vector<std::string> NameOf(const Parent& parent) const;
  Relation ParentNamed(const std::vector<std::string>& parts);
  int NoteGuard(const Syntax& at, Guard::Kind kind, std::string text, const Flow& flow,
                const Block& block, Step step);
  std::map<std::string, Flow> NameResult(const Fields& fields) const;
  Guard Describe(int index, const std::map<std::string, Flow>& result) const;
  ColumnSet Columns(const Indexes& indexes) const;

  // queries.cpp: SELECT, WITH and set operations.
  Relation ReadQuery(const Syntax& query, const Scope* outer);
  void DefineCte(const Syntax& cte, bool recursive, const Scope* outer);
  Relation ReadValues(const Syntax& values, const Scope* outer);
  Relation ReadSetOperation(const Syntax& operation, const Scope* outer);
  Relation ReadSelect(const Syntax& select, const Scope* outer);
  void ReadItems(const Syntax& select, Block& block);
  Fields ReadStar(const Syntax& star, const std::string& table, Block& block,
                  const std::string& text);
  Flow ReadItem(const Syntax& expression, const std::string& text, Block& block);
  void ReadCondition(const Syntax& select, const std::string& clause, Step step, Block& block);
  void ReadGrouping(const Syntax& group, Block& block);
  void ReadDistinct(const Syntax& distinct, Block& block);
  void ReadOrderAndLimit(const Syntax& query, Block& block);
  Flow ReadKey(const Syntax& key, const Scope& scope);

  // tables.cpp: the FROM clause.
  void ReadFrom(const Syntax& first, std::vector<const Syntax*> joins, Block& block);
  Scope ReadJoined(const Syntax& first, const Scope& beside);
  Scope ReadTable(const Syntax& table, const Scope& beside);
  Scope ReadTableFunction(const Syntax& call, const Syntax* alias, const Scope& beside);
  Scope Bind(Relation relation, std::string name, const Syntax* alias) const;
  void Rename(Fields& fields, const Syntax& alias) const;
  Flow Join(const Syntax& join, Scope& left, Scope right);
  Flow JoinUsing(const std::vector<std::string>& names, const std::string& side, Fields& left,
                 Fields& right);

  // expressions.cpp
  Flow Evaluate(const Syntax& expression, const Scope& scope);
  Flow EvaluateName(const Syntax& name, const Scope& scope);
  Flow EvaluateCall(const Syntax& call, const Scope& scope);
  Flow EvaluateComparison(const Syntax& comparison, const Scope& scope);
  Flow EvaluateWindow(const Syntax& window, const Scope& scope, std::size_t windows_visible);
  Flow EvaluateChildren(const Syntax& node, const Scope& scope);
  bool AppendParts(const Syntax& name, std::vector<std::string>& parts) const;
  std::string ImplicitName(const Syntax& expression) const;
  void NoteJoin(const Flow& left, const Flow& right);

  const std::string& dialect_;
  const Query& query_;
  const std::string& sql_;
  warehouse::Tokens tokens_;
  std::vector<ColumnRef> columns_;  ///< Every parent's, in order.
  std::set<std::string> parents_read_;
  std::vector<std::pair<std::string, Relation>> ctes_;  ///< Those in sight, innermost last.
  std::vector<FoundGuard> guards_;
  std::map<std::pair<const Syntax*, Guard::Kind>, int> guard_at_;
  std::set<std::pair<int, int>> joins_;
  Indexes computed_on_;
  int blocks_ = 0;
};

}  // namespace firedamp::lineage
