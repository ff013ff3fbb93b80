#include "replay/cost.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "replay/clean_build.hpp"

namespace firedamp::replay {
namespace {

constexpr double kSlowSeconds = 3;  // Below this, most of a node's time may be dbt's own.
constexpr double kCorruptionsOfColumn = 4;

}  // namespace

void RefuseIfTooSlow(const Pipeline& pipeline, const dbt::RunResults& built, int threads,
                     double most_hours, std::optional<double> budget_seconds) {
  std::multimap<double, std::string, std::greater<>> slow;
  double hours = 0;
  double seconds_to_start = 0;
  for (const UnitId id : pipeline.With(Unit::Role::kModel)) {
    const auto result = built.find(pipeline[id].id);
    if (result == built.end() || result->second.seconds < kSlowSeconds) continue;
    double corruptions = 0;
    bool is_exposed = false;
    for (const UnitId above : pipeline.Upstream({id})) {
      if (pipeline[above].IsInput())
        corruptions += kCorruptionsOfColumn * pipeline[above].clean.columns.size();
      is_exposed |= pipeline[above].limits.is_volatile;
    }
    const double controls = 2 + (is_exposed ? kControlsForChance : 0);
    hours += result->second.seconds * (controls + corruptions / threads) / 3600;
    seconds_to_start += result->second.seconds * (1 + controls);
    slow.emplace(result->second.seconds, pipeline[id].name);
  }
  if (budget_seconds ? seconds_to_start <= *budget_seconds : hours <= most_hours) return;
  std::vector<std::string> names;
  for (const auto& [seconds, name] : slow)
    names.push_back(fmt::format("{} ({:.0f} s)", name, seconds));
  Fail(
      "A hunt could take {}, since each corruption rebuilds what it reaches, and dbt was slow to "
      "build {}. Make the data smaller with --sample-rows or --vars, try the corruptions that "
      "matter most with --budget {}m or more, or {}pass --max-hours {} to try them all.",
      Count(std::llround(std::ceil(hours)), "hour"), ListSome(names, 3),
      std::ceil(2 * seconds_to_start / 60), budget_seconds ? "drop the budget and " : "",
      std::ceil(hours * 1.5));
}

}  // namespace firedamp::replay
