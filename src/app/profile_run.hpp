#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "app/watch.hpp"
#include "core/clock.hpp"
#include "profile/detail.hpp"
#include "warehouse/budget.hpp"

namespace firedamp::app {

/// What measuring one node takes.
struct ScanCost {
  bool is_unchanged = false;  ///< Its metadata shows that, so it is not scanned.
  std::optional<std::int64_t> estimated_bytes;
  std::optional<std::int64_t> billed_bytes;
  double seconds = 0;
};

/// One read-only visit to the warehouse: finds out what is there, then measures it.
class ProfileRun {
 public:
  /// Describes the watched, selected nodes and their ancestors, and plans the former.
  ProfileRun(Watch& watch, const profile::Moment& as_of);

  const cause::ColumnNames& columns() const { return columns_; }
  /// By node id.
  const std::map<std::string, profile::Plan>& plans() const { return plans_; }
  /// Why a node that should be measured cannot be, by its id.
  const std::map<std::string, std::string>& failures() const { return failures_; }

  /// Marks the masked columns. A node whose day column is one of them is measured whole, since its
  /// days would show the values.
  void PlanMasks(const lineage::ColumnSet& masked);

  /// Asks the warehouse which tables and partitions have changed since the history's last run, and
  /// narrows the plans to those, if it `may_skip`. Call it after PlanMasks.
  void SkipUnchanged(const lineage::ColumnSet& feeding_masks, bool may_skip);

  /// Has the warehouse estimate each plan's first queries, where it can.
  void Estimate();

  /// Throws Error if the estimates pass `max_bytes`. From then on each query is held to the
  /// budgets.
  void EnforceBudgets();

  /// By node id.
  const std::map<std::string, ScanCost>& costs() const { return costs_; }

  /// Keeps, for a later SkipUnchanged, the version of a node that `run` has just recorded.
  void SaveVersion(store::RunNumber run, const std::string& id);

  /// Carries out every plan, on all threads. The callbacks run on one thread at a time.
  void Measure(const std::function<profile::Detail(const std::string& id)>& detail_of,
               const std::function<void(const std::string& id, profile::RelationProfile)>& take);

  /// Calls `job` for each item on some connection, until Measure closes them. A failure that is
  /// only that node's is noted.
  void ForEach(const std::vector<const dbt::Node*>& nodes,
               const std::function<void(const dbt::Node&, warehouse::Connection&)>& job);

 private:
  std::vector<const dbt::Node*> PlannedNodes() const;

  Watch& watch_;
  profile::Resources resources_;
  std::vector<std::unique_ptr<warehouse::Connection>> connections_;
  std::mutex mutex_;
  cause::ColumnNames columns_;
  std::map<std::string, profile::Plan> plans_;
  std::map<std::string, std::string> failures_;
  std::map<std::string, ScanCost> costs_;
  std::map<std::string, std::pair<std::string, warehouse::TableVersion>>
      versions_;  // With their settings.
  std::optional<warehouse::ByteBudget> budget_;
  std::optional<Stopwatch> since_budgeted_;
};

/// --as-of, or now if that is empty.
profile::Moment ParseAsOf(const std::string& text);

}  // namespace firedamp::app
