#include "report/html_chart.hpp"

#include <gmock/gmock.h>

#include "report/html_history.hpp"

namespace firedamp::report {
namespace {

// Thirty days from 100 to 104, and then these.
Trend OrdinaryThen(const std::vector<double>& last) {
  Trend trend;
  for (int day = 0; day < 30; ++day) trend.points.push_back({.value = 100.0 + day % 5});
  for (const double value : last) trend.points.push_back({.value = value});
  return trend;
}

TEST(HtmlChart, AFreakDayIsLeftOffTheScaleButKeepsItsValue) {
  const Json chart = ChartView(OrdinaryThen({1e9, -1e9, NAN, INFINITY}), false);
  EXPECT_EQ(chart.at("view"), Json({100, 104}));
  EXPECT_EQ(chart.at("values")[30], 1e9);
  EXPECT_TRUE(chart.at("values")[33].is_null());
}

TEST(HtmlChart, AMildOutlierAndALastingShiftAreOnTheScale) {
  EXPECT_EQ(ScaleOf(OrdinaryThen({112})).second, 112);
  EXPECT_FALSE(ChartView(OrdinaryThen({112}), false).contains("is_log"));
  const Json shifted = ChartView(OrdinaryThen({1e4, 1e4, 1e4}), false);
  EXPECT_EQ(shifted.at("view"), Json({100, 1e4}));
  EXPECT_EQ(shifted.at("is_log"), true);
}

TEST(HtmlChart, ASpikeOnAFlatLineIsOnTheScale) {
  Trend trend{.points = std::vector<drift::ChartPoint>(30, {.value = 0})};
  EXPECT_TRUE(IsSteady(trend));
  EXPECT_LT(ScaleOf(trend).first, ScaleOf(trend).second);
  trend.points.back().value = 0.4;
  EXPECT_EQ(ScaleOf(trend), std::pair(0.0, 0.4));
}

TEST(HtmlChart, RoundingKeepsSmallChangesInLargeAndTinyValues) {
  for (const auto& [level, step] : {std::pair{1e6, 0.25}, {1e-9, 1e-12}}) {
    const Trend trend{.points = {{.value = level}, {.value = level + step}}};
    const Json values = ChartView(trend, false).at("values");
    EXPECT_NEAR(values[1].get<double>() - values[0].get<double>(), step, step / 100);
  }
}

TEST(HtmlChart, ALargerProjectGetsAShorterHistory) {
  EXPECT_EQ(DepthFor(100).days, 180);
  EXPECT_TRUE(DepthFor(100).with_ranges);
  EXPECT_EQ(DepthFor(20'000).days, 14);
  EXPECT_FALSE(DepthFor(20'000).with_ranges);
}

}  // namespace
}  // namespace firedamp::report
