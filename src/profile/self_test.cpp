#include "profile/self_test.hpp"

#include "core/text.hpp"
#include "profile/detail.hpp"
#include "profile/fields.hpp"

namespace firedamp::profile {
namespace {

using warehouse::Connection;
using warehouse::Dialect;
using warehouse::Family;

constexpr const char* kOneRow = "(select 1 as one) firedamp_one";

void Expect(const std::string& what, const std::string& got, const std::string& wanted) {
  if (got != wanted) Fail("{} came out as {}, not {}.", what, Dump(got), Dump(wanted));
}

// Each expression, and what it must give as text.
Feature Values(const Dialect& dialect, std::string name,
               std::vector<std::pair<std::string, std::string>> cases, std::string from = kOneRow) {
  return {std::move(name),
          [&dialect, cases = std::move(cases), from = std::move(from)](Connection& connection) {
            warehouse::Question question{{}, from};
            for (const auto& [sql, wanted] : cases)
              question.items.push_back(dialect.Cast(sql, Family::kText));
            const warehouse::Row row = connection.Ask(question).at(0);
            for (std::size_t at = 0; at < cases.size(); ++at)
              Expect(cases[at].first, row[at].value_or("NULL"), cases[at].second);
          }};
}

// A table of literal rows, whose first column is its day.
Plan PlanOfRows(const Dialect& dialect, const std::vector<Family>& families,
                const std::vector<std::vector<const char*>>& rows, Grain grain = Grain::kDay) {
  Plan plan{.layout = {.day_column = "Column 0", .grain = grain, .time_zone = "Australia/Sydney"},
            .as_of = kYear10000};
  std::vector<std::string> selects(rows.size());
  for (const Family family : families) {
    const std::size_t at = plan.columns.size();
    const auto& column = plan.columns.emplace_back(
        dialect.ColumnOf(fmt::format("Column {}", at), dialect.TypeOf(family)));
    plan.layout.columns.push_back(Described(column));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      selects[row] +=
          fmt::format("{} {} as {}", at == 0 ? "select" : ",",
                      dialect.Cast(rows[row][at] ? dialect.Literal(rows[row][at]) : "null", family),
                      column.Quoted());
    }
  }
  plan.relation = "(" + Join(selects, " union all ") + ") firedamp_literal";
  return plan;
}

std::string DaysOf(const RelationProfile& profile) {
  std::vector<std::string> days;
  for (auto day = profile.dated(); day != profile.slices.end(); ++day)
    days.push_back(fmt::format("{}:{}", Timestamp(day->first).substr(0, 10), day->second->rows));
  return Join(days, " ");
}

Feature Days(const warehouse::Engine& engine, std::string name, Family family, const char* first,
             const char* second, Grain grain, const std::string& wanted) {
  return {std::move(name), [=, &engine](Connection& connection) {
            const Plan plan = PlanOfRows(engine.dialect(), {family}, {{first}, {second}}, grain);
            Expect("The rows by day", DaysOf(Measure(engine, connection, plan, {})), wanted);
          }};
}

void TryMetrics(const warehouse::Engine& engine, Connection& connection) {
  const Plan plan = PlanOfRows(engine.dialect(),
                               {Family::kDate, Family::kInteger, Family::kFloat, Family::kDecimal,
                                Family::kText, Family::kBoolean},
                               {{"2026-03-01", "9007199254740992", "-1.5", "1.25", "Tea ", "true"},
                                {"2026-03-01", "9007199254740993", "NaN", "0", "", "false"},
                                {"2026-03-02", nullptr, "4.5", "1.75", nullptr, "true"}});
  const RelationProfile profile = Measure(engine, connection, plan, {});
  const std::vector<ColumnStats>& all = profile.whole().columns;
  Expect("The distinct and null counts of wide integers",
         fmt::format("{} {}", all[1].distinct, all[1].nulls), "2 1");
  Expect("The mean, deviation and NaNs of floats",
         fmt::format("{:g} {:g} {}", all[2].mean, all[2].deviation, all[2].non_finite), "1.5 3 1");
  Expect("The median and zeros of decimals", fmt::format("{:g} {}", all[3].median(), all[3].zeros),
         "1.25 1");
  Expect("The empty, padded and upper-case texts",
         fmt::format("{} {} {}", all[4].zeros, all[4].padded, all[4].upper), "1 1 1");
  Expect("The count of true", std::to_string(all[5].CountOf("true")), "2");
}

void TryJsonFields(const warehouse::Engine& engine, Connection& connection) {
  constexpr const char* kDocument =
      R"({"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]})";
  const Plan plan = PlanOfRows(engine.dialect(), {Family::kDate, Family::kText},
                               {{"2026-03-01", kDocument}, {"2026-03-02", kDocument}});
  const RelationProfile profile =
      MeasureInDetail(engine, connection, plan, {}, {.segment_by = {{"Column 1.note"}}});
  std::vector<std::string> found;
  for (std::size_t at = plan.columns.size(); at < profile.layout.columns.size(); ++at)
    found.push_back(fmt::format("{}={:g}", profile.layout.columns[at].name.substr(9),
                                profile.whole().columns[at].max));
  Expect("The fields", Join(found, " "), "box.kg=2.5 gift=1 note=1 tags.length=2");
}

void TryBatch(const Dialect& dialect, Connection& connection) {
  const std::string numbers = dialect.Numbers(3, "n");
  const std::vector<warehouse::Answer> answers =
      connection.AskAll({{{"n"}, numbers, "n desc", 2},
                         {.items = {"count(*)", "count(*) > 1"},
                          .from = "firedamp_inner",
                          .with = {{"firedamp_inner", "with own as (select n from " + numbers +
                                                          ") select * from own"}}}});
  Expect("The answers",
         Dump({answers[0].Get().at(0)[0].value_or(""), answers[0].rows.size(),
               answers[1].Get().at(0).at(1).value_or("")}),
         R"(["3",2,"true"])");
}

}  // namespace

std::vector<Feature> FeaturesOf(const warehouse::Engine& engine) {
  const Dialect& dialect = engine.dialect();
  const auto text = [&](const char* value) { return dialect.Literal(value); };
  const auto as_date = [&](const std::string& moment) {
    return dialect.Cast(moment, Family::kDate);
  };
  const std::string nothing = dialect.Cast("null", Family::kText);
  const std::string awkward = "it's \\ \"é\"\n${x} -- 100%";
  const std::string moment = dialect.WallClockLiteral("2026-01-31 22:00:00");
  const std::string odd_name = dialect.Quote("Odd name");
  return {Values(dialect, "quoted text and names",
                 {{dialect.Literal(awkward), awkward}, {odd_name, "7"}},
                 "(select 7 as " + odd_name + ") firedamp_one"),
          Values(dialect, "hashes",
                 {{dialect.Hash({text("a"), nothing}) + " <> " + dialect.Hash({nothing, text("a")}),
                   "true"},
                  {dialect.Hash({text("a")}) + " >= 0", "true"},
                  {dialect.Md5(text("a")), "0cc175b9c0f1b6a831c399e269772661"}}),
          Values(dialect, "text functions",
                 {{dialect.ReplaceMatches(text("ab-ab"), "(a)b", "\\1x"), "ax-ax"},
                  {dialect.PartAt(text("a,b"), ",", 2), "b"},
                  {"lpad(translate('19', '1', '2'), 3, '0')", "029"}}),
          Values(dialect, "text as rows", {{"count(*)", "3"}, {"max(piece)", "c"}},
                 dialect.PartsAsRows("a,c,b", ",", "piece")),
          Values(dialect, "date arithmetic",
                 {{as_date(dialect.Shifted(moment, 5, "hour")), "2026-02-01"},
                  {as_date(dialect.Shifted("date '2026-01-31'", -1, "year")), "2025-01-31"},
                  {as_date(dialect.PlusDays(moment, "one")), "2026-02-01"}}),
          Days(engine, "days in a time zone", Family::kTimestampTz, "2026-03-01 12:59:00+00:00",
               "2026-03-01 13:00:00+00:00", Grain::kDay, "2026-03-01:1 2026-03-02:1"),
          Days(engine, "weeks", Family::kDate, "2026-03-01", "2026-03-02", Grain::kWeek,
               "2026-02-23:1 2026-03-02:1"),
          Days(engine, "dates held as text", Family::kText, "2026-03-09T10:00:00", "2026-02-30",
               Grain::kDay, "2026-03-09:1"),
          {"column metrics", [&](Connection& connection) { TryMetrics(engine, connection); }},
          {"JSON fields and segments",
           [&](Connection& connection) { TryJsonFields(engine, connection); }},
          {"many trials in one statement",
           [&](Connection& connection) { TryBatch(dialect, connection); }}};
}

}  // namespace firedamp::profile
