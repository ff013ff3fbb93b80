#include "profile/segment_query.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "profile/day_sql.hpp"

namespace firedamp::profile {
namespace {

using warehouse::Family;

constexpr std::size_t kMostAggregates = 600;  // PostgreSQL selects at most 1,664 items.
constexpr std::size_t kMostRareValues = 20;
constexpr double kLeastShareToKeep = 0.012;

// How one sum of one column is found.
struct Term {
  enum class Source { kAggregate, kEveryValue, kUnknown };

  std::size_t column = 0;
  Sum sum = Sum::kNulls;
  Source source = Source::kAggregate;
};

class SegmentQuery {
 public:
  SegmentQuery(const Plan& plan, const RelationProfile& profile, const std::vector<int>& dividers,
               const std::vector<Bucket>& buckets)
      : plan_(plan),
        profile_(profile),
        dividers_(dividers),
        buckets_(buckets),
        dialect_(*plan.columns[0].dialect) {
    for (std::size_t at = 0; at < plan.columns.size(); ++at) AddColumn(at);
  }

  std::string Sql() const {
    std::vector<std::string> items = {BucketSql(plan_) + " as bucket"};
    std::vector<std::string> keys;
    std::vector<std::string> sets = {"(bucket)"};
    std::vector<std::string> results = {"bucket"};
    std::vector<std::string> groupings;
    for (const int at : dividers_) {
      warehouse::Column key = plan_.columns[at];
      key.name = dialect_.grammar().Stored(fmt::format("key_{}", at));
      key.is_collated = false;
      const warehouse::Column& column = plan_.columns[at];
      items.push_back((column.is_collated ? dialect_.Text(column) : column.Quoted()) + " as " +
                      key.name);
      keys.push_back(key.name);
      sets.push_back("(bucket, " + key.name + ")");
      results.push_back(dialect_.Text(key));
      groupings.push_back("grouping(" + key.name + ")");
    }
    items.insert(items.end(), items_.begin(), items_.end());
    results.push_back(Join(groupings, " + "));
    std::vector<std::string> aggregates;
    for (const std::string& aggregate : aggregates_) {
      const std::string name = fmt::format("sum_{}", aggregates.size());
      aggregates.push_back(aggregate + " as " + name);
      results.push_back(dialect_.Cast("sum(" + name + ")", Family::kInteger));
    }
    // The rows are grouped once, by all the keys together, and only those few groups again by each.
    return fmt::format(
        "select {0}\nfrom (select bucket, {1}, {2}\n  from (select {3}\n  from {4}{5}) scanned{6}\n"
        "  group by bucket, {1}) cells\ngroup by grouping sets ({7})",
        Join(results, ", "), Join(keys, ", "), Join(aggregates, ", "), Join(items, ",\n    "),
        plan_.relation, RowsFrom(plan_, buckets_.front()),
        IsDated(buckets_.front()) ? fmt::format(" where bucket in ({})", fmt::join(buckets_, ", "))
                                  : "",
        Join(sets, ", "));
  }

  void Read(const warehouse::Row& row, std::map<Bucket, DividedSlice>& slices) const {
    const Bucket bucket = row[0] ? std::stoll(*row[0]) : kWhole;
    const std::size_t grouping = dividers_.size() + 1;
    DividedSlice& slice = slices[bucket];
    if (std::stoul(*row[grouping]) == dividers_.size()) slice.whole = PartAt(row, grouping + 1);
    for (std::size_t at = 0; at < dividers_.size(); ++at) {
      if (!row[at + 1]) continue;
      const std::int64_t rows = std::stoll(*row[grouping + 1]);
      slice.by[plan_.layout.columns[dividers_[at]].name][*row[at + 1]] =
          rows < kLeastShareToKeep * profile_.Find(bucket)->rows ? Part{rows}
                                                                 : PartAt(row, grouping + 1);
    }
  }

 private:
  Part PartAt(const warehouse::Row& row, std::size_t field) const {
    Part part{std::stoll(*row[field]), std::vector<Sums>(plan_.columns.size())};
    for (const Term& term : terms_) {
      Sums& sums = part.columns[term.column];
      if (term.source == Term::Source::kAggregate) {
        sums[term.sum] = std::stoll(row[++field].value_or("0"));
      } else if (term.source == Term::Source::kEveryValue) {
        const std::int64_t filled = part.rows - sums[Sum::kNulls];
        const auto length = static_cast<std::int64_t>(Stats(buckets_[0], term.column).max);
        sums[term.sum] = filled * (term.sum == Sum::kSize          ? length
                                   : term.sum == Sum::kSizeSquared ? length * length
                                                                   : 1);
      } else {
        sums[term.sum] = kNotSummed;
      }
    }
    return part;
  }

  const ColumnStats& Stats(Bucket bucket, std::size_t column) const {
    return profile_.Find(bucket)->columns[column];
  }

  void Aggregate(std::size_t column, Sum sum, std::string sql) {
    terms_.push_back({column, sum});
    aggregates_.push_back(std::move(sql));
  }

  void Skip(std::size_t column, std::initializer_list<Sum> sums) {
    for (const Sum sum : sums) terms_.push_back({column, sum, Term::Source::kUnknown});
  }

  // Counts the values that pass a test, unless the profile shows that none does, or that all do.
  void CountWhere(std::size_t column, Sum sum, std::int64_t ColumnStats::* count,
                  const std::string& test) {
    std::int64_t passing = 0;
    std::int64_t filled = 0;
    for (const Bucket bucket : buckets_) {
      passing += Stats(bucket, column).*count;
      filled += profile_.Find(bucket)->Filled(static_cast<int>(column));
    }
    if (passing == 0) return;
    if (passing == filled) return terms_.push_back({column, sum, Term::Source::kEveryValue});
    Aggregate(column, sum, "count(case when " + test + " then 1 end)");
  }

  void AddSize(std::size_t column, const std::string& size) {
    items_.push_back(fmt::format("{} as size_{}", dialect_.Cast(size, Family::kInteger), column));
    Aggregate(column, Sum::kSize, fmt::format("sum(size_{})", column));
    Aggregate(column, Sum::kSizeSquared, fmt::format("sum(size_{0} * size_{0})", column));
  }

  void AddNumber(std::size_t at, const std::string& name) {
    const Column& column = plan_.layout.columns[at];
    const std::string greatest = dialect_.Cast("'1.7976931348623157e308'", Family::kFloat);
    const std::string finite = column.kind == Kind::kInteger ? "" : " and abs({0}) <= " + greatest;
    const auto spelled = [&](const std::string& test, const std::string& value) {
      return ReplaceAll(test, "{0}", dialect_.Cast(value, Family::kFloat));
    };
    CountWhere(at, Sum::kZeros, &ColumnStats::zeros, name + " = 0");
    CountWhere(at, Sum::kNegatives, &ColumnStats::negatives, spelled(name + " < 0" + finite, name));
    CountWhere(at, Sum::kNonFinite, &ColumnStats::non_finite,
               spelled("not abs({0}) <= " + greatest, name));
    const std::vector<std::string> words = WordsOf(column.name);
    const bool is_identifier = !words.empty() && (words.back() == "id" || words.back() == "key");
    if (column.masked || is_identifier || Has(dividers_, static_cast<int>(at)))
      return Skip(at, {Sum::kSize, Sum::kSizeSquared});
    const bool is_plain = std::ranges::all_of(buckets_, [&](Bucket bucket) {
      return Stats(bucket, at).non_finite == 0 && Stats(bucket, at).min > 0;
    });
    const std::string size = fmt::format("ln(abs({{0}})) * {}", kStepsPerLog);
    AddSize(at, spelled(is_plain ? size : "case when {0} <> 0" + finite + " then " + size + " end",
                        plan_.columns[at].Quoted()));
  }

  void AddText(std::size_t at, const std::string& name) {
    CountWhere(at, Sum::kZeros, &ColumnStats::zeros, name + " = ''");
    // Whatever happens to the spelling of a code shows as a rare value.
    if (!profile_.whole().columns[at].values.empty())
      return Skip(at, {Sum::kSize, Sum::kSizeSquared, Sum::kUpper, Sum::kLower, Sum::kPadded});
    CountWhere(at, Sum::kUpper, &ColumnStats::upper, fmt::format("{0} <> lower({0})", name));
    CountWhere(at, Sum::kLower, &ColumnStats::lower, fmt::format("{0} <> upper({0})", name));
    CountWhere(at, Sum::kPadded, &ColumnStats::padded, fmt::format("{0} <> trim({0})", name));
    if (plan_.layout.columns[at].masked) return Skip(at, {Sum::kSize, Sum::kSizeSquared});
    const double length = Stats(buckets_[0], at).max;
    const auto has_that_length = [&](Bucket bucket) {
      return Stats(bucket, at).min == length && Stats(bucket, at).max == length;
    };
    if (!std::ranges::all_of(buckets_, has_that_length))
      return AddSize(at, "length(" + dialect_.Text(plan_.columns[at]) + ")");
    for (const Sum sum : {Sum::kSize, Sum::kSizeSquared})
      terms_.push_back({at, sum, Term::Source::kEveryValue});
  }

  void AddRare(std::size_t at, const std::string& text) {
    if (plan_.layout.columns[at].masked) return;
    const std::vector<Bucket> window = SegmentWindow(profile_);
    std::vector<std::string> rare;
    for (const auto& entry : profile_.whole().columns[at].values) {
      const auto has_it = [&](Bucket bucket) { return Stats(bucket, at).CountOf(entry.first) > 0; };
      if (4 * std::ranges::count_if(window, has_it) <= std::ssize(window) &&
          std::ranges::any_of(buckets_, has_it) && !Contains(entry.first, std::string(1, '\0'))) {
        rare.push_back(dialect_.Literal(entry.first));
      }
    }
    if (rare.size() > kMostRareValues) return Skip(at, {Sum::kRare});
    if (rare.empty()) return;
    Aggregate(at, Sum::kRare,
              fmt::format("count(case when {} in ({}) then 1 end)", text, Join(rare, ", ")));
  }

  void AddColumn(std::size_t at) {
    if (aggregates_.size() >= kMostAggregates) {
      for (std::size_t sum = 0; sum < kSums; ++sum) Skip(at, {static_cast<Sum>(sum)});
      return;
    }
    const Column& column = plan_.layout.columns[at];
    const std::string name = fmt::format("value_{}", at);
    const std::string value =
        column.kind == Kind::kText ? dialect_.Text(plan_.columns[at]) : plan_.columns[at].Quoted();
    items_.push_back(value + " as " + name);
    if (std::ranges::any_of(buckets_, [&](Bucket bucket) { return Stats(bucket, at).nulls > 0; }))
      Aggregate(at, Sum::kNulls, "count(*) - count(" + name + ")");
    if (IsNumber(column.kind)) AddNumber(at, name);
    if (column.kind == Kind::kText) AddText(at, name);
    if (column.kind == Kind::kText || column.kind == Kind::kInteger)
      AddRare(at, dialect_.Cast(name, Family::kText));
    if (column.kind != Kind::kBoolean) return;
    if (column.masked) return Skip(at, {Sum::kZeros});
    Aggregate(at, Sum::kZeros, "count(case when not " + name + " then 1 end)");
  }

  const Plan& plan_;
  const RelationProfile& profile_;
  const std::vector<int>& dividers_;
  const std::vector<Bucket>& buckets_;
  const warehouse::Dialect& dialect_;
  std::vector<std::string> items_;  ///< What the aggregates read of each row.
  std::vector<std::string> aggregates_ = {"count(*)"};
  std::vector<Term> terms_;  ///< A sum that has none is 0.
};

}  // namespace

std::map<Bucket, DividedSlice> Divide(warehouse::Connection& connection, const Plan& plan,
                                      const RelationProfile& profile,
                                      const std::vector<int>& dividers,
                                      const std::vector<Bucket>& buckets) {
  std::map<Bucket, DividedSlice> slices;
  const SegmentQuery query(plan, profile, dividers, buckets);
  connection.ForEachRow(query.Sql(), [&](const warehouse::Row& row) { query.Read(row, slices); });
  for (auto& [bucket, slice] : slices) {
    slice.digest = DigestOf(*profile.Find(bucket), profile.layout);
    slice.closed = !IsDated(bucket) || Advance(bucket, plan.layout.grain) <= plan.as_of;
    for (const int at : dividers) slice.by.try_emplace(plan.layout.columns[at].name);
  }
  return slices;
}

}  // namespace firedamp::profile
