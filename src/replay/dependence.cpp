#include "replay/dependence.hpp"

#include "core/clock.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "replay/materialization.hpp"
#include "warehouse/server.hpp"

namespace firedamp::replay {
namespace {

// Scratch names change from run to run, and would defeat the cache.
std::string SteadyName(const warehouse::Dialect& dialect, const Unit& unit) {
  return fmt::format("s{}.{}", unit.place.slot, dialect.Quote(unit.place.identifier));
}

lineage::Query QueryOf(const warehouse::Dialect& dialect, const Pipeline& pipeline,
                       const Unit& unit) {
  const auto steady_name = [&](UnitId id) { return SteadyName(dialect, pipeline[id]); };
  lineage::Query query{
      .id = unit.id, .sql = unit.code.sql.Render(steady_name), .columns = unit.ColumnNames()};
  if (unit.IsTest() && !StoresFailures(*unit.node))
    query.sql = StatusQuestion(dialect, *unit.node, query.sql).Sql();
  // It is a constant, but lineage would give up at a table that is no parent.
  if (unit.node->kind == dbt::Kind::kSnapshot)
    query.sql = ReplaceAll(query.sql, SnapshotTime(*unit.node), "current_timestamp");
  for (const UnitId parent : unit.parents) {
    query.parents.push_back(
        {pipeline[parent].id, steady_name(parent), pipeline[parent].ColumnNames()});
  }
  return query;
}

constexpr std::string_view kOfLaterRun = " later";

lineage::Query LaterQueryOf(const warehouse::Dialect& dialect, const Pipeline& pipeline,
                            const Unit& unit) {
  lineage::Query query = QueryOf(dialect, pipeline, unit);
  query.id += kOfLaterRun;
  query.sql =
      unit.code.later_run->sql.Render([&](UnitId id) { return SteadyName(dialect, pipeline[id]); });
  query.columns.clear();
  query.parents.push_back({unit.id, SteadyName(dialect, unit), unit.ColumnNames()});
  return query;
}

Edge EdgeOf(const Unit& unit, UnitId parent_id, const Unit& parent) {
  Edge edge{parent_id};
  const auto each_read = [&](const lineage::ColumnSet& reads, const auto& note) {
    for (const lineage::ColumnRef& read : reads) {
      const auto column = read.node == parent.id ? parent.ColumnAt(read.column) : std::nullopt;
      if (column) note(*column);
    }
  };
  const auto shapes = [&](std::size_t column) { edge.shaping.insert(column); };
  if (!unit.lineage.unparsed_because.empty()) {
    for (std::size_t column = 0; column < parent.clean.columns.size(); ++column) shapes(column);
  }
  each_read(unit.lineage.shaping, shapes);
  each_read(unit.lineage.computed_on, [&](std::size_t column) { edge.computed_on.insert(column); });
  for (const auto& [name, reads] : unit.lineage.outputs) {
    if (const auto output = unit.ColumnAt(name)) {
      each_read(reads, [&](std::size_t column) { edge.feeds[column].insert(*output); });
    } else {
      each_read(reads, shapes);  // A test has no columns: whatever it reads may change its status.
    }
  }
  return edge;
}

}  // namespace

void TraceColumns(Pipeline& pipeline, const warehouse::Dialect& dialect, sql::Parser& parser) {
  std::vector<lineage::Query> queries;
  for (Unit& unit : pipeline.nodes) {
    if (unit.IsInput()) continue;
    if (unit.node->is_python || !unit.node->compiled_code) {
      unit.lineage.unparsed_because = "it has no SQL";
    } else {
      queries.push_back(QueryOf(dialect, pipeline, unit));
    }
    if (unit.code.later_run && !unit.code.later_run->sql.holes.empty())
      queries.push_back(LaterQueryOf(dialect, pipeline, unit));
  }
  for (auto& [id, lineage] : lineage::Analyse(parser, queries)) {
    if (id.ends_with(kOfLaterRun)) {
      const UnitId model = pipeline.positions.at(id.substr(0, id.size() - kOfLaterRun.size()));
      pipeline.nodes[model].code.later_run->lineage = std::move(lineage);
      continue;
    }
    Unit& unit = pipeline.nodes[pipeline.positions.at(id)];
    unit.lineage = std::move(lineage);
    // People read these, and know a relation by its model's name.
    for (lineage::Guard& guard : unit.lineage.guards) {
      for (const UnitId parent : unit.parents)
        guard.text =
            ReplaceAll(guard.text, SteadyName(dialect, pipeline[parent]), pipeline[parent].name);
    }
  }
  for (Unit& unit : pipeline.nodes) {
    for (const UnitId parent : unit.parents)
      unit.edges.push_back(EdgeOf(unit, parent, pipeline[parent]));
  }
}

std::optional<ColumnId> OriginOf(const Pipeline& pipeline, const lineage::ColumnRef& column) {
  const UnitId id = pipeline.positions.at(column.node);
  const Unit& unit = pipeline[id];
  if (unit.IsInput()) {
    const auto at = unit.ColumnAt(column.column);
    return at ? std::optional<ColumnId>({id, *at}) : std::nullopt;
  }
  const auto copied = unit.lineage.copies.find(column.column);
  return copied == unit.lineage.copies.end() ? std::nullopt : OriginOf(pipeline, copied->second);
}

std::set<std::pair<ColumnId, ColumnId>> JoinsBetweenInputs(const Pipeline& pipeline) {
  std::set<std::pair<ColumnId, ColumnId>> joins;
  for (const Unit& unit : pipeline.nodes) {
    for (const auto& [left, right] : unit.lineage.joins) {
      const auto a = OriginOf(pipeline, left);
      const auto b = OriginOf(pipeline, right);
      if (a && b && a != b) joins.insert(std::minmax(*a, *b));
    }
  }
  return joins;
}

void DeriveKeys(Pipeline& pipeline, const warehouse::Dialect& dialect,
                const std::string& project_digest, const std::map<UnitId, std::string>& jinja) {
  for (UnitId at = 0; at < pipeline.nodes.size(); ++at) {
    Unit& unit = pipeline.nodes[at];
    const auto key_of = [&](UnitId id) { return pipeline[id].key; };
    const bool is_replayed = unit.limits.needs_dbt.empty() || unit.limits.compile_queries;
    Json parts = {unit.key,
                  unit.id,
                  unit.code.sql.Render(key_of),
                  unit.code.is_view,
                  unit.is_exposed,
                  unit.clean.is_green,
                  is_replayed ? "" : project_digest,
                  unit.limits.reads_clock ? UtcNow().substr(0, 10) : ""};
    for (const UnitId parent : unit.parents) parts.push_back(pipeline[parent].key);
    if (jinja.contains(at)) parts.push_back(jinja.at(at));
    for (const Constraint& rule : unit.code.constraints) parts.push_back(rule.after_table);
    if (const std::optional<LaterRun>& run = unit.code.later_run) {
      parts.push_back(
          {run->sql.Render(key_of), run->strategy, run->replayed_as, unit.node->config,
           run->replayed_as == LaterRun::Strategy::kOther ? project_digest : "",
           run->replayed_as == LaterRun::Strategy::kMicrobatch ? UtcNow().substr(0, 13) : ""});
    }
    if (unit.IsTest())
      parts.push_back({StatusQuestion(dialect, *unit.node, "").Sql(),
                       TextOf(unit.node->config, "severity"), StoresFailures(*unit.node)});
    unit.key = Digest(warehouse::WithoutRunIds(Dump(parts)));
  }
}

}  // namespace firedamp::replay
