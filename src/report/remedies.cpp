#include "report/remedies.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::report {
namespace {

const std::map<std::string, std::string> kActions = {
    {"", "No standard test fits the other misses in {}; `firedamp check` watches for drift."},
    {"unique", "Add a `unique` test on {}."},
    {"not_null", "Add a `not_null` test on {}."},
    {"has_values", "Test that {} is not NULL in every row."},
    {"relationships", "Add a `relationships` test on {}."},
    {"referred_to", "Add a `relationships` test to the columns that refer to {}."},
    {"range", "Test that {} stays within a range."},
    {"accepted_values", "Add an `accepted_values` test on {}."},
    {"not_blank", "Test that {} is never empty text."},
    {"date_range", "Test that {} holds plausible dates."},
    {"freshness", "Set `freshness` on the source {}."},
    {"not_empty", "Test that {} is not empty."},
    {"incremental", "Check `is_incremental()` and `unique_key` in the models that read {}."}};

double WorthOf(const hunt::JudgedCorruption* miss) { return miss->harm * miss->reach.Weight(); }

}  // namespace

std::string Remedy::Action() const {
  const bool needs_key = test.kind == "unique" || test.kind == "not_null";
  const std::string place = !test.column.empty() ? table + "." + test.column
                            : needs_key          ? "the key of " + table
                                                 : table;
  const auto action = kActions.find(test.kind);
  return fmt::format(fmt::runtime(action == kActions.end() ? kActions.at("") : action->second),
                     place);
}

std::string Remedy::Why() const {
  const std::string reach = ReachInWords(misses[0]->reach);
  return fmt::format("No test fails when {}.{}{}", misses[0]->story,
                     reach.empty() ? "" : " That reaches " + reach + ".",
                     misses.size() == 1 || test.kind.empty()
                         ? ""
                         : fmt::format(" The test would close {} misses.", misses.size()));
}

std::vector<Remedy> RemediesFor(const hunt::Report& report) {
  std::vector<Remedy> remedies;
  std::map<std::array<std::string, 3>, std::size_t> positions;
  for (const hunt::JudgedCorruption& each : report.corruptions) {
    if (!each.IsMiss() || each.acceptance.Any()) continue;
    const faults::UsualTest& test = each.usual_test;
    const auto [at, is_new] =
        positions.try_emplace({each.table, test.kind, test.column}, remedies.size());
    if (is_new) remedies.push_back({each.table, test});
    remedies[at->second].misses.push_back(&each);
    remedies[at->second].worth += WorthOf(&each);
  }
  for (Remedy& remedy : remedies) std::ranges::stable_sort(remedy.misses, std::greater(), WorthOf);
  std::ranges::stable_sort(remedies, std::greater(), [](const Remedy& remedy) {
    return std::pair(!remedy.test.kind.empty(), remedy.worth);
  });
  return remedies;
}

Json ToJson(const std::vector<Remedy>& remedies) {
  Json list = Json::array();
  for (const Remedy& remedy : remedies) {
    Json& entry = list.emplace_back(Json{{"action", remedy.Action()}, {"why", remedy.Why()}});
    for (const hunt::JudgedCorruption* miss : remedy.misses) entry["misses"].push_back(miss->id);
  }
  return list;
}

std::string ReachInWords(const hunt::Reach& reach) {
  if (!reach.exposures.empty()) {
    return (reach.exposures.size() == 1 ? "the exposure " : "the exposures ") +
           ListSome(reach.exposures, 2);
  }
  const int models = reach.public_models > 0 ? reach.public_models : reach.marts;
  const char* noun = reach.public_models > 0 ? "public model" : "final model";
  if (models < 2) return models == 0 ? "" : fmt::format("the {} {}", noun, reach.example);
  return fmt::format("{}, such as {}", Count(models, noun), reach.example);
}

}  // namespace firedamp::report
