#include "dbt/manifest.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"

namespace firedamp::dbt {
namespace {

Manifest ManifestOf(const std::string& nodes, const std::string& version = "12") {
  const std::string metadata = R"({"dbt_schema_version": "dbt/manifest/v)" + version + ".json\"}";
  return ParseManifest(Json::parse("{\"metadata\": " + metadata + ", \"nodes\": " + nodes + "}"),
                       "m");
}

}  // namespace

TEST(Manifest, OrdersParentsFirstAndLeavesOutDisabledNodes) {
  const Manifest manifest = ManifestOf(R"({"a": {"depends_on": {"nodes": ["b", "b"]}}, "b": {},
                                           "c": {"config": {"enabled": false}}})");
  ASSERT_EQ(manifest.InOrder().size(), 2);
  EXPECT_EQ(manifest.InOrder()[0]->id, "b");
}

TEST(Manifest, RefusesCyclesAndOldVersions) {
  EXPECT_THROW(ManifestOf(R"({"a": {"depends_on": {"nodes": ["a"]}}})").InOrder(), Error);
  EXPECT_THROW(ManifestOf("{}", "6"), Error);
  EXPECT_TRUE(ManifestOf("{}", "20").nodes.empty());
}

}  // namespace firedamp::dbt
