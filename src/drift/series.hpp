#pragma once

#include <string>
#include <vector>

#include "drift/timeline.hpp"

namespace firedamp::drift {

/// One metric of one column along a timeline.
struct Series {
  /// Where a metric's noise is about the same size at every level.
  enum class Scale { kLinear, kLogarithmic, kLogit };

  Metric metric = Metric::kRowCount;
  std::string value;                ///< For the share of one value, or the number of a percentile.
  std::vector<double> points;       ///< NaN where there is none.
  std::vector<double> errors;       ///< Of a mean: each point's standard error, on the scale.
  std::vector<Fraction> fractions;  ///< Of a rate: each point's counts.
  Scale scale = Scale::kLinear;
  double padding = 0;      ///< Keeps zero finite on a logarithmic or logit scale.
  double least_scale = 0;  ///< For MultipleOf.
  /// Of a distinct count: it is all that can show that one of a few codes has gone.
  bool counts_codes = false;

  double ToScale(double point) const;
  double FromScale(double scaled) const;
};

Series RowSeries(const Timeline& timeline);

/// What a column is, as far as its series are concerned.
struct Role {
  bool calendar = false;  ///< It repeats a part of the date, such as the month.
  bool counter = false;   ///< An identifier, or a number that only climbs.
  bool codes = false;
};

Role RoleOf(const Timeline& timeline, const profile::RelationProfile& profile, int column);

/// Those of the column's metrics that are worth following and are not the same throughout.
std::vector<Series> ColumnSeries(const Timeline& timeline, const profile::Layout& layout,
                                 int column, const Role& role);

/// One metric, whatever the column's role. Its points are NaN if the column has no such metric.
Series MakeSeries(const Timeline& timeline, int column, Metric metric,
                  const std::string& value = "");

}  // namespace firedamp::drift
