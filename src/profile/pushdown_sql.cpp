#include "profile/pushdown_sql.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "profile/day_sql.hpp"

namespace firedamp::profile {
namespace {

using warehouse::Family;
using warehouse::ServerDialect;

// What a cell holds, by the name that the query gives it: one expression for each column.
using CellParts = std::map<std::string, std::vector<std::string>>;

// One row for each row and column of the relation: bucket, col and the parts.
std::string CellsSql(const ServerDialect& dialect, const Plan& plan,
                     const std::vector<std::size_t>& columns, const CellParts& parts) {
  ServerDialect::Series series = {{"col", {}}};
  for (const std::size_t at : columns) series[0].second.push_back(std::to_string(at));
  series.insert(series.end(), parts.begin(), parts.end());
  return dialect.Unpivoted(BucketSql(plan) + " as bucket", series,
                           plan.relation + RowsFrom(plan, plan.scan_from));
}

// One row for each distinct value of each column, in each bucket and in the whole, with its count.
std::string TalliesSql(const ServerDialect& dialect, const Plan& plan,
                       const std::vector<std::size_t>& columns, const CellParts& parts) {
  std::string key = "col";
  for (const auto& [name, values] : parts) key += ", " + name;
  const std::string cells = CellsSql(dialect, plan, columns, parts);
  if (!plan.layout.day_column.empty()) return dialect.CountsByBucketAndWhole(key, cells);
  return fmt::format(
      "select {0}, 1 as is_whole, bucket, count(*) as n\n  from {1}\n  group by {0}, bucket", key,
      cells);
}

std::string CountWhere(const ServerDialect& dialect, const std::string& condition) {
  return dialect.Cast(fmt::format("sum(case when {} then n else 0 end)", condition),
                      Family::kInteger);
}

std::string ExactSum(const ServerDialect& dialect, const std::string& whole_number) {
  return dialect.Cast(fmt::format("sum(cast(cast({} as {}) * n as {}))", whole_number,
                                  dialect.WholeType(19), dialect.WholeType(36)),
                      Family::kText);
}

// The fields up to kFingerprint.
std::vector<std::string> CommonFields(const ServerDialect& dialect, const std::string& value,
                                      const std::string& hash) {
  return {"col",
          "is_whole",
          "bucket",
          dialect.Cast("sum(n)", Family::kInteger),
          CountWhere(dialect, value + " is null"),
          "count(" + value + ")",
          ExactSum(dialect, fmt::format("case when {} is not null then {} end", value, hash))};
}

std::string NumberOf(const ServerDialect& dialect, const warehouse::Column& column) {
  const std::string name = column.Quoted();
  if (HasDate(column.family)) return dialect.Seconds(name, column.family);
  if (column.family == Family::kBoolean)
    return dialect.Cast("cast(" + name + " as integer)", Family::kFloat);
  return dialect.Cast(name, Family::kFloat) +
         (column.family == Family::kFloat ? " + 0" : "");  // -0 becomes 0.
}

// A bigint that tells apart the values that are the same double.
std::string TieBreakOf(const ServerDialect& dialect, const warehouse::Column& column) {
  const std::string type = dialect.StandardType(column.type);
  const std::string& sized = HasDate(column.family) ? column.type : type;
  const std::size_t open = sized.find('(');
  const int digits = open == std::string::npos ? 0 : std::atoi(sized.c_str() + open + 1);
  if (type == "bigint") return column.Quoted();
  const bool is_wide = HasDate(column.family)              ? digits > 6
                       : column.family == Family::kDecimal ? digits == 0 || digits > 15
                                                           : digits > 15;
  return is_wide ? dialect.HashOfRow({column}) : dialect.Cast("0", Family::kInteger);
}

std::string NumbersSql(const ServerDialect& dialect, const Plan& plan,
                       const std::vector<std::size_t>& columns) {
  CellParts parts;
  for (const std::size_t at : columns) {
    parts["num"].push_back(NumberOf(dialect, plan.columns[at]));
    parts["tie"].push_back(TieBreakOf(dialect, plan.columns[at]));
  }
  const std::string finite =
      fmt::format("select *, case when abs(num) <= {} then num end as x from (\n  {}) tallies",
                  dialect.Cast("'1.7976931348623157e308'", Family::kFloat),
                  TalliesSql(dialect, plan, columns, parts));
  const auto over = [](const char* end) {
    return fmt::format(
        "over (partition by col, is_whole, bucket order by x rows between unbounded preceding and "
        "{})",
        end);
  };
  // Halves cannot overflow when subtracted. PostgreSQL calls an underflow an error, too.
  const std::string half = "case when abs(x) < 1e-280 then 0 else x / 2 end";
  const std::string weight = "sum(case when x is not null then n end)";
  const std::string ranked = fmt::format(
      "select *, {0} {2} as running,\n    {0} {3} as total,\n    {1} - min({1}) {3} as above,\n"
      "    max({1}) {3} - min({1}) {3} as span\n  from ({4}) finite",
      weight, half, over("current row"), over("unbounded following"), finite);
  const std::string placed = fmt::format(
      "select *, case when above > span * 1e-19 then above / span else 0 end as place from (\n  "
      "{}) "
      "ranked",
      ranked);
  const auto steps = [&](const std::string& share) {
    return ExactSum(
        dialect,
        dialect.Cast(share + " * " + dialect.Cast(fmt::format("{:.0f}", kSteps), Family::kFloat),
                     Family::kInteger));
  };
  const std::string none = dialect.Cast("null", Family::kInteger);
  std::vector<std::string> fields =
      CommonFields(dialect, "num", dialect.HashOfNumbers("num", "tie"));
  // Larger doubles are all whole, and Spark's floor stops at 64 bits.
  fields.insert(
      fields.end(),
      {CountWhere(dialect, "x is not null"), CountWhere(dialect, "x = 0"),
       CountWhere(dialect, "x < 0"), CountWhere(dialect, "abs(x) < 1e16 and x <> floor(x)"), none,
       none, none, "min(x)", "max(x)", steps("place"), steps("place * place"),
       dialect.Cast("null", Family::kText), dialect.Cast("null", Family::kText)});
  for (const int percent : kPercentiles) {
    fields.push_back(fmt::format("min(case when running * 100 >= total * {} then x end)", percent));
  }
  return fmt::format("select {}\nfrom ({}) placed\ngroup by col, is_whole, bucket",
                     Join(fields, ",\n  "), placed);
}

std::string TextsSql(const ServerDialect& dialect, const Plan& plan,
                     const std::vector<std::size_t>& columns) {
  CellParts parts;
  std::vector<int> readable = {-1};
  for (const std::size_t at : columns) {
    parts["txt"].push_back(dialect.Bytewise(dialect.Text(plan.columns[at])));
    if (plan.layout.columns[at].kind == Kind::kText) readable.push_back(static_cast<int>(at));
  }
  const std::string blank = "in (' ', chr(9), chr(10), chr(13))";
  const auto extreme = [](const char* which) {
    return fmt::format("substr({}(t), 1, {})", which, kLongestText);
  };
  const std::string none = dialect.Cast("null", Family::kInteger);
  std::vector<std::string> fields = CommonFields(dialect, "txt", dialect.Hash({"txt"}));
  fields.insert(
      fields.end(),
      {CountWhere(dialect, "t is not null"), CountWhere(dialect, "t = ''"), none, none,
       CountWhere(dialect, dialect.Matches("t", "[A-Z]")),
       CountWhere(dialect, dialect.Matches("t", "[a-z]")),
       CountWhere(dialect,
                  fmt::format("substr(t, 1, 1) {0} or substr(t, length(t), 1) {0}", blank)),
       dialect.Cast("min(length(t))", Family::kFloat),
       dialect.Cast("max(length(t))", Family::kFloat), ExactSum(dialect, "length(t)"),
       ExactSum(dialect, dialect.Cast("length(t)", Family::kInteger) + " * length(t)"),
       extreme("min"), extreme("max")});
  fields.insert(fields.end(), kPercentiles.size(), dialect.Cast("null", Family::kFloat));
  return fmt::format(
      "select {}\nfrom (select *, case when col in ({}) then txt end as t from (\n  {}) tallies) "
      "readable\ngroup by col, is_whole, bucket",
      Join(fields, ",\n  "), fmt::join(readable, ", "), TalliesSql(dialect, plan, columns, parts));
}

}  // namespace

std::vector<std::string> MetricsQueries(const ServerDialect& dialect, const Plan& plan) {
  constexpr std::size_t kMostColumns = 1600;  // More might not fit in a statement of one megabyte.
  if (plan.columns.empty()) Fail("It has no columns. Leave it out with --exclude.");
  std::vector<std::string> queries;
  for (std::size_t first = 0; first < plan.columns.size(); first += kMostColumns) {
    std::vector<std::size_t> numbers;
    std::vector<std::size_t> texts;
    for (std::size_t at = first; at < std::min(first + kMostColumns, plan.columns.size()); ++at)
      (IsSpelled(plan.layout.columns[at].kind) ? texts : numbers).push_back(at);
    // One statement, so that both halves see the same rows.
    std::vector<std::string> halves;
    if (!numbers.empty()) halves.push_back(NumbersSql(dialect, plan, numbers));
    if (!texts.empty()) halves.push_back(TextsSql(dialect, plan, texts));
    queries.push_back(Join(halves, "\nunion all\n"));
  }
  return queries;
}

std::vector<std::size_t> CodedColumns(const Plan& plan) {
  std::vector<std::size_t> coded;
  for (std::size_t at = 0; at < plan.columns.size(); ++at) {
    const Kind kind = plan.layout.columns[at].kind;
    if (kind == Kind::kText || kind == Kind::kInteger || kind == Kind::kBoolean)
      coded.push_back(at);
  }
  return coded;
}

std::string ValuesQuery(const ServerDialect& dialect, const Plan& plan,
                        const std::vector<std::size_t>& columns) {
  CellParts parts;
  for (const std::size_t at : columns) {
    parts["txt"].push_back(dialect.Bytewise(
        fmt::format("substr({}, 1, {})", dialect.Text(plan.columns[at]), kLongestText)));
  }
  return fmt::format(
      "select col, bucket, txt, count(*)\nfrom {}\nwhere txt is not null\ngroup by col, bucket, "
      "txt",
      CellsSql(dialect, plan, columns, parts));
}

}  // namespace firedamp::profile
