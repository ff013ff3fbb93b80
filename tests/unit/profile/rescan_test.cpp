#include "profile/rescan.hpp"

#include <gtest/gtest.h>

namespace firedamp::profile {
namespace {

Seconds MomentAt(const char* text) { return ParseMoment(text).value_or(Moment()).seconds; }

class Rescan : public testing::Test {
 protected:
  const warehouse::TableVersion was_{
      "a", {{"2026-01-01", "a"}, {"2026-02-01", "a"}, {"2026-06-30", "a"}}};
  warehouse::TableVersion now_{"b", was_.days};
  Plan plan_{.layout = {.day_column = "day"}, .as_of = MomentAt("2026-07-01")};
};

TEST_F(Rescan, OnlyAnEqualStampSkipsATable) {
  EXPECT_EQ(ScanFrom(was_, was_, plan_), std::nullopt);
  EXPECT_EQ(ScanFrom({}, {}, plan_), kWhole);
  EXPECT_EQ(ScanFrom({}, now_, plan_), kWhole);
}

TEST_F(Rescan, ANewDayTakesTheLatestWeeks) {
  now_.days["2026-07-01"] = "a";
  EXPECT_EQ(ScanFrom(was_, now_, plan_), MomentAt("2026-06-03"));
}

TEST_F(Rescan, ADayThatChangedOrWentIsScanned) {
  now_.days["2026-02-01"] = "b";
  EXPECT_EQ(ScanFrom(was_, now_, plan_), MomentAt("2026-01-31"));
  now_.days.erase("2026-02-01");
  EXPECT_EQ(ScanFrom(was_, now_, plan_), MomentAt("2026-01-31"));
  now_.days.erase("2026-01-01");
  EXPECT_EQ(ScanFrom(was_, now_, plan_), kWhole);
}

TEST_F(Rescan, ItStaysWithinTheLookback) {
  plan_.scan_from = MomentAt("2026-06-25");
  now_.days["2026-02-01"] = "b";
  EXPECT_EQ(ScanFrom(was_, now_, plan_), plan_.scan_from);
}

}  // namespace
}  // namespace firedamp::profile
