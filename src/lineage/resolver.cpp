#include "lineage/resolver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "warehouse/sql.hpp"

namespace firedamp::lineage {
namespace {

bool IsPlainName(const warehouse::Tokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (at % 2 == 0 ? !tokens[at].IsName() : !tokens[at].Is(".")) return false;
  }
  return true;
}

// Parents that share a reader, as two sources may, share its stand-in.
const std::string& StandIn(const Query& query, const Parent& parent) {
  return std::ranges::find(query.parents, parent.relation, &Parent::relation)->id;
}

}  // namespace

std::string WithNamedParents(const Query& query) {
  std::vector<const Parent*> readers;
  for (const Parent& parent : query.parents) {
    if (!IsPlainName(warehouse::Tokenize(parent.relation))) readers.push_back(&parent);
  }
  // One reader's text can hold another's.
  std::ranges::stable_sort(readers, std::greater(),
                           [](const Parent* parent) { return parent->relation.size(); });
  std::string sql = query.sql;
  for (const Parent* parent : readers) {
    sql = ReplaceAll(sql, parent->relation, warehouse::Quote(StandIn(query, *parent)));
  }
  return sql;
}

Resolver::Resolver(const std::string& dialect, const Query& query, const std::string& sql)
    : dialect_(dialect), query_(query), sql_(sql), tokens_(warehouse::Tokenize(sql)) {
  for (const Parent& parent : query.parents) {
    for (const std::string& column : parent.columns) columns_.push_back({parent.id, column});
  }
}

std::string Resolver::Fold(const Syntax& name) const {
  if (!name.IsName()) throw NotFollowed(fmt::format("it uses {} in place of a name", name.kind));
  return name.kind == "quoted" ? FoldStored(name.text) : Lower(name.text);
}

std::string Resolver::FoldStored(const std::string& name) const {
  return dialect_ == "postgres" ? name : Lower(name);
}

std::vector<std::string> Resolver::NameOf(const Parent& parent) const {
  const warehouse::Tokens tokens = warehouse::Tokenize(parent.relation);
  if (!IsPlainName(tokens)) return {FoldStored(StandIn(query_, parent))};
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < tokens.size(); at += 2)
    parts.push_back(FoldStored(tokens[at].text));
  return parts;
}

Relation Resolver::ParentNamed(const std::vector<std::string>& parts) {
  Relation relation;
  int first = 0;
  for (const Parent& parent : query_.parents) {
    int index = first;
    first += static_cast<int>(parent.columns.size());
    if (NameOf(parent) != parts) continue;
    if (parent.columns.empty()) {
      throw NotFollowed(fmt::format("the columns of {} are unknown", parent.id));
    }
    parents_read_.insert(parent.id);
    // A seed and a source can be one table, and then a column belongs to both.
    const bool is_twin = !relation.fields.empty();
    for (const std::string& column : parent.columns) {
      const std::string name = FoldStored(column);
      const auto twin =
          is_twin ? std::ranges::find(relation.fields, name, &Field::name) : relation.fields.end();
      if (twin == relation.fields.end()) {
        relation.fields.push_back({name, {.reads = {index}, .copy_of = index}});
      } else {
        twin->flow.reads.insert(index);
      }
      ++index;
    }
  }
  if (relation.fields.empty()) {
    throw NotFollowed(fmt::format("it reads {}, which is not a ref or a source of it",
                                  firedamp::Join(parts, ".")));
  }
  return relation;
}

int Resolver::NoteGuard(const Syntax& at, Guard::Kind kind, std::string text, const Flow& flow,
                        const Block& block, Step step) {
  // A recursive CTE is read several times, and each of its guards is still one.
  const auto [found, is_new] = guard_at_.try_emplace({&at, kind}, guards_.size());
  if (is_new) guards_.push_back({kind, std::move(text), {}, {block.number, step}});
  guards_[found->second].flow.Absorb(flow);
  return found->second;
}

ColumnSet Resolver::Columns(const Indexes& indexes) const {
  ColumnSet columns;
  for (const int index : indexes) columns.insert(columns_[index]);
  return columns;
}

// Names come first, since a contract or an old incremental table can order the columns otherwise.
std::map<std::string, Flow> Resolver::NameResult(const Fields& fields) const {
  std::map<std::string, Flow> result;
  const auto add = [&](const std::string& name, const Flow& flow) {
    const auto [found, is_new] = result.try_emplace(name, flow);
    if (!is_new) found->second.Merge(flow);
  };
  if (query_.columns.empty()) {
    for (std::size_t at = 0; at < fields.size(); ++at) {
      add(fields[at].name.empty() ? fmt::format("#{}", at + 1) : fields[at].name, fields[at].flow);
    }
    return result;
  }
  std::multimap<std::string, const Flow*> by_name;
  for (const Field& field : fields) by_name.emplace(field.name, &field.flow);
  for (const std::string& column : query_.columns) {
    const auto [begin, end] = by_name.equal_range(FoldStored(column));
    for (auto match = begin; match != end; ++match) add(column, *match->second);
  }
  if (result.size() == query_.columns.size()) return result;
  for (std::size_t at = 0; at < query_.columns.size(); ++at) {
    if (fields.size() == query_.columns.size()) {
      add(query_.columns[at], fields[at].flow);
    } else if (Flow everything; !result.contains(query_.columns[at])) {
      // A column that the SELECT does not give, such as a snapshot's dbt_valid_from.
      for (std::size_t index = 0; index < columns_.size(); ++index) everything.reads.insert(index);
      add(query_.columns[at], everything);
    }
  }
  return result;
}

Guard Resolver::Describe(int index, const std::map<std::string, Flow>& result) const {
  const FoundGuard& found = guards_[index];
  const auto is_tested = [&](int column) { return found.flow.reads.contains(column); };
  const auto aggregates_later = [&](int other) {
    return guards_[other].kind == Guard::Kind::kAggregate && !found.flow.guards.contains(other);
  };
  Guard guard{found.kind, found.text, Columns(found.flow.reads)};
  for (const auto& [name, flow] : result) {
    bool concerned = flow.guards.contains(index);
    if (found.kind == Guard::Kind::kFilter) {
      concerned |= std::ranges::any_of(flow.reads, is_tested);
    } else if (found.kind == Guard::Kind::kInnerJoin || found.kind == Guard::Kind::kDeduplication) {
      concerned |= !flow.reads.empty() && std::ranges::all_of(flow.reads, is_tested) &&
                   std::ranges::none_of(flow.guards, aggregates_later);
    }
    if (concerned) guard.outputs.insert(name);
  }
  return guard;
}

QueryLineage Resolver::Follow(const Syntax& tree) {
  const Relation relation = ReadQuery(tree, nullptr);
  const std::map<std::string, Flow> result = NameResult(relation.fields);
  QueryLineage lineage{.shaping = Columns(relation.rows.reads),
                       .computed_on = Columns(computed_on_)};
  // A parent that the SQL does not name was read some other way, as by a macro while compiling.
  for (const ColumnRef& column : columns_) {
    if (!parents_read_.contains(column.node)) lineage.shaping.insert(column);
  }
  Indexes met = relation.rows.guards;
  for (const auto& [name, flow] : result) {
    lineage.outputs[name] = Columns(flow.reads);
    if (flow.copy_of) lineage.copies[name] = columns_[*flow.copy_of];
    met.insert(flow.guards.begin(), flow.guards.end());
  }
  for (const auto& [left, right] : joins_) lineage.joins.emplace(columns_[left], columns_[right]);
  std::vector<int> ordered(met.begin(), met.end());
  std::ranges::stable_sort(ordered, {}, [&](int index) { return guards_[index].position; });
  for (const int index : ordered) lineage.guards.push_back(Describe(index, result));
  return lineage;
}

}  // namespace firedamp::lineage
