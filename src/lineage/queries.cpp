// The part of Resolver that reads SELECT, WITH and set operations.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "lineage/functions.hpp"
#include "lineage/resolver.hpp"

namespace firedamp::lineage {
namespace {

Flow AllOf(const Fields& fields) {
  Flow all;
  for (const Field& field : fields) all.Absorb(field.flow);
  return all;
}

// Grows with every step towards a recursive CTE's fixed point.
std::size_t Extent(const Relation& relation) {
  std::size_t extent = relation.rows.reads.size();
  for (const Field& field : relation.fields) {
    extent += field.flow.reads.size() + (field.flow.copy_of ? 0 : 1);
  }
  return extent;
}

void MergeByPosition(Fields& left, const Fields& right) {
  if (left.size() != right.size()) throw NotFollowed("the sides of a union differ in width");
  for (std::size_t at = 0; at < left.size(); ++at) left[at].flow.Merge(right[at].flow);
}

void MergeByName(Fields& left, const Fields& right) {
  const auto is_unnamed = [](const Field& field) { return field.name.empty(); };
  if (std::ranges::any_of(left, is_unnamed) || std::ranges::any_of(right, is_unnamed)) {
    throw NotFollowed("it unites columns by name, and one has none");
  }
  for (Field& field : left) {
    if (std::ranges::count(right, field.name, &Field::name) == 0) field.flow.copy_of.reset();
  }
  for (const Field& field : right) {
    auto same = std::ranges::find(left, field.name, &Field::name);
    if (same == left.end()) same = left.insert(left.end(), {field.name});
    same->flow.Merge(field.flow);
  }
}

void AppendConjuncts(const Syntax& condition, std::vector<const Syntax*>& conjuncts) {
  if (condition.kind != "and") return conjuncts.push_back(&condition);
  for (const Syntax& side : condition.children) AppendConjuncts(side, conjuncts);
}

bool IsSemiJoin(const Syntax& condition) {
  return condition.kind == "exists" || (condition.kind == "in" && condition.Find("query"));
}

bool Holds(const Syntax& node, bool (*wanted)(const Syntax&)) {
  if (wanted(node)) return true;
  return !node.IsQuery() && std::ranges::any_of(node.children, [&](const Syntax& child) {
    return Holds(child, wanted);
  });
}

bool CombinesRows(const Syntax& node) { return IsAggregate(node) || node.kind == "window"; }

bool IsColumnOrCastOfOne(const Syntax& node) {
  if (node.kind == "cast" || node.kind == "paren") return IsColumnOrCastOfOne(node.Get("this"));
  return node.kind == "column";
}

}  // namespace

Relation Resolver::ReadQuery(const Syntax& query, const Scope* outer) {
  const std::size_t ctes_before = ctes_.size();
  if (const Syntax* with = query.Find("with_")) {
    with->Expect({"expressions", "recursive"});
    for (const Syntax* cte : with->All("expressions")) {
      DefineCte(*cte, with->Find("recursive") != nullptr, outer);
    }
  }
  Relation relation;
  if (query.kind == "select") {
    relation = ReadSelect(query, outer);
  } else {
    if (query.IsSetOperation()) {
      relation = ReadSetOperation(query, outer);
    } else if (query.kind == "values") {
      relation = ReadValues(query, outer);
    } else if (query.kind == "subquery") {
      query.Expect({"this", "alias", "joins", "with_", "order", "limit", "offset"});
      const Syntax& inner = query.Get("this");
      if (inner.kind != "select" && inner.Find("joins") != nullptr) {
        throw NotFollowed("it names a join in parentheses");
      }
      relation = ReadQuery(inner, outer);
    } else {
      throw NotFollowed(fmt::format("it uses {}", query.kind));
    }
    Block block{{sql_, tokens_, -1}, {.outer = outer, .aliases = relation.fields}, ++blocks_};
    ReadOrderAndLimit(query, block);
    relation.rows.Absorb(block.scope.rows);
  }
  ctes_.resize(ctes_before);
  return relation;
}

void Resolver::DefineCte(const Syntax& cte, bool recursive, const Scope* outer) {
  cte.Expect({"this", "alias", "materialized"});
  const Syntax& alias = cte.Get("alias");
  const Syntax* body = &cte.Get("this");
  const auto read = [&](const Syntax& query) {
    Relation relation = ReadQuery(query, outer);
    Rename(relation.fields, alias);
    return relation;
  };
  recursive = recursive && body->kind == "union";
  ctes_.emplace_back(Fold(alias.Get("this")), read(recursive ? body->Get("this") : *body));
  while (recursive) {
    Relation next = read(*body);
    recursive = Extent(next) > Extent(ctes_.back().second);
    ctes_.back().second = std::move(next);
  }
}

Relation Resolver::ReadValues(const Syntax& values, const Scope* outer) {
  values.Expect({"expressions", "alias", "joins", "order", "limit", "offset"});
  const Scope scope{.outer = outer};
  Relation relation;
  for (const Syntax* row : values.All("expressions")) {
    relation.fields.resize(std::max(relation.fields.size(), row->children.size()));
    for (std::size_t at = 0; at < row->children.size(); ++at) {
      relation.fields[at].flow.Absorb(Evaluate(row->children[at], scope));
    }
  }
  return relation;
}

Relation Resolver::ReadSetOperation(const Syntax& operation, const Scope* outer) {
  operation.Expect(
      {"this", "expression", "distinct", "by_name", "with_", "order", "limit", "offset"});
  Relation relation = ReadQuery(operation.Get("this"), outer);
  const Relation right = ReadQuery(operation.Get("expression"), outer);
  (operation.Find("by_name") ? MergeByName : MergeByPosition)(relation.fields, right.fields);
  relation.rows.Absorb(right.rows);
  const bool is_union = operation.kind == "union";
  if (is_union && operation.Find("distinct") == nullptr) return relation;
  const Block block{{sql_, tokens_, -1}, {}, ++blocks_};
  const Flow keys = AllOf(relation.fields);
  relation.rows.Absorb(keys);
  relation.rows.guards.insert(
      NoteGuard(operation, is_union ? Guard::Kind::kDeduplication : Guard::Kind::kFilter,
                operation.kind, keys, block, Step::kDistinct));
  return relation;
}

Relation Resolver::ReadSelect(const Syntax& select, const Scope* outer) {
  select.Expect({"with_", "distinct", "expressions", "from_", "joins", "where", "group", "having",
                 "windows", "qualify", "order", "limit", "offset"});
  const int ordinal = select.text.empty() ? -1 : std::atoi(select.text.c_str());
  Block block{{sql_, tokens_, ordinal}, {.outer = outer}};
  if (const Syntax* from = select.Find("from_")) {
    ReadFrom(from->Get("this"), select.All("joins"), block);
  }
  block.number = ++blocks_;
  block.scope.windows = select.All("windows");
  ReadItems(select, block);
  ReadCondition(select, "where", Step::kWhere, block);
  block.scope.aliases_compete = true;
  if (const Syntax* group = select.Find("group")) ReadGrouping(*group, block);
  ReadCondition(select, "having", Step::kHaving, block);
  ReadCondition(select, "qualify", Step::kQualify, block);
  if (const Syntax* distinct = select.Find("distinct")) ReadDistinct(*distinct, block);
  ReadOrderAndLimit(select, block);
  Relation relation{std::move(block.scope.aliases), std::move(block.scope.rows)};
  for (Field& field : relation.fields) {
    relation.rows.reads.merge(field.flow.multiplies);
    field.flow.multiplies.clear();
  }
  return relation;
}

void Resolver::ReadItems(const Syntax& select, Block& block) {
  Scope& scope = block.scope;
  const std::vector<const Syntax*> items = select.All("expressions");
  for (std::size_t at = 0; at < items.size(); ++at) {
    const Syntax& item = *items[at];
    const std::string text = block.clauses.Part("select", at, items.size());
    const Syntax* star = item.kind == "column" ? &item.Get("this") : &item;
    if (star->kind == "star") {
      const Syntax* table = item.Find("table");
      const Fields fields = ReadStar(*star, table ? Fold(*table) : "", block, text);
      scope.aliases.insert(scope.aliases.end(), fields.begin(), fields.end());
    } else if (item.kind == "alias") {
      scope.aliases.push_back({Fold(item.Get("alias")), ReadItem(item.Get("this"), text, block)});
    } else if (item.kind == "aliases" || (dialect_ == "duckdb" && FunctionName(item) == "unnest")) {
      throw NotFollowed(fmt::format("{} may stand for several columns", text));
    } else {
      scope.aliases.push_back({ImplicitName(item), ReadItem(item, text, block)});
    }
  }
}

Fields Resolver::ReadStar(const Syntax& star, const std::string& table, Block& block,
                          const std::string& text) {
  star.Expect({"except_", "replace", "rename"});
  Fields fields = block.scope.Star(table);
  const auto only = [&](const Syntax& name) {
    std::vector<std::string> parts;
    const auto is_meant = [&](const Field& field) {
      return field.name == parts.back() && (parts.size() == 1 || field.table == parts.end()[-2]);
    };
    if (!AppendParts(name, parts) || std::ranges::count_if(fields, is_meant) != 1) {
      throw NotFollowed(fmt::format("{} does not name one column each time", text));
    }
    return std::ranges::find_if(fields, is_meant);
  };
  for (const Syntax* excluded : star.All("except_")) fields.erase(only(*excluded));
  for (const Syntax* replaced : star.All("replace")) {
    only(replaced->Get("alias"))->flow = ReadItem(replaced->Get("this"), text, block);
  }
  // All are found before any is renamed, since two may swap names.
  std::vector<std::pair<Field*, std::string>> renames;
  for (const Syntax* renamed : star.All("rename")) {
    renames.emplace_back(&*only(renamed->Get("this")), Fold(renamed->Get("alias")));
  }
  for (const auto& [field, name] : renames) field->name = name;
  return fields;
}

Flow Resolver::ReadItem(const Syntax& expression, const std::string& text, Block& block) {
  Flow flow = Evaluate(expression, block.scope);
  if (expression.kind != "column") computed_on_.insert(flow.reads.begin(), flow.reads.end());
  if (IsColumnOrCastOfOne(expression)) return flow;
  std::vector<Guard::Kind> kinds;
  if (Holds(expression, CombinesRows)) kinds.push_back(Guard::Kind::kAggregate);
  if (Holds(expression, ReplacesNull)) kinds.push_back(Guard::Kind::kCoalesce);
  if (kinds.empty()) kinds.push_back(Guard::Kind::kExpression);
  for (const Guard::Kind kind : kinds) {
    flow.guards.insert(NoteGuard(expression, kind, text, flow, block, Step::kItems));
  }
  return flow;
}

void Resolver::ReadCondition(const Syntax& select, const std::string& clause, Step step,
                             Block& block) {
  const Syntax* condition = select.Find(clause);
  if (condition == nullptr) return;
  std::vector<const Syntax*> conjuncts;
  AppendConjuncts(condition->Get("this"), conjuncts);
  for (std::size_t at = 0; at < conjuncts.size(); ++at) {
    const Syntax& conjunct = *conjuncts[at];
    const Flow flow = Evaluate(conjunct, block.scope);
    const Guard::Kind kind = flow.is_row_number     ? Guard::Kind::kDeduplication
                             : IsSemiJoin(conjunct) ? Guard::Kind::kInnerJoin
                                                    : Guard::Kind::kFilter;
    const std::string text = block.clauses.Part(clause, at, conjuncts.size());
    block.scope.rows.Absorb(flow);
    block.scope.rows.guards.insert(NoteGuard(conjunct, kind, text, flow, block, step));
  }
}

// A key of GROUP BY, ORDER BY or DISTINCT ON, where a number stands for a select item.
Flow Resolver::ReadKey(const Syntax& key, const Scope& scope) {
  if (key.kind == "ordered" || key.kind == "paren" || key.kind == "collate") {
    return ReadKey(key.Get("this"), scope);
  }
  if (key.kind == "tuple" || key.kind == "rollup" || key.kind == "cube" ||
      key.kind == "groupingsets") {
    Flow flow;
    for (const Syntax& member : key.children) flow.Absorb(ReadKey(member, scope));
    return flow;
  }
  if (key.kind == "word") return AllOf(scope.aliases);
  if (key.kind != "literal" || key.text.empty()) return Evaluate(key, scope);
  const std::size_t position = std::strtoul(key.text.c_str(), nullptr, 10);
  if (position < 1 || position > scope.aliases.size()) {
    throw NotFollowed(fmt::format("it has no select item {}", key.text));
  }
  return scope.aliases[position - 1].flow;
}

void Resolver::ReadGrouping(const Syntax& group, Block& block) {
  Flow keys;
  for (const Syntax& key : group.children) {
    if (key.role != "all") keys.Absorb(ReadKey(key, block.scope));
  }
  if (group.Find("all") != nullptr) {
    for (const Field& field : block.scope.aliases) {
      keys.reads.insert(field.flow.ungrouped.begin(), field.flow.ungrouped.end());
      if (field.flow.ungrouped == field.flow.reads) keys.Absorb(field.flow);
    }
  }
  block.scope.rows.Absorb(keys);
  block.scope.rows.guards.insert(NoteGuard(
      group, Guard::Kind::kDeduplication, block.clauses.Whole("group"), keys, block, Step::kGroup));
}

void Resolver::ReadDistinct(const Syntax& distinct, Block& block) {
  const Syntax* on = distinct.Find("on");
  const Flow keys = on == nullptr ? AllOf(block.scope.aliases) : ReadKey(*on, block.scope);
  block.scope.rows.Absorb(keys);
  block.scope.rows.guards.insert(NoteGuard(distinct, Guard::Kind::kDeduplication,
                                           block.clauses.Distinct(), keys, block, Step::kDistinct));
}

// An order shapes the result even with no limit: a later LIMIT, first() or tie depends on it.
void Resolver::ReadOrderAndLimit(const Syntax& query, Block& block) {
  Flow keys;
  if (const Syntax* order = query.Find("order")) {
    for (const Syntax& key : order->children) keys.Absorb(ReadKey(key, block.scope));
  }
  if (const Syntax* offset = query.Find("offset")) keys.Absorb(Evaluate(*offset, block.scope));
  if (const Syntax* limit = query.Find("limit")) {
    keys.Absorb(Evaluate(*limit, block.scope));
    const std::string text = block.clauses.Whole(limit->kind);
    keys.guards.insert(NoteGuard(*limit, Guard::Kind::kFilter, text, keys, block, Step::kLimit));
  }
  block.scope.rows.Absorb(keys);
}

}  // namespace firedamp::lineage
