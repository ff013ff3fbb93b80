#pragma once

#include <mutex>

#include "replay/fingerprint.hpp"
#include "replay/materialization.hpp"
#include "replay/repair.hpp"
#include "replay/trial.hpp"
#include "sandbox/containment.hpp"
#include "warehouse/deadline.hpp"

namespace firedamp::replay {

inline constexpr std::int64_t kRowsNotWorthCopying = 20'000;

/// How many rows a model may have in a trial, given its `usual` number.
std::int64_t RowsAllowed(double usual);

/// How long a statement on a unit may take in a trial. 0, given or returned, is for ever.
double SecondsAllowed(const Unit& unit, double least_seconds);

/// The fingerprints of clean relations, each taken when first needed. Shared by all workers.
class CleanFingerprints {
 public:
  const Fingerprint& Of(const Unit& unit, const warehouse::Engine& engine,
                        warehouse::Connection& connection);

  /// Before any worker starts.
  void Note(const Unit& unit, Fingerprint print) { taken_[unit.id] = std::move(print); }

 private:
  std::mutex mutex_;
  std::map<std::string, Fingerprint> taken_;
};

/// Rebuilds what is downstream of a change, from dbt's compiled SQL, and runs the tests that can
/// see it. For one thread. A SqlError that escapes means that the engine could not work at all.
class Replayer {
 public:
  /// A statement gets `least_seconds`, or longer if it was slow on clean data. 0 is no limit.
  Replayer(const Pipeline& pipeline, const warehouse::Engine& engine,
           std::unique_ptr<sandbox::Scratch> scratch, CleanFingerprints& clean,
           double least_seconds);

  Trial Run(const Request& request);

  /// Where the last Run left a unit's rows: its clean relation, unless that run rebuilt it.
  std::string RelationOf(UnitId unit) const;

  /// The steps of a run, for building the clean data. They read the parents' RelationOf, and throw
  /// SqlError if the engine refuses them.
  std::string Build(UnitId model, double seed, std::int64_t most_rows = 0);
  TestStatus Test(UnitId test, double seed);
  /// A view's rows as a table. nullopt if they are too many, or if some value cannot be computed:
  /// a view fails only those who read that value.
  std::optional<std::string> Store(UnitId view, double seed);

  sandbox::Scratch& scratch() { return *scratch_; }
  warehouse::Connection& connection() { return scratch_->connection(); }

 private:
  struct State;

  void Step(UnitId id, State& state);
  bool IsRepaired(State& state);
  void Apply(const Edit& edit, State& state);
  void CheckRawConstraints(State& state);
  void RunAgain(UnitId id, State& state);
  void CheckConstraints(const Unit& model, const std::string& relation);
  void Rebuild(UnitId id, const Damage& possible, State& state);
  std::int64_t MostRows(const Unit& model, const Damage& possible, const State& state) const;
  bool CompilesAsOnCleanData(const Unit& unit);
  bool IsMuchRead(UnitId id, const State& state) const;
  Damage Measure(UnitId id, const Damage& possible);
  std::string Prepare(const Unit& unit, const SqlTemplate& sql, double seed);
  std::optional<std::string> PutTableUnder(std::int64_t limit, const Place& place,
                                           const std::string& select);

  const Pipeline& pipeline_;
  const warehouse::Engine& engine_;
  std::unique_ptr<sandbox::Scratch> scratch_;
  CleanFingerprints& clean_;
  double least_seconds_;
  double patience_ = 1;
  warehouse::Deadline deadline_;
  std::map<UnitId, std::string> rebuilt_;
  CleanValues clean_values_;
};

}  // namespace firedamp::replay
