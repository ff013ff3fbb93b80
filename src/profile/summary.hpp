#pragma once

#include <algorithm>

#include "profile/codecs.hpp"
#include "profile/profile.hpp"

namespace firedamp::profile {

/// Turns distinct values, given in order of key with their counts, into metrics. That order is why
/// the sums do not depend on the order of the rows.
class Summary {
 public:
  /// `finite` is the sum of the counts of the finite values to come.
  explicit Summary(std::int64_t finite) : finite_(finite) {}

  void Add(const Decoded& value, std::uint64_t hash, std::int64_t count) {
    ++stats_.distinct;
    stats_.fingerprint += hash * static_cast<std::uint64_t>(count);
    if (!std::isfinite(value.number)) {
      stats_.non_finite += count;
      return;
    }
    if (seen_ == 0) origin_ = stats_.min = stats_.max = value.number;
    seen_ += count;
    stats_.min = std::min(stats_.min, value.number);
    stats_.max = std::max(stats_.max, value.number);
    // Measured from the first value, so that a constant column has exactly that mean.
    const long double distance = static_cast<long double>(value.number) - origin_;
    sum_ += distance * count;
    squares_ += distance * distance * count;
    stats_.zeros += value.number == 0 ? count : 0;
    stats_.negatives += value.number < 0 ? count : 0;
    stats_.fractions += value.fraction ? count : 0;
    stats_.upper += value.upper ? count : 0;
    stats_.lower += value.lower ? count : 0;
    stats_.padded += value.padded ? count : 0;
    while (quantile_ < kPercentiles.size() && seen_ * 100 >= kPercentiles[quantile_] * finite_) {
      stats_.quantiles[quantile_++] = value.number;
    }
  }

  /// With only the metrics that a column of this kind has.
  ColumnStats Finish(Kind kind) const {
    if (kind == Kind::kOpaque) {
      return {.distinct = stats_.distinct, .fingerprint = stats_.fingerprint};
    }
    ColumnStats stats = stats_;
    if (seen_ > 0) {
      const long double mean = sum_ / seen_;
      stats.mean = static_cast<double>(origin_ + mean);
      stats.deviation =
          static_cast<double>(std::sqrt(std::max(0.0L, squares_ / seen_ - mean * mean)));
    }
    if (kind == Kind::kText || kind == Kind::kBoolean) stats.quantiles.fill(NAN);
    if (!IsNumber(kind)) stats.negatives = stats.fractions = 0;
    if (!IsNumber(kind) && kind != Kind::kText) stats.zeros = 0;
    return stats;
  }

 private:
  ColumnStats stats_;
  std::int64_t finite_;
  std::int64_t seen_ = 0;
  std::size_t quantile_ = 0;
  double origin_ = 0;
  long double sum_ = 0;
  long double squares_ = 0;
};

}  // namespace firedamp::profile
