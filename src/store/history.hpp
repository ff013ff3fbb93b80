#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cause/open_incidents.hpp"
#include "store/measurements.hpp"

namespace firedamp::store {

struct Run {
  RunNumber number = 0;
  std::string recorded_at;
  std::string as_of;
};

/// The profiles and incidents of one project and target. Write to it inside a Transaction, so that
/// a run is recorded whole or not at all.
class History {
 public:
  explicit History(const fs::path& file);

  Database& database() { return database_; }

  std::optional<Run> LatestRun();
  /// Oldest first: all the runs, and those that measured a node.
  std::vector<Run> Runs();
  std::vector<Run> RunsOf(const std::string& id);
  Run AddRun(const std::string& as_of);

  /// Why a run could not measure some nodes, by their ids.
  std::map<std::string, std::string> FailuresOf(RunNumber run);
  void NoteFailure(RunNumber run, const std::string& id, const std::string& why);
  /// Erases from the failures of earlier runs what may no longer be shown.
  void ScrubFailures();

  /// The columns that each node had when it was last described, whether or not it is watched.
  cause::ColumnNames ColumnNames();
  void NoteColumns(const cause::Node& node, const std::vector<std::string>& names);

  /// Stores what changed since the node's last run, and returns the node as Observe would. The
  /// buckets that `profile` did not scan are carried over. NoteColumns must have seen the node.
  cause::Observation Record(RunNumber run, const cause::Node& node,
                            profile::RelationProfile profile, const cause::Hold& hold);

  /// The node in `run`, beside its last earlier run. nullopt if `run` did not measure it.
  std::optional<cause::Observation> Observe(RunNumber run, const std::string& id,
                                            const cause::Hold& hold);
  /// The node's profile in `run`, with no slices. nullopt if `run` did not measure it.
  std::optional<profile::RelationProfile> Outline(RunNumber run, const std::string& id);
  /// As the last run that measured the node left it, without its segments. There must be one.
  profile::RelationProfile LatestProfile(const std::string& id);
  cause::Recipe RecipeAt(RunNumber run, const std::string& id);
  std::vector<Version> VersionsOf(const std::string& id, const std::string& column,
                                  profile::Bucket bucket);

  /// Forgets the runs from before `as_of`, but for each node's last two and any that `ledger`
  /// holds, and the nodes that are not in `graph` and were last measured before then.
  void Prune(const std::string& as_of, const cause::Graph& graph, const cause::IncidentLog& ledger);

 private:
  struct NodeRun;

  std::int64_t NumberOf(const std::string& id);
  std::optional<NodeRun> LastNodeRun(std::int64_t node, RunNumber up_to);
  std::optional<NodeRun> NodeRunIn(std::int64_t node, RunNumber run);
  /// Fills in all of `observation` but `current`, and returns the node as it stood in `plain`.
  profile::RelationProfile ReadBeside(std::int64_t node, const NodeRun& plain,
                                      const NodeRun& earlier, const cause::Hold& hold,
                                      cause::Observation& observation);
  /// What the node's runs before `run` saw of the youngest buckets, once `current` is filled in.
  drift::Triangle ReadTriangle(std::int64_t node, RunNumber run,
                               const cause::Observation& observation);
  void WriteNodeRun(std::int64_t node, RunNumber run, const cause::Recipe& recipe,
                    const profile::RelationProfile& profile, const drift::Habits& habits);

  Database database_;
};

}  // namespace firedamp::store
