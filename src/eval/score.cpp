#include "eval/score.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace firedamp::eval {
namespace {

std::string Spelled(const std::multiset<Blame>& blames) {
  std::vector<std::string> parts;
  for (const Blame& blame : blames) {
    parts.push_back(blame.columns.empty()
                        ? "the rows of " + blame.root
                        : fmt::format("{} ({})", blame.root, fmt::join(blame.columns, ", ")));
  }
  return parts.empty() ? "no incident" : Join(parts, " and ");
}

void AddToGroup(Json& groups, const std::string& name, bool passed) {
  auto group = std::find_if(groups.begin(), groups.end(),
                            [&](const Json& each) { return each["name"] == name; });
  if (group == groups.end())
    group = groups.insert(groups.end(), Json{{"name", name}, {"faults", 0}, {"passed", 0}});
  (*group)["faults"] = (*group)["faults"].get<int>() + 1;
  (*group)["passed"] = (*group)["passed"].get<int>() + (passed ? 1 : 0);
}

Json CaseJson(const Case& planted, const CaseResult& result, const std::string& failure) {
  Json entry = {{"name", planted.name},
                {"control", planted.is_control},
                {"passed", failure.empty()},
                {"failure", failure.empty() ? Json() : Json(failure)},
                {"changed_rows", result.changed},
                {"expected", Json::array()},
                {"incidents", ToJson(result.alarms)}};
  for (const Blame& blame : planted.expected)
    entry["expected"].push_back({{"root", blame.root}, {"columns", blame.columns}});
  if (!planted.is_control) entry.update(Json(planted.groups));
  return entry;
}

}  // namespace

std::string FailureOf(const Case& planted, const CaseResult& result) {
  if (!result.trouble.empty()) return result.trouble;
  if (!result.changed && !planted.same_rows) return "it changed no row";
  std::multiset<Blame> found;
  for (const cause::Headline& alarm : result.alarms)
    found.insert({alarm.root, {alarm.columns.begin(), alarm.columns.end()}});
  if (found == planted.expected) return "";
  return fmt::format("expected {}, got {}", Spelled(planted.expected), Spelled(found));
}

Json Score(const std::vector<Case>& cases, const std::vector<CaseResult>& results) {
  std::map<std::string, int> totals = {{"faults", 0},          {"faults_detected", 0},
                                       {"faults_passed", 0},   {"controls", 0},
                                       {"controls_passed", 0}, {"false_alarms", 0}};
  Json score = {{"breakdown", Json::object()}, {"cases", Json::array()}};
  for (std::size_t at = 0; at < cases.size(); ++at) {
    const Case& planted = cases[at];
    const std::string failure = FailureOf(planted, results[at]);
    score["cases"].push_back(CaseJson(planted, results[at], failure));
    ++totals[planted.is_control ? "controls" : "faults"];
    if (failure.empty()) ++totals[planted.is_control ? "controls_passed" : "faults_passed"];
    if (!results[at].alarms.empty())
      ++totals[planted.is_control ? "false_alarms" : "faults_detected"];
    if (planted.is_control) continue;
    for (const auto& [aspect, group] : planted.groups)
      AddToGroup(*score["breakdown"].emplace(aspect, Json::array()).first, group, failure.empty());
  }
  score.update(Json(totals));
  return score;
}

}  // namespace firedamp::eval
