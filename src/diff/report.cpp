#include "diff/report.hpp"

#include <fmt/core.h>

#include "core/redaction.hpp"
#include "core/text.hpp"

namespace firedamp::diff {
namespace {

constexpr std::size_t kLongestValueShown = 60;

Json TextOrNull(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

std::string Shown(const std::optional<std::string>& value) {
  constexpr std::size_t kLongestFloat = 15;
  if (!value) return "NULL";
  const Json number = Json::parse(*value, nullptr, false);
  if (number.is_number_float() && Contains(*value, ".") && value->size() > kLongestFloat)
    return fmt::format("{:.12g}", number.get<double>());
  const std::string text = Redact(*value);  // A part of a credential would not be recognised.
  const bool needs_quotes = text.empty() || Trim(text) != text;
  return needs_quotes ? "'" + text.substr(0, kLongestValueShown) + "'"
                      : OneLine(text, kLongestValueShown);
}

Json KeyedJson(const Change& change) {
  if (!change.by_key) return nullptr;
  Json examples = Json::array();
  for (const replay::KeyedDifference::Example& example : change.by_key->examples)
    examples.push_back(Describe(example));
  return {{"columns", change.key},
          {"added", change.by_key->added},
          {"removed", change.by_key->removed},
          {"changed", change.by_key->changed},
          {"examples", examples}};
}

Json ChangeJson(const Change& change) {
  const auto rows = [&](Change::Status absent, std::int64_t count) {
    return change.status == absent ? Json() : Json(count);
  };
  return {{"model", change.model},
          {"id", change.id},
          {"file", change.file},
          {"status", NameOf(change.status)},
          {"root", change.is_root},
          {"rows",
           {{"before", rows(Change::Status::kAdded, change.rows_before)},
            {"after", rows(Change::Status::kRemoved, change.rows_after)}}},
          {"columns", change.columns},
          {"effect", change.effect},
          {"diagnosis", change.diagnosis ? Json({{"kind", change.diagnosis->kind},
                                                 {"text", change.diagnosis->text}})
                                         : Json()},
          {"second_run", change.second_run.empty() ? Json() : Json(change.second_run)},
          {"edited", change.edited},
          {"roots", change.roots},
          {"exposures", change.exposures},
          {"key", KeyedJson(change)}};
}

template <typename Item, typename Name>
std::vector<std::string> NamesWhere(const std::vector<Item>& items, Name name, const auto& holds) {
  std::vector<std::string> names;
  for (const Item& item : items) {
    if (std::invoke(holds, item) && !Has(names, item.*name)) names.push_back(item.*name);
  }
  return names;
}

bool IsLost(const TestChange& test) { return test.IsWeakened() && !test.waiver; }

}  // namespace

std::string NameOf(Change::Status status) {
  return std::array{"changed", "added", "removed"}.at(static_cast<std::size_t>(status));
}

std::string NameOf(TestChange::Kind kind) {
  return std::array{"deleted", "disabled", "narrowed", "lowered", "edited", "status"}.at(
      static_cast<std::size_t>(kind));
}

std::string Describe(const replay::KeyedDifference::Example& example) {
  std::vector<std::string> key;
  std::vector<std::string> values;
  for (const auto& [column, value] : example.key) key.push_back(column + " " + Shown(value));
  for (const auto& [column, pair] : example.values)
    values.push_back(fmt::format("{} {} to {}", column, Shown(pair[0]), Shown(pair[1])));
  return Join(key, ", ") + ": " + (values.empty() ? example.how : Join(values, "; "));
}

std::string Report::Headline() const {
  const auto altered = std::ranges::count_if(changes, &Change::AltersData);
  std::vector<std::string> parts = {
      altered > 0            ? fmt::format("Data changed in {}.", Count(altered, "model"))
      : not_measured.empty() ? "No data changed."
                             : "Cannot tell whether data changed."};
  const auto add = [&](std::int64_t count, const char* one, const char* several) {
    if (count > 0) parts.push_back(Count(count, one, several) + ".");
  };
  add(std::ssize(changes) - altered, "model is new", "models are new");
  add(std::ssize(new_tests), "test is new", "tests are new");
  add(std::ranges::count_if(tests, IsLost), "test was removed or weakened",
      "tests were removed or weakened");
  add(std::ranges::count_if(untested, [](const Untested& each) { return each.columns.empty(); }),
      "new or changed model has no test", "new or changed models have no test");
  return Join(parts, " ");
}

void ApplyPolicy(const std::set<std::string>& fail_on, const std::vector<config::Waiver>& waivers,
                 Report& report) {
  report.fail_on = fail_on;
  for (TestChange& test : report.tests) {
    for (const config::Waiver& waiver : waivers) {
      if (!waiver.test.empty() && config::MatchesAName(waiver.test, {test.id, test.name}))
        test.waiver = waiver.reason;
    }
  }
  const auto fail = [&](const char* kind, const char* what, const std::vector<std::string>& names) {
    if (fail_on.contains(kind) && !names.empty())
      report.failures.push_back(fmt::format("{}: {}.", what, ListSome(names, 3)));
  };
  fail("data", "Data changed", NamesWhere(report.changes, &Change::model, &Change::AltersData));
  fail("tests", "Removed or weakened", NamesWhere(report.tests, &TestChange::name, IsLost));
  fail("untested", "No test watches",
       NamesWhere(report.untested, &Untested::model,
                  [](const Untested& each) { return each.columns.empty(); }));
}

Json ToJson(const Report& report) {
  Json json = {{"project", report.project},
               {"base", report.base},
               {"scope", report.is_selection ? "selection" : "project"},
               {"headline", report.Headline()},
               {"models_edited", report.models_edited},
               {"changes", Json::array()},
               {"tests", Json::array()},
               {"new_tests", report.new_tests},
               {"untested", Json::array()},
               {"not_measured", hunt::ToJson(report.not_measured)},
               {"notes", report.notes},
               {"fail_on", report.fail_on},
               {"failures", report.failures}};
  for (const Change& change : report.changes) json["changes"].push_back(ChangeJson(change));
  for (const TestChange& test : report.tests) {
    json["tests"].push_back({{"id", test.id},
                             {"name", test.name},
                             {"file", test.file},
                             {"line", test.line},
                             {"change", NameOf(test.kind)},
                             {"weakened", test.IsWeakened()},
                             {"text", test.text},
                             {"waived", TextOrNull(test.waiver)}});
  }
  for (const Untested& each : report.untested) {
    json["untested"].push_back({{"model", each.model},
                                {"file", each.file},
                                {"columns", each.columns},
                                {"text", each.text}});
  }
  return json;
}

}  // namespace firedamp::diff
