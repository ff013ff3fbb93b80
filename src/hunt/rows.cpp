#include "hunt/rows.hpp"

#include <deque>

#include "core/hash.hpp"
#include "core/text.hpp"

namespace firedamp::hunt {
namespace {

using UnitSet = std::set<replay::UnitId>;

constexpr std::size_t kRowsToDamage = 3;
// Filters that matter to all of an input's readers are near it, and each probe rebuilds these.
constexpr std::size_t kNearestModels = 8;

UnitSet Common(UnitSet a, const UnitSet& b) {
  std::erase_if(a, [&](replay::UnitId id) { return !b.contains(id); });
  return a;
}

// The first row from `first` on that reaches `goal`, which shrinks if no one row reaches it all.
std::optional<std::int64_t> FindRow(std::int64_t first, std::int64_t rows, UnitSet& goal,
                                    const ModelsReached& reach) {
  std::int64_t last = first;
  UnitSet reached = Common(reach(first, last), goal);
  while (reached != goal && last < rows) {
    last = std::min(rows, first + (last - first + 1) * 4 - 1);
    reached = Common(reach(first, last), goal);
  }
  while (first < last && !reached.empty()) {
    const std::int64_t middle = first + (last - first) / 2;
    const UnitSet left = Common(reach(first, middle), reached);
    const UnitSet right = left == reached ? UnitSet() : Common(reach(middle + 1, last), reached);
    if (left.size() >= right.size()) {
      std::tie(last, reached) = std::pair(middle, left);
    } else {
      std::tie(first, reached) = std::pair(middle + 1, right);
    }
  }
  if (reached.empty()) return std::nullopt;
  goal = reached;
  return first;
}

UnitSet Nearest(const replay::Pipeline& pipeline, replay::UnitId input) {
  UnitSet near = {input};
  for (std::deque<replay::UnitId> next = {input}; !next.empty(); next.pop_front()) {
    for (const replay::UnitId child : pipeline[next.front()].children) {
      const replay::Unit& unit = pipeline[child];
      const bool usable =
          unit.IsModel() && unit.limits.needs_dbt.empty() && !unit.limits.is_volatile;
      if (usable && near.size() <= kNearestModels && near.insert(child).second)
        next.push_back(child);
    }
  }
  return near;
}

}  // namespace

std::vector<std::int64_t> FirstRows(warehouse::Connection& connection, const faults::Table& table,
                                    const std::string& condition,
                                    const std::vector<std::int64_t>& preferred) {
  std::vector<std::int64_t> rows;
  for (const warehouse::Row& row :
       connection.Ask({{replay::kRowNumber},
                       table.numbered + " where " + condition,
                       fmt::format("case when {} then 0 else 1 end, {}",
                                   faults::RowsNumbered(preferred), replay::kRowNumber),
                       kRowsToDamage})) {
    rows.push_back(std::stoll(*row[0]));
  }
  return rows;
}

std::vector<std::int64_t> FindReachingRows(std::int64_t rows, const ModelsReached& reach) {
  std::vector<std::int64_t> found;
  UnitSet goal = reach(1, rows);
  for (std::int64_t first = 1; found.size() < kRowsToDamage && first <= rows && !goal.empty();) {
    const std::optional<std::int64_t> row = FindRow(first, rows, goal, reach);
    if (!row) break;
    found.push_back(*row);
    first = *row + 1;
  }
  return found;
}

ReachingRows::ReachingRows(replay::Replay& replay, int worker, replay::UnitId input,
                           ResultCache& cache)
    : table_(faults::TableOf(replay.pipeline(), input)),
      replay_(replay),
      worker_(worker),
      cache_(cache),
      horizon_(Nearest(replay.pipeline(), input)) {
  for (const replay::UnitId id : horizon_) key_ += replay.pipeline()[id].key;
}

std::vector<std::int64_t> ReachingRows::Choose(const std::string& condition) {
  const std::string key = Digest("rows" + key_ + ReplaceAll(condition, table_.numbered, ""));
  if (const auto known = cache_.Find(key)) return known->get<std::vector<std::int64_t>>();
  std::vector<std::int64_t> rows;
  if (condition != "true") {
    rows = FirstRows(replay_.connection(worker_), table_,
                     fmt::format("{} and {}", condition, faults::RowsNumbered(Choose("true"))));
  }
  if (rows.empty())
    rows = FirstRows(replay_.connection(worker_), table_, condition, Search(condition));
  cache_.Keep(key, rows);
  return rows;
}

std::vector<std::int64_t> ReachingRows::Search(const std::string& condition) {
  return FindReachingRows(table_.rows, [&](std::int64_t first, std::int64_t last) {
    const faults::Change lose{
        faults::Change::Action::kDelete,
        fmt::format("{} and {} between {} and {}", condition, replay::kRowNumber, first, last)};
    const replay::Trial trial = replay_.Try(worker_, {.edits = {EditOf(table_, lose)},
                                                      .scope = horizon_,
                                                      .find_altered = true,
                                                      .ignore_constraints = true});
    UnitSet reached;
    for (const auto& [id, damage] : trial.altered) reached.insert(id);
    return reached;
  });
}

}  // namespace firedamp::hunt
