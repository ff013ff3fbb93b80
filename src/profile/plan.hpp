#pragma once

#include <string>

#include "core/host.hpp"
#include "dbt/manifest.hpp"
#include "profile/profile.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::profile {

/// What to measure in one relation. A profiler carries it out.
struct Plan {
  std::string relation;        ///< Whatever may follow FROM.
  warehouse::Columns columns;  ///< As the engine describes them, in the layout's order.
  Layout layout;
  std::string day_reason;  ///< Why that day column, or why none.
  Seconds as_of = 0;       ///< On the layout's wall clock.
  /// If dated, only the rows from this moment on, and the undated ones, are scanned.
  Bucket scan_from = kWhole;
};

Column Described(const warehouse::Column& column);

/// How likely a column is to hold the moment at which its row came to be. 0 rules it out.
int DayScore(const std::string& name, bool is_source);

/// Chooses the day column, unless the settings do. Throws Error if they name one that will not do.
/// `as_of` is on the wall clock of the settings' time zone.
Plan MakePlan(const dbt::Node& node, const warehouse::Columns& columns,
              const config::NodeSettings& settings, Seconds as_of);

/// What a configuration pattern may call the node.
config::Names NamesOf(const dbt::Node& node);

/// `moment` on the wall clock of an IANA time zone. Throws Error if there is no such zone.
Seconds WallClock(Host& host, const Moment& moment, const std::string& time_zone);

/// The lower-case words of a name in snake_case or camelCase.
std::vector<std::string> WordsOf(std::string_view name);

}  // namespace firedamp::profile
