#include "profile/calendar.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "core/text.hpp"

namespace firedamp::profile {
namespace {

namespace chrono = std::chrono;

Seconds StartOf(const chrono::year_month_day& date) {
  return chrono::sys_days(date).time_since_epoch().count() * kDay;
}

// Reads the numbers that `format` names, which must end in %n, and moves past them.
template <typename... Numbers>
bool Consume(const char*& text, const char* format, Numbers&... numbers) {
  int length = 0;
  std::sscanf(text, format, &numbers..., &length);
  text += length;
  return length > 0;
}

}  // namespace

chrono::year_month_day DateOf(Seconds moment) {
  return chrono::sys_days(chrono::days(FloorDivide(moment, kDay)));
}

Bucket BucketOf(Seconds moment, Grain grain) {
  if (moment < kYear1 || moment >= kYear10000) return kUndated;
  if (grain == Grain::kMonth) {
    const chrono::year_month_day date = DateOf(moment);
    return StartOf(date.year() / date.month() / 1);
  }
  const Seconds monday = grain == Grain::kWeek ? 4 * kDay : 0;
  return FloorDivide(moment - monday, LengthOf(grain)) * LengthOf(grain) + monday;
}

Bucket Advance(Bucket bucket, Grain grain, int steps) {
  if (grain != Grain::kMonth) return bucket + steps * LengthOf(grain);
  return StartOf(DateOf(bucket) + chrono::months(steps));
}

Seconds LengthOf(Grain grain) {
  constexpr Seconds kLengths[] = {kHour, kDay, 7 * kDay, 30 * kDay};
  return kLengths[static_cast<int>(grain)];
}

std::string Timestamp(Seconds moment) {
  moment = std::clamp(moment, kYear1, kYear10000 - 1);
  const chrono::year_month_day date = DateOf(moment);
  const Seconds time = moment - StartOf(date);
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time / kHour, time % kHour / 60, time % 60);
}

std::string Label(Bucket bucket, Grain grain) {
  if (!IsDated(bucket)) return bucket == kUndated ? "undated" : "";
  return Timestamp(bucket).substr(0, grain == Grain::kHour ? 16 : 10);
}

std::optional<Moment> ParseMoment(std::string_view text) {
  const std::string lower = Lower(Trim(text));
  const char* rest = lower.c_str();
  unsigned year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0;
  if (!Consume(rest, "%4u-%2u-%2u%n", year, month, day)) return std::nullopt;
  if (Consume(rest, "%*1[t ]%2u:%2u%n", hour, minute) && Consume(rest, ":%2u%n", second)) {
    Consume(rest, ".%*[0-9]%n");
  }
  const chrono::year_month_day date = chrono::year(static_cast<int>(year)) / month / day;
  if (year < 1000 || year > 9999 || month > 12 || day > 31 || !date.ok() || hour > 23 ||
      minute > 59 || second > 60) {
    return std::nullopt;
  }
  Moment moment{StartOf(date) + hour * kHour + minute * 60 + second};
  while (*rest == ' ') ++rest;
  const Seconds sign = *rest == '-' ? -1 : 1;
  if (Consume(rest, "%*1[+-]%2u%n", hour)) {
    minute = 0;
    if (!Consume(rest, ":%2u%n", minute)) Consume(rest, "%2u%n", minute);
    if (hour > 23 || minute > 59) return std::nullopt;
    moment = {moment.seconds - sign * (hour * kHour + minute * 60), true};
  } else {
    moment.is_utc = Consume(rest, "z%n") || Consume(rest, "utc%n");
  }
  return *rest == '\0' ? std::optional(moment) : std::nullopt;
}

}  // namespace firedamp::profile
