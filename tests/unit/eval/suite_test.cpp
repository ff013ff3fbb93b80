#include "eval/suite.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"

namespace firedamp::eval {
namespace {

Suite SuiteWith(const std::string& list, const std::string& entry) {
  Json document = Json::parse(R"({"as_of": "2024-04-01", "windows": {
      "day": {"from": "1970-01-02"}, "week": {"from": "1970-01-05", "days": 7}}})");
  document[list].push_back(Json::parse(entry));
  return ParseSuite(document, "benchmark.yml");
}

TEST(ParseSuite, MakesACaseForEachSizeAndWindow) {
  const Suite suite = SuiteWith("faults", R"({
      "name": "fare x{size}", "sizes": {"large": 1.5, "small": 1.03}, "windows": ["day", "week"],
      "edits": [{"table": "trips", "fault": "scale", "column": "fare", "by": "{size}"}],
      "expect": [{"root": "trips", "columns": ["fare"]}]})");
  ASSERT_EQ(suite.cases.size(), 4U);
  const Case& last = suite.cases.back();
  EXPECT_EQ(last.name, "fare x1.03 (week)");
  EXPECT_EQ(last.tables.at(0).drift.by, 1.03);
  EXPECT_EQ(last.window->from, 4 * profile::kDay);
  EXPECT_EQ(last.window->to, 11 * profile::kDay);
  EXPECT_EQ(last.groups.at("size"), "small");
  EXPECT_EQ(last.groups.at("layer"), "source");
}

TEST(ParseSuite, RefusesACaseThatWouldNotTestWhatItSays) {
  EXPECT_NO_THROW(SuiteWith("controls", R"({"name": "rebuild"})"));
  EXPECT_THROW(SuiteWith("faults", R"({"name": "expects nothing"})"), Error);
  EXPECT_THROW(SuiteWith("controls", R"({"expect": [{"root": "trips"}]})"), Error);
  EXPECT_THROW(SuiteWith("controls", R"({"windows": ["year"]})"), Error);
  EXPECT_THROW(SuiteWith("controls", R"({"edits": [{"table": "trips", "percnt": 5}]})"), Error);
}

}  // namespace
}  // namespace firedamp::eval
