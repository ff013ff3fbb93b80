#pragma once

#include <array>
#include <optional>
#include <vector>

namespace firedamp::drift {

struct Expectation {
  double value = 0;
  double limit = 0;  ///< A value further away than this is unusual.
  /// The furthest that any earlier value has strayed, of those after which the series recovered.
  double precedent = 0;
};

/// Predicts each value of a series from those before it, in three ways: a level, a level with a
/// trend, and a seasonal pattern on a moving level. It trusts the one that has erred least, and
/// learns the noise from that one's past errors, none of which saw the value that it predicted.
class Forecaster {
 public:
  /// The pattern repeats after `period` values; 1 means that there is none.
  explicit Forecaster(int period) : period_(period) {}

  /// For the next value. `rarity` is how often an ordinary value may pass the limit. nullopt until
  /// there are enough errors to learn from.
  std::optional<Expectation> Expect(double rarity) const;

  /// NaN stands for a value that is missing.
  void Observe(double value);

  /// For a value that must not be learned from. It can still be a precedent.
  void PassOver(double value);

 private:
  enum Method { kLevel, kTrend, kSeason, kMethods };
  using Predictions = std::array<double, kMethods>;

  double SeasonalBase() const;
  Predictions Predict() const;
  Predictions ErrorsFor(double value);

  int period_;
  std::vector<double> values_;
  std::vector<int> known_;       ///< The positions of the values that are not NaN.
  std::vector<double> offsets_;  ///< Of known values from their seasonal base.
  std::vector<double> slopes_;
  std::vector<Predictions> errors_;  ///< Absolute.
  Predictions widest_ = {};          ///< The greatest errors so far, on values passed over too.
  Predictions precedents_ = {};      ///< The same, as of the last value that was learned from.
};

}  // namespace firedamp::drift
