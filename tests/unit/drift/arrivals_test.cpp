#include "drift/chart.hpp"
#include "subjects.hpp"

namespace firedamp::drift {
namespace {

using testing::HasSubstr;
using testing::Pair;

Assessment FirstRun(const Table& table, Seconds as_of,
                    config::Baseline baseline = config::Baseline::kAuto,
                    const config::NodeSettings& settings = {}) {
  return Assess(
      {.current = ProfileOf(table, as_of, settings), .settings = settings, .baseline = baseline});
}

// One row for each day.
Table Daily(int days, const std::function<double(int day)>& value, int step = 1) {
  Table table{{{"at", "TIMESTAMP_S"}, {"x", "DOUBLE"}}, {}};
  for (int day = 0; day < days; ++day) table.rows.push_back({Day(day * step), value(day)});
  return table;
}

int OfficeWeek(int day) { return day % 7 < 5 ? 1000 : 100; }

TEST(Arrivals, AConstantMeanIsSilentHoweverTheRowsGrow) {
  Table table{{{"at", "TIMESTAMP_S"}, {"x", "DOUBLE"}}, {}};
  for (int day = 1; day <= 30; ++day)
    table.rows.insert(table.rows.end(), 997 * day, {Day(day), 82311.48});
  EXPECT_THAT(Signals(FirstRun(table, Day(31))), IsEmpty());
}

TEST(Arrivals, AMetricThatNeverVariedAlertsOnlyWhenItJumps) {
  EXPECT_THAT(Signals(FirstRun(Daily(30, [](int) { return 5; }), Day(30))), IsEmpty());
  EXPECT_THAT(Signals(FirstRun(Daily(30, [](int day) { return day < 29 ? 5 : 500; }), Day(30))),
              ElementsAre("x mean_value critical"));
}

TEST(Arrivals, OneRowMoreThanAMillionIsSilent) {
  const auto after = [](std::int64_t rows) {
    profile::RelationProfile profile = ProfileOf(Daily(21, [](int) { return 1; }), Day(21));
    for (int day = 0; day <= 20; ++day) {
      profile.slices[Day(day)] = std::make_shared<profile::Slice>(
          profile::Slice{day < 20 ? 1'000'000 : rows, profile.Find(Day(day))->columns});
    }
    return Signals(Assess({.current = profile}));
  };
  EXPECT_THAT(after(1'000'001), IsEmpty());
  EXPECT_THAT(after(900'000), ElementsAre("row_count critical"));
}

TEST(Arrivals, TooLittleHistoryIsSaidSo) {
  const Assessment assessment =
      FirstRun(Sales(4, [](int day) { return day < 3 ? 400 : 500; }), Day(4));
  EXPECT_FALSE(assessment.judged);
  EXPECT_THAT(assessment.not_judged, Contains(Pair("", HasSubstr("Too little history"))));
  EXPECT_TRUE(FirstRun(Sales(15), Day(15)).judged);
}

TEST(Arrivals, AQuietWeekendIsNormalAndAQuietTuesdayIsNot) {
  for (const int days : {55, 56, 58})
    EXPECT_THAT(Signals(FirstRun(Sales(days, OfficeWeek), Day(days))), IsEmpty()) << days;
  const Assessment tuesday =
      FirstRun(Sales(58, [](int day) { return day == 57 ? 100 : OfficeWeek(day); }), Day(58));
  ASSERT_THAT(Signals(tuesday), ElementsAre("row_count critical"));
  EXPECT_THAT(tuesday.signals[0].readings, ElementsAre(Pair(Day(57), testing::_)));
}

TEST(Arrivals, TodaysVolumeIsNotJudgedUntilTheDayCloses) {
  const Table table = Without(Sales(29, [](int) { return 2400; }), [](const Row& row) {
    return std::get<2>(row[kAt]) >= Day(28) + 6 * kHour;
  });
  const Seconds morning = Day(28) + 6 * kHour;
  EXPECT_THAT(Signals(FirstRun(table, morning)), IsEmpty());
  EXPECT_THAT(Signals(FirstRun(Scaled(table, 28, 28, 1.609), morning)),
              ElementsAre("amount mean_value critical"));
  EXPECT_THAT(Signals(Between(table, morning, table, Day(29) + kHour)),
              Contains("row_count critical"));
  EXPECT_THAT(Signals(FirstRun(table, Day(900))), IsEmpty()) << "an old extract, cut at 06:00";
}

TEST(Arrivals, ANewCategoryIsOneFinding) {
  const auto recode = [](Row& row) {
    row[kKind] = std::get<2>(row[kId]) % 3 == 0 ? "c" : row[kKind];
  };
  EXPECT_THAT(Signals(FirstRun(Sales(21), Day(21))), IsEmpty());
  for (const int days : {21, 25}) {
    const Assessment assessment = FirstRun(Edited(Sales(days), 20, days, recode), Day(days));
    ASSERT_THAT(Signals(assessment), ElementsAre("kind new_value critical"));
    EXPECT_EQ(assessment.signals[0].readings.begin()->first, Day(20));
  }
}

TEST(Arrivals, NoiseTrendsAndTheCalendarAreSilent) {
  std::mt19937 random(7);
  Table table = Sales(120, [&](int day) { return 150 + day + static_cast<int>(random() % 30); });
  table.columns.insert(table.columns.end(), {{"month", "BIGINT"}, {"period", "VARCHAR"}});
  for (Row& row : table.rows) {
    const std::string date = profile::Timestamp(std::get<2>(row[kAt]));
    row.insert(row.end(), {std::int64_t{std::stoi(date.substr(5, 2))}, date.substr(0, 7)});
    std::get<1>(row[kAmount]) += DayOf(row) * 0.2;
  }
  const profile::RelationProfile all = ProfileOf(table, 0);
  for (int days = 20; days <= 120; ++days) {
    profile::RelationProfile current = all;
    current.slices.erase(current.slices.lower_bound(Day(days)), current.slices.end());
    current.as_of = Day(days);
    EXPECT_THAT(Signals(Assess({.current = current})), IsEmpty()) << days;
  }
}

TEST(Arrivals, HeavyTailsRaiseTheLimit) {
  const auto spiky = [](double last) {
    return Daily(101, [=](int day) {
      return day == 100 ? last : 100 + day % 3 + (day % 10 == 4 ? 20 + day % 23 : 0);
    });
  };
  EXPECT_THAT(Signals(FirstRun(spiky(145), Day(101))), IsEmpty());
  EXPECT_THAT(Signals(FirstRun(spiky(10'000), Day(101))), ElementsAre("x mean_value critical"));
  EXPECT_THAT(Signals(FirstRun(Daily(101, [](int day) { return day == 100 ? 145 : 100 + day % 3; }),
                               Day(101))),
              ElementsAre("x mean_value critical"));
}

TEST(Arrivals, ADipLikeAnEarlierOneIsAWarningUnlessItIsGrossOrGoesOn) {
  const auto after = [](int earlier, std::vector<int> newest) {
    const int days = 60 + static_cast<int>(newest.size());
    const auto rows = [&](int day) {
      return day >= 60 ? newest[day - 60] : day == 30 ? earlier : 1000;
    };
    return Signals(FirstRun(Sales(days, rows), Day(days)));
  };
  EXPECT_THAT(after(850, {1000}), IsEmpty());
  EXPECT_THAT(after(1000, {800}), ElementsAre("row_count critical"));
  EXPECT_THAT(after(850, {800}), ElementsAre("row_count warning"));
  EXPECT_THAT(after(850, {800, 800}), ElementsAre("row_count critical"));
  EXPECT_THAT(after(850, {650}), ElementsAre("row_count critical"));
  EXPECT_THAT(after(500, {500}), ElementsAre("row_count critical"));
}

TEST(Arrivals, AChangeOfUnitIsSeriousTheSecondTimeToo) {
  const Table table = Scaled(Scaled(Sales(61), 30, 30, 1.609), 60, 60, 1.609);
  EXPECT_THAT(Signals(FirstRun(table, Day(61))), ElementsAre("amount mean_value critical"));
}

TEST(Arrivals, MoreColumnsMeanAWiderRange) {
  const profile::RelationProfile profile = ProfileOf(Sales(60), Day(60));
  const auto high = [&](std::size_t columns) {
    return Chart({.current = profile, .rarity = RarityFor(columns)}, "tip", Metric::kMeanValue, 1)
        .at(0)
        .high;
  };
  EXPECT_GT(high(5000), high(50));
}

TEST(Arrivals, StrayDatesDoNotMoveTheNewestDay) {
  Table table = Scaled(Sales(30), 29, 29, 2);
  for (const Seconds stray : {Seconds{0}, Day(200), Day(2'900'000)})
    table.rows.push_back({std::int64_t{-1}, stray, 25.0, 1.0, "a"});
  EXPECT_THAT(Signals(FirstRun(table, Day(400))), ElementsAre("amount mean_value critical"));
}

TEST(Arrivals, BucketsMayBeHoursOrWeeks) {
  const config::NodeSettings hourly{.bucket = config::Grain::kHour};
  const Table table = Sales(4, [](int) { return 2400; });
  const Table gap =
      Without(table, [](const Row& row) { return std::get<2>(row[kAt]) >= Day(4) - kHour / 2; });
  EXPECT_THAT(Signals(FirstRun(table, Day(4), config::Baseline::kAuto, hourly)), IsEmpty());
  EXPECT_THAT(Signals(FirstRun(gap, Day(4), config::Baseline::kAuto, hourly)),
              Contains("row_count critical"));
  const Table weekly = Daily(12, [](int week) { return week < 11 ? 700 : 200; }, 7);
  EXPECT_THAT(Signals(FirstRun(weekly, Day(79))), IsEmpty()) << "the week is still open";
  EXPECT_THAT(Signals(FirstRun(weekly, Day(84))), ElementsAre("x mean_value critical"));
}

TEST(Arrivals, ATableThatAlwaysFillsInLateIsLearned) {
  const auto on = [](int days, int newest) {
    return ProfileOf(Sales(days, [=](int day) { return day == days - 1 ? newest : 200; }),
                     Day(days));
  };
  Habits habits = Learn({}, nullptr, on(30, 120));
  for (int days = 31; days < 35; ++days) {
    const profile::RelationProfile before = on(days - 1, 120);
    EXPECT_THAT(Signals(Assess({.current = on(days, 120), .reference = &before, .habits = habits})),
                IsEmpty());
    EXPECT_THAT(Signals(Assess({.current = on(days, 40), .reference = &before, .habits = habits})),
                ElementsAre("row_count critical"));
    habits = Learn(habits, &before, on(days, 120));
  }
}

TEST(Freshness, AFeedThatWasUpToDateAndStopsIsASignalAndAnOldDatasetIsNot) {
  const Table table = Sales(30);
  EXPECT_THAT(Signals(Between(table, Day(30) + 6 * kHour, table, Day(31) + 6 * kHour)),
              ElementsAre("freshness high"));
  EXPECT_THAT(Signals(Between(table, Day(30) + 6 * kHour, table, Day(31) + kHour)), IsEmpty())
      << "before the usual load";
  EXPECT_THAT(Signals(Between(table, Day(300), table, Day(310))), IsEmpty());
  const Table weekdays = Sales(33, [](int day) { return day % 7 < 5 ? 200 : 0; });
  EXPECT_THAT(Signals(Between(weekdays, Day(33), weekdays, Day(35))), IsEmpty());
  EXPECT_THAT(Signals(Between(weekdays, Day(33), weekdays, Day(38))),
              ElementsAre("freshness high"));
}

TEST(Freshness, AConfiguredLimitNeedsNoEarlierRun) {
  const auto at = [](Seconds now) {
    return Signals(Assess(
        {.current = ProfileOf(Sales(5), now), .freshness = Freshness{"", 12 * kHour, 2 * kDay}}));
  };
  EXPECT_THAT(at(Day(5) + 11 * kHour), IsEmpty());
  EXPECT_THAT(at(Day(6)), ElementsAre("freshness warning"));
  EXPECT_THAT(at(Day(8)), ElementsAre("freshness high"));
}

TEST(Changepoints, DatesAShiftOlderThanAnyRun) {
  const Table clean = Sales(150, [](int day) { return OfficeWeek(day) / 2; });
  const Table shifted = Scaled(clean, 40, 150, 1.25);
  EXPECT_THAT(Signals(FirstRun(shifted, Day(150))), IsEmpty());
  EXPECT_THAT(Signals(FirstRun(clean, Day(150), config::Baseline::kChangepoint)), IsEmpty());
  const Assessment found = FirstRun(shifted, Day(150), config::Baseline::kChangepoint);
  ASSERT_THAT(Signals(found), ElementsAre(testing::StartsWith("amount mean_value")));
  EXPECT_EQ(found.signals[0].readings.begin()->first, Day(40));
}

TEST(Changepoints, ATrendOrASpikeIsNoShift) {
  for (const Table& table : {Daily(200, [](int day) { return 10 + day; }), Daily(200, [](int day) {
                               return day == 90 || day == 91 ? 50 : 10 + day % 2;
                             })}) {
    EXPECT_THAT(Signals(FirstRun(table, Day(200), config::Baseline::kChangepoint)), IsEmpty());
  }
}

}  // namespace
}  // namespace firedamp::drift
