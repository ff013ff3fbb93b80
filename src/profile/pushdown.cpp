#include "profile/pushdown.hpp"

#include "core/text.hpp"
#include "profile/profiler.hpp"

namespace firedamp::profile {
namespace {

using Wider = unsigned __int128;

// One row of MetricsQueries.
class Metrics {
 public:
  explicit Metrics(warehouse::Row row) : row_(std::move(row)) {}

  std::int64_t Count(Field field) const { return std::stoll(At(field).value_or("0")); }

  Bucket bucket() const {
    if (Count(Field::kIsWhole) != 0) return kWhole;
    return At(Field::kBucket) ? Count(Field::kBucket) : kUndated;
  }

  ColumnStats Stats(Kind kind) const {
    ColumnStats stats{.nulls = Count(Field::kNulls),
                      .distinct = Count(Field::kDistinct),
                      .fingerprint = static_cast<std::uint64_t>(Sum(Field::kFingerprint))};
    if (kind == Kind::kOpaque) return stats;
    stats.non_finite = Count(Field::kRows) - stats.nulls - Count(Field::kFinite);
    if (IsNumber(kind) || kind == Kind::kText) stats.zeros = Count(Field::kZeros);
    if (IsNumber(kind)) {
      stats.negatives = Count(Field::kNegatives);
      stats.fractions = Count(Field::kFractions);
    }
    stats.upper = Count(Field::kUpper);
    stats.lower = Count(Field::kLower);
    stats.padded = Count(Field::kPadded);
    stats.min_text = At(Field::kMinText).value_or("");
    stats.max_text = At(Field::kMaxText).value_or("");
    stats.min = Real(Field::kMin);
    stats.max = Real(Field::kMax);
    if (Count(Field::kFinite) > 0) SetMoments(kind, stats);
    for (std::size_t at = 0; at < kPercentiles.size() && kind != Kind::kBoolean; ++at) {
      stats.quantiles[at] = Real(Field::kFirstQuantile, at);
    }
    return stats;
  }

 private:
  const std::optional<std::string>& At(Field field, std::size_t further = 0) const {
    return row_.at(static_cast<std::size_t>(field) + further);
  }

  double Real(Field field, std::size_t further = 0) const {
    const std::optional<std::string>& text = At(field, further);
    return text ? Json::parse(*text).get<double>() : NAN;
  }

  Wider Sum(Field field) const {
    Wider sum = 0;
    const std::string text = At(field).value_or("");
    for (const char digit : text.substr(0, text.find('.'))) sum = sum * 10 + (digit - '0');
    return sum;
  }

  void SetMoments(Kind kind, ColumnStats& stats) const {
    const bool is_text = kind == Kind::kText;
    const long double units =
        static_cast<long double>(Count(Field::kFinite)) * (is_text ? 1 : kSteps);
    const long double mean = static_cast<long double>(Sum(Field::kSum)) / units;
    const long double square = static_cast<long double>(Sum(Field::kSumOfSquares)) / units;
    const long double span = is_text ? 1 : static_cast<long double>(stats.max) - stats.min;
    stats.mean = static_cast<double>((is_text ? 0 : stats.min) + mean * span);
    stats.deviation = static_cast<double>(std::sqrt(std::max(0.0L, square - mean * mean)) * span);
  }

  warehouse::Row row_;
};

void CountValues(const warehouse::Server& server, warehouse::Connection& connection,
                 const Plan& plan, std::map<Bucket, Slice>& slices) {
  std::vector<std::size_t> columns = CodedColumns(plan);
  std::erase_if(columns, [&](std::size_t at) {
    const auto distinct = static_cast<std::size_t>(slices[kWhole].columns[at].distinct);
    return distinct == 0 || distinct > kMostValues;
  });
  if (columns.empty()) return;
  std::map<std::size_t, std::map<std::string, std::int64_t>> wholes;
  connection.ForEachRow(ValuesQuery(server.dialect(), plan, columns), [&](warehouse::Row row) {
    const std::size_t column = std::stoul(*row[0]);
    const std::int64_t count = std::stoll(*row[3]);
    wholes[column][*row[2]] += count;
    // A bucket may have arrived since the metrics were taken.
    const auto slice = slices.find(row[1] ? std::stoll(*row[1]) : kUndated);
    if (slice != slices.end()) slice->second.columns[column].values.emplace_back(*row[2], count);
  });
  for (const auto& [column, counts] : wholes) {
    slices[kWhole].columns[column].values.assign(counts.begin(), counts.end());
    for (auto& [bucket, slice] : slices) std::ranges::sort(slice.columns[column].values);
  }
}

}  // namespace

RelationProfile PushDown(const warehouse::Server& server, warehouse::Connection& connection,
                         const Plan& plan) {
  const Slice empty{0, std::vector<ColumnStats>(plan.columns.size())};
  std::map<Bucket, Slice> slices = {{kWhole, empty}};
  const auto take = [&](warehouse::Row row) {
    const Metrics metrics(std::move(row));
    Slice& slice = slices.try_emplace(metrics.bucket(), empty).first->second;
    RefuseTooManyBuckets(slices.size() - 1);
    const auto column = static_cast<std::size_t>(metrics.Count(Field::kColumn));
    slice.rows = metrics.Count(Field::kRows);
    slice.columns.at(column) = metrics.Stats(plan.layout.columns[column].kind);
  };
  for (const std::string& sql : MetricsQueries(server.dialect(), plan))
    connection.ForEachRow(sql, take);
  CountValues(server, connection, plan, slices);
  RelationProfile profile{plan.layout, {}, plan.as_of, plan.scan_from};
  for (auto& [bucket, slice] : slices) {
    profile.slices[bucket] = std::make_shared<const Slice>(std::move(slice));
  }
  return profile;
}

}  // namespace firedamp::profile
