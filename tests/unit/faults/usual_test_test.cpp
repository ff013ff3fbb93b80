#include "faults/usual_test.hpp"

#include <gmock/gmock.h>

namespace firedamp::faults {
namespace {

ColumnFacts HundredRowsOf(const std::string& name, warehouse::Family family, std::int64_t present,
                          std::int64_t distinct) {
  return {.column = {name, "", family},
          .holds = family,
          .rows = 100,
          .present = present,
          .distinct = distinct};
}

TEST(UsualTestAgainst, NamesOnlyWhatAReviewerWouldAskFor) {
  using enum warehouse::Family;
  std::vector facts = {HundredRowsOf("email", kText, 100, 100),
                       HundredRowsOf("order_id", kInteger, 100, 100),
                       HundredRowsOf("status", kText, 100, 3),
                       HundredRowsOf("note", kText, 80, 80),
                       HundredRowsOf("customer_id", kInteger, 100, 40),
                       HundredRowsOf("_loaded_at", kTimestamp, 100, 9)};
  facts[0].use.is_joined = facts[4].use.is_joined = true;
  const std::vector<std::array<std::string, 3>> cases = {
      {"double_load", "", "unique order_id"},
      {"null_row", "", "not_null order_id"},
      {"padded", "status", "accepted_values status"},
      {"break_reference", "customer_id", "relationships customer_id"},
      {"break_reference", "order_id", " "},  // Nothing refers to it.
      {"drop_rows", "", " "},
      {"blank_required", "note", " "},  // The test would fail today.
      {"copied_value", "note", " "},
      {"future_date", "_loaded_at", " "}};
  for (const auto& [corruption, column, expected] : cases) {
    const UsualTest test = UsualTestAgainst(corruption, column, facts);
    EXPECT_EQ(test.kind + " " + test.column, expected) << corruption << " " << column;
  }
}

TEST(UsualTestAgainst, TakesNoMeasurementForTheKey) {
  using enum warehouse::Family;
  std::vector facts = {HundredRowsOf("sensor_id", kInteger, 100, 4),
                       HundredRowsOf("val", kInteger, 100, 100)};
  facts[1].least = 1;
  facts[1].most = 100;
  EXPECT_EQ(UsualTestAgainst("double_load", "", facts).column, "");
  EXPECT_EQ(UsualTestAgainst("copied_value", "val", facts).kind, "");

  facts[1].use.is_joined = true;
  EXPECT_EQ(UsualTestAgainst("double_load", "", facts).column, "val");

  facts[1].use.is_joined = false;
  std::swap(facts[0], facts[1]);
  EXPECT_EQ(UsualTestAgainst("double_load", "", facts).column, "val");
}

}  // namespace
}  // namespace firedamp::faults
