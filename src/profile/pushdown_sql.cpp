#include "profile/pushdown_sql.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::profile {
namespace {

using warehouse::Family;
using warehouse::Server;

// What a cell holds, by the name that the query gives it: one expression for each column.
using CellParts = std::map<std::string, std::vector<std::string>>;

std::string AsDouble(const std::string& value) { return "cast(" + value + " as double precision)"; }

const warehouse::Column& DayOf(const Plan& plan) {
  return plan.columns[plan.layout.Find(plan.layout.day_column)];
}

std::string BucketSql(const Server& server, const Plan& plan) {
  static constexpr std::array kUnits = {"hour", "day", "week", "month"};
  if (plan.layout.day_column.empty()) return "cast(null as bigint)";
  const std::string start = server.Seconds(
      fmt::format("date_trunc('{}', {})", kUnits[static_cast<int>(plan.layout.grain)],
                  server.WallClock(DayOf(plan), plan.layout.time_zone)),
      Family::kTimestamp);
  return fmt::format("case when {0} between {1} and {2} then cast({0} as bigint) end", start,
                     kYear1, kYear10000 - 1);
}

// A bare comparison of the column, so that the engine can use an index or skip partitions.
std::string LookbackSql(const Server& server, const Plan& plan) {
  if (!IsDated(plan.scan_from)) return "";
  const warehouse::Column& day = DayOf(plan);
  const std::string clock = server.WallClock(day, plan.layout.time_zone);
  const std::string tested = HasDate(day.family) ? warehouse::Quote(day.name) : clock;
  const std::string from = fmt::format(">= timestamp '{}'", Timestamp(plan.scan_from));
  const std::string recent =
      day.family != Family::kTimestampTz
          ? tested + " " + from
          : fmt::format("{} >= cast('{}+00:00' as timestamp with time zone) and {} {}", tested,
                        Timestamp(plan.scan_from - kDay), clock, from);
  return fmt::format("\n  where {} or {} is null", recent, tested);
}

// One row for each row and column of the relation: bucket, col and the parts.
std::string CellsSql(const Server& server, const Plan& plan,
                     const std::vector<std::size_t>& columns, const CellParts& parts) {
  std::vector<std::string> arrays;
  std::vector<std::string> names = {"col"};
  std::vector<std::string> positions;
  for (const std::size_t at : columns) positions.push_back(std::to_string(at));
  std::vector<std::string> unnested = {warehouse::Array(positions)};
  for (const auto& [name, values] : parts) {
    arrays.push_back(fmt::format("{} as all_{}", warehouse::Array(values), name));
    unnested.push_back("all_" + name);
    names.push_back(name);
  }
  return fmt::format(
      "(select {} as bucket,\n    {}\n  from {}{}) scanned\n"
      "  cross join unnest({}) as cell ({})",
      BucketSql(server, plan), Join(arrays, ",\n    "), plan.relation, LookbackSql(server, plan),
      Join(unnested, ", "), Join(names, ", "));
}

// One row for each distinct value of each column, in each bucket and in the whole, with its count.
std::string TalliesSql(const Server& server, const Plan& plan,
                       const std::vector<std::size_t>& columns, const CellParts& parts) {
  std::string key = "col";
  for (const auto& [name, values] : parts) key += ", " + name;
  const bool by_day = !plan.layout.day_column.empty();
  return fmt::format(
      "select {}, {} as is_whole, bucket, count(*) as n\n  from {}\n  group by {}", key,
      by_day ? "grouping(bucket)" : "1", CellsSql(server, plan, columns, parts),
      by_day ? fmt::format("grouping sets (({0}, bucket), ({0}))", key) : key + ", bucket");
}

std::string CountWhere(const std::string& condition) {
  return fmt::format("cast(sum(case when {} then n else 0 end) as bigint)", condition);
}

std::string ExactSum(const std::string& whole_number) {
  return fmt::format("cast(sum(cast({} as decimal(19, 0)) * n) as varchar)", whole_number);
}

// The fields up to kFingerprint.
std::vector<std::string> CommonFields(const std::string& value, const std::string& hash) {
  return {"col",
          "is_whole",
          "bucket",
          "cast(sum(n) as bigint)",
          CountWhere(value + " is null"),
          "count(" + value + ")",
          ExactSum(fmt::format("case when {} is not null then {} end", value, hash))};
}

std::string NumberOf(const Server& server, const warehouse::Column& column) {
  const std::string name = warehouse::Quote(column.name);
  if (HasDate(column.family)) return server.Seconds(name, column.family);
  if (column.family == Family::kBoolean) return AsDouble("cast(" + name + " as integer)");
  return AsDouble(name) + (column.family == Family::kFloat ? " + 0" : "");  // -0 becomes 0.
}

// A bigint that tells apart the values that are the same double.
std::string TieBreakOf(const Server& server, const warehouse::Column& column) {
  const std::size_t open = column.type.find('(');
  const int digits = open == std::string::npos ? 0 : std::atoi(column.type.c_str() + open + 1);
  if (column.type == "bigint") return warehouse::Quote(column.name);
  const bool is_wide = column.family == Family::kDecimal ? digits == 0 || digits > 15
                                                         : HasDate(column.family) && digits > 6;
  return is_wide ? server.HashOfRow({column}) : "cast(0 as bigint)";
}

std::string NumbersSql(const Server& server, const Plan& plan,
                       const std::vector<std::size_t>& columns) {
  CellParts parts;
  for (const std::size_t at : columns) {
    parts["num"].push_back(NumberOf(server, plan.columns[at]));
    parts["tie"].push_back(TieBreakOf(server, plan.columns[at]));
  }
  const std::string finite =
      fmt::format("select *, case when abs(num) <= {} then num end as x from (\n  {}) tallies",
                  AsDouble("'1.7976931348623157e308'"), TalliesSql(server, plan, columns, parts));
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
  const auto steps = [](const std::string& share) {
    return ExactSum(
        fmt::format("cast({} * {} as bigint)", share, AsDouble(fmt::format("{:.0f}", kSteps))));
  };
  const std::string none = "cast(null as bigint)";
  std::vector<std::string> fields = CommonFields("num", server.HashOfNumbers("num", "tie"));
  fields.insert(fields.end(),
                {CountWhere("x is not null"), CountWhere("x = 0"), CountWhere("x < 0"),
                 CountWhere("x <> floor(x)"), none, none, none, "min(x)", "max(x)", steps("place"),
                 steps("place * place"), "cast(null as varchar)", "cast(null as varchar)"});
  for (const int percent : kPercentiles) {
    fields.push_back(fmt::format("min(case when running * 100 >= total * {} then x end)", percent));
  }
  return fmt::format("select {}\nfrom ({}) placed\ngroup by col, is_whole, bucket",
                     Join(fields, ",\n  "), placed);
}

std::string TextsSql(const Server& server, const Plan& plan,
                     const std::vector<std::size_t>& columns) {
  CellParts parts;
  std::vector<int> readable = {-1};
  for (const std::size_t at : columns) {
    parts["txt"].push_back(server.Bytewise(server.Text(plan.columns[at])));
    if (plan.layout.columns[at].kind == Kind::kText) readable.push_back(static_cast<int>(at));
  }
  const std::string blank = "in (' ', chr(9), chr(10), chr(13))";
  const auto extreme = [](const char* which) {
    return fmt::format("substr({}(t), 1, {})", which, kLongestText);
  };
  const std::string none = "cast(null as bigint)";
  std::vector<std::string> fields = CommonFields("txt", server.Hash({"txt"}));
  fields.insert(
      fields.end(),
      {CountWhere("t is not null"), CountWhere("t = ''"), none, none,
       CountWhere(server.Matches("t", "[A-Z]")), CountWhere(server.Matches("t", "[a-z]")),
       CountWhere(fmt::format("substr(t, 1, 1) {0} or substr(t, length(t), 1) {0}", blank)),
       AsDouble("min(length(t))"), AsDouble("max(length(t))"), ExactSum("length(t)"),
       ExactSum("cast(length(t) as bigint) * length(t)"), extreme("min"), extreme("max")});
  fields.insert(fields.end(), kPercentiles.size(), AsDouble("null"));
  return fmt::format(
      "select {}\nfrom (select *, case when col in ({}) then txt end as t from (\n  {}) tallies) "
      "readable\ngroup by col, is_whole, bucket",
      Join(fields, ",\n  "), fmt::join(readable, ", "), TalliesSql(server, plan, columns, parts));
}

}  // namespace

std::string MetricsQuery(const Server& server, const Plan& plan) {
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> texts;
  for (std::size_t at = 0; at < plan.columns.size(); ++at) {
    (IsSpelled(plan.layout.columns[at].kind) ? texts : numbers).push_back(at);
  }
  // One statement, so that both halves see the same rows.
  std::vector<std::string> halves;
  if (!numbers.empty()) halves.push_back(NumbersSql(server, plan, numbers));
  if (!texts.empty()) halves.push_back(TextsSql(server, plan, texts));
  if (halves.empty()) Fail("It has no columns. Leave it out with --exclude.");
  return Join(halves, "\nunion all\n");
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

std::string ValuesQuery(const Server& server, const Plan& plan,
                        const std::vector<std::size_t>& columns) {
  CellParts parts;
  for (const std::size_t at : columns) {
    parts["txt"].push_back(server.Bytewise(
        fmt::format("substr({}, 1, {})", server.Text(plan.columns[at]), kLongestText)));
  }
  return fmt::format(
      "select col, bucket, txt, count(*)\nfrom {}\nwhere txt is not null\ngroup by col, bucket, "
      "txt",
      CellsSql(server, plan, columns, parts));
}

}  // namespace firedamp::profile
