#pragma once

#include <memory>
#include <vector>

#include "profile/profile.hpp"
#include "profile/spill.hpp"
#include "warehouse/arrow.hpp"

namespace firedamp::profile {

/// What every column needs to know about the rows of one batch.
struct RowContext {
  std::vector<std::uint32_t> groups;   ///< Each row's bucket, numbered in order of appearance.
  std::vector<std::uint64_t> anchors;  ///< A hash of each row's first column.
  std::size_t group_count = 0;         ///< So far.
  bool one_group = false;
};

/// Measures one column for every group of rows at once. For one thread at a time.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  virtual void Add(const ArrowArray& column, const RowContext& rows) = 0;

  /// A hash of each value. Unlike the rest, safe to call while another thread adds.
  virtual std::vector<std::uint64_t> Hashes(const ArrowArray& column) const = 0;

  /// Takes the number of rows in each group. Returns each group's metrics, then the whole's.
  virtual std::vector<ColumnStats> Finish(const std::vector<std::int64_t>& rows) = 0;
};

/// `format` is Arrow's. Throws Error for a type that should have been cast to text.
std::unique_ptr<Accumulator> MakeAccumulator(std::string_view format, const Column& column,
                                             std::size_t table_bytes, Spill& spill);

/// The stored units in one second, for the Arrow format of a timestamp.
std::int64_t UnitsPerSecond(std::string_view format);

}  // namespace firedamp::profile
