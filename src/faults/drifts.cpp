#include "faults/drifts.hpp"

#include <cmath>

#include "faults/values.hpp"

namespace firedamp::faults {
namespace {

using DriftKind = Drift::Kind;

// Every so many rows of the span, so that the share is exact however few there are.
std::string ShareOf(const Table& table, const std::string& span, double percent) {
  if (percent >= 100) return span;
  return fmt::format(
      "{0} in (select {0} from (select {0}, row_number() over (order by {0}) as nth from {1} where "
      "{2}) as firedamp_span where mod(nth * {3}, 1000) < {3})",
      replay::kRowNumber, table.numbered, span, std::lround(10 * percent));
}

std::string DriftedValue(const Drift& drift, const ColumnFacts& facts) {
  switch (drift.kind) {
    case DriftKind::kScale:
      return Scaled(facts, drift.by);
    case DriftKind::kNewCode:
      return !drift.value.empty()    ? drift.value
             : IsNumber(facts.holds) ? NextCode(facts)
                                     : "'firedamp_new'";
    case DriftKind::kChangeCase:
      return OtherCase(facts);
    case DriftKind::kPad:
      return facts.Value() + " || ' '";
    case DriftKind::kRound:
      return fmt::format("round({})", facts.Value());
    case DriftKind::kShiftHours:
      return Shifted(facts, static_cast<int>(drift.by), "hour");
    default:
      return "null";
  }
}

bool TakesNewCodes(const ColumnFacts& facts) { return facts.IsCategory() && !facts.IsKey(); }

}  // namespace

Change ChangeOf(const Drift& drift, const Table& table, const ColumnFacts& facts,
                const std::string& span) {
  const std::string where = ShareOf(table, span, drift.percent);
  if (drift.kind == DriftKind::kLoseRows) return {Change::Action::kDelete, where};
  if (drift.kind == DriftKind::kDoubleRows) return {Change::Action::kAppend, where};
  return {Change::Action::kUpdate, where, {{facts.column.name, DriftedValue(drift, facts)}}};
}

std::string StoryOf(const Drift& drift) {
  const std::string rows =
      drift.percent >= 100 ? "all rows" : fmt::format("{:g}% of rows", drift.percent);
  switch (drift.kind) {
    case DriftKind::kScale:
      return drift.by > 2 ? fmt::format("x{:g}", drift.by)
                          : fmt::format("{:+.3g}%", 100 * (drift.by - 1));
    case DriftKind::kBlank:
      return "NULL in " + rows;
    case DriftKind::kNewCode:
      return "a new code in " + rows;
    case DriftKind::kChangeCase:
      return "other letter case";
    case DriftKind::kPad:
      return "a trailing space";
    case DriftKind::kRound:
      return "rounded to whole numbers";
    case DriftKind::kShiftHours:
      return fmt::format("{:+g} hours", drift.by);
    case DriftKind::kLoseRows:
      return rows + " lost";
    case DriftKind::kDoubleRows:
      return rows + " doubled";
  }
  return "";
}

std::vector<Drift> LargeDrifts(const ColumnFacts* facts) {
  if (facts == nullptr) return {{DriftKind::kLoseRows, 50}, {DriftKind::kDoubleRows}};
  if (facts->present == 0) return {};
  std::vector<Drift> drifts = {{DriftKind::kBlank}};
  if (facts->IsMeasure()) drifts.push_back({.kind = DriftKind::kScale, .by = 1.5});
  if (facts->IsMeasure() && facts->has_fraction) drifts.push_back({DriftKind::kRound});
  if (TakesNewCodes(*facts)) drifts.push_back({DriftKind::kNewCode, 50});
  if (TakesNewCodes(*facts) && facts->has_letters) drifts.push_back({DriftKind::kChangeCase});
  return drifts;
}

std::vector<Drift> Ladder(const ColumnFacts* facts) {
  std::vector<Drift> rungs;
  if (facts == nullptr) {
    for (const double percent : {1, 2, 5, 10, 25, 50, 90})
      rungs.push_back({DriftKind::kLoseRows, percent});
  } else if (facts->present > 0 && facts->IsMeasure()) {
    for (const double by : {1.01, 1.02, 1.03, 1.05, 1.1, 1.25, 1.5, 2.0, 10.0, 100.0})
      rungs.push_back({.kind = DriftKind::kScale, .by = by});
  } else if (facts->present > 0) {
    for (const double percent : {0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 25.0, 50.0, 100.0})
      rungs.push_back({TakesNewCodes(*facts) ? DriftKind::kNewCode : DriftKind::kBlank, percent});
  }
  return rungs;
}

}  // namespace firedamp::faults
