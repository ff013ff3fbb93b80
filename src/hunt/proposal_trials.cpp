#include "hunt/proposal_trials.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::hunt {
namespace {

using Act = faults::Change::Action;

constexpr std::size_t kFewestWaysToCopy = 3;
constexpr std::size_t kMostWaysToCopy = 24;
constexpr std::int64_t kManyCopies = 100'000;
constexpr int kMostValuesRestored = 12;

// How the proposed rows meet a table's clean ones, from the least change to the greatest.
enum class Placement { kLeftOut, kInPlace, kBeside, kInstead };

struct Layout {
  solve::Proposal proposal;
  std::map<replay::UnitId, Placement> placements;
  std::map<replay::UnitId, std::set<std::size_t>>
      copied;  // With the columns in which copies differ.
};

// A value for each copy that differs from `value`, alike in every table.
std::string Varied(const warehouse::Column& column, const std::string& value) {
  using warehouse::Family;
  const std::string typed = fmt::format("cast({} as {})", value, column.type);
  const std::string copy = column.dialect->Cast(faults::kCopyNumber, Family::kText);
  if (IsNumber(column.family))
    return fmt::format("{} + 10 * {} + 1000", typed, faults::kCopyNumber);
  if (HasDate(column.family)) return column.dialect->PlusDays(typed, faults::kCopyNumber);
  if (column.family == Family::kUuid)
    return column.dialect->Md5(column.dialect->Cast(typed, Family::kText) + " || " + copy);
  return column.family == Family::kText ? typed + " || " + copy : value;
}

Changes ChangesFor(const replay::Pipeline& pipeline, const Layout& layout, replay::UnitId input) {
  const warehouse::Columns& columns = pipeline[input].clean.columns;
  const Placement placement = layout.placements.at(input);
  Changes changes;
  if (placement == Placement::kLeftOut) return changes;
  std::vector<std::int64_t> kept;
  for (const solve::ProposedRow& row : layout.proposal.inputs.at(input).rows)
    kept.push_back(row.source);
  if (placement == Placement::kInstead)
    changes.push_back({Act::kDelete, kept.empty() ? "true" : "not " + faults::RowsNumbered(kept)});
  std::set<std::int64_t> sources = {0};
  for (const solve::ProposedRow& row : layout.proposal.inputs.at(input).rows) {
    faults::Change added{row.source == 0 ? Act::kAppendNulls : Act::kAppend,
                         row.source == 0 ? "true" : faults::RowsNumbered({row.source})};
    for (const auto& [at, value] : row.changes)
      added.set[columns[at].name] = value ? columns[at].dialect->Literal(*value) : "null";
    if (!sources.insert(row.source).second || placement == Placement::kBeside) {
      changes.push_back(added);
    } else if (!added.set.empty()) {
      changes.push_back({Act::kUpdate, added.where, added.set});
    }
    if (!layout.copied.contains(input)) continue;
    added.copies = static_cast<int>(layout.proposal.copies);
    for (const std::size_t at : layout.copied.at(input))
      added.set[columns[at].name] =
          Varied(columns[at], added.set.contains(columns[at].name) ? added.set[columns[at].name]
                              : row.source == 0                    ? "null"
                                                                   : columns[at].Quoted());
    changes.push_back(std::move(added));
  }
  return changes;
}

InputChanges ChangesFor(const replay::Pipeline& pipeline, const Layout& layout) {
  InputChanges changes{.second_run = layout.proposal.second_run};
  for (const auto& [input, placement] : layout.placements) {
    Changes own = ChangesFor(pipeline, layout, input);
    if (!own.empty()) changes.inputs[input] = std::move(own);
  }
  return changes;
}

// Copies of one table's rows, alike or each with a value of its own, or copies of all with new
// keys.
std::vector<Layout> WaysToCopy(const replay::Pipeline& pipeline, const solve::Proposal& proposal) {
  if (proposal.copies == 0) return {{proposal}};
  std::vector<Layout> ways;
  std::vector<Layout> varied;
  Layout all{proposal};
  for (const auto& [input, rows] : proposal.inputs) {
    std::set<std::size_t> unique;
    for (const std::vector<std::string>& key : pipeline[input].enforced.unique)
      unique.insert(pipeline[input].ColumnAt(key.back()).value_or(0));
    ways.push_back({proposal, {}, {{input, unique}}});
    for (const std::size_t column : rows.read_columns) {
      if (!unique.contains(column)) varied.emplace_back(ways.back()).copied[input].insert(column);
    }
    all.copied[input] = unique;
    all.copied[input].insert(rows.key_columns.begin(), rows.key_columns.end());
  }
  ways.push_back(all);
  ways.insert(ways.end(), varied.begin(), varied.end());
  return ways;
}

class Shrinker {
 public:
  Shrinker(const replay::Pipeline& pipeline, const TryChanges& attempt)
      : pipeline_(pipeline), attempt_(attempt) {}

  bool Fires(const Layout& layout) {
    const InputChanges changes = ChangesFor(pipeline_, layout);
    std::string key;
    for (const replay::Edit& edit : changes.ToRequest(pipeline_).edits) key += edit.select.texts[0];
    if (is_slow_ || (key.empty() && !changes.second_run)) return false;
    const auto [known, is_new] = results_.try_emplace(key);
    if (is_new) known->second = attempt_(changes);
    is_slow_ = known->second == TrialResult::kFiredAsItIs ||
               (known->second == TrialResult::kFired && layout.proposal.copies > kManyCopies);
    return known->second != TrialResult::kQuiet;
  }

  InputChanges Shrunk(Layout layout) {
    for (auto& [input, placement] : layout.placements) {
      const Placement known = placement;
      for (placement = Placement::kLeftOut; placement != known && !Fires(layout);)
        placement = static_cast<Placement>(static_cast<int>(placement) + 1);
    }
    int restored = 0;
    for (auto& [input, own] : layout.proposal.inputs) {
      for (solve::ProposedRow& row : own.rows) {
        for (const auto& [column, value] : std::map(row.changes)) {
          row.changes.erase(column);
          if (++restored > kMostValuesRestored || !Fires(layout)) row.changes[column] = value;
        }
      }
    }
    return ChangesFor(pipeline_, layout);
  }

 private:
  const replay::Pipeline& pipeline_;
  const TryChanges& attempt_;
  std::map<std::string, TrialResult> results_;
  bool is_slow_ = false;
};

}  // namespace

std::optional<InputChanges> SmallestFiring(const replay::Pipeline& pipeline,
                                           const solve::Proposal& proposal, bool only_alone,
                                           const TryChanges& attempt) {
  Shrinker shrinker(pipeline, attempt);
  std::vector<Layout> ways = WaysToCopy(pipeline, proposal);
  ways.resize(std::min(ways.size(), only_alone || proposal.copies > kManyCopies ? kFewestWaysToCopy
                                                                                : kMostWaysToCopy));
  for (Layout& layout : ways) {
    for (const Placement placement :
         {Placement::kInPlace, Placement::kInstead, Placement::kBeside}) {
      if (placement == Placement::kBeside && proposal.copies > 0) continue;
      if (placement != Placement::kInstead && only_alone) continue;
      for (const auto& [input, own] : proposal.inputs) {
        const bool is_readable = !pipeline[input].clean.numbered.empty();
        layout.placements[input] = is_readable ? placement : Placement::kLeftOut;
      }
      if (shrinker.Fires(layout)) return shrinker.Shrunk(layout);
    }
  }
  return std::nullopt;
}

std::string StoryOf(const replay::Pipeline& pipeline, const InputChanges& changes) {
  std::vector<std::string> parts;
  for (const auto& [input, own] : changes.inputs) {
    const std::string& table = pipeline[input].name;
    std::set<std::string> columns;
    std::map<Act, std::int64_t> rows;
    for (const faults::Change& change : own) {
      rows[change.action == Act::kAppendNulls ? Act::kAppend : change.action] += change.copies;
      for (const auto& [name, value] : change.set) columns.insert(name);
    }
    const std::string values =
        fmt::format("{} for {}", columns.size() > 1 ? "other values" : "another value",
                    ListSome({columns.begin(), columns.end()}, 4));
    const std::string added = Count(rows[Act::kAppend], "row") +
                              (columns.empty() || rows[Act::kUpdate] > 0 ? "" : ", with " + values);
    if (rows[Act::kDelete] > 0)
      parts.push_back(table +
                      (own[0].where == "true" ? " arrives empty" : " loses nearly all its rows"));
    if (rows[Act::kUpdate] > 0)
      parts.push_back(
          fmt::format("{} has {} in {}", table, values, Count(rows[Act::kUpdate], "row")));
    if (rows[Act::kAppend] > 0) parts.push_back(table + " gains " + added);
  }
  if (parts.empty()) return "dbt runs a second time on the same data";
  return Join(parts, ", and ") + (changes.second_run ? ", after a first run" : "");
}

}  // namespace firedamp::hunt
