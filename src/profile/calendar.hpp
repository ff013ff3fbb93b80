#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "config/config.hpp"

namespace firedamp::profile {

using config::Grain;

/// Seconds since 1970-01-01 00:00, on whichever wall clock the context names.
using Seconds = std::int64_t;

inline constexpr Seconds kHour = 3600;
inline constexpr Seconds kDay = 24 * kHour;
inline constexpr Seconds kYear1 = -62'135'596'800;
inline constexpr Seconds kYear10000 = 253'402'300'800;

/// A bucket of rows is known by the moment at which it starts, or is one of these two.
using Bucket = Seconds;
inline constexpr Bucket kWhole = INT64_MIN;        ///< Every row.
inline constexpr Bucket kUndated = INT64_MIN + 1;  ///< The rows whose day is NULL or infinite.

inline bool IsDated(Bucket bucket) { return bucket > kUndated; }

inline std::int64_t FloorDivide(std::int64_t number, std::int64_t by) {
  return number / by - (number % by < 0 ? 1 : 0);
}

/// Weeks start on Monday. A moment outside the years 1 to 9999 is kUndated.
Bucket BucketOf(Seconds moment, Grain grain);

/// The start of the bucket that lies `steps` later.
Bucket Advance(Bucket bucket, Grain grain, int steps = 1);

/// Exact but for months, which count as 30 days.
Seconds LengthOf(Grain grain);

std::chrono::year_month_day DateOf(Seconds moment);

/// "2024-03-01", or "2024-03-01 07:00" for an hour. Empty for kWhole.
std::string Label(Bucket bucket, Grain grain);

/// "2024-03-01 07:30:00"
std::string Timestamp(Seconds moment);

struct Moment {
  Seconds seconds = 0;
  bool is_utc = false;  ///< Otherwise it is a wall-clock time, the same in every zone.
};

/// An ISO 8601 date, with an optional time and an optional offset.
std::optional<Moment> ParseMoment(std::string_view text);

}  // namespace firedamp::profile
