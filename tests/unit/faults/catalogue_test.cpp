#include "faults/catalogue.hpp"

#include <gmock/gmock.h>

#include "faults/values.hpp"
#include "warehouse/duckdb/dialect.hpp"

namespace firedamp::faults {
namespace {

using testing::UnorderedElementsAre;
using warehouse::Family;

ColumnFacts FactsOf(const char* name, const char* type, std::int64_t distinct) {
  const warehouse::Column column = warehouse::kDuckDbSql.ColumnOf(name, type);
  return {.column = column,
          .holds = column.family,
          .rows = 100,
          .present = 100,
          .distinct = distinct,
          .least = 1,
          .most = 50,
          .has_letters = true};
}

std::vector<std::string> PlannedFor(const ColumnFacts& facts) {
  std::vector<std::string> names;
  const auto choose = [](const std::string&) { return std::vector<std::int64_t>{1, 2, 3}; };
  for (const Corruption& each :
       PlanFull({0, "t", {facts.column}, facts.rows}, "t", {facts}, choose)) {
    if (each.column) names.push_back(each.name);
  }
  return names;
}

TEST(FullCatalogue, PlansWhatMakesSenseForEachKindOfColumn) {
  EXPECT_THAT(PlannedFor(FactsOf("CustomerId", "INTEGER", 100)),
              UnorderedElementsAre("blank_required", "break_reference", "copied_value"));
  EXPECT_THAT(PlannedFor(FactsOf("paid", "INTEGER", 40)),
              UnorderedElementsAre("blank_required", "negative_amount", "zero_amount", "outlier",
                                   "times_100", "divided_by_100"));
  EXPECT_THAT(PlannedFor(FactsOf("fax", "BIGINT", 90)), UnorderedElementsAre("blank_required"));
  EXPECT_THAT(PlannedFor(FactsOf("remark", "VARCHAR", 90)),
              UnorderedElementsAre("blank_required", "empty_string"));
  EXPECT_THAT(PlannedFor(FactsOf("colour", "VARCHAR", 4)),
              UnorderedElementsAre("blank_required", "empty_string", "unexpected_category",
                                   "changed_case", "padded"));
  EXPECT_THAT(PlannedFor(FactsOf("owner", "UUID", 40)),
              UnorderedElementsAre("blank_required", "orphan_key"));
}

ColumnFacts Used(const char* name, ColumnUse use, std::int64_t distinct = 40) {
  ColumnFacts facts = FactsOf(name, "INTEGER", distinct);
  facts.use = use;
  return facts;
}

TEST(Roles, AnIdentifierIsNoAmountHoweverItIsSpelled) {
  for (const char* name :
       {"customerid", "CUSTOMERID", "customerID", "id_customer", "jobid", "datekey"})
    EXPECT_TRUE(Used(name, {}).IsKey()) << name;
  for (const char* name : {"ordernumber", "postalcode", "reasoncode", "invoice_no"})
    EXPECT_FALSE(Used(name, {}).IsMeasure()) << name;
  for (const char* name : {"amountpaid", "bid", "days_valid", "discount"})
    EXPECT_TRUE(Used(name, {}).IsMeasure()) << name;
}

TEST(Roles, UseOutweighsANameThatSaysNothing) {
  EXPECT_TRUE(Used("kunde", {.is_joined = true}).IsKey());
  EXPECT_TRUE(Used("kunde", {.is_unique_key = true}).IsKey());
  EXPECT_TRUE(Used("kunde", {.is_grouped = true}).IsKey());
  EXPECT_TRUE(Used("stufe", {.is_grouped = true}, 4).IsCategory());
  EXPECT_TRUE(Used("stufe", {.is_listed = true}).IsCategory());
  EXPECT_TRUE(
      Used("betrag", {.is_joined = true, .is_grouped = true, .is_summed = true}).IsMeasure());
  EXPECT_TRUE(Used("quantity", {.is_grouped = true}, 4).IsMeasure());
  EXPECT_TRUE(Used("order_id", {.is_summed = true}).IsKey());
}

TEST(Roles, ValuesTellASerialNumberAndAFlag) {
  ColumnFacts facts = Used("nr", {}, 100);
  facts.most = 104;
  EXPECT_TRUE(facts.IsKey());
  facts.most = 9000;
  EXPECT_TRUE(facts.IsMeasure());
  facts = Used("active", {.is_summed = true}, 2);
  std::tie(facts.least, facts.most) = std::pair(0, 1);
  EXPECT_TRUE(facts.IsCategory());
}

TEST(FullCatalogue, CanStillDamageAnEmptyTable) {
  const std::vector<Corruption> plan = PlanFull({0, "t", {{"a", "INTEGER"}}, 0}, "t", {}, nullptr);
  ASSERT_EQ(plan.size(), 1);
  EXPECT_EQ(plan[0].name, "null_row");
}

TEST(Values, StayWithinTheType) {
  const auto near = [](const char* type, double number) {
    return AsNearAs(warehouse::kDuckDbSql.ColumnOf("c", type), number);
  };
  EXPECT_EQ(near("BIGINT", 999999999), "999999999");
  EXPECT_EQ(near("TINYINT", 999999999), "127");
  EXPECT_EQ(near("DECIMAL(4,2)", -999999999), "-99.99");
  EXPECT_EQ(near("DECIMAL(2,2)", 5), "0.99");
  EXPECT_EQ(near("UINTEGER", -1), "0");
}

TEST(Survey, SeesNumbersAndDatesInText) {
  EXPECT_EQ(FamilyOfText({"1", "-20"}), Family::kInteger);
  EXPECT_EQ(FamilyOfText({"1", "2.5"}), Family::kFloat);
  EXPECT_EQ(FamilyOfText({"2024-01-31"}), Family::kDate);
  EXPECT_EQ(FamilyOfText({"1", "007"}), Family::kText);
  EXPECT_EQ(FamilyOfText({}), Family::kText);
}

}  // namespace
}  // namespace firedamp::faults
