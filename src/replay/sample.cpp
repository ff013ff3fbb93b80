#include "replay/sample.hpp"

#include <deque>

#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "replay/dependence.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::replay {
namespace {

// A join on a column with few values would otherwise bring in a whole table.
constexpr std::int64_t kMostJoinedPerRow = 10;
// Of rows that refer to rows of their own table, such as managers.
constexpr int kLongestChain = 12;

// The pipeline with its columns and lineage, taken from dbt's build without reading a row.
Pipeline Outline(Pipeline pipeline, sql::Parser& parser, const warehouse::Engine& engine,
                 sandbox::Scratch& scratch) {
  for (Unit& unit : pipeline.nodes) {
    if (unit.IsTest()) continue;
    // It is then left whole, and whoever loads it says what is wrong.
    warehouse::Refusal([&] {
      if (unit.built.empty()) {
        const std::string sql = unit.code.sql.Render([&](UnitId id) { return pipeline[id].built; });
        unit.built = scratch.Put(unit.place, sql, true);
      }
      unit.clean.columns = engine.Describe(scratch.connection(), unit.built);
      if (!unit.IsInput()) return;
      unit.clean.relation = engine.WholeTable(scratch.connection(), unit.Original());
      unit.clean.rows = scratch.connection().Count(unit.clean.relation);
    });
  }
  TraceColumns(pipeline, engine.dialect(), parser);
  return pipeline;
}

class Slicer {
 public:
  Slicer(const Pipeline& outline, const warehouse::Engine& engine, sandbox::Scratch& scratch,
         std::int64_t rows, const std::set<std::string>& for_dbt)
      : outline_(outline), engine_(engine), scratch_(scratch), rows_(rows) {
    std::set<UnitId> left_to_dbt;
    for (UnitId id = 0; id < outline.nodes.size(); ++id) {
      if (!outline[id].limits.needs_dbt.empty()) left_to_dbt.insert(id);
    }
    const std::set<UnitId> whole = outline.Upstream(left_to_dbt);
    for (const UnitId id : outline.With(Unit::Role::kInput)) {
      if (outline[id].clean.rows > rows &&
          (!whole.contains(id) || for_dbt.contains(outline[id].id)))
        large_.push_back(id);
    }
    std::ranges::stable_sort(large_, std::greater(),
                             [&](UnitId id) { return outline[id].clean.rows; });
    for (const auto& [a, b] : JoinsBetweenInputs(outline)) {
      if (ColumnOf(a).family == warehouse::Family::kOther ||
          ColumnOf(b).family == warehouse::Family::kOther)
        continue;
      for (const Link& link : {Link{a, b}, Link{b, a}}) {
        if (Has(large_, link.to.first)) links_.push_back(link);
      }
    }
    // A table is reached by its most selective key.
    std::ranges::stable_sort(links_, std::greater(),
                             [&](const Link& link) { return CountsOf(link.to).distinct; });
  }

  std::map<UnitId, std::string> Run() && {
    for (const UnitId id : large_) {
      if (!slices_.contains(id)) SpreadFrom(id);
    }
    for (int round = 0; round < kLongestChain; ++round) {
      bool grew = false;
      for (const Link& link : links_) grew = AddReferredRows(link) || grew;
      if (!grew) break;
    }
    return std::move(slices_);
  }

 private:
  struct Link {
    ColumnId from;
    ColumnId to;
  };

  struct Counts {
    std::int64_t present;
    std::int64_t distinct;
  };

  const warehouse::Column& ColumnOf(ColumnId id) const {
    return outline_[id.first].clean.columns[id.second];
  }

  const Counts& CountsOf(ColumnId id) {
    if (!counts_.contains(id)) {
      const warehouse::Row row =
          scratch_.connection()
              .Query(fmt::format("select count({0}), count(distinct {0}) from {1}",
                                 ColumnOf(id).Quoted(), outline_[id.first].clean.relation))
              .at(0);
      counts_[id] = {std::stoll(*row[0]), std::stoll(*row[1])};
    }
    return counts_[id];
  }

  bool IsUnique(ColumnId id) { return CountsOf(id).present == CountsOf(id).distinct; }

  void Keep(UnitId id, const std::string& select) {
    ThrowIfInterrupted();
    slices_[id] = scratch_.Put({0, fmt::format("firedamp_slice_{}", ++tables_)}, select, false);
  }

  std::string FirstByHash(UnitId id, const std::string& condition, std::int64_t rows) const {
    return fmt::format("select * from {} where {} order by {} limit {}",
                       outline_[id].clean.relation, condition,
                       engine_.dialect().HashOfRow(outline_[id].clean.columns), rows);
  }

  // A condition on the rows of the link's `to` table.
  std::string JoinsKeptRows(const Link& link) const {
    const warehouse::Column& from = ColumnOf(link.from);
    const warehouse::Column& to = ColumnOf(link.to);
    const bool comparable =
        from.family == to.family || (IsNumber(from.family) && IsNumber(to.family));
    const auto value = [&](const warehouse::Column& column) {
      return comparable ? column.Quoted() : engine_.dialect().Text(column);
    };
    const auto slice = slices_.find(link.from.first);
    return fmt::format(
        "{} in (select {} from {})", value(to), value(from),
        slice == slices_.end() ? outline_[link.from.first].clean.relation : slice->second);
  }

  // All the rows of a key stay together, such as the lines of an order.
  std::string FirstRows(UnitId id) {
    for (const Link& link : links_) {
      if (link.to.first != id || link.from.first == id) continue;
      const Counts counts = CountsOf(link.to);
      const bool suits = counts.present * 2 > outline_[id].clean.rows &&
                         counts.present / counts.distinct * 4 <= rows_;
      if (!suits) continue;
      return fmt::format(
          "select * from {0} where {1} in (select {1} from (select {1}, sum(count(*)) over (order "
          "by "
          "{2}, {1}) - count(*) as firedamp_before from {0} where {1} is not null group by {1}) "
          "ranked where firedamp_before < {3})",
          outline_[id].clean.relation, ColumnOf(link.to).Quoted(),
          engine_.dialect().HashOfRow({ColumnOf(link.to)}), rows_);
    }
    return FirstByHash(id, "true", rows_);
  }

  void SpreadFrom(UnitId first) {
    Keep(first, FirstRows(first));
    for (std::deque<UnitId> next = {first}; !next.empty(); next.pop_front()) {
      for (const Link& link : links_) {
        const UnitId id = link.to.first;
        if (link.from.first != next.front() || slices_.contains(id)) continue;
        Keep(id, FirstByHash(id, JoinsKeptRows(link), kMostJoinedPerRow * rows_));
        if (scratch_.connection().QueryCount("select count(*) from " + slices_[id]) == 0) {
          slices_.erase(id);  // An empty table would hide every fault in it.
        } else {
          next.push_back(id);
        }
      }
    }
  }

  // So that no kept row loses the one row that it refers to. False if none was missing.
  bool AddReferredRows(const Link& link) {
    if (!IsUnique(link.to)) return false;
    const UnitId id = link.to.first;
    const std::string missing = fmt::format(
        "from (select * from {0}) referred where {1} and not exists (select 1 from {2} kept where "
        "kept.{3} = "
        "referred.{3})",
        outline_[id].clean.relation, JoinsKeptRows(link), slices_[id], ColumnOf(link.to).Quoted());
    if (scratch_.connection().QueryCount("select count(*) " + missing) == 0) return false;
    Keep(id, fmt::format("select * from {} union all select * {}", slices_[id], missing));
    return true;
  }

  const Pipeline& outline_;
  const warehouse::Engine& engine_;
  sandbox::Scratch& scratch_;
  std::int64_t rows_;
  std::vector<UnitId> large_;  // Those to be sliced, the largest first.
  std::vector<Link> links_;
  std::map<ColumnId, Counts> counts_;
  std::map<UnitId, std::string> slices_;
  int tables_ = 0;
};

}  // namespace

Slices SliceInputs(const Pipeline& pipeline, sql::Parser& parser, const warehouse::Engine& engine,
                   sandbox::Scratch& scratch, std::int64_t rows,
                   const std::set<std::string>& for_dbt) {
  const Pipeline outline = Outline(pipeline, parser, engine, scratch);
  Slices slices;
  for (const auto& [id, slice] : Slicer(outline, engine, scratch, rows, for_dbt).Run()) {
    const Unit& input = outline[id];
    if (scratch.connection().Count(slice) != input.clean.rows)
      slices[input.id] = {true, slice, input.clean.rows, for_dbt.contains(input.id)};
  }
  return slices;
}

void ApplySlices(const Slices& slices, Pipeline& pipeline) {
  for (Unit& unit : pipeline.nodes) {
    if (slices.contains(unit.id)) unit.sample = slices.at(unit.id);
    for (const UnitId parent : unit.parents) {
      unit.sample.is_sampled |= pipeline[parent].sample.is_sampled;
      unit.sample.is_in_dbts_build |= pipeline[parent].sample.is_in_dbts_build;
    }
  }
}

}  // namespace firedamp::replay
