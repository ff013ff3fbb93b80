#include "profile/rescan.hpp"

namespace firedamp::profile {

std::optional<Bucket> ScanFrom(const warehouse::TableVersion& was,
                               const warehouse::TableVersion& now, const Plan& plan) {
  if (!now.stamp.empty() && now.stamp == was.stamp) return std::nullopt;
  if (was.days.empty() || now.days.empty() || plan.layout.day_column.empty()) return plan.scan_from;
  const auto start_of = [](const std::string& day) {
    return ParseMoment(day).value_or(Moment{kYear1}).seconds;
  };
  Seconds from =
      std::min(plan.as_of, start_of(now.days.rbegin()->first)) - kFewestDaysScanned * kDay;
  for (const auto& [one, other] : {std::pair(&was.days, &now.days), {&now.days, &was.days}}) {
    for (const auto& [day, stamp] : *one) {
      // A partition's day may begin on the day before in the table's own time zone.
      if (!other->contains(day) || other->at(day) != stamp)
        from = std::min(from, start_of(day) - kDay);
    }
  }
  if (from <= start_of(now.days.begin()->first)) return plan.scan_from;
  return std::max(plan.scan_from, BucketOf(from, plan.layout.grain));
}

}  // namespace firedamp::profile
