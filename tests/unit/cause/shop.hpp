#pragma once

#include <gmock/gmock.h>

#include "../profile/table.hpp"
#include "cause/investigate.hpp"
#include "core/text.hpp"

// A pipeline in memory: `sales`; `totals`, which adds amount + tip; from that, `daily` with each
// day's revenue and number of dear sales, and `overall` with the revenue of all time.
namespace firedamp::fixtures {

inline constexpr int kTotal = 5;

struct Shop {
  Table sales;
  /// An edit to the SQL of `totals`, as its effect on the result.
  std::function<Table(const Table&)> bug = nullptr;
  bool bug_is_in_code = true;

  cause::Graph Graph() const {
    cause::Graph graph;
    graph.Add({.id = "sales",
               .name = "sales",
               .kind = dbt::Kind::kSource,
               .freshness = drift::Freshness{}});
    cause::Node totals{
        .id = "totals", .name = "totals", .parents = {"sales"}, .freshness = drift::Freshness{}};
    for (const auto& [column, type] : sales.columns) {
      totals.lineage.outputs[column] = {totals.lineage.copies[column] = {"sales", column}};
      totals.recipe.steps[column] = {"copy"};
    }
    totals.lineage.outputs["total"] = {{"sales", "amount"}, {"sales", "tip"}};
    totals.recipe.code = bug && bug_is_in_code ? "edited" : "original";
    totals.recipe.steps["total"] = {totals.recipe.code};
    totals.recipe.steps[drift::kRows] = {};
    graph.Add(totals);
    cause::Node daily{.id = "daily",
                      .name = "daily",
                      .parents = {"totals"},
                      .exposures = {"dashboard"},
                      .freshness = drift::Freshness{},
                      .summarises = true};
    daily.lineage.outputs = {{"day", {{"totals", "at"}}},
                             {"revenue", {{"totals", "total"}}},
                             {"dear", {{"totals", "amount"}}}};
    daily.lineage.copies["day"] = {"totals", "at"};
    daily.lineage.shaping = {{"totals", "at"}};
    graph.Add(daily);
    cause::Node overall{
        .id = "overall", .name = "overall", .parents = {"totals"}, .summarises = true};
    overall.lineage.outputs = {{"revenue", {{"totals", "total"}}}};
    graph.Add(overall);
    return graph;
  }

  std::map<std::string, profile::RelationProfile> Profiles(Seconds as_of) const {
    Table totals = sales;
    totals.columns.emplace_back("total", "DOUBLE");
    for (Row& row : totals.rows) {
      row.push_back(row[kTip].index() == 0 ? row[kAmount]
                                           : std::get<1>(row[kAmount]) + std::get<1>(row[kTip]));
    }
    if (bug) totals = bug(totals);
    std::map<int, std::pair<double, std::int64_t>> sums;
    double revenue = 0;
    for (const Row& row : totals.rows) {
      sums[DayOf(row)].first += std::get<1>(row[kTotal]);
      sums[DayOf(row)].second += std::get<1>(row[kAmount]) > 29 ? 1 : 0;
      revenue += std::get<1>(row[kTotal]);
    }
    Table daily{{{"day", "TIMESTAMP_S"}, {"revenue", "DOUBLE"}, {"dear", "BIGINT"}}, {}};
    for (const auto& [day, sum] : sums) daily.rows.push_back({Day(day), sum.first, sum.second});
    return {{"sales", ProfileOf(sales, as_of)},
            {"totals", ProfileOf(totals, as_of)},
            {"daily", ProfileOf(daily, as_of)},
            {"overall", ProfileOf({{{"revenue", "DOUBLE"}}, {{revenue}}}, as_of)}};
  }
};

/// As "root(columns) cause diagnosis".
inline std::string Summary(const cause::Headline& incident) {
  return incident.root + "(" + Join(incident.columns, ",") + ") " +
         (incident.code_changed ? "code " : "data ") + incident.diagnosis.kind;
}

}  // namespace firedamp::fixtures
