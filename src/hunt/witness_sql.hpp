#pragma once

#include "config/config.hpp"
#include "hunt/input_changes.hpp"
#include "hunt/results.hpp"
#include "replay/replay.hpp"

namespace firedamp::hunt {

/// Writes changes as statements that a user can run on the raw tables. For one worker.
class WitnessWriter {
 public:
  WitnessWriter(replay::Replay& replay, int worker, const config::Config& config)
      : replay_(replay), worker_(worker), config_(config) {}

  /// How many rows they add, change or remove.
  std::int64_t CountRows(const InputChanges& changes);

  /// Whether a value that they set may have been taken from a masked one.
  bool MayRevealMasked(const InputChanges& changes);

  /// Unless the values are known to be safe, it has no SQL if they MayRevealMasked.
  Witness Write(const InputChanges& changes, std::string story, bool are_values_safe);

 private:
  const std::set<std::string>& MaskedIn(replay::UnitId input);
  std::string NameOf(replay::UnitId input) const;
  std::string ConditionFor(replay::UnitId input, const std::string& row);
  std::optional<Changes> WithoutRowNumbers(replay::UnitId input, const Changes& changes);
  std::string Statements(replay::UnitId input, const Changes& changes);
  warehouse::Connection& connection() { return replay_.connection(worker_); }

  replay::Replay& replay_;
  int worker_;
  const config::Config& config_;
  std::map<replay::UnitId, std::set<std::string>> masked_;
  std::map<std::string, std::int64_t> counts_;
  std::map<std::pair<replay::UnitId, std::string>, std::string> conditions_;
};

}  // namespace firedamp::hunt
