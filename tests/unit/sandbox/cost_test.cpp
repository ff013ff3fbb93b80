#include "sandbox/cost.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"

namespace firedamp::sandbox {
namespace {

void JudgeCost(double seconds, int threads, double most_hours) {
  const Pipeline pipeline{
      .units = {{.role = Unit::Role::kInput, .children = {1}, .columns = warehouse::Columns(44)},
                {.role = Unit::Role::kModel, .id = "m", .name = "simulation", .parents = {0}}}};
  RefuseIfTooSlow(pipeline, {{"m", {.seconds = seconds}}}, threads, most_hours);
}

TEST(Cost, ASlowModelBehindManyColumnsIsRefusedByName) {
  EXPECT_THAT([] { JudgeCost(100, 1, 2); },
              testing::ThrowsMessage<Error>(testing::AllOf(
                  testing::HasSubstr("5 hours"), testing::HasSubstr("simulation (100 s)"))));
}

TEST(Cost, MoreThreadsMoreHoursOrAQuickModelAreLetThrough) {
  EXPECT_NO_THROW(JudgeCost(100, 4, 2));
  EXPECT_NO_THROW(JudgeCost(100, 1, 8));
  EXPECT_NO_THROW(JudgeCost(2, 1, 0.01));
}

}  // namespace
}  // namespace firedamp::sandbox
