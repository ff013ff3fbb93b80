#include "profile/day_sql.hpp"

#include <fmt/format.h>

namespace firedamp::profile {
namespace {

using warehouse::Family;

const warehouse::Column& DayOf(const Plan& plan) {
  return plan.columns[plan.layout.Find(plan.layout.day_column)];
}

const warehouse::ServerDialect* ServerOf(const warehouse::Column& column) {
  return dynamic_cast<const warehouse::ServerDialect*>(column.dialect);
}

}  // namespace

std::string WallClockSql(const warehouse::Column& day, const std::string& time_zone) {
  if (const auto* server = ServerOf(day)) return server->WallClock(day, time_zone);
  std::string name = day.Quoted();
  if (day.family == Family::kTimestampTz)
    return fmt::format("timezone({}, {})", day.dialect->Literal(time_zone), name);
  return warehouse::HasDate(day.family) ? name : "try_cast(" + name + " as timestamp)";
}

std::string BucketSql(const Plan& plan) {
  const warehouse::Dialect& dialect = *plan.columns[0].dialect;
  if (plan.layout.day_column.empty()) return dialect.Cast("null", Family::kInteger);
  const warehouse::Column& day = DayOf(plan);
  const warehouse::ServerDialect* server = ServerOf(day);
  // DuckDB's time zones are slow, and UTC needs none.
  const bool is_plain_utc =
      server == nullptr && day.family == Family::kTimestampTz && plan.layout.time_zone == "UTC";
  const std::string start =
      dialect.Truncated(is_plain_utc ? "make_timestamp(epoch_us(" + day.Quoted() + "))"
                                     : WallClockSql(day, plan.layout.time_zone),
                        config::kGrainNames[static_cast<int>(plan.layout.grain)]);
  if (server == nullptr) return dialect.Cast("epoch(" + start + ")", Family::kInteger);
  const std::string seconds = server->Seconds(start, Family::kTimestamp);
  return fmt::format("case when {0} between {1} and {2} then {3} end", seconds, kYear1,
                     kYear10000 - 1, dialect.Cast(seconds, Family::kInteger));
}

// With a bare comparison of the column, so that the engine can use an index or skip partitions.
std::string RowsFrom(const Plan& plan, Bucket from) {
  if (!IsDated(from)) return "";
  const warehouse::Column& day = DayOf(plan);
  const std::string clock = WallClockSql(day, plan.layout.time_zone);
  const std::string tested = HasDate(day.family) ? day.Quoted() : clock;
  const auto in_utc = [&](Seconds moment) {
    return day.dialect->Cast("'" + Timestamp(moment) + "+00:00'", Family::kTimestampTz);
  };
  const std::string later = ">= " + day.dialect->WallClockLiteral(Timestamp(from));
  const bool is_whole_day = day.family == Family::kDate && from % kDay == 0;
  const std::string recent =
      is_whole_day ? fmt::format("{} >= date '{}'", tested, Timestamp(from).substr(0, 10))
      : day.family != Family::kTimestampTz ? tested + " " + later
      : plan.layout.time_zone == "UTC"
          ? tested + " >= " + in_utc(from)
          : fmt::format("{} >= {} and {} {}", tested, in_utc(from - kDay), clock, later);
  return fmt::format("\n  where {} or {} is null", recent, tested);
}

}  // namespace firedamp::profile
