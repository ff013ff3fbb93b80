#include "report/html_gaps.hpp"

#include <map>

#include "core/text.hpp"

namespace firedamp::report {
namespace {

class GapsByReason {
 public:
  void Add(const char* command, const std::string& name, std::string why, bool by_design = false) {
    if (!why.empty() && !why.ends_with('.')) why += '.';
    const auto [at, is_new] = positions_.try_emplace(command + why, gaps_.size());
    if (is_new) gaps_.push_back({{"command", command}, {"why", why}, {"by_design", by_design}});
    gaps_[at->second]["names"].push_back(name);
  }

  Json Take() { return std::move(gaps_); }

 private:
  Json gaps_ = Json::array();
  std::map<std::string, std::size_t> positions_;
};

void AddGapsOfHunt(const Json& hunt, GapsByReason& gaps) {
  for (const Json& note : hunt.at("broken_models"))
    gaps.Add("hunt", note.at("node"), "dbt cannot build it: " + TextOf(note, "why"));
  for (const Json& note : hunt.at("not_measured"))
    gaps.Add("hunt", note.at("node"), note.at("why"));
  for (const std::string& input : Strings(hunt.at("tables_untouched")))
    gaps.Add("hunt", input, "No corruption reached this input");
  for (const Json& test : hunt.at("tests")) {
    if (test.at("status") != "alive" && test.at("status") != "dead")
      gaps.Add("hunt", test.at("name"), "The test has no verdict: " + TextOf(test, "why"));
  }
  for (const Json& corruption : hunt.at("corruptions")) {
    if (corruption.at("verdict") == "KILLED" || corruption.at("verdict") == "SURVIVED") continue;
    gaps.Add("hunt", corruption.at("id"),
             "Neither caught nor missed: " + TextOf(corruption, "detail"));
  }
  for (const Json& note : hunt.at("left_out"))
    gaps.Add("hunt", note.at("node"), note.at("why"), /*by_design=*/true);
}

}  // namespace

Json GapsView(const Json& hunt, const Json& check) {
  GapsByReason gaps;
  if (check.is_null()) gaps.Add("check", "Drift in the data", "firedamp check has not been run");
  if (hunt.is_null()) gaps.Add("hunt", "The tests", "firedamp hunt has not been run");
  for (const Json& gap : Member(check, "not_measured")) {
    const std::string column = TextOf(gap, "column");
    gaps.Add("check", TextOf(gap, "node") + (column.empty() ? "" : "." + column), gap.at("why"));
  }
  if (!hunt.is_null()) AddGapsOfHunt(hunt, gaps);
  return gaps.Take();
}

}  // namespace firedamp::report
