#include "eval/score.hpp"

#include <gmock/gmock.h>

namespace firedamp::eval {
namespace {

using testing::HasSubstr;

cause::Headline Alarm(const std::string& root, const std::vector<std::string>& columns,
                      drift::Severity severity = drift::Severity::kWarning) {
  return {.root = root, .root_id = "source." + root, .columns = columns, .severity = severity};
}

const Case kFault = {
    .name = "fault", .groups = {{"window", "day"}}, .expected = {{"trips", {"fare", "tip"}}}};
const Case kControl = {.name = "control", .is_control = true};

TEST(FailureOf, PassesAFaultWithExactlyItsRootAndColumns) {
  EXPECT_EQ(FailureOf(kFault, {true, "", {Alarm("trips", {"tip", "fare"})}}), "");
}

TEST(FailureOf, FailsAFaultForAnyOtherAnswer) {
  const cause::Headline right = Alarm("trips", {"fare", "tip"});
  for (const Alarms& alarms : std::vector<Alarms>{
           {},
           {Alarm("daily", {"fare", "tip"})},
           {Alarm("trips", {"fare"})},
           {Alarm("trips", {"fare", "tip", "total"})},
           {Alarm("trips", {"fare"}), Alarm("trips", {"tip"})},
           {right, right},
           {right, Alarm("daily", {})},
       }) {
    EXPECT_THAT(FailureOf(kFault, {true, "", alarms}),
                HasSubstr("expected trips (fare, tip), got"));
  }
}

TEST(FailureOf, HoldsEvenAWarningAgainstAControl) {
  EXPECT_EQ(FailureOf(kControl, {true}), "");
  EXPECT_EQ(FailureOf(kControl, {true, "", {Alarm("trips", {})}}),
            "expected no incident, got the rows of trips");
}

TEST(FailureOf, GivesNoCreditForSilenceWhenNothingWasPlanted) {
  EXPECT_EQ(FailureOf(kControl, {false}), "it changed no row");
  EXPECT_EQ(FailureOf(kControl, {true, "it broke daily"}), "it broke daily");
  EXPECT_EQ(FailureOf({.is_control = true, .same_rows = true}, {false}), "");
}

TEST(Score, CountsAlarmsApartFromRightAnswers) {
  const Json score = Score({kFault, kFault, kFault, kControl, kControl},
                           {{true, "", {Alarm("trips", {"fare", "tip"})}},
                            {true, "", {Alarm("daily", {"fare"})}},
                            {true},
                            {true},
                            {true, "", {Alarm("trips", {"tip"})}}});
  EXPECT_EQ(score["faults"], 3);
  EXPECT_EQ(score["faults_detected"], 2);
  EXPECT_EQ(score["faults_passed"], 1);
  EXPECT_EQ(score["controls"], 2);
  EXPECT_EQ(score["false_alarms"], 1);
  EXPECT_EQ(score["breakdown"],
            Json::parse(R"({"window": [{"name": "day", "faults": 3, "passed": 1}]})"));
}

TEST(Beyond, DropsOnlyWhatStoodBeforeAndIsNoWorse) {
  const Alarms standing = {Alarm("trips", {"fare"})};
  EXPECT_TRUE(Beyond(standing, standing).empty());
  EXPECT_EQ(Beyond(standing, {Alarm("trips", {"tip"}), Alarm("daily", {"fare"}),
                              Alarm("trips", {"fare"}, drift::Severity::kHigh)})
                .size(),
            3U);
}

}  // namespace
}  // namespace firedamp::eval
