#pragma once

#include "hunt/experiment.hpp"
#include "hunt/result_cache.hpp"

namespace firedamp::hunt {

/// The last trial of each corruption, with the keys that the units had then. After an edit, what it
/// showed still holds for every unit whose key is the same.
class EarlierTrials {
 public:
  EarlierTrials(const replay::Pipeline& pipeline, ResultCache& cache);

  /// `corruption` stands for the change and its input, and for nothing downstream. For one thread.
  Settled Find(const std::string& corruption);

  /// Keeps only a first run that replay finished, and in which nothing failed. Safe from any
  /// thread.
  void Keep(const std::string& corruption, const Experiment& experiment);

 private:
  std::set<replay::UnitId> UnitsWith(const Json& keys) const;

  const replay::Pipeline& pipeline_;
  ResultCache& cache_;
  std::map<std::string, replay::UnitId> by_key_;
  std::string version_;
  std::map<std::string, std::set<replay::UnitId>> unchanged_;  ///< By version.
};

}  // namespace firedamp::hunt
