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

void AddGapsOfHunt(const hunt::Report& hunt, GapsByReason& gaps) {
  for (const hunt::Note& note : hunt.broken)
    gaps.Add("hunt", note.node, "dbt cannot build it: " + note.why);
  for (const hunt::Note& note : hunt.not_measured) gaps.Add("hunt", note.node, note.why);
  for (const std::string& input : hunt.inputs_untouched)
    gaps.Add("hunt", input, "No corruption reached this input");
  for (const hunt::JudgedTest& test : hunt.tests) {
    if (!test.HasVerdict())
      gaps.Add("hunt", test.name, "The test has no verdict: " + test.finding.why);
  }
  for (const hunt::JudgedCorruption& corruption : hunt.corruptions) {
    if (corruption.Counts()) continue;
    const bool is_sound =
        corruption.handled || (corruption.second_run && corruption.verdict == hunt::Verdict::kNoOp);
    gaps.Add("hunt", corruption.id, "Neither caught nor missed: " + corruption.detail, is_sound);
  }
  for (const hunt::Note& note : hunt.left_out)
    gaps.Add("hunt", note.node, note.why, /*by_design=*/true);
}

}  // namespace

Json GapsView(const std::optional<hunt::Report>& hunt, const Json& check,
              const std::map<std::string, Caveats>& caveats) {
  GapsByReason gaps;
  for (const auto& [command, list] : caveats) {
    for (const Caveat& caveat : list) {
      if (caveat.IsGap())
        gaps.Add(command.c_str(), "Part of the " + (command == "mutate" ? "mutation run" : command),
                 caveat.text);
    }
  }
  if (check.is_null()) gaps.Add("check", "Drift in the data", "firedamp check has not been run");
  if (!hunt) gaps.Add("hunt", "The tests", "firedamp hunt has not been run");
  for (const Json& gap : Member(check, "not_measured")) {
    const std::string column = TextOf(gap, "column");
    gaps.Add("check", TextOf(gap, "node") + (column.empty() ? "" : "." + column), gap.at("why"));
  }
  if (hunt) AddGapsOfHunt(*hunt, gaps);
  return gaps.Take();
}

}  // namespace firedamp::report
