#include "suggest/choose.hpp"

#include <gmock/gmock.h>

namespace firedamp::suggest {
namespace {

using testing::ElementsAre;

std::vector<Offer> OneOfferForEach(std::size_t misses) {
  std::vector<Offer> offers;
  for (std::size_t miss = 0; miss < misses; ++miss) offers.push_back({.closes = {miss}});
  return offers;
}

TEST(Choose, TakesTheMostHarmFirstAndNothingThatAddsNothing) {
  EXPECT_THAT(Choose({{{0, 1}}, {{2}}, {{1}}, {}}, {1, 1, 3}, 10), ElementsAre(1, 0));
}

TEST(Choose, DropsATestThatLaterOnesMadeNeedless) {
  EXPECT_THAT(Choose({{{1, 2, 3, 4}}, {{0, 1, 2}}, {{3, 4, 5}}}, std::vector(6, 1), 10),
              ElementsAre(1, 2));
}

TEST(Choose, PreferenceSettlesOnlyTies) {
  EXPECT_THAT(Choose({{{0}}, {.closes = {0}, .preference = 1}}, {1}, 1), ElementsAre(1));
  EXPECT_THAT(Choose({{{0, 1}}, {.closes = {0}, .preference = 9}}, {1, 1}, 1), ElementsAre(0));
}

TEST(Choose, StopsAtTheLimitAndTakesOneRoutineTest) {
  std::vector<Offer> offers = OneOfferForEach(20);
  EXPECT_EQ(Choose(offers, std::vector(20, 1), 15).size(), 15);
  for (std::size_t at = 0; at < 18; ++at) offers[at].is_routine = true;
  EXPECT_THAT(Choose(offers, std::vector(20, 1), 15), ElementsAre(0, 18, 19));
}

}  // namespace
}  // namespace firedamp::suggest
