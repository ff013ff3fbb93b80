#include "report/html_hunt.hpp"

#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/html_chart.hpp"

namespace firedamp::report {
namespace {

using Positions = std::map<std::string, std::size_t>;

std::string RerunCommand(const Json& hunt, const std::string& id) {
  const bool is_plain = std::ranges::all_of(id, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || Contains("_.:-", std::string(1, letter));
  });
  return fmt::format("firedamp hunt {}--only {}",
                     hunt.at("catalogue") == "classic" ? "--catalogue classic " : "",
                     is_plain ? id : "'" + ReplaceAll(id, "'", R"('\'')") + "'");
}

std::string AsSentence(const std::string& text) {
  return text.empty() || text.ends_with('.') ? text : text + ".";
}

Json TestView(const Json& hunt, const Json& test) {
  Json view;
  for (const char* key :
       {"id", "name", "status", "file", "line", "inputs", "catches", "waiver", "in_baseline"}) {
    view[key] = Member(test, key);
  }
  view["killers"] = Strings(Member(hunt.at("killers"), TextOf(test, "id")));
  view["text"] = AsSentence(TextOf(test, "why"));
  if (test.at("status") == "dead") {
    view["reason"] = test.at("reason");
    view["text"] = TextOf(test.at("reason"), "text");
  } else if (const Json& fired_by = Member(test, "fired_by"); !fired_by.is_null()) {
    view["text"] = AsSentence("It fires when " + TextOf(fired_by, "story"));
    if (!TextOf(fired_by, "id").empty()) view["rerun"] = RerunCommand(hunt, fired_by.at("id"));
  }
  return view;
}

std::vector<Json> TestViews(const Json& hunt) {
  std::vector<Json> tests;
  for (const Json& test : hunt.at("tests")) tests.push_back(TestView(hunt, test));
  std::ranges::stable_sort(tests, {}, [](const Json& test) {
    if (test["status"] == "dead") return test["waiver"].is_null() ? 0 : 1;
    return test["status"] == "alive" ? 3 : 2;
  });
  return tests;
}

const char* CatcherOf(const Json& corruption) {
  if (corruption.at("verdict") == "KILLED") return "test";
  if (corruption.at("verdict") != "SURVIVED") return "neither";
  if (Member(corruption, "noticed_by") == "monitor") return "monitor";
  return IsTrue(corruption, "waived") ? "waived" : "missed";
}

std::string RemarkOn(const Json& corruption) {
  if (IsTrue(corruption, "waived")) return "Waived: " + TextOf(corruption, "waiver");
  if (IsTrue(corruption, "in_baseline")) return "The baseline lists this miss as known.";
  if (CatcherOf(corruption) != std::string_view("neither")) return "";
  return AsSentence(TextOf(corruption, "verdict") + ": " + TextOf(corruption, "detail"));
}

struct InputTally {
  std::vector<Json> columns;  // Null stands for whole rows.
  std::vector<Json> spots;
  int missed = 0;
  int counted = 0;
  int harm = 0;
};

std::map<std::string, InputTally> TallyInputs(const Json& hunt, const Positions& tests,
                                              const Json& suggestions) {
  std::map<std::string, std::vector<std::size_t>> closers;
  std::size_t position = 0;
  for (const Json& suggestion : Member(suggestions, "tests")) {
    for (const std::string& id : Strings(suggestion.at("closes"))) closers[id].push_back(position);
    ++position;
  }
  std::map<std::string, InputTally> inputs;
  for (const Json& corruption : hunt.at("corruptions")) {
    const std::string id = corruption.at("id");
    const std::string outcome = CatcherOf(corruption);
    InputTally& input = inputs[corruption.at("table")];
    if (!Has(input.columns, corruption.at("column")))
      input.columns.push_back(corruption.at("column"));
    input.counted += outcome == "neither" || outcome == "waived" ? 0 : 1;
    input.missed += outcome == "missed" ? 1 : 0;
    input.harm += outcome == "missed" ? corruption.at("harm").get<int>() : 0;
    Json spot = {{"outcome", outcome},
                 {"detail", RemarkOn(corruption)},
                 {"caught_by", Json::array()},
                 {"closed_by", closers[id]},
                 {"rerun", RerunCommand(hunt, id)}};
    for (const char* key : {"id", "name", "column", "story", "harm"})
      spot[key] = corruption.at(key);
    for (const std::string& test : Strings(corruption.at("caught_by"))) {
      if (tests.contains(test)) spot["caught_by"].push_back(tests.at(test));
    }
    input.spots.push_back(std::move(spot));
  }
  return inputs;
}

void AddInputs(std::map<std::string, InputTally> tallies, Json& view) {
  std::vector<Json> inputs;
  int missed = 0;
  int counted = 0;
  for (auto& [name, input] : tallies) {
    std::ranges::stable_sort(input.spots, std::greater(),
                             [](const Json& spot) { return spot["harm"].get<int>(); });
    missed += input.missed;
    counted += input.counted;
    inputs.push_back({{"name", name},
                      {"columns", std::move(input.columns)},
                      {"spots", std::move(input.spots)},
                      {"missed", input.missed},
                      {"counted", input.counted},
                      {"harm", input.harm}});
  }
  std::ranges::stable_sort(inputs, std::greater(),
                           [](const Json& input) { return input["harm"].get<int>(); });
  view["inputs"] = std::move(inputs);
  view["missed"] = missed;
  view["counted"] = counted;
}

// Those that hit whole rows come first, so that their cells stand together.
std::vector<std::string> KindsOf(const Json& hunt) {
  std::vector<std::string> kinds;
  for (const bool whole_rows : {true, false}) {
    for (const Json& corruption : hunt.at("corruptions")) {
      const std::string name = corruption.at("name");
      if (corruption.at("column").is_null() == whole_rows && !Has(kinds, name))
        kinds.push_back(name);
    }
  }
  return kinds;
}

std::vector<std::string> CaveatsOn(const Json& hunt, bool project_has_changed) {
  std::vector<std::string> caveats;
  if (project_has_changed)
    caveats.emplace_back("The project has been edited since the hunt. Run firedamp hunt again.");
  if (hunt.at("scope") == "changed")
    caveats.emplace_back("The hunt measured only what one change can affect.");
  if (hunt.at("scope") == "selection")
    caveats.emplace_back("The hunt judged only the selected tests.");
  if (!IsTrue(hunt, "coverage_complete"))
    caveats.emplace_back("The hunt was partial, so it calls no test dead.");
  if (hunt.at("catalogue") == "classic" && !hunt.at("dead_canaries").empty())
    caveats.emplace_back("Dead means only that the short classic catalogue never fired the test.");
  return caveats;
}

}  // namespace

Json HuntView(const Json& hunt, const Json& suggestions, bool project_has_changed) {
  std::vector<Json> tests = TestViews(hunt);
  Positions positions;
  for (std::size_t at = 0; at < tests.size(); ++at) positions[tests[at].at("id")] = at;
  Json view = {{"complete", IsTrue(hunt, "coverage_complete")},
               {"tests", std::move(tests)},
               {"kinds", KindsOf(hunt)},
               {"notices", CaveatsOn(hunt, project_has_changed)},
               {"suggestions", suggestions.is_null() ? Json() : Json::array()}};
  for (const char* key : {"measured_at", "score", "tests_green", "notes"}) view[key] = hunt.at(key);
  AddInputs(TallyInputs(hunt, positions, suggestions), view);
  for (const Json& test : Member(suggestions, "tests")) {
    view["suggestions"].push_back({{"text", test.at("text")},
                                   {"claim", TextOf(test, "claim")},
                                   {"file", TextOf(test, "file")},
                                   {"closes", test.at("closes").size()}});
  }
  return view;
}

Json ScoresView(const std::vector<Json>& hunts) {
  Trend trend{.is_rate = true};
  for (const Json& hunt : hunts) {
    if (hunt.at("catalogue") != hunts.back().at("catalogue")) continue;
    trend.days.push_back(ReplaceAll(ReplaceAll(TextOf(hunt, "measured_at"), "T", " "), "Z", ""));
    trend.points.push_back({.value = hunt.at("score").get<double>()});
  }
  Json view = {{"hunts", hunts}, {"chart", nullptr}};
  if (trend.points.size() < 2) return view;
  view["chart"] = ChartView(trend, /*with_range=*/false);
  view["chart"]["days"] = trend.days;
  view["chart"]["view"] = {0, 1};
  return view;
}

}  // namespace firedamp::report
