#include "report/html_hunt.hpp"

#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/html_chart.hpp"
#include "report/remedies.hpp"

namespace firedamp::report {
namespace {

using Positions = std::map<std::string, std::size_t>;

std::string RerunCommand(const hunt::Report& hunt, const std::string& id) {
  const bool is_plain = std::ranges::all_of(id, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || Contains("_.:-", std::string(1, letter));
  });
  return fmt::format("firedamp hunt {}--only {}",
                     hunt.catalogue == "classic" ? "--catalogue classic " : "",
                     is_plain ? id : "'" + ReplaceAll(id, "'", R"('\'')") + "'");
}

std::string AsSentence(const std::string& text) {
  return text.empty() || text.ends_with('.') ? text : text + ".";
}

Json TestView(const hunt::Report& hunt, const hunt::JudgedTest& test) {
  const hunt::Finding& finding = test.finding;
  Json view = {{"id", test.id},
               {"name", test.name},
               {"status", hunt::NameOf(finding.status)},
               {"file", test.file},
               {"line", test.line},
               {"inputs", test.inputs},
               {"catches", test.catches},
               {"waiver", test.acceptance.waiver ? Json(*test.acceptance.waiver) : Json()},
               {"in_baseline", test.acceptance.in_baseline},
               {"killers", test.killers},
               {"text", AsSentence(finding.why)}};
  if (test.IsDead()) {
    view["reason"] = hunt::ToJson(finding.reason);
    view["text"] = finding.reason.text;
  } else if (test.HasVerdict()) {
    view["text"] =
        AsSentence("It fires when " +
                   (finding.witness.story.empty() ? finding.firing.story : finding.witness.story));
    if (!finding.witness.sql.empty()) view["witness"] = hunt::ToJson(finding.witness);
    if (!test.fired_by.empty()) view["rerun"] = RerunCommand(hunt, test.fired_by);
  }
  return view;
}

std::vector<const hunt::JudgedTest*> DeadTestsFirst(const hunt::Report& hunt) {
  std::vector<const hunt::JudgedTest*> tests;
  tests.reserve(hunt.tests.size());
  for (const hunt::JudgedTest& test : hunt.tests) tests.push_back(&test);
  std::ranges::stable_sort(tests, {}, [](const hunt::JudgedTest* test) {
    if (test->IsDead()) return test->acceptance.waiver ? 1 : 0;
    return test->HasVerdict() ? 3 : 2;
  });
  return tests;
}

const char* CatcherOf(const hunt::JudgedCorruption& corruption) {
  if (!corruption.Counts()) return "neither";
  if (!corruption.IsMiss()) return "test";
  if (corruption.NoticedBy() == "monitor") return "monitor";
  return corruption.acceptance.waiver ? "waived" : "missed";
}

std::string RemarkOn(const hunt::JudgedCorruption& corruption) {
  if (corruption.acceptance.waiver) return "Waived: " + *corruption.acceptance.waiver;
  if (corruption.acceptance.in_baseline) return "The baseline lists this miss as known.";
  if (corruption.Counts()) return AsSentence(corruption.detail);
  return AsSentence(hunt::NameOf(corruption.verdict) + ": " + corruption.detail);
}

struct InputTally {
  std::vector<Json> columns;  // Null stands for whole rows.
  std::vector<Json> spots;
  int missed = 0;
  int counted = 0;
  int harm = 0;
};

std::map<std::string, InputTally> TallyInputs(const hunt::Report& hunt, const Positions& tests,
                                              const Json& suggestions) {
  std::map<std::string, std::vector<std::size_t>> closers;
  std::size_t position = 0;
  for (const Json& suggestion : Member(suggestions, "tests")) {
    for (const std::string& id : Strings(suggestion.at("closes"))) closers[id].push_back(position);
    ++position;
  }
  std::map<std::string, InputTally> inputs;
  for (const hunt::JudgedCorruption& corruption : hunt.corruptions) {
    const std::string& id = corruption.id;
    const std::string outcome = CatcherOf(corruption);
    InputTally& input = inputs[corruption.table];
    const Json column = corruption.column ? Json(*corruption.column) : Json();
    if (!Has(input.columns, column)) input.columns.push_back(column);
    input.counted += outcome == "neither" || outcome == "waived" ? 0 : 1;
    input.missed += outcome == "missed" ? 1 : 0;
    input.harm += outcome == "missed" ? corruption.harm : 0;
    Json spot = {{"outcome", outcome},
                 {"detail", RemarkOn(corruption)},
                 {"caught_by", Json::array()},
                 {"closed_by", closers[id]},
                 {"rerun", RerunCommand(hunt, id)},
                 {"id", id},
                 {"name", corruption.name},
                 {"column", column},
                 {"story", corruption.story},
                 {"harm", corruption.harm}};
    if (corruption.IsMiss()) {
      spot["reach"] = ReachInWords(corruption.reach);
      if (!corruption.usual_test.kind.empty())
        spot["action"] = Remedy{corruption.table, corruption.usual_test}.Action();
    }
    for (const std::string& test : corruption.caught_by) {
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

Json DivergencesView(const hunt::Report& hunt) {
  Json view = Json::array();
  for (const auto& [model, ways] : hunt.Divergences()) {
    for (const hunt::Divergence& way : ways) {
      view.push_back({{"model", model},
                      {"id", way.corruption->id},
                      {"story", way.corruption->story},
                      {"outcome", CatcherOf(*way.corruption)},
                      {"text", way.Describe()}});
    }
  }
  return view;
}

// Those that hit whole rows come first, so that their cells stand together.
std::vector<std::string> KindsOf(const hunt::Report& hunt) {
  std::vector<std::string> kinds;
  for (const bool whole_rows : {true, false}) {
    for (const hunt::JudgedCorruption& corruption : hunt.corruptions) {
      const std::string& name = corruption.name;
      if (corruption.column.has_value() != whole_rows && !Has(kinds, name)) kinds.push_back(name);
    }
  }
  return kinds;
}

}  // namespace

Json HuntView(const hunt::Report& hunt, const Json& suggestions) {
  Json view = {{"complete", hunt.coverage_complete},
               {"tests", Json::array()},
               {"kinds", KindsOf(hunt)},
               {"divergences", DivergencesView(hunt)},
               {"remedies", ToJson(RemediesFor(hunt))},
               {"suggestions", suggestions.is_null() ? Json() : Json::array()},
               {"measured_at", hunt.measured_at},
               {"score", hunt.score ? Json(*hunt.score) : Json()},
               {"tests_green", hunt.tests_green}};
  Positions positions;
  for (const hunt::JudgedTest* test : DeadTestsFirst(hunt)) {
    positions[test->id] = view["tests"].size();
    view["tests"].push_back(TestView(hunt, *test));
  }
  AddInputs(TallyInputs(hunt, positions, suggestions), view);
  for (const Json& test : Member(suggestions, "tests")) {
    view["suggestions"].push_back({{"text", test.at("text")},
                                   {"claim", TextOf(test, "claim")},
                                   {"file", TextOf(test, "file")},
                                   {"paste", Member(test, "paste")},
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
