#include "suggest/candidates.hpp"

#include <gmock/gmock.h>

#include "warehouse/duckdb/dialect.hpp"

namespace firedamp::suggest {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using warehouse::Family;

SubjectColumn ColumnOf(const std::string& name, Family family, std::int64_t distinct) {
  return {.facts = {.column = {name, "", family, &warehouse::kDuckDbSql},
                    .holds = family,
                    .rows = 100,
                    .present = 100,
                    .distinct = distinct}};
}

SubjectColumn ListOf(const std::string& name, const std::string& rare, std::int64_t rare_rows) {
  SubjectColumn column = ColumnOf(name, Family::kText, 2);
  column.values = {{"a", 100 - rare_rows}, {rare, rare_rows}};
  return column;
}

Subject TableOf(const std::string& name, replay::UnitId unit, std::vector<SubjectColumn> columns) {
  for (std::size_t at = 0; at < columns.size(); ++at) {
    columns[at].position = at;
    columns[at].origin = {unit, at};
  }
  return {.unit = unit,
          .name = name,
          .rows = 100,
          .this_year = 2026,
          .columns = columns,
          .event_time = 0};
}

std::vector<std::string> ClaimsOf(const std::vector<Subject>& subjects, const Joins& joins = {}) {
  std::vector<std::string> claims;
  for (const Candidate& candidate : Propose(subjects, joins)) claims.push_back(candidate.claim);
  return claims;
}

std::vector<std::string> ClaimsOn(const SubjectColumn& column) {
  return ClaimsOf({TableOf("t", 0, {column})});
}

TEST(Propose, ListsValuesOnlyWhereNoNewOneIsToBeExpected) {
  const auto lists_values = Contains(HasSubstr("known values"));
  EXPECT_THAT(ClaimsOn(ListOf("status", "b", 5)), lists_values);
  EXPECT_THAT(ClaimsOn(ListOf("customer_type", "b", 5)), lists_values);
  EXPECT_THAT(ClaimsOn(ListOf("status", "b", 1)), Not(lists_values));
  EXPECT_THAT(ClaimsOn(ListOf("last_name", "b", 5)), Not(lists_values));
  EXPECT_THAT(ClaimsOn(ListOf("cohort", "2024-Q1", 5)), Not(lists_values));
  EXPECT_THAT(ClaimsOn(ListOf("status", "{{ x }}", 5)), Not(lists_values));
}

TEST(Propose, BoundsLeaveTenfoldRoomAndRevealNothingMasked) {
  SubjectColumn amount = ColumnOf("amount", Family::kFloat, 90);
  amount.most = 31;
  amount.mean = 0.7;
  EXPECT_THAT(ClaimsOn(amount), Contains("t.amount is from 0 to 500"));
  EXPECT_THAT(ClaimsOn(amount), Contains("t.amount averages from 0.05 to 10"));
  amount.facts.column.name = "balance";
  EXPECT_THAT(ClaimsOn(amount), Contains("t.balance is from -500 to 500"));
  amount.is_masked = true;
  EXPECT_THAT(ClaimsOn(amount), Not(Contains(HasSubstr("from"))));
}

TEST(Propose, DatesThatLookAheadOrFarBackKeepTheirFreedom) {
  SubjectColumn day = ColumnOf("ordered_on", Family::kDate, 90);
  day.first_year = day.last_year = 2018;
  EXPECT_THAT(ClaimsOn(day),
              Contains("t.ordered_on is never before 2000 or more than 2 years ahead"));
  EXPECT_THAT(ClaimsOn(day), Not(Contains(HasSubstr("last 90 days"))));
  day.facts.column.name = "due_on";
  EXPECT_THAT(ClaimsOn(day), Contains(HasSubstr("50 years ahead")));
  day.facts.column.name = "birth_date";
  EXPECT_THAT(ClaimsOn(day), Not(Contains(HasSubstr("before"))));
}

TEST(Propose, LeavesALoadersColumnsAndLaterDatesAlone) {
  std::vector<SubjectColumn> dates;
  for (const char* name : {"ordered_on", "shipped_on", "_loaded_at", "etl_time"}) {
    dates.push_back(ColumnOf(name, Family::kDate, 90));
    dates.back().first_year = dates.back().last_year = 2025;
  }
  const auto claims = ClaimsOf({TableOf("t", 0, dates)});
  EXPECT_THAT(claims, Contains(HasSubstr("years ahead")).Times(1));
  EXPECT_THAT(claims, Not(Contains(testing::ContainsRegex("t\\.(_loaded_at|etl_time)"))));
}

TEST(ChooseSeverity, OnlyWhatFollowsFromTheTableBlocks) {
  const std::vector<Subject> tables = {TableOf(
      "orders", 0, {ColumnOf("order_id", Family::kInteger, 100), ListOf("status", "b", 5)})};
  std::vector<Candidate> candidates = Propose(tables, {});
  const auto blocking = [&](const std::string& severity) {
    ChooseSeverity(severity, candidates);
    std::vector<std::string> claims;
    for (const Candidate& each : candidates) {
      if (!each.warns) claims.push_back(each.claim);
    }
    return claims;
  };
  EXPECT_THAT(blocking("auto"),
              testing::ElementsAre("orders.order_id is never NULL", "orders is never empty",
                                   "orders.order_id never repeats"));
  EXPECT_THAT(blocking("warn"), testing::IsEmpty());
  EXPECT_EQ(blocking("error").size(), candidates.size());
}

TEST(Propose, AReferenceThatIsUniqueByChanceIsNoKey) {
  const SubjectColumn id = ColumnOf("id", Family::kInteger, 100);
  const auto claims =
      ClaimsOf({TableOf("orders", 0, {id}),
                TableOf("payments", 1, {id, ColumnOf("order_id", Family::kInteger, 100)})},
               {{{0, 0}, {1, 1}}});
  EXPECT_THAT(claims, Contains("payments.order_id is always in orders.id"));
  EXPECT_THAT(claims, Not(Contains("payments.order_id never repeats")));
  EXPECT_THAT(claims, Not(Contains(HasSubstr("orders.id is always in"))));
}

}  // namespace
}  // namespace firedamp::suggest
