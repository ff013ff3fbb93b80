#include "cause/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cause/conversions.hpp"
#include "cause/segments.hpp"
#include "core/text.hpp"
#include "drift/columns.hpp"
#include "drift/compare.hpp"

namespace firedamp::cause {
namespace {

using drift::Metric;
using profile::ColumnStats;
using Finding = std::optional<Diagnosis>;

std::string Quoted(const std::string& value) { return "'" + OneLine(value, 40) + "'"; }

const drift::Signal* SignalOn(const Comparison& comparison, Metric metric) {
  const auto found =
      std::find_if(comparison.signals.begin(), comparison.signals.end(),
                   [&](const drift::Signal* signal) { return signal->metric == metric; });
  return found == comparison.signals.end() ? nullptr : *found;
}

bool Near(double value, double target, double tolerance) {
  return std::abs(value - target) <= tolerance * std::abs(target);
}

Finding SchemaChange(const Comparison& comparison) {
  for (const drift::Signal* signal : comparison.signals) {
    if (!drift::IsSchemaChange(signal->metric)) continue;
    return Diagnosis{"schema_change",
                     fmt::format("The column {} was {}; check that what reads it expects this.",
                                 comparison.column, Describe(*signal))};
  }
  return std::nullopt;
}

Diagnosis OfRows(const Comparison& comparison) {
  if (const drift::Signal* stale = SignalOn(comparison, Metric::kFreshness)) {
    if (std::isnan(stale->Headline().second.current))
      return {"stopped_feed", "It has no row that counts as loaded; check the job that loads it."};
    return {"stopped_feed",
            fmt::format("No rows have arrived for {:.0f} hours; check the job that loads them.",
                        stale->Headline().second.current)};
  }
  double was = comparison.before == nullptr ? 0 : comparison.before->rows;
  const double now = comparison.after == nullptr ? 0 : comparison.after->rows;
  if (const drift::Signal* signal = SignalOn(comparison, Metric::kRowCount);
      signal != nullptr && !comparison.exact) {
    was = signal->Headline().second.baseline;
  }
  const std::string counts =
      fmt::format("{} where there {} {}", Figure(now), comparison.exact ? "were" : "are usually",
                  Figure(std::round(was)));
  if (now < was) {
    return {"lost_rows",
            fmt::format("{} of the rows are missing ({}); look for a partial load or a new filter.",
                        Percent(1 - now / was), counts)};
  }
  const bool comparable = comparison.before != nullptr && comparison.after != nullptr;
  bool repeats =
      comparable && comparison.exact && drift::GrewByCopies(*comparison.before, *comparison.after);
  if (comparable && !repeats) {
    // Copies bring no new values, so the most varied column falls behind the rows.
    const auto variety = [](const profile::Slice& slice) {
      std::int64_t most = 0;
      for (const ColumnStats& stats : slice.columns) most = std::max(most, stats.distinct);
      return static_cast<double>(most);
    };
    const double per_row = variety(*comparison.before) / comparison.before->rows;
    repeats = comparison.exact ? variety(*comparison.after) == variety(*comparison.before)
                               : variety(*comparison.after) < 0.6 * per_row * now &&
                                     (per_row == 1 || Near(now, 2 * was, 0.1));
  }
  if (repeats) {
    return {"doubled_rows",
            fmt::format("Rows are repeated ({}); look for a load that ran twice or a join "
                        "that fans out.",
                        counts)};
  }
  return {
      "unknown",
      fmt::format("There are more rows ({}), for a reason that the numbers do not show.", counts)};
}

// Rules that compare one column's two sets of metrics.
class ColumnRules {
 public:
  explicit ColumnRules(const Comparison& comparison)
      : comparison_(comparison),
        was_(comparison.before->columns[comparison.index]),
        now_(comparison.after->columns[comparison.index]) {}

  Finding FirstThatFits() const {
    for (const auto rule :
         {&ColumnRules::MissingValues, &ColumnRules::Respelling, &ColumnRules::TimeShift,
          &ColumnRules::LostPrecision, &ColumnRules::UnitChange, &ColumnRules::NewCode,
          &ColumnRules::OneValue}) {
      if (Finding finding = (this->*rule)()) return finding;
    }
    return std::nullopt;
  }

 private:
  double Rise(Metric rate) const {
    return drift::RateIn(*comparison_.after, comparison_.index, rate).value() -
           drift::RateIn(*comparison_.before, comparison_.index, rate).value();
  }

  bool Shows(Metric metric) const { return SignalOn(comparison_, metric) != nullptr; }

  Finding MissingValues() const {
    const bool only_nulls = comparison_.exact && comparison_.signals.empty();
    if (!(Rise(Metric::kNullRate) > 0) || !(Shows(Metric::kNullRate) || only_nulls))
      return std::nullopt;
    const double rate =
        drift::RateIn(*comparison_.after, comparison_.index, Metric::kNullRate).value();
    return Diagnosis{
        "missing_values",
        fmt::format("{} {}: it is NULL in {} of rows, up from {}; check what fills it.",
                    comparison_.column, rate == 1 ? "stopped arriving" : "partly stopped arriving",
                    Percent(rate), Percent(rate - Rise(Metric::kNullRate)))};
  }

  Finding Respelling() const {
    if (comparison_.kind != profile::Kind::kText) return std::nullopt;
    const auto respelled = [&](bool is_case, const std::string& example) {
      return Diagnosis{
          is_case ? "case_change" : "whitespace_change",
          fmt::format("{} changed its {}{}; joins and filters on it will miss.", comparison_.column,
                      is_case ? "letter case" : "leading or trailing spaces", example)};
    };
    for (const auto& [value, count] : now_.values) {
      for (const auto& [old, old_count] : was_.values) {
        if (was_.CountOf(value) > 0 || Lower(Trim(old)) != Lower(Trim(value))) continue;
        return respelled(Trim(old) != Trim(value), fmt::format(" ('{}' is now '{}')", old, value));
      }
    }
    if (Shows(Metric::kPaddedRate)) return respelled(false, "");
    const bool recased = Shows(Metric::kUpperRate) || Shows(Metric::kLowerRate);
    if (recased && Near(now_.mean, was_.mean, comparison_.exact ? 1e-9 : 0.05))
      return respelled(true, "");
    return std::nullopt;
  }

  Finding TimeShift() const {
    const drift::Signal* signal = SignalOn(comparison_, Metric::kTimeShift);
    if (comparison_.kind != profile::Kind::kTime) return std::nullopt;
    double hours = comparison_.exact ? drift::WholeHours(now_.mean - was_.mean) : 0;
    if (signal != nullptr)
      hours = signal->Headline().second.current - signal->Headline().second.baseline;
    const auto whole = static_cast<std::int64_t>(std::abs(std::round(hours)));
    if (whole == 0 || std::abs(hours - std::round(hours)) > 0.15) return std::nullopt;
    return Diagnosis{
        "time_shift",
        fmt::format("{} moved {} {}; look for a change of {}.", comparison_.column,
                    whole % 24 == 0 ? Count(whole / 24, "day") : Count(whole, "hour"),
                    hours > 0 ? "later" : "earlier", whole < 24 ? "time zone" : "date arithmetic")};
  }

  Finding LostPrecision() const {
    if (!profile::IsNumber(comparison_.kind) || now_.distinct >= was_.distinct) return std::nullopt;
    const bool same_spread = Near(now_.deviation, was_.deviation, comparison_.exact ? 0.1 : 0.3);
    const bool made_whole =
        was_.fractions > 0 && now_.fractions == 0 &&
        std::abs(now_.mean - was_.mean) <= 1 + (comparison_.exact ? 0 : was_.deviation / 4);
    const bool coarser = 3 * now_.distinct < was_.distinct && same_spread &&
                         std::abs(now_.mean - was_.mean) < was_.deviation / 4;
    if (!(made_whole && (now_.distinct > 1 || was_.max - was_.min < 2)) && !coarser)
      return std::nullopt;
    return Diagnosis{"lost_precision",
                     fmt::format("{} lost precision ({} distinct values where there were {}{}); "
                                 "look for rounding or a cast.",
                                 comparison_.column, Thousands(now_.distinct),
                                 Thousands(was_.distinct), made_whole ? ", all whole" : "")};
  }

  // The factor by which the whole distribution was stretched, or NaN.
  double Factor() const {
    const drift::Signal* signal = SignalOn(comparison_, Metric::kMeanValue);
    if (!comparison_.exact && signal == nullptr) return NAN;
    double factor = now_.mean / was_.mean;
    if (!comparison_.exact)
      factor = signal->Headline().second.current / signal->Headline().second.baseline;
    // Rounding blurs a rewrite a little, and two different days differ a lot more.
    const double tolerance = std::min(comparison_.exact ? 0.02 : 0.12, std::abs(factor - 1) / 2);
    if (comparison_.exact && !Near(now_.deviation, std::abs(factor) * was_.deviation, tolerance))
      return NAN;
    int agreeing = 0;
    for (std::size_t i = 1; i < profile::kPercentiles.size(); ++i) {
      const double scaled =
          factor * was_.quantiles[factor > 0 ? i : profile::kPercentiles.size() - 1 - i];
      agreeing += Near(now_.quantiles[i], scaled, tolerance) ? 1 : 0;
    }
    const bool masked = std::isnan(now_.median());
    return agreeing >= 3 || (masked && comparison_.exact) ? factor : NAN;
  }

  Finding UnitChange() const {
    if (!profile::IsNumber(comparison_.kind)) return std::nullopt;
    const auto found = [&](const std::string& how) {
      return Diagnosis{"unit_change", fmt::format("{} {}; check its unit where it is produced.",
                                                  comparison_.column, how)};
    };
    for (const auto& [celsius, fahrenheit] : {std::pair{&was_, &now_}, std::pair{&now_, &was_}}) {
      if (comparison_.exact && celsius->deviation > 0 &&
          Near(fahrenheit->deviation, 1.8 * celsius->deviation, 0.01) &&
          std::abs(fahrenheit->mean - 1.8 * celsius->mean - 32) < 0.5) {
        return found(celsius == &was_ ? "went from Celsius to Fahrenheit"
                                      : "went from Fahrenheit to Celsius");
      }
    }
    const double factor = Factor();
    if (!std::isfinite(factor) || factor == 0 || Near(factor, 1, 1e-3)) return std::nullopt;
    const std::string conversion =
        ConversionLike(comparison_.column, factor, comparison_.exact ? 0.005 : 0.04);
    // Any change of a single value is a multiplication by something.
    if (was_.distinct < 2 && conversion.empty()) return std::nullopt;
    return found(fmt::format("was multiplied by {}{}, {}", comparison_.exact ? "" : "about ",
                             Figure(factor),
                             conversion.empty() ? "which is no common conversion"
                                                : "as in a change from " + conversion));
  }

  Finding NewCode() const {
    std::vector<std::string> values;
    double share = 0;
    for (const drift::Signal* signal : comparison_.signals) {
      if (signal->metric != Metric::kNewValue) continue;
      values.push_back(Quoted(signal->value));
      share += signal->Headline().second.current;
    }
    if (values.empty() || comparison_.kind == profile::Kind::kBoolean) return std::nullopt;
    return Diagnosis{"new_code",
                     fmt::format("{} has {} never seen before ({}) in {} of rows; check the "
                                 "mappings and filters that read it.",
                                 comparison_.column, values.size() == 1 ? "a value" : "values",
                                 ListSome(values, 3), Percent(std::min(share, 1.0)))};
  }

  Finding OneValue() const {
    const bool has_collapsed =
        now_.distinct == 1 && was_.distinct > 2 &&
        comparison_.after->Filled(comparison_.index) >= drift::kRowsToMissACode;
    if (!has_collapsed) return std::nullopt;
    return Diagnosis{"missing_values",
                     fmt::format("{} holds one value where it held {}; look for a default that "
                                 "took their place.",
                                 comparison_.column, Thousands(was_.distinct))};
  }

  const Comparison& comparison_;
  const ColumnStats& was_;
  const ColumnStats& now_;
};

}  // namespace

std::string Percent(double share) { return fmt::format("{:.3g}%", 100 * share); }

std::string Figure(double number) {
  if (std::abs(number) >= 1000 && std::abs(number) < 1e15) return Thousands(std::llround(number));
  return fmt::format("{:.4g}", number);
}

std::string Describe(const drift::Signal& signal) {
  if (signal.segment) {
    drift::Signal plain = signal;
    plain.segment.reset();
    const bool is_mean = signal.metric == Metric::kMeanValue;
    return (is_mean ? "geometric " : "") + Describe(plain) + " where " + Describe(*signal.segment);
  }
  const drift::Reading reading = signal.Headline().second;
  const auto figure = [&](double number) {
    return drift::IsRate(signal.metric) ? Percent(number) : Figure(number);
  };
  switch (signal.metric) {
    case Metric::kColumnAdded:
      return "added, as " + signal.value;
    case Metric::kColumnDropped:
      return "dropped";
    case Metric::kColumnRetyped:
      return "retyped: " + signal.value;
    case Metric::kFreshness:
      if (std::isnan(reading.current))
        return fmt::format("no row with a load time, where one is due every {:.3g} hours",
                           reading.baseline);
      return fmt::format("no rows for {:.0f} hours, where {:.0f} are allowed", reading.current,
                         reading.baseline);
    case Metric::kStoppedUpdates:
      return fmt::format("no row updated, where at least {} are on such a day",
                         Figure(std::round(reading.baseline)));
    case Metric::kTimeShift:
      return fmt::format("moved by {:+.3g} hours", reading.current - reading.baseline);
    case Metric::kVanishedDay:
      return fmt::format("all {} gone", Count(std::llround(reading.baseline), "row"));
    case Metric::kNewValue:
      if (signal.value.empty()) return "new values in " + figure(reading.current) + " of rows";
      return fmt::format("new value {} in {} of rows", Quoted(signal.value),
                         figure(reading.current));
    case Metric::kVanishedValue:
      return fmt::format("{} is gone, from {} of rows", Quoted(signal.value),
                         figure(reading.baseline));
    case Metric::kValueShare:
      return fmt::format("share of {} {} to {}", Quoted(signal.value), figure(reading.baseline),
                         figure(reading.current));
    default:
      break;
  }
  // Extremes with no threshold behind them are times.
  const bool is_time = reading.multiple == 0;
  const auto shown = [&](double number) {
    return is_time
               ? profile::Timestamp(static_cast<profile::Seconds>(std::clamp(number, -1e15, 1e15)))
               : figure(number);
  };
  return fmt::format("{} {} to {}",
                     ReplaceAll(ReplaceAll(drift::NameOf(signal.metric), "_value", ""), "_", " "),
                     shown(reading.baseline), shown(reading.current));
}

Diagnosis Diagnose(const Comparison& comparison) {
  const auto of_segment = [](const drift::Signal* signal) { return signal->segment.has_value(); };
  if (std::ranges::any_of(comparison.signals, of_segment)) {
    Comparison of_all = comparison;
    std::erase_if(of_all.signals, of_segment);
    return DiagnoseSegments(comparison.signals,
                            of_all.signals.empty() ? Diagnosis() : Diagnose(of_all));
  }
  if (comparison.column == drift::kRows) return OfRows(comparison);
  if (Finding finding = SchemaChange(comparison)) return *finding;
  if (SignalOn(comparison, Metric::kStoppedUpdates) != nullptr) {
    return {"stopped_updates",
            "New rows arrive, but the earlier ones are no longer updated; check the job that "
            "applies changes, and the filter of an incremental load."};
  }
  if (comparison.before != nullptr && comparison.after != nullptr && comparison.index >= 0) {
    if (Finding finding = ColumnRules(comparison).FirstThatFits()) return *finding;
  }
  const std::string what = comparison.signals.empty()
                               ? "too slightly to alert, but enough to matter downstream"
                               : "(" + Describe(*comparison.signals.front()) + ")";
  return {"unknown", fmt::format("{} changed {}, for a reason that the numbers do not show.",
                                 comparison.column, what)};
}

}  // namespace firedamp::cause
