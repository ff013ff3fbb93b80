#include "drift/segment_values.hpp"

#include <algorithm>

#include "drift/statistics.hpp"

namespace firedamp::drift {
namespace {

using profile::DividedSlice;
using profile::Part;
using profile::Sum;

constexpr std::int64_t kFewestInAPart = 4;
constexpr std::int64_t kFewestInTheRest = 10;
constexpr std::size_t kPeersForNoise = 28;
constexpr double kNearlyAllRows = 0.95;
constexpr double kLeastFactor = 1.45;
constexpr double kLeastFactorOfLength = 1.15;
constexpr double kFactorBeyondMix = 3;
constexpr double kFactorBeyondShape = 6;

// A rate, or the logarithm of a size, in some rows.
struct PartLevel {
  double value = NAN;
  double of = 0;         ///< How many rows it is taken from.
  double error = 0;      ///< Of a size: its standard error.
  double negatives = 0;  ///< Of a size: the share of the values that are below zero.

  double spread() const { return error * std::sqrt(of); }

  bool IsKnown() const { return of >= kFewestInAPart; }
};

struct PartShift {
  std::string value;
  PartLevel now;
  double expected = 0;
  double sureness = 0;  ///< In standard errors.
  Severity severity = Severity::kNone;

  double size() const { return now.value - expected; }
  double power() const { return size() * size() * now.of; }
};

double MedianLevel(const std::vector<PartLevel>& levels, std::size_t most) {
  std::vector<double> values;
  for (std::size_t at = 0; at < std::min(most, levels.size()); ++at)
    values.push_back(levels[at].value);
  return Median(std::move(values));
}

PartLevel GaugedLevel(const Gauge& gauge, std::int64_t rows, const profile::Sums& sums) {
  if (sums[gauge.sum] == profile::kNotSummed) return {};
  const auto total = static_cast<double>(sums[gauge.sum]);
  double of = gauge.sum == Sum::kNulls ? rows : rows - sums[Sum::kNulls];
  if (gauge.sum != Sum::kSize) return {gauge.counts_the_rest ? 1 - total / of : total / of, of};
  of -= sums[Sum::kZeros] + sums[Sum::kNonFinite];
  const double mean = total / of;
  const double error = std::sqrt(std::max(0.0, sums[Sum::kSizeSquared] / of - mean * mean) / of);
  if (gauge.metric == Metric::kTextLength) return {std::log(mean), of, error / mean};
  return {mean / profile::kStepsPerLog, of, error / profile::kStepsPerLog,
          sums[Sum::kNegatives] / of};
}

class DepartureFinder {
 public:
  DepartureFinder(const SegmentHistory& history, int column, const Gauge& gauge, double limit)
      : history_(history),
        column_(column),
        gauge_(gauge),
        limit_(limit),
        is_rate_(gauge.sum != Sum::kSize) {}

  std::optional<Departure> Find() const {
    const PartLevel whole = LevelOf(history_.now->whole);
    if (!whole.IsKnown() || (is_rate_ && whole.value == 0)) return std::nullopt;
    std::vector<PartShift> shifts;
    for (const auto& [value, part] : history_.now->by.at(history_.divider)) {
      if (const std::optional<PartShift> shift = ShiftOf(value)) shifts.push_back(*shift);
    }
    if (shifts.empty()) return std::nullopt;
    const PartShift lead = *std::ranges::max_element(shifts, {}, &PartShift::power);
    std::erase_if(shifts, [&](const PartShift& shift) { return shift.size() / lead.size() < 0.5; });
    if (shifts.size() > kMostValuesNamed) return std::nullopt;
    Departure found{{history_.divider}};
    double rows = 0;
    for (const PartShift& shift : shifts) {
      found.segment.values.push_back(shift.value);
      found.expected += shift.expected * shift.now.of;
      found.current += shift.now.value * shift.now.of;
      found.power += shift.power();
      found.severity = std::max(found.severity, shift.severity);
      rows += shift.now.of;
    }
    found.expected /= rows;
    found.current /= rows;
    // The other rows must have stayed, or else it is the whole table that changed.
    const double moved = found.current - found.expected;
    const double rest = ShiftOfRest(found.segment.values) / moved;
    const bool is_partial = is_rate_ && found.current < kNearlyAllRows;
    const bool is_confined = std::abs(rest) <= (is_partial ? 0.1 : 0.25);
    const bool explains = rest * (whole.of - rows) <= rows / 2;
    if (!is_confined || (found.severity == Severity::kNone && !explains)) return std::nullopt;
    if (is_rate_) return found;
    found.expected = std::exp(found.expected);
    found.current = std::exp(found.current);
    return found;
  }

 private:
  PartLevel LevelOf(const Part& part) const {
    return part.columns.empty() ? PartLevel()
                                : GaugedLevel(gauge_, part.rows, part.columns[column_]);
  }

  PartLevel LevelIn(const DividedSlice* slice, const std::string& value) const {
    const Part* part = history_.PartIn(slice, value);
    return part == nullptr ? PartLevel() : LevelOf(*part);
  }

  PartLevel LevelWithout(const DividedSlice& slice, const std::vector<std::string>& values) const {
    std::int64_t rows = slice.whole.rows;
    profile::Sums sums = slice.whole.columns[column_];
    for (const std::string& value : values) {
      const Part* part = history_.PartIn(&slice, value);
      if (part == nullptr || part->columns.empty()) continue;
      rows -= part->rows;
      for (std::size_t at = 0; at < profile::kSums; ++at) {
        if (sums.all[at] != profile::kNotSummed) sums.all[at] -= part->columns[column_].all[at];
      }
    }
    return GaugedLevel(gauge_, rows, sums);
  }

  // A new bucket is compared with the others as they first looked.
  const DividedSlice* LikeAged(const SegmentHistory::Peer& peer) const {
    return history_.before == nullptr ? peer.young : peer.settled;
  }

  std::vector<PartLevel> UsualWithout(const std::vector<std::string>& values) const {
    std::vector<PartLevel> levels;
    const auto add = [&](const DividedSlice& slice) {
      if (const PartLevel level = LevelWithout(slice, values); level.IsKnown())
        levels.push_back(level);
    };
    if (history_.before != nullptr) add(*history_.before);
    for (const SegmentHistory::Peer& peer : history_.peers) {
      if (levels.size() < kPeersForLevel) add(*LikeAged(peer));
    }
    return levels;
  }

  // NaN if the other rows are too few to tell, or could not have moved.
  double ShiftOfRest(const std::vector<std::string>& values) const {
    const PartLevel now = LevelWithout(*history_.now, values);
    const std::vector<PartLevel> usual = UsualWithout(values);
    if (now.of < kFewestInTheRest || usual.empty() || (is_rate_ && now.value > kNearlyAllRows))
      return NAN;
    const double from_nearest = now.value - usual[0].value;
    const double from_median = now.value - MedianLevel(usual, kPeersForLevel);
    return std::abs(from_nearest) < std::abs(from_median) ? from_nearest : from_median;
  }

  // The furthest that the part has gone in one direction. Something that happened only once, some
  // time ago, may have been a fault that nobody saw.
  double PrecedentOf(const std::string& value, double sign) const {
    double furthest = -INFINITY;
    double lone = -INFINITY;
    for (const SegmentHistory::Peer& peer : history_.peers) {
      double reach = -INFINITY;
      for (const DividedSlice* slice : {peer.settled, peer.young}) {
        if (const PartLevel level = LevelIn(slice, value); level.IsKnown())
          reach = std::max(reach, sign * level.value);
      }
      furthest = std::max(furthest, peer.MayRepeat() ? reach : std::min(reach, lone));
      lone = std::max(lone, reach);
    }
    if (const PartLevel own = LevelIn(history_.before, value); own.IsKnown())
      furthest = std::max(furthest, sign * own.value);
    return sign * furthest;
  }

  Severity SeverityOfRate(const PartShift& shift, const std::vector<PartLevel>& usual) const {
    const double rate = shift.now.value;
    const double precedent = PrecedentOf(shift.value, 1);
    const bool is_all = rate >= kNearlyAllRows && precedent <= 0.85 && shift.size() >= 0.25;
    const bool is_far = rate - precedent >= 0.2 && rate * shift.now.of >= 10 &&
                        shift.size() >= 5 * (precedent - shift.expected);
    // Young rows may lack what they gain later, and only earlier runs can tell.
    const bool may_fill_in = gauge_.sum == Sum::kNulls || gauge_.metric == Metric::kValueShare;
    if (gauge_.sum == Sum::kRare || (may_fill_in && !history_.shows_ageing) ||
        (!history_.now->closed && (!is_all || precedent > 0)) || (history_.is_special && !is_all) ||
        SurenessOfRate(shift, usual) < limit_) {
      return Severity::kNone;
    }
    return is_all ? Severity::kCritical : is_far ? Severity::kHigh : Severity::kNone;
  }

  static double SurenessOfRate(const PartShift& shift, const std::vector<PartLevel>& usual) {
    double part = 0.5;
    double of = 1;
    for (const PartLevel& level : usual) {
      part += level.value * level.of;
      of += level.of;
    }
    const double rate = std::max(shift.expected, part / of);
    return shift.now.value <= rate ? 0
                                   : BinomialDistance(std::llround(shift.now.value * shift.now.of),
                                                      std::llround(shift.now.of), rate);
  }

  // A change of unit keeps the signs, and the spread of the logarithms. A storm of delays does not.
  static bool KeepsShape(const PartLevel& now, const std::vector<PartLevel>& usual) {
    std::vector<double> spreads;
    std::vector<double> negatives;
    for (const PartLevel& level : usual) {
      spreads.push_back(level.spread());
      negatives.push_back(level.negatives);
    }
    const double chance = 1.5 / std::sqrt(now.of);
    return now.spread() <= (1.2 + 2 * chance) * Median(std::move(spreads)) + 0.05 &&
           std::abs(now.negatives - Median(std::move(negatives))) <= 0.15 + chance / 2;
  }

  Severity SeverityOfSize(const PartShift& shift, const std::vector<PartLevel>& usual) const {
    const double distance = std::abs(shift.size());
    const bool mix_may_differ = !history_.now->closed || history_.is_special;
    const double least = mix_may_differ                         ? kFactorBeyondMix
                         : gauge_.metric == Metric::kTextLength ? kLeastFactorOfLength
                                                                : kLeastFactor;
    const bool is_reshaped = gauge_.metric == Metric::kMeanValue && !KeepsShape(shift.now, usual);
    if (distance < std::log(is_reshaped ? kFactorBeyondShape : least)) return Severity::kNone;
    const double middle = MedianLevel(usual, kPeersForNoise);
    std::vector<double> errors;
    for (std::size_t at = 0; at < std::min(kPeersForNoise, usual.size()); ++at) {
      const double fewer_rows = std::max(1.0, usual[at].of / shift.now.of);
      errors.push_back(std::abs(usual[at].value - middle) * std::sqrt(fewer_rows));
    }
    // The first term of Student's correction for a deviation that is itself an estimate.
    const double widening = 1 + (limit_ * limit_ + 1) / (2.0 * errors.size());
    const double deviation = Median(std::move(errors)) / 0.6745;
    const double sign = std::copysign(1, shift.size());
    if (distance < limit_ * widening * deviation ||
        sign * (shift.now.value - PrecedentOf(shift.value, sign)) < distance / 2) {
      return Severity::kNone;
    }
    return distance >= std::log(kFactorBeyondMix) ? Severity::kCritical : Severity::kHigh;
  }

  // nullopt unless the part moved by more than chance.
  std::optional<PartShift> ShiftOf(const std::string& value) const {
    PartShift shift{value, LevelIn(history_.now, value)};
    if (!shift.now.IsKnown() || (is_rate_ && shift.now.value == 0)) return std::nullopt;
    const PartLevel own = LevelIn(history_.before, value);
    if (own.value == shift.now.value) return std::nullopt;
    std::vector<PartLevel> usual;
    for (const SegmentHistory::Peer& peer : history_.peers) {
      if (usual.size() == kPeersForNoise) break;
      if (const PartLevel level = LevelIn(LikeAged(peer), value); level.IsKnown())
        usual.push_back(level);
    }
    const bool has_past = usual.size() >= kFewestPeers;
    // A value with no past, such as a new release of an app, should look like the others.
    if (usual.empty() && !own.IsKnown()) usual = UsualWithout({value});
    if (usual.empty() && own.IsKnown()) usual = {own};
    shift.expected = own.IsKnown() ? own.value : MedianLevel(usual, kPeersForLevel);
    if (usual.empty() || std::abs(shift.size()) < 0.01) return std::nullopt;
    // A rewrite that leaves the spread as it was has moved every value.
    const bool moved_as_one =
        own.of == shift.now.of && std::abs(own.error - shift.now.error) <= 0.02 * own.error;
    shift.sureness = is_rate_ ? SurenessOfRate(shift, own.IsKnown() ? std::vector{own} : usual)
                     : moved_as_one ? INFINITY
                                    : std::abs(shift.size()) / shift.now.error;
    if (shift.sureness < kBeyondChance) return std::nullopt;
    if (has_past)
      shift.severity = is_rate_ ? SeverityOfRate(shift, usual) : SeverityOfSize(shift, usual);
    return shift;
  }

  const SegmentHistory& history_;
  int column_;
  const Gauge& gauge_;
  double limit_;
  bool is_rate_;
};

}  // namespace

std::vector<Gauge> GaugesOf(profile::Kind kind) {
  using enum Metric;
  std::vector<Gauge> gauges = {{kNullRate, Sum::kNulls}};
  if (profile::IsNumber(kind)) {
    gauges.insert(gauges.end(), {{kZeroRate, Sum::kZeros},
                                 {kNegativeRate, Sum::kNegatives},
                                 {kNonFiniteRate, Sum::kNonFinite},
                                 {kMeanValue, Sum::kSize},
                                 {kNewValue, Sum::kRare}});
  } else if (kind == profile::Kind::kText) {
    gauges.insert(gauges.end(), {{kZeroRate, Sum::kZeros},
                                 {kTextLength, Sum::kSize},
                                 {kUpperRate, Sum::kUpper},
                                 {kUpperRate, Sum::kUpper, true},
                                 {kLowerRate, Sum::kLower},
                                 {kLowerRate, Sum::kLower, true},
                                 {kPaddedRate, Sum::kPadded},
                                 {kNewValue, Sum::kRare}});
  } else if (kind == profile::Kind::kBoolean) {
    gauges.insert(gauges.end(), {{kValueShare, Sum::kZeros, false, "false"},
                                 {kValueShare, Sum::kZeros, true, "true"}});
  }
  return gauges;
}

double ReadGauge(const Gauge& gauge, std::int64_t rows, const profile::Sums& sums) {
  const double level = GaugedLevel(gauge, rows, sums).value;
  return gauge.sum == Sum::kSize ? std::exp(level) : level;
}

std::optional<Departure> FindDeparture(const SegmentHistory& history, int column,
                                       const Gauge& gauge, double limit) {
  std::optional<Departure> found = DepartureFinder(history, column, gauge, limit).Find();
  if (found && gauge.counts_the_rest && gauge.metric != Metric::kValueShare) {
    found->expected = 1 - found->expected;
    found->current = 1 - found->current;
  }
  return found;
}

}  // namespace firedamp::drift
