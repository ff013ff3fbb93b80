#include "report/html_graph.hpp"

#include <gmock/gmock.h>

namespace firedamp::report {
namespace {

// An incident at "model.root", which 1,000 models read. The path goes on through the last of them.
class HtmlGraphTest : public testing::Test {
 protected:
  HtmlGraphTest() {
    AddModel("source.raw", "");
    AddModel("model.root", "source.raw");
    for (int at = 0; at < 1000; ++at) AddDownstream("model." + std::to_string(at), "model.root");
    AddDownstream("model.mart", "model.999");
    for (const char* id : {"model.root", "model.999", "model.mart"})
      incident_["path"].push_back({{"node_id", id}, {"column", "amount"}});
    incident_["evidence"].push_back({{"node_id", "model.mart"}, {"column", "amount"}});
  }

  void AddModel(const std::string& id, const std::string& parent) {
    cause::Node node{.id = id, .name = id};
    if (!parent.empty()) {
      node.parents = {parent};
      node.lineage.outputs["amount"] = {{parent, "amount"}};
    }
    graph_.Add(std::move(node));
  }

  void AddDownstream(const std::string& id, const std::string& parent) {
    AddModel(id, parent);
    incident_["downstream"].push_back({{"node_id", id}, {"columns", {"amount"}}});
  }

  cause::Graph graph_;
  Json incident_ = {{"root_id", "model.root"}, {"columns", {"amount"}}};
};

TEST_F(HtmlGraphTest, DrawsThePathAndAFewNeighboursAndCountsTheRest) {
  const Json view = NeighbourhoodView(graph_, incident_, {});
  EXPECT_EQ(view.at("nodes").size(), 14);
  EXPECT_EQ(view.at("hidden"), 1001 - 12);
  EXPECT_EQ(view.at("nodes").back().at("id"), "source.raw");
  std::vector<std::string> reached_by_path;
  for (const Json& edge : view.at("edges")) {
    if (IsTrue(edge.at("wires")[0], "on_path"))
      reached_by_path.push_back(view.at("nodes").at(edge.at("to").get<int>()).at("id"));
  }
  EXPECT_THAT(reached_by_path, testing::ElementsAre("model.999", "model.mart"));
}

TEST_F(HtmlGraphTest, ARootThatWasDeletedHasNoGraph) {
  incident_["root_id"] = "model.gone";
  EXPECT_TRUE(NeighbourhoodView(graph_, incident_, {}).is_null());
}

}  // namespace
}  // namespace firedamp::report
