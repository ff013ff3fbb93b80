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
  EXPECT_THAT(Choose({{{0, 1}}, {{2}}, {{1}}, {}}, {1, 1, 3}, std::nullopt), ElementsAre(1, 0));
}

TEST(Choose, DropsATestThatLaterOnesMadeNeedless) {
  EXPECT_THAT(Choose({{{1, 2, 3, 4}}, {{0, 1, 2}}, {{3, 4, 5}}}, std::vector(6, 1), std::nullopt),
              ElementsAre(1, 2));
}

TEST(Choose, PreferenceSettlesOnlyTies) {
  EXPECT_THAT(Choose({{{0}}, {.closes = {0}, .preference = 1}}, {1}, 1), ElementsAre(1));
  EXPECT_THAT(Choose({{{0, 1}}, {.closes = {0}, .preference = 9}}, {1, 1}, 1), ElementsAre(0));
}

TEST(Choose, GoesPastTenOnlyToHalveTheMisses) {
  for (const auto& [misses, tests] : {std::pair{15, 10}, {41, 21}, {200, 30}}) {
    EXPECT_EQ(Choose(OneOfferForEach(misses), std::vector(misses, 1), std::nullopt).size(), tests);
  }
  EXPECT_EQ(Choose(OneOfferForEach(200), std::vector(200, 1), 150).size(), 150);
}

}  // namespace
}  // namespace firedamp::suggest
