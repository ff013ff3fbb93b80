#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/host.hpp"

namespace firedamp::config {

inline constexpr const char* kFileName = "firedamp.yml";

/// The smallest change worth a signal. Rates and shares are absolute, the rest relative.
struct Thresholds {
  double row_count = 0.02;
  double null_rate = 0.01;
  double distinct_count = 0.10;
  double mean_value = 0.05;
  double range = 0.10;        ///< Minimum, maximum and quantiles.
  double text_length = 0.10;  ///< The mean length.
  double value_share = 0.05;  ///< The share of rows with some value, or some kind of value.
  double new_value = 0.002;   ///< The share of rows with a value that is new, or has vanished.
};

/// The multiples of a threshold at which each severity begins.
struct Multipliers {
  double warning = 1;
  double high = 2;
  double critical = 5;
};

/// The span of time that one bucket of rows covers.
enum class Grain { kHour, kDay, kWeek, kMonth };
inline const std::vector<std::string> kGrainNames = {"hour", "day", "week", "month"};

/// What the latest run is compared with.
enum class Baseline {
  kAuto,         ///< Rewritten days with their earlier selves, and new days with the table's past.
  kPrevious,     ///< Only the former.
  kChangepoint,  ///< Both, and all of history is searched for lasting shifts.
};
inline const std::vector<std::string> kBaselineNames = {"auto", "previous", "changepoint"};

/// Which tests make a hunt exit 1. Each takes in those before it.
enum class HuntFailOn { kNever, kVacuous, kDead, kUndecided };
inline const std::vector<std::string> kHuntFailOnNames = {"never", "vacuous", "dead", "undecided"};

/// By country code, the days since 1970 that are its public holidays.
using HolidayDates = std::map<std::string, std::set<int>>;

/// How one node is watched.
struct NodeSettings {
  std::optional<std::string> day_column;  ///< nullopt lets Firedamp choose; empty means none.
  std::string time_zone = "UTC";
  Grain bucket = Grain::kDay;
  Thresholds thresholds;
  Multipliers severity;
  double freshness_hours = 0;     ///< How old the newest row may be; 0 if not configured.
  int late_days = 3;              ///< For this long, rows that join a day are late, not drift.
  int lookback_days = 0;          ///< Scan only this many recent days; 0 scans them all.
  std::vector<std::string> mask;  ///< Globs of columns whose values are withheld.
  std::vector<std::string> ignore_columns;  ///< Globs of columns that never raise a signal.
  /// Globs of the columns whose values divide the rows into segments. nullopt lets Firedamp choose.
  std::optional<std::vector<std::string>> segment_by;
  std::vector<std::string> holidays;      ///< Country codes, each with an optional subdivision.
  std::vector<std::string> special_days;  ///< As config/special_days.hpp reads them.
  std::shared_ptr<const HolidayDates> holiday_dates;  ///< For every country that the file names.
};

/// A finding that the team has decided to live with. Fields are globs; empty is unset.
struct Waiver {
  std::string reason;
  std::string test;  ///< Either this, or any of the next three, or the last.
  std::string corruption;
  std::string table;
  std::string column;
  std::string mutant;
};

/// Where the alerts about some tables go. Its conditions are globs, and all that are given must
/// hold.
struct Route {
  std::vector<std::string> owner;
  std::vector<std::string> group;
  std::vector<std::string> tag;
  bool downstream = false;  ///< Also when an incident only reaches such a table or exposure.
  /// By channel: the variables that hold its URLs, or email addresses.
  std::map<std::string, std::vector<std::string>> destinations;
};

/// In place of an email address, the owner's.
inline constexpr const char* kOwnersAddress = "owner";

/// All that a pattern may call one node: its name, `source.table`, its unique_id.
using Names = std::vector<std::string>;

struct Config {
  fs::path file;  ///< Empty if the project has none.
  std::vector<std::string> include = {"*"};
  std::vector<std::string> exclude;
  NodeSettings defaults;
  std::vector<std::pair<std::string, Json>> nodes;  ///< Overrides by glob, least specific first.
  Baseline baseline = Baseline::kAuto;
  int retention_days = 400;  ///< 0 keeps every run.
  std::string memory_limit = "1GB";
  std::string max_bytes;   ///< The most that a check may scan. Empty for no limit.
  double max_seconds = 0;  ///< The longest that its queries may take in all. 0 for no limit.
  std::vector<Waiver> waivers;
  std::vector<Route> routes;
  std::optional<double> min_score;
  HuntFailOn hunt_fail_on = HuntFailOn::kDead;

  bool Watches(const Names& names) const;
  bool MasksAnything() const;
  NodeSettings For(const Names& names) const;
  std::vector<std::string> MaskedAmong(const Names& node, std::vector<std::string> columns) const;
};

/// The project's firedamp.yml, or the defaults if it has none.
Config Load(Host& host, const fs::path& project_root);

/// Throws Error, naming `where` and the key, for anything unknown or out of range.
Config Parse(const Json& document, const std::string& where);

/// With every default filled in, in the file's own keys.
Json ToJson(const Config& config);
Json ToJson(const NodeSettings& settings);

/// Shell-style matching that ignores letter case.
bool Matches(std::string_view glob, std::string_view name);
bool MatchesAny(const std::vector<std::string>& globs, std::string_view name);
bool MatchesAName(const std::string& glob, const Names& names);

/// "512MB" or "2 GiB" in bytes. Throws Error, naming `what`, for anything else.
std::int64_t ParseSize(const std::string& text, std::string_view what);

/// The same, and at least 64 MB.
std::int64_t ParseMemoryLimit(const std::string& text, std::string_view what);

}  // namespace firedamp::config
