// What months of stored runs, and a day that is short of rows, do to the next fault.

#include "cause/open_incidents.hpp"
#include "shop.hpp"

namespace firedamp::cause {
namespace {

using namespace fixtures;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class DailyChecks {
 public:
  DailyChecks() { graph_.Add({.id = "sales", .name = "sales", .freshness = drift::Freshness{}}); }

  /// The incidents on the morning after the first `days` of `all`.
  std::vector<std::string> After(profile::RelationProfile all, int days) {
    all.slices.erase(all.slices.lower_bound(Day(days)), all.slices.end());
    all.as_of = Day(days);
    const Observations observations = {{"sales", {all, previous_}}};
    Findings findings = Investigate(graph_, observations, {}, log_);
    Advance(log_, findings, observations, {days});
    previous_ = std::move(all);
    std::vector<std::string> lines;
    opened_.clear();
    for (const Incident& incident : findings.incidents) {
      lines.push_back(Summary(incident) + " " + drift::NameOf(incident.severity));
      if (incident.state == State::kNew) opened_.push_back(Summary(incident));
    }
    return lines;
  }

  /// Those of the last check that an alert would announce.
  const std::vector<std::string>& opened() const { return opened_; }

 private:
  Graph graph_;
  IncidentLog log_;
  std::vector<std::string> opened_;
  std::optional<profile::RelationProfile> previous_;
};

TEST(LongHistory, AWarningOnAChangeOfSeasonEnds) {
  const auto all = ProfileOf(Sales(60, [](int day) { return day < 30 ? 200 : 194; }), 0);
  DailyChecks checks;
  EXPECT_THAT(checks.After(all, 30), IsEmpty());
  for (int days = 31; days < 37; ++days)
    EXPECT_THAT(checks.After(all, days), ElementsAre("sales() data lost_rows warning")) << days;
  for (int days = 37; days < 60; ++days) checks.After(all, days);
  EXPECT_THAT(checks.After(all, 60), IsEmpty());
}

TEST(LongHistory, ADropInRowsDoesNotHideAColumnThatCollapses) {
  const Table holiday = Sales(31, [](int day) { return day < 30 ? 200 : 130; });
  const auto incidents = [](const Table& table) {
    return DailyChecks().After(ProfileOf(table, 0), 31);
  };
  EXPECT_THAT(incidents(holiday), ElementsAre("sales() data lost_rows critical"));
  EXPECT_THAT(incidents(Edited(holiday, 30, 30, [](Row& row) { row[kKind] = "a"; })),
              Contains(testing::StartsWith("sales(kind)")));
}

// Amounts from 10 to 49 that rise through each day.
Table RisingSales(int days) {
  return Edited(Sales(days), 0, days - 1, [](Row& row) {
    row[kAmount] = std::get<1>(row[kTip]) + 9 + std::get<2>(row[kId]) % 10'000 * 0.175;
  });
}

TEST(LongHistory, ALostEveningIsNoChangeOfUnit) {
  const Table cut_short = Without(
      RisingSales(31), [](const Row& row) { return std::get<2>(row[kAt]) > Day(30) + 14 * kHour; });
  EXPECT_THAT(DailyChecks().After(ProfileOf(RisingSales(31), 0), 31), IsEmpty());
  EXPECT_THAT(DailyChecks().After(ProfileOf(cut_short, 0), 31),
              ElementsAre("sales() data lost_rows critical"));
}

TEST(LongHistory, LostRowsDoNotHideARealChangeOfUnit) {
  const Table halved = Without(RisingSales(31), [](const Row& row) {
    return DayOf(row) == 30 && std::get<2>(row[kId]) % 2 == 0;
  });
  for (const double factor : {0.01, 0.75, 1.25, 100.0}) {
    EXPECT_THAT(DailyChecks().After(ProfileOf(Scaled(halved, 30, 30, factor), 0), 31),
                ElementsAre("sales(amount) data unit_change critical"))
        << factor;
  }
}

TEST(LongHistory, AChangeThatLostRowsHidIsAnnouncedOnceTheyAreBack) {
  const Table capped = Edited(RisingSales(32), 30, 31, [](Row& row) {
    row[kAmount] = std::min(std::get<1>(row[kAmount]) * 1.25, 47.0);
  });
  const auto is_lost = [](const Row& row) {
    return DayOf(row) == 30 && std::get<2>(row[kId]) % 2 == 0;
  };
  const auto all = ProfileOf(Without(capped, is_lost), 0);
  DailyChecks checks;
  for (int days = 30; days <= 31; ++days) checks.After(all, days);
  EXPECT_THAT(checks.opened(), ElementsAre("sales() data lost_rows"));
  checks.After(all, 32);
  EXPECT_THAT(checks.opened(), ElementsAre("sales(amount) data unit_change"));
}

TEST(LongHistory, RowsThatHaveLongBeenMissingExplainNoNewChange) {
  const Table halved = Without(RisingSales(35), [](const Row& row) {
    return DayOf(row) >= 30 && std::get<2>(row[kId]) % 2 == 0;
  });
  // The greatest amount stays, so the numbers of that day alone would not settle it.
  const auto all = ProfileOf(Edited(halved, 34, 34,
                                    [](Row& row) {
                                      double& amount = std::get<1>(row[kAmount]);
                                      amount = std::min(amount * 1.25, 47.0);
                                    }),
                             0);
  DailyChecks checks;
  for (int days = 30; days <= 35; ++days) checks.After(all, days);
  EXPECT_THAT(checks.opened(), ElementsAre("sales(amount) data unit_change"));
}

TEST(LongHistory, ALaterFaultIsAnnouncedBesideOneThatIsOpen) {
  const auto blank_tips_from = [](int day, const Table& table) {
    return Edited(table, day, 39, [](Row& row) { row[kTip] = {}; });
  };
  const Table in_cents = Scaled(Sales(40), 30, 39, 100);
  const Table halved = Without(
      in_cents, [](const Row& row) { return DayOf(row) >= 34 && std::get<2>(row[kId]) % 2 == 0; });
  for (const auto& [table, later] :
       {std::pair{blank_tips_from(34, in_cents), "sales(tip) data missing_values"},
        std::pair{halved, "sales() data lost_rows"}}) {
    const auto all = ProfileOf(table, 0);
    DailyChecks checks;
    for (int days = 30; days < 35; ++days) checks.After(all, days);
    for (int days = 35; days <= 40; ++days) {
      EXPECT_THAT(checks.After(all, days),
                  UnorderedElementsAre("sales(amount) data unit_change critical",
                                       std::string(later) + " critical"))
          << days;
      EXPECT_EQ(checks.opened(), std::vector<std::string>(days == 35 ? 1 : 0, later)) << days;
    }
  }

  const auto a_day_behind = ProfileOf(blank_tips_from(31, in_cents), 0);
  DailyChecks checks;
  for (int days = 30; days < 32; ++days) checks.After(a_day_behind, days);
  for (int days = 32; days <= 40; ++days) {
    EXPECT_THAT(checks.After(a_day_behind, days),
                ElementsAre("sales(amount,tip) data unit_change critical"));
    EXPECT_THAT(checks.opened(), IsEmpty()) << days;
  }
}

}  // namespace
}  // namespace firedamp::cause
