#include "replay/pipeline.hpp"

#include <ranges>

#include "core/text.hpp"

namespace firedamp::replay {

std::string SqlTemplate::Render(const std::function<std::string(UnitId)>& relation_of) const {
  std::string sql = texts[0];
  for (std::size_t hole = 0; hole < holes.size(); ++hole)
    sql += relation_of(holes[hole]) + texts[hole + 1];
  return sql;
}

void SqlTemplate::Wrap(const std::string& before, const std::string& after) {
  texts.front().insert(0, before);
  texts.back() += after;
}

bool SqlTemplate::OnlyDescribes() const {
  return !holes.empty() &&
         std::all_of(texts.begin(), texts.end() - 1, [](const std::string& before_hole) {
           return Lower(Trim(before_hole)).ends_with("describe");
         });
}

bool Limits::MayReadUnseen(UnitId parent) const {
  if (!compile_queries) return !needs_dbt.empty();
  return std::ranges::any_of(
      *compile_queries, [&](const CompileQuery& query) { return Has(query.sql.holes, parent); });
}

std::optional<std::size_t> Unit::ColumnAt(std::string_view column) const {
  std::optional<std::size_t> in_any_case;
  for (std::size_t at = 0; at < clean.columns.size(); ++at) {
    if (clean.columns[at].name == column) return at;
    if (clean.columns[at].name.size() == column.size() &&
        Lower(clean.columns[at].name) == Lower(column))
      in_any_case = at;
  }
  return in_any_case;
}

std::vector<std::string> Unit::ColumnNames() const {
  std::vector<std::string> names;
  for (const warehouse::Column& column : clean.columns) names.push_back(column.name);
  return names;
}

std::vector<UnitId> Pipeline::With(Unit::Role role) const {
  std::vector<UnitId> found;
  for (UnitId id = 0; id < nodes.size(); ++id) {
    if (nodes[id].role == role) found.push_back(id);
  }
  return found;
}

Damage Pipeline::Flow(UnitId unit, const Damages& damages) const {
  Damage result;
  for (const Edge& edge : nodes[unit].edges) {
    const auto upstream = damages.find(edge.parent);
    if (upstream == damages.end()) continue;
    if (!upstream->second.rows && upstream->second.columns.empty()) continue;
    if (upstream->second.rows || nodes[unit].limits.MayReadUnseen(edge.parent))
      return {.rows = true};
    for (const std::size_t column : upstream->second.columns) {
      if (edge.shaping.contains(column)) return {.rows = true};
      result.may_fail |= edge.computed_on.contains(column);
      const auto fed = edge.feeds.find(column);
      if (fed != edge.feeds.end()) result.columns.insert(fed->second.begin(), fed->second.end());
    }
  }
  return result;
}

Damages Pipeline::Spread(Damages damages) const {
  std::set<UnitId> waiting;
  for (const auto& [id, damage] : damages) waiting.insert(id);
  while (!waiting.empty()) {
    const UnitId id = waiting.extract(waiting.begin()).value();
    if (!damages.contains(id)) {
      Damage damage = Flow(id, damages);
      if (!damage.Any()) continue;
      damages[id] = std::move(damage);
    }
    waiting.insert(nodes[id].children.begin(), nodes[id].children.end());
  }
  return damages;
}

std::set<UnitId> Pipeline::WorthRunning(const Damages& spread) const {
  std::set<UnitId> needed;
  for (const auto& [id, damage] : spread) {
    const Unit& unit = nodes[id];
    // What a view computes is computed by its readers.
    const bool reads_risky_view = std::ranges::any_of(unit.parents, [&](UnitId parent) {
      return nodes[parent].code.is_view && needed.contains(parent);
    });
    if (!unit.IsModel() || damage.rows || damage.may_fail || reads_risky_view ||
        !unit.code.constraints.empty())
      needed.insert(id);
  }
  for (const auto& [id, damage] : std::views::reverse(spread)) {
    const std::vector<UnitId>& parents = nodes[id].parents;
    if (needed.contains(id)) needed.insert(parents.begin(), parents.end());
  }
  return needed;
}

}  // namespace firedamp::replay
