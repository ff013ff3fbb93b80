#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/session.hpp"
#include "cause/graph.hpp"
#include "config/config.hpp"
#include "store/history.hpp"

namespace firedamp::app {

/// What the commands that watch a warehouse share: the project as the user's last dbt run left it,
/// the configuration, and the history of the target.
class Watch {
 public:
  Watch(const Context& context, const ProjectOptions& options);

  Session& session() { return session_; }
  config::Config& config() { return config_; }
  const dbt::Manifest& manifest() const { return manifest_; }

  /// The stored sources, seeds, snapshots and models, parents first.
  std::vector<const dbt::Node*> StoredNodes() const;
  bool IsWatched(const dbt::Node& node) const;
  /// Whether --select and --exclude leave the node in this run.
  bool IsSelected(const dbt::Node& node);

  /// The stored node with this name, `source.table` or id. Throws Error for none, or for several.
  const dbt::Node& NodeNamed(const std::string& name) const;

  /// With column lineage, for which the project is compiled in a copy if dbt left no SQL.
  cause::Graph BuildGraph(const cause::ColumnNames& columns);

  /// Created on first use. Keeps other runs of Firedamp out for as long as this lives.
  store::History& history();
  bool HasHistory() { return fs::exists(HistoryFile()); }
  /// Throws Error if no run has been recorded.
  store::Run LatestRun();

 private:
  fs::path HistoryFile();

  Session session_;
  config::Config config_;
  dbt::Manifest manifest_;
  std::optional<std::set<std::string>> selected_;
  std::optional<FileLock> lock_;
  std::optional<store::History> history_;
};

}  // namespace firedamp::app
