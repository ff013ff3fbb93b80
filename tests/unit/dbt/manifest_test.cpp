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

TEST(Manifest, FindsTheFileOfASourceWhereDbt2LeavesItOut) {
  const auto relation_under = [](const char* version) {
    Json document = Json::parse(R"({"nodes": {}, "sources": {"s": {
      "resource_type": "source", "name": "rates", "relation_name": "db.files.rates",
      "config": {"meta": {"external_location": "data/{name}.csv"}}}}})");
    document["metadata"] = {{"dbt_schema_version", "dbt/manifest/v12.json"},
                            {"adapter_type", "duckdb"},
                            {"dbt_version", version}};
    return ParseManifest(document, "m").Find("s")->relation;
  };
  EXPECT_EQ(relation_under("2.0.0"), "'data/rates.csv'");
  EXPECT_EQ(relation_under("1.11.0"), "db.files.rates");
}

TEST(Manifest, RefusesCyclesAndOldVersions) {
  EXPECT_THROW(ManifestOf(R"({"a": {"depends_on": {"nodes": ["a"]}}})").InOrder(), Error);
  EXPECT_THROW(ManifestOf("{}", "6"), Error);
  EXPECT_TRUE(ManifestOf("{}", "20").nodes.empty());
}

}  // namespace firedamp::dbt
