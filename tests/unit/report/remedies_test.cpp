#include "report/remedies.hpp"

#include <gmock/gmock.h>

#include "report/caveats.hpp"

namespace firedamp::report {
namespace {

hunt::JudgedCorruption MissIn(const std::string& table, const std::string& test,
                              hunt::Reach reach) {
  return {.table = table, .harm = 2, .usual_test = {test, "id"}, .reach = std::move(reach)};
}

TEST(Remedies, GroupByTestAndRankByWhoWouldSeeIt) {
  hunt::Report report{.corruptions = {MissIn("a", "", {{"board"}}), MissIn("a", "unique", {}),
                                      MissIn("b", "unique", {.marts = 1}),
                                      MissIn("c", "unique", {.public_models = 1, .marts = 1}),
                                      MissIn("d", "unique", {{"board"}, 0, 1}),
                                      MissIn("d", "unique", {}),
                                      MissIn("e", "unique", {{"board"}})}};
  report.corruptions.back().acceptance.waiver = "known";
  std::vector<std::string> order;
  for (const Remedy& remedy : RemediesFor(report))
    order.push_back(remedy.table + std::to_string(remedy.misses.size()) + remedy.test.kind);
  EXPECT_THAT(order, testing::ElementsAre("d2unique", "c1unique", "b1unique", "a1unique", "a1"));
}

TEST(Caveats, AWholeRunHasNone) {
  EXPECT_THAT(CaveatsOf(hunt::Report{.catalogue = "full", .scope = "project"}), testing::IsEmpty());
  EXPECT_THAT(CaveatsOfCheck({{"complete", true}, {"nodes_judged", 3}}), testing::IsEmpty());
}

}  // namespace
}  // namespace firedamp::report
