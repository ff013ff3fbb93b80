#include "suggest/style.hpp"

#include <gmock/gmock.h>

namespace firedamp::suggest {
namespace {

Style StyleAt(const std::string& version, const std::string& properties, const Json& flags = {}) {
  dbt::Manifest manifest{.dbt_version = version};
  if (properties.find("values:") != std::string::npos) {
    manifest.nodes["t"] = {.package = "shop",
                           .rest = {{"test_metadata", {{"kwargs", {{"values", 1}}}}}}};
  }
  return StyleOf({.name = "shop", .settings = {{"flags", flags}}}, manifest, properties);
}

TEST(Style, TheKeyFollowsTheProjectAndThenTheRelease) {
  EXPECT_EQ(StyleAt("1.11.0", "tests: [unique]").tests_key, "tests");
  EXPECT_EQ(StyleAt("1.11.0", "").tests_key, "data_tests");
  EXPECT_EQ(StyleAt("1.7.9", "").tests_key, "tests");
}

TEST(Style, ArgumentsNestOnlyWhereDbtAndTheProjectAgree) {
  const char* flag = "require_generic_test_arguments_property";
  EXPECT_TRUE(StyleAt("1.10.8", "").nests_arguments);
  EXPECT_TRUE(StyleAt("2.0.0", "arguments: {values: []}").nests_arguments);
  EXPECT_TRUE(StyleAt("1.10.5", "", {{flag, true}}).nests_arguments);
  EXPECT_FALSE(StyleAt("1.9.20", "").nests_arguments);
  EXPECT_FALSE(StyleAt("1.11.0", "", {{flag, false}}).nests_arguments);
  EXPECT_FALSE(StyleAt("1.11.0", "values: []").nests_arguments);
}

TEST(Style, ATestThatTheProjectRedefinesIsNotTrusted) {
  const dbt::Manifest manifest{.macros = {{"a", {"test_unique", "dbt"}},
                                          {"b", {"test_not_null", "dbt"}},
                                          {"c", {"test_at_least_one", "dbt_utils"}},
                                          {"d", {"default__test_unique", "shop"}}}};
  EXPECT_THAT(StyleOf({.name = "shop"}, manifest, "").generics,
              testing::ElementsAre("dbt_utils.at_least_one", "not_null"));
}

}  // namespace
}  // namespace firedamp::suggest
