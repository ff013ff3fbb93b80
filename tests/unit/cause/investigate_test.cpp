#include "shop.hpp"

namespace firedamp::cause {
namespace {

using namespace fixtures;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

const Table& Month() {
  static const Table kTable = Sales(30);
  return kTable;
}

std::vector<Incident> Incidents(const Shop& after, const Shop& before = {Month()},
                                Seconds then = Day(30), Seconds now = Day(30)) {
  Observations observations;
  const Graph earlier = before.Graph();
  const auto references = before.Profiles(then);
  for (const auto& [id, current] : after.Profiles(now))
    observations[id] = {current, references.at(id), earlier[id].recipe};
  return Investigate(after.Graph(), observations, {}).incidents;
}

std::vector<std::string> Summaries(const std::vector<Incident>& incidents) {
  std::vector<std::string> lines;
  for (const Incident& incident : incidents) lines.push_back(Summary(incident));
  return lines;
}

std::vector<Incident> Arriving(const Shop& shop, Seconds now = Day(31)) {
  return Incidents(shop, {Month()}, Day(30), now);
}

std::function<Table(const Table&)> InflatingTotals(int first, int last) {
  return [=](const Table& totals) { return Scaled(totals, first, last, 1.5, kTotal); };
}

TEST(Roots, OneCauseIsOneIncidentWithItsReach) {
  const std::vector<Incident> incidents = Incidents({Scaled(Month(), 10, 16, 1.609)});
  ASSERT_THAT(Summaries(incidents), ElementsAre("sales(amount) data unit_change"));
  EXPECT_THAT(incidents[0].diagnosis.text, HasSubstr("miles to kilometres"));
  EXPECT_EQ(incidents[0].since, Day(10));
  EXPECT_EQ(incidents[0].downstream.size(), 3);
  EXPECT_EQ(incidents[0].path.back().node, "daily");
  EXPECT_THAT(incidents[0].exposures, ElementsAre("dashboard"));
}

TEST(Roots, ASlightChangeIsBlamedForTheAggregateThatMagnifiesIt) {
  const Table harmless = Scaled(Month(), 0, 29, 1.03, kTip);
  EXPECT_THAT(Incidents({harmless}), IsEmpty());
  const std::vector<Incident> incidents = Incidents({Scaled(harmless, 10, 10, 1.03)});
  ASSERT_THAT(Summaries(incidents), ElementsAre("sales(amount) data unit_change"));
  EXPECT_EQ(incidents[0].evidence.front().node, "daily");
}

TEST(Roots, AHarmlessChangeUpstreamDoesNotHideABug) {
  EXPECT_THAT(Summaries(Incidents({Scaled(Month(), 0, 29, 1.03, kTip), InflatingTotals(5, 9)})),
              ElementsAre("totals(total) code unit_change"));
  EXPECT_THAT(
      Summaries(Incidents({Scaled(Month(), 20, 29, 1.03, kTip), InflatingTotals(5, 9), false})),
      ElementsAre("totals(total) data unit_change"));
}

TEST(Roots, ARefactoringIsSilentAndTakesNoBlame) {
  const auto same = [](const Table& totals) { return totals; };
  EXPECT_THAT(Incidents({Month(), same}), IsEmpty());
  EXPECT_THAT(Summaries(Incidents({Scaled(Month(), 3, 3, 100), same})),
              ElementsAre("sales(amount) data unit_change"));
}

TEST(Roots, TwoCausesAreTwoIncidents) {
  const Table blank = Edited(Month(), 20, 22, [](Row& row) { row[kTip] = {}; });
  EXPECT_THAT(
      Summaries(Incidents({Scaled(blank, 2, 3, 100)})),
      UnorderedElementsAre("sales(amount) data unit_change", "sales(tip) data missing_values"));
  EXPECT_THAT(
      Summaries(Incidents({blank, InflatingTotals(5, 9)})),
      UnorderedElementsAre("totals(total) code unit_change", "sales(tip) data missing_values"));
}

TEST(Roots, SymptomsInTheSameRowsAreOneIncident) {
  const auto with_tips_blank = [](int one_in, int first, int last, const Table& table) {
    return Scaled(Edited(table, first, last,
                         [&](Row& row) {
                           if (std::get<2>(row[kId]) % one_in == 0) row[kTip] = {};
                         }),
                  first, last, 100);
  };
  for (const auto& incidents : {Incidents({with_tips_blank(1, 20, 22, Month())}),
                                Arriving({with_tips_blank(1, 30, 30, Sales(31))})}) {
    ASSERT_THAT(Summaries(incidents), ElementsAre("sales(amount,tip) data unit_change"));
    EXPECT_THAT(incidents[0].diagnosis.text, HasSubstr("On the same days: tip"));
  }
  EXPECT_THAT(
      Summaries(Incidents({with_tips_blank(5, 20, 22, Month())})),
      UnorderedElementsAre("sales(amount) data unit_change", "sales(tip) data missing_values"));
}

TEST(Roots, OneRowInATinyBucketIsNoAlarmEvenInAnAggregate) {
  const Shop before{Sales(30, [](int day) { return 3 + day % 3; })};
  Table after = before.sales;
  after.rows[20][kAmount] = 90.0;
  EXPECT_THAT(Incidents({after}, before), IsEmpty());
  after = before.sales;
  after.rows.erase(after.rows.begin() + 20);
  EXPECT_THAT(Incidents({after}, before), IsEmpty());
  EXPECT_THAT(Summaries(Incidents({Scaled(before.sales, 5, 5, 100)}, before)),
              ElementsAre("sales(amount) data unit_change"));
}

TEST(Diagnosis, NamesWhatTheNumbersShowAndNoMore) {
  const auto of = [](const std::function<void(Row&)>& edit) {
    return Summaries(Incidents({Edited(Month(), 10, 12, edit)}));
  };
  const auto odd = [](const Row& row) { return std::get<2>(row[kId]) % 2 == 1; };
  EXPECT_THAT(of([](Row& row) { std::get<3>(row[kKind])[0] += 'A' - 'a'; }),
              ElementsAre("sales(kind) data case_change"));
  EXPECT_THAT(of([](Row& row) { std::get<3>(row[kKind]) += " "; }),
              ElementsAre("sales(kind) data whitespace_change"));
  EXPECT_THAT(of([&](Row& row) { row[kKind] = odd(row) ? "z" : row[kKind]; }),
              ElementsAre("sales(kind) data new_code"));
  EXPECT_THAT(of([](Row& row) { row[kTip] = std::round(std::get<1>(row[kTip])); }),
              ElementsAre("sales(tip) data lost_precision"));
  EXPECT_THAT(of([](Row& row) { row[kTip] = std::pow(std::get<1>(row[kTip]), 2); }),
              ElementsAre("sales(tip) data unknown"));
  EXPECT_THAT(Summaries(Incidents({Without(Month(), odd)})), ElementsAre("sales() data lost_rows"));
  Table twice = Month();
  twice.rows.insert(twice.rows.end(), Month().rows.begin(), Month().rows.begin() + 200);
  EXPECT_THAT(Summaries(Incidents({twice})), ElementsAre("sales() data doubled_rows"));
  EXPECT_THAT(Summaries(Incidents(
                  {Edited(Month(), 0, 29, [](Row& row) { std::get<2>(row[kAt]) += 5 * kHour; })})),
              ElementsAre("sales(at) data time_shift"));
}

TEST(Arrivals, OrdinaryGrowthIsSilentAllTheWayDown) {
  EXPECT_THAT(Arriving({Sales(31)}), IsEmpty());
  EXPECT_THAT(Arriving({Sales(35)}, Day(35)), IsEmpty());
}

TEST(Arrivals, ADayStillLoadingAndLateRowsAreSilentInAggregatesToo) {
  const Table morning = Without(
      Sales(31), [](const Row& row) { return std::get<2>(row[kAt]) > Day(30) + 6 * kHour; });
  EXPECT_THAT(Arriving({morning}, Day(30) + 6 * kHour), IsEmpty());
  EXPECT_THAT(Incidents({Sales(31)}, {morning}, Day(30) + 6 * kHour, Day(31)), IsEmpty());
  EXPECT_THAT(Incidents({Sales(31)}, {Sales(30, [](int day) { return day == 29 ? 170 : 200; })},
                        Day(30), Day(31)),
              IsEmpty());
  EXPECT_THAT(Summaries(Arriving({morning})), ElementsAre("sales() data lost_rows"));
}

TEST(Arrivals, TheUnusualInputGetsTheBlameOrElseTheModel) {
  EXPECT_THAT(Summaries(Arriving({Scaled(Sales(31), 30, 30, 1.25)})),
              ElementsAre("sales(amount) data unit_change"));
  EXPECT_THAT(Summaries(Arriving({Sales(31), InflatingTotals(30, 30)})),
              ElementsAre("totals(total) code unit_change"));
}

TEST(Arrivals, AStoppedFeedIsOneIncident) {
  EXPECT_THAT(Summaries(Arriving({Month()}, Day(33))), ElementsAre("sales() data stopped_feed"));
}

TEST(Masks, FollowAColumnUpItsCopiesAndDownItsUses) {
  Graph graph = Shop{Month()}.Graph();
  for (Node& node : graph.nodes) node.names = {node.name};
  const config::Config config{.defaults = {.mask = {"totals.tip"}}};
  std::vector<std::string> masked;
  for (const ColumnRef& column : MaskedColumns(graph, {{"totals", {"amount", "tip"}}}, config))
    masked.push_back(column.node + "." + column.column);
  EXPECT_THAT(masked, ElementsAre("daily.revenue", "overall.revenue", "sales.tip", "totals.tip",
                                  "totals.total"));
}

}  // namespace
}  // namespace firedamp::cause
