#include "report/hunt_text.hpp"

#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/eval_text.hpp"

namespace firedamp::report {
namespace {

constexpr std::size_t kMostListed = 25;
constexpr std::size_t kMostTables = 12;
constexpr std::size_t kMostStories = 3;
constexpr std::size_t kMostColumns = 6;

std::string AndMore(std::size_t total, std::size_t shown, const char* indent, const char* noun) {
  return total > shown
             ? fmt::format("{}and {}\n", indent, Count(total - shown, fmt::format("more {}", noun)))
             : "";
}

std::string DeadTest(const Json& test) {
  const Json& reason = test["reason"];
  const std::string mark = IsTrue(test, "waived")
                               ? fmt::format(" (waived: {})", TextOf(test, "waiver"))
                           : IsTrue(test, "in_baseline") ? " (in the baseline)"
                                                         : "";
  std::string text = fmt::format("  {}  {}:{}{}\n", TextOf(test, "name"), TextOf(test, "file"),
                                 TextOf(test, "line"), mark);
  const bool elsewhere = reason["file"] != test["file"];
  text += fmt::format(
      "    {}: {}{}\n", TextOf(reason, "kind"), TextOf(reason, "text"),
      elsewhere ? fmt::format(" ({}:{})", TextOf(reason, "file"), TextOf(reason, "line")) : "");
  return text + fmt::format("    {}\n", TextOf(reason, "advice"));
}

std::string DeadTests(const Json& report) {
  const std::size_t green = report["tests_green"];
  std::string text = "\nWhich tests cannot fail? ";
  if (!IsTrue(report, "coverage_complete")) {
    text +=
        fmt::format("Cannot tell: the run was partial. {} not fired so far.\n",
                    Count(report["dead_canaries_provisional"].size(), "test has", "tests have"));
    if (!report["tables_untouched"].empty())
      text += fmt::format("  Never corrupted: {}\n",
                          ListSome(Strings(report["tables_untouched"]), kMostListed));
    return text;
  }
  const std::size_t dead = report["dead_canaries"].size();
  const bool is_classic = report["catalogue"] == "classic";
  text +=
      fmt::format("{} of the {} green.\n", dead == 0 ? "None" : Thousands(dead), Thousands(green));
  if (dead == 0)
    return text + "  That does not make the data safe: a test can only see what it looks for.\n";
  if (is_classic)
    text +=
        "  Here \"dead\" means only that the short classic catalogue never fired it. The full one "
        "aims at each.\n";
  std::size_t shown = 0;
  for (const Json& test : report["tests"]) {
    if (test["status"] != "dead" || shown++ >= kMostListed) continue;
    text += is_classic ? fmt::format("  {}  {}:{}\n", TextOf(test, "name"), TextOf(test, "file"),
                                     TextOf(test, "line"))
                       : DeadTest(test);
  }
  return text + AndMore(dead, kMostListed, "  ", "test");
}

struct TableMisses {
  std::string name;
  std::vector<const Json*> misses;
  int harm = 0;
};

std::string MissesOf(TableMisses& table) {
  std::ranges::stable_sort(table.misses, std::greater(),
                           [](const Json* miss) { return (*miss)["harm"].get<int>(); });
  std::string text = fmt::format("  {}: {} missed\n", table.name, table.misses.size());
  std::vector<std::string> columns;
  std::map<std::string, std::vector<std::string>> rest;
  for (std::size_t at = 0; at < table.misses.size(); ++at) {
    const Json& miss = *table.misses[at];
    const std::string column = TextOf(miss, "column", "whole rows");
    if (at < kMostStories) {
      text += fmt::format("    {}\n", TextOf(miss, "story"));
      continue;
    }
    if (!rest.contains(column)) columns.push_back(column);
    rest[column].push_back(miss["name"]);
  }
  for (std::size_t at = 0; at < std::min(columns.size(), kMostColumns); ++at) {
    text += fmt::format("    also {}: {}\n", columns[at], Join(rest[columns[at]], ", "));
  }
  return text + AndMore(columns.size(), kMostColumns, "    ", "column");
}

std::string Misses(const Json& report) {
  const int missed = report["mutations_missed"];
  std::string text = fmt::format(
      "\nWhich damage did nothing catch? {} of {}.", missed == 0 ? "None" : Thousands(missed),
      Count(missed + report["mutations_caught"].get<int>(), "corruption"));
  if (report["score"].is_number())
    text += fmt::format(" Score: {:.0f}%.", 100 * report["score"].get<double>());
  text += "\n";
  std::vector<TableMisses> tables;
  std::size_t accepted = 0;
  for (const Json& corruption : report["corruptions"]) {
    if (corruption["verdict"] != "SURVIVED") continue;
    if (IsTrue(corruption, "waived") || IsTrue(corruption, "in_baseline")) {
      ++accepted;
      continue;
    }
    if (tables.empty() || tables.back().name != TextOf(corruption, "table"))
      tables.push_back({corruption["table"]});
    tables.back().misses.push_back(&corruption);
    tables.back().harm += corruption["harm"].get<int>();
  }
  std::ranges::stable_sort(tables, std::greater(), &TableMisses::harm);
  for (std::size_t at = 0; at < std::min(tables.size(), kMostTables); ++at)
    text += MissesOf(tables[at]);
  text += AndMore(tables.size(), kMostTables, "  ", "table");
  if (accepted > 0)
    text += fmt::format("  Not listed: {} waived or in the baseline.\n", Thousands(accepted));
  if (!tables.empty())
    text += "  `firedamp suggest` writes the tests that close the most of these.\n";
  return text;
}

// One line for each reason, naming some of the things that it applies to.
std::string Grouped(const std::string& title,
                    const std::vector<std::pair<std::string, std::string>>& reasons) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const auto& [name, why] : reasons) groups[why].push_back(name);
  std::string text = groups.empty() ? "" : "\n" + title + "\n";
  std::size_t shown = 0;
  for (const auto& [why, names] : groups) {
    if (shown++ < kMostListed) text += fmt::format("  {}: {}\n", ListSome(names, 4), why);
  }
  return text + AndMore(groups.size(), kMostListed, "  ", "reason");
}

std::string WhatWasNotCounted(const Json& report) {
  std::vector<std::pair<std::string, std::string>> unknown;
  std::vector<std::pair<std::string, std::string>> neither;
  std::vector<std::pair<std::string, std::string>> left_out;
  for (const Json& note : report["broken_models"])
    unknown.emplace_back(note["node"], "dbt cannot build it: " + TextOf(note, "why"));
  for (const Json& note : report["not_measured"]) unknown.emplace_back(note["node"], note["why"]);
  for (const Json& test : report["tests"]) {
    if (test["status"] != "alive" && test["status"] != "dead")
      unknown.emplace_back(test["name"], TextOf(test, "status") + ", " + TextOf(test, "why"));
  }
  for (const Json& corruption : report["corruptions"]) {
    if (corruption["verdict"] == "KILLED" || corruption["verdict"] == "SURVIVED") continue;
    neither.emplace_back(corruption["id"],
                         TextOf(corruption, "verdict") + ", " + TextOf(corruption, "detail"));
  }
  for (const Json& note : report["left_out"]) left_out.emplace_back(note["node"], note["why"]);
  return Grouped("Not measured", unknown) + Grouped("Neither caught nor missed", neither) +
         Grouped("Left out", left_out);
}

std::string ChangedRows(const char* title, const Json& side, const Json& columns) {
  if (side["count"] == 0) return "";
  std::string text = fmt::format("\n{} ({}):\n  {}\n", title, Count(side["count"], "row"),
                                 Join(Strings(columns), " | "));
  for (const Json& row : side["rows"]) {
    std::vector<std::string> values;
    for (const Json& value : row) values.push_back(value.is_null() ? "NULL" : Dump(value));
    text += fmt::format("  {}\n", Join(values, " | "));
  }
  return text + AndMore(side["count"], side["rows"].size(), "  ", "row");
}

}  // namespace

std::string HuntText(const Json& report) {
  std::string text = fmt::format("{}: {}, {}, {} from the {} catalogue, {:.1f} s\n",
                                 TextOf(report, "project"), Count(report["tests_total"], "test"),
                                 Count(report["tables_available"].size(), "raw input"),
                                 Count(report["mutations_planned"], "corruption"),
                                 TextOf(report, "catalogue"), report["seconds"].get<double>());
  if (!Member(Member(report, "sample"), "tables").empty())
    text += "Only a sample of the rows was used.\n";
  if (report["scope"] == "changed") text += "Only what the change can affect was measured.\n";
  if (report["scope"] == "selection") text += "Only the selected tests were judged.\n";
  if (report["scope"] == "shard")
    text += "This is one shard. Give the JSON reports of all to `firedamp merge`.\n";
  text += DeadTests(report) + Misses(report) + MonitorText(report) + WhatWasNotCounted(report);
  std::vector<std::string> closing = Strings(report["notes"]);
  if (report.contains("verified"))
    closing.push_back(fmt::format("Run again through dbt to verify replay: {}.",
                                  Count(report["verified"], "corruption")));
  for (const Json& stale : report["stale_waivers"]) {
    closing.push_back(
        fmt::format("Stale waiver: {} covers nothing now. Remove it from firedamp.yml.",
                    TextOf(stale, "waiver")));
  }
  for (const Json& failure : report["failures"])
    closing.push_back("Failed: " + failure.get<std::string>());
  return closing.empty() ? text : text + "\n" + Join(closing, "\n") + "\n";
}

std::string OneCorruptionText(const Json& corruption) {
  std::string text = fmt::format("{}: {}\n{}", TextOf(corruption, "id"),
                                 TextOf(corruption, "story"), TextOf(corruption, "verdict"));
  if (!TextOf(corruption, "detail").empty()) text += ": " + TextOf(corruption, "detail");
  for (const std::string& test : Strings(corruption["caught_by"])) text += "\n  caught by " + test;
  return text + "\n" + ChangedRows("Before", corruption["removed"], corruption["columns"]) +
         ChangedRows("After", corruption["added"], corruption["columns"]);
}

}  // namespace firedamp::report
