#pragma once

#include <functional>
#include <map>

#include "faults/change.hpp"
#include "hunt/result_cache.hpp"
#include "replay/replay.hpp"

namespace firedamp::hunt {

/// The numbers of the first three rows that meet a condition, any of `preferred` before the rest.
std::vector<std::int64_t> FirstRows(warehouse::Connection& connection, const faults::Table& table,
                                    const std::string& condition,
                                    const std::vector<std::int64_t>& preferred = {});

/// The models that change when the rows numbered from `first` to `last` are taken away.
using ModelsReached =
    std::function<std::set<replay::UnitId>(std::int64_t first, std::int64_t last)>;

/// Up to three of `rows` rows, in order, that each reach as many models as one row can. It takes
/// few probes where most rows do, and a logarithmic number where few do.
std::vector<std::int64_t> FindReachingRows(std::int64_t rows, const ModelsReached& reach);

/// Chooses rows of one input that its models do not filter out, since damage to others says
/// nothing.
class ReachingRows {
 public:
  ReachingRows(replay::Replay& replay, int worker, replay::UnitId input, ResultCache& cache);

  std::vector<std::int64_t> Choose(const std::string& condition);

 private:
  std::vector<std::int64_t> Search(const std::string& condition);

  faults::Table table_;
  replay::Replay& replay_;
  int worker_;
  ResultCache& cache_;
  std::set<replay::UnitId> horizon_;
  std::string key_;
};

}  // namespace firedamp::hunt
