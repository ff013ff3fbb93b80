#include <gmock/gmock.h>

#include "eval/backtest.hpp"
#include "eval/probes.hpp"

namespace firedamp::eval {
namespace {

using profile::kDay;

profile::RelationProfile DaysOf(const std::vector<std::int64_t>& rows, profile::Seconds as_of) {
  profile::RelationProfile days{.layout = {{{"at", "DATE", profile::Kind::kTime}}, "at"},
                                .as_of = as_of};
  std::int64_t all = 0;
  for (std::size_t day = 0; day < rows.size(); ++day) {
    days.slices[day * kDay] = std::make_shared<profile::Slice>(profile::Slice{rows[day], {{}}});
    all += rows[day];
  }
  days.slices[profile::kWhole] = std::make_shared<profile::Slice>(profile::Slice{all, {{}}});
  return days;
}

cause::Graph OneSource() {
  cause::Graph graph;
  graph.Add({.id = "trips", .name = "trips", .kind = dbt::Kind::kSource});
  return graph;
}

TEST(LatestFullSpan, PassesOverADayThatIsOpenOrCutShort) {
  EXPECT_EQ(LatestFullSpan(DaysOf({90, 90, 90, 90}, 9 * kDay))->from, 3 * kDay);
  EXPECT_EQ(LatestFullSpan(DaysOf({90, 90, 90, 90}, 3 * kDay + 60))->from, 2 * kDay);
  EXPECT_EQ(LatestFullSpan(DaysOf({90, 90, 90, 10}, 9 * kDay))->from, 2 * kDay);
  EXPECT_FALSE(LatestFullSpan(DaysOf({}, 9 * kDay)));
}

TEST(WithArrival, TakesOnlyTheArrivingDayFromThePlantedData) {
  const cause::Graph graph = OneSource();
  const Profiles clean = {{"trips", DaysOf({10, 11, 12, 13}, 9 * kDay)}};
  const profile::RelationProfile arrived =
      WithArrival({graph, clean}, {{"trips", DaysOf({1, 2, 3, 4}, 9 * kDay)}}, {2 * kDay, 3 * kDay})
          .at("trips");
  EXPECT_EQ(arrived.Find(kDay)->rows, 11);
  EXPECT_EQ(arrived.Find(2 * kDay)->rows, 3);
  EXPECT_EQ(arrived.Find(3 * kDay), nullptr);
  EXPECT_EQ(arrived.as_of, 3 * kDay);
}

Json PastOf(const std::vector<std::int64_t>& rows) {
  Progress silent;
  return Backtest({OneSource(), {{"trips", DaysOf(rows, 400 * kDay)}}}, {}, 90, silent);
}

TEST(Backtest, IsSilentOnSteadyDays) {
  const Json past = PastOf(std::vector<std::int64_t>(60, 1000));
  EXPECT_GT(past["judged"], 30);
  EXPECT_EQ(past["days"], Json::array());
}

TEST(Backtest, CountsAFaultOnceOnTheDayThatItBegan) {
  std::vector<std::int64_t> rows(60, 1000);
  rows[40] = rows[41] = rows[42] = 300;
  const Json past = PastOf(rows);
  EXPECT_EQ(past["alarmed"], 1);
  EXPECT_EQ(past["days"].at(0)["day"], "1970-02-10");
}

TEST(Backtest, JudgesNothingInAShortHistory) { EXPECT_EQ(PastOf({90, 90, 5, 90})["judged"], 0); }

TEST(FirstSeen, FindsEveryBoundary) {
  for (std::size_t first = 0; first < 9; ++first)
    EXPECT_EQ(FirstSeen(9, [&](std::size_t rung) { return rung >= first; }), first);
  EXPECT_FALSE(FirstSeen(9, [](std::size_t) { return false; }));
}

}  // namespace
}  // namespace firedamp::eval
