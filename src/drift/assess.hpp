#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "drift/habits.hpp"

namespace firedamp::drift {

/// How far past the limit of the usual a value must lie to be a warning, high or critical.
inline constexpr config::Multipliers kUnusualness = {1, 1.5, 2.5};
inline constexpr double kMostUnusual = 100;

/// By column, or kRows.
using BucketsByColumn = std::map<std::string, std::set<Bucket>>;

/// What earlier incidents left behind on one node.
struct Marks {
  /// Never learned from. When such a bucket is rewritten, it is being repaired.
  BucketsByColumn suspect;
  /// Where a change began that was accepted as the new normal.
  std::map<std::string, Bucket> accepted;
  bool under_watch = false;  ///< Its newest buckets are judged again, even if they are unchanged.

  bool Suspects(const std::string& column, Bucket bucket) const;
  void ClearRepaired(const std::set<Bucket>& ordinary);
};

/// When a source was last loaded, as `dbt source freshness` would find it. Times are in UTC.
struct LastLoad {
  std::optional<Seconds> at;  ///< nullopt if no row has a load time.
  Seconds now = 0;
  std::string failure;  ///< Why it could not be found out.
};

/// A limit on the age of a table's newest row.
struct Freshness {
  /// Whose newest value counts if there is no `last_load`. Empty for the day column.
  std::string column;
  std::optional<Seconds> warning_after;
  std::optional<Seconds> high_after;
  bool needs_query = false;  ///< It has a filter or a query, so no profile can stand in.
  std::string caveat;        ///< What of dbt's configuration cannot be followed.
  std::optional<LastLoad> last_load;
};

/// What a model's watched parents did in this run.
struct Upstream {
  bool summarises = false;  ///< Its rows aggregate others, so its values grow while they load.
  std::optional<Seconds> complete_until;
  bool stalled = false;
  bool matures = false;                               ///< Some of their columns do.
  std::vector<std::pair<Seconds, Seconds>> ordinary;  ///< Spans that took in or shed rows.
};

/// One node, as the detectors see it.
struct Subject {
  const profile::RelationProfile& current;
  const profile::RelationProfile* reference = nullptr;  ///< nullptr on a first run.
  config::NodeSettings settings;
  config::Baseline baseline = config::Baseline::kAuto;
  /// How often one ordinary metric may be called unusual; see RarityFor.
  double rarity = 1e-4;
  Habits habits;                  ///< As of the reference's run.
  Triangle earlier;               ///< If it is empty, the reference is its one diagonal.
  bool project_moved_on = false;  ///< Time has passed for another table, and so for this one.
  bool project_lives = false;     ///< The rows of some source change as they age.
  Marks marks;
  std::optional<Freshness> freshness = Freshness{};  ///< nullopt for what is not a feed.
  std::optional<Upstream> upstream;
};

/// A bucket that differs from its earlier self, however slightly, in a way that age does not
/// explain.
struct Rewrite {
  bool rows = false;              ///< Their number differs, so every column may too.
  std::set<std::string> columns;  ///< With `rows`, only those that it cannot account for.
  bool one_row = false;           ///< One row could be all that changed.
};

struct Assessment {
  std::vector<Signal> signals;
  Grain grain = Grain::kDay;
  std::map<Bucket, Rewrite> rewritten;  ///< A table that is compared whole has the bucket kWhole.
  std::set<Bucket> ordinary;            ///< Arrived, filled in, aged out or repaired.
  double growth = 0;                    ///< The rows that came in that way, as a share of all.
  /// How unusual each judged bucket is, where 1 is the limit, whether or not the change matters.
  std::map<std::string, std::map<Bucket, double>> unusual;
  std::optional<Seconds> complete_until;  ///< Later buckets are still loading.
  Marks marks;  ///< Of earlier runs, less the suspect buckets that have changed since.
  bool fills_late = false;
  bool judged = false;  ///< Whether anything was compared with anything.
  /// Columns (or kRows for the node) and why they could not be judged.
  std::vector<std::pair<std::string, std::string>> not_judged;
  /// For each column that matures, and kRows, the oldest bucket in which it may still move.
  std::map<std::string, Bucket> moves_since;
  bool lives = false;     ///< A few of its rows may be edited at any time.
  BucketsByColumn moved;  ///< As buckets of their age do.
  bool held = false;      ///< An open incident has it compared with an older run than the last.

  bool Matures(const std::string& column, Bucket bucket) const;
};

/// The subject's triangle, or failing that the youngest buckets of `reference`, if there is one.
Triangle TriangleOf(const Subject& subject, const profile::RelationProfile* reference);

/// For the assessment's `moves_since`. `reference` has the current profile's columns.
std::map<std::string, Bucket> MovingColumnsOf(const Subject& subject,
                                              const profile::RelationProfile& reference);

/// Compares rewritten buckets with their earlier selves, and new ones with the table's past.
Assessment Assess(const Subject& subject);

/// Shares one allowance of false alarms among all the columns watched.
double RarityFor(std::size_t columns);

}  // namespace firedamp::drift
