#include "drift/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "drift/statistics.hpp"

namespace firedamp::drift {
namespace {

constexpr std::size_t kLevelSpan = 7;
constexpr std::size_t kSlopeSpan = 14;
constexpr std::size_t kSeasonSpan = 5;
constexpr std::size_t kFewestErrors = 5;

template <typename Value>
std::vector<Value> LastOf(const std::vector<Value>& values, std::size_t count) {
  return {values.end() - std::min(count, values.size()), values.end()};
}

}  // namespace

double Forecaster::SeasonalBase() const {
  std::vector<double> alike;
  for (int at = static_cast<int>(values_.size()) - period_;
       period_ > 1 && at >= 0 && alike.size() < kSeasonSpan; at -= period_) {
    if (!std::isnan(values_[at])) alike.push_back(values_[at]);
  }
  return Median(std::move(alike));
}

Forecaster::Predictions Forecaster::Predict() const {
  const double slope = slopes_.size() < 2 ? NAN : Median(LastOf(slopes_, kSlopeSpan));
  std::vector<double> recent;
  std::vector<double> projected;
  for (const int at : LastOf(known_, kLevelSpan)) {
    recent.push_back(values_[at]);
    if (!std::isnan(slope)) projected.push_back(values_[at] + slope * (values_.size() - at));
  }
  const double offset = offsets_.size() < 3 ? 0 : Median(LastOf(offsets_, kLevelSpan));
  return {Median(std::move(recent)), Median(std::move(projected)), SeasonalBase() + offset};
}

std::optional<Expectation> Forecaster::Expect(double rarity) const {
  const Predictions predictions = Predict();
  std::array<std::vector<double>, kMethods> errors;
  int best = kLevel;
  for (int method = kLevel; method < kMethods; ++method) {
    double own = 0;
    double rival = 0;
    for (const Predictions& error : errors_) {
      if (std::isnan(error[method])) continue;
      errors[method].push_back(error[method]);
      if (std::isnan(error[best])) continue;
      own += error[method];
      rival += error[best];
    }
    // The simpler method stays unless it is clearly worse.
    const bool usable = !std::isnan(predictions[method]) && errors[method].size() >= kFewestErrors;
    if (usable && own < 0.9 * rival) best = method;
  }
  if (errors[best].size() < kFewestErrors) return std::nullopt;
  return Expectation{predictions[best], ErrorLimit(std::move(errors[best]), rarity),
                     precedents_[best]};
}

Forecaster::Predictions Forecaster::ErrorsFor(double value) {
  Predictions errors = Predict();
  for (int method = kLevel; method < kMethods; ++method) {
    errors[method] = std::abs(value - errors[method]);
    widest_[method] = std::fmax(widest_[method], errors[method]);
  }
  return errors;
}

void Forecaster::PassOver(double value) {
  ErrorsFor(value);
  values_.push_back(NAN);
}

void Forecaster::Observe(double value) {
  const int at = static_cast<int>(values_.size());
  if (!std::isnan(value)) {
    errors_.push_back(ErrorsFor(value));
    precedents_ = widest_;
    if (const double base = SeasonalBase(); !std::isnan(base)) offsets_.push_back(value - base);
    if (!known_.empty()) {
      const int from = known_[known_.size() - std::min(known_.size(), kLevelSpan)];
      slopes_.push_back((value - values_[from]) / (at - from));
    }
    known_.push_back(at);
  }
  values_.push_back(value);
}

}  // namespace firedamp::drift
