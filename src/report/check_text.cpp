#include "report/check_text.hpp"

#include <fmt/core.h>

#include <map>

#include "core/text.hpp"
#include "report/caveats.hpp"
#include "report/text_table.hpp"

namespace firedamp::report {
namespace {

constexpr std::size_t kEvidenceShown = 8;
constexpr std::size_t kGapsShown = 12;

std::string PlaceOf(const Json& item) {
  const std::string column = TextOf(item, "column");
  return OneLine(TextOf(item, "node") + (column.empty() ? "" : "." + column), 80);
}

std::string DaysOf(const Json& item) {
  const std::vector<std::string> days = Strings(item["partitions"]);
  if (days.empty()) return "whole table";
  return days.size() == 1 ? days[0]
                          : fmt::format("{} to {} ({})", days.front(), days.back(), days.size());
}

std::vector<std::string> SignalRow(const Json& signal) {
  return {TextOf(signal, "severity"), PlaceOf(signal), TextOf(signal, "text"), DaysOf(signal)};
}

std::string RootOf(const Json& incident) {
  const std::vector<std::string> columns = Strings(incident["columns"]);
  return OneLine(
      TextOf(incident, "root") + " (" + (columns.empty() ? "rows" : ListSome(columns, 5)) + ")",
      200);
}

// Nodes that share a reason share a line.
std::string GapsText(const Json& document) {
  std::vector<std::string> reasons;
  std::map<std::string, std::vector<std::string>> places;
  for (const Json& gap : document["not_measured"]) {
    const std::string why = TextOf(gap, "why");
    if (!places.contains(why)) reasons.push_back(why);
    places[why].push_back(PlaceOf(gap));
  }
  if (reasons.empty()) return "";
  std::string text = "\nNot measured or not judged:\n";
  for (std::size_t i = 0; i < std::min(reasons.size(), kGapsShown); ++i) {
    text += fmt::format("  {}: {}\n", ListSome(places[reasons[i]], 4), reasons[i]);
  }
  if (reasons.size() > kGapsShown)
    text += fmt::format("  And {} more; see --json.\n", reasons.size() - kGapsShown);
  return text;
}

std::string VerdictText(const Json& document, const std::string& found) {
  if (document["nodes_judged"] == 0)
    return fmt::format("Cannot tell yet: run {} is recorded as a baseline.\n",
                       TextOf(document, "run"));
  return fmt::format("{} in {} judged (run {}).\n", found, Count(document["nodes_judged"], "table"),
                     TextOf(document, "run"));
}

std::string ClosingText(const Json& document) {
  return GapsText(document) + CaveatsText(CaveatsOfCheck(document));
}

std::string IncidentText(const Json& incident) {
  std::string severity = TextOf(incident, "severity");
  for (char& letter : severity) letter += 'A' - 'a';
  const std::string since = TextOf(incident, "since");
  std::string text =
      fmt::format("{}  {}{}  [{}, {}]\n  {}\n", severity, RootOf(incident),
                  since.empty() ? "" : " since " + since, TextOf(incident, "state"),
                  TextOf(incident, "id"), OneLine(TextOf(incident["diagnosis"], "text"), 800));
  if (incident["cause"] == "code")
    text += "  The model's own code changed, so look at its latest edit first.\n";
  TextRows rows;
  for (const Json& signal : incident["evidence"]) {
    if (rows.size() < kEvidenceShown) rows.push_back(SignalRow(signal));
  }
  text += "  Evidence:\n  " + ReplaceAll(TextTable(rows), "\n  ", "\n    ");
  if (const std::size_t more = incident["evidence"].size() - rows.size(); more > 0) {
    text += fmt::format("    and {} more; `firedamp drift` lists them\n", more);
  }
  std::vector<std::string> steps;
  for (const Json& step : incident["path"]) steps.push_back(PlaceOf(step));
  if (steps.size() > 1) text += "  Path: " + Join(steps, " -> ") + "\n";
  for (const auto& [key, title] :
       {std::pair{"blast_radius", "Downstream"}, {"exposures", "Exposures"}}) {
    if (!incident[key].empty())
      text += fmt::format("  {}: {}\n", title, ListSome(Strings(incident[key]), 8));
  }
  if (const std::string query = TextOf(incident, "query"); !query.empty())
    text += "  Rows: " + query + "\n";
  return text + "\n";
}

std::string CostOf(const Json& cost) {
  if (IsTrue(cost, "unchanged")) return "unchanged";
  const Json& billed = Member(cost, "billed_bytes");
  return fmt::format("{:.1f} s{}", cost["seconds"].get<double>(),
                     billed.is_null() ? "" : ", " + Bytes(billed));
}

// Only a server's nodes have a cost.
std::string CostsText(const Json& document) {
  std::multimap<double, std::string, std::greater<>> dearest;
  std::int64_t unchanged = 0;
  std::int64_t billed = 0;
  for (const Json& node : Member(document, "nodes")) {
    const Json& cost = Member(node, "cost");
    unchanged += IsTrue(cost, "unchanged") ? 1 : 0;
    if (cost.is_null() || IsTrue(cost, "unchanged")) continue;
    const std::int64_t bytes =
        cost["billed_bytes"].is_null() ? 0 : cost["billed_bytes"].get<std::int64_t>();
    billed += bytes;
    dearest.emplace(static_cast<double>(bytes) + cost["seconds"].get<double>(),
                    fmt::format("{} ({})", TextOf(node, "node"), CostOf(cost)));
  }
  if (dearest.empty() && unchanged == 0) return "";
  std::vector<std::string> names;
  for (const auto& [cost, name] : dearest) names.push_back(name);
  return fmt::format(
      "Scanned {}{}{}.{}\n", Count(std::ssize(names), "table"),
      billed == 0 ? "" : ", billed as " + Bytes(billed),
      names.empty() ? "" : ": " + ListSome(names, 3),
      unchanged == 0 ? "" : fmt::format(" Skipped {} as unchanged.", Thousands(unchanged)));
}

std::string EstimatesText(const Json& document) {
  std::string text;
  std::int64_t total = 0;
  for (const Json& node : document["nodes"]) {
    const Json& bytes = node["cost"]["estimated_bytes"];
    if (bytes.is_null()) continue;
    total += bytes.get<std::int64_t>();
    text += fmt::format("--   {}: {}\n", OneLine(TextOf(node, "node"), 200),
                        IsTrue(node["cost"], "unchanged") ? "unchanged" : Bytes(bytes));
  }
  return text.empty() ? ""
                      : fmt::format("-- The warehouse estimates that these scan {}:\n{}",
                                    Bytes(total), text);
}

}  // namespace

std::string ProfileText(const Json& document) {
  TextRows rows = {{"table", "rows", "columns", "measured"}};
  for (const Json& node : document["nodes"]) {
    const std::string day = TextOf(node, "day_column");
    const std::string from = TextOf(node, "scanned_from");
    rows.push_back({TextOf(node, "node"), Thousands(node["rows"]), TextOf(node, "column_count"),
                    day.empty()
                        ? "whole: " + TextOf(node, "day_reason")
                        : fmt::format("{} by {}{}", Count(node["buckets"], TextOf(node, "bucket")),
                                      day, from.empty() ? "" : ", scanned from " + from)});
    if (const std::vector<std::string> by = Strings(Member(node, "segment_by")); !by.empty())
      rows.back().back() += "; segments by " + OneLine(ListSome(by, 6), 200);
    if (node.contains("cost")) rows.back().back() += "; " + CostOf(node["cost"]);
  }
  return fmt::format("Recorded run {}: {} in {:.1f} s.\n\n{}{}", TextOf(document, "run"),
                     Count(document["nodes"].size(), "table"), document["seconds"].get<double>(),
                     TextTable(rows, "lrr"), GapsText(document));
}

std::string DryRunText(const Json& document) {
  std::string text;
  for (const Json& query : document["queries"])
    text += fmt::format("-- {}\n{};\n\n", TextOf(query, "node"), TextOf(query, "sql"));
  return text + EstimatesText(document) +
         "-- Nothing was scanned or recorded. The queries for nested fields and for segments are\n"
         "-- written from the results of these, and so are not shown.\n" +
         GapsText(document);
}

std::string SignalsText(const Json& document) {
  TextRows rows;
  for (const Json& signal : document["signals"]) rows.push_back(SignalRow(signal));
  if (rows.empty()) return VerdictText(document, "No drift") + ClosingText(document);
  return TextTable(rows) + "\n" + VerdictText(document, Count(rows.size(), "signal")) +
         "`firedamp rca` says where they began.\n" + ClosingText(document);
}

std::string IncidentsText(const Json& document) {
  std::string text;
  for (const Json& incident : document["incidents"]) text += IncidentText(incident);
  for (const Json& incident : document["resolved"]) {
    text += fmt::format("Resolved: {}  [{}]\n", RootOf(incident), TextOf(incident, "id"));
  }
  const std::size_t open = document["incidents"].size();
  text += VerdictText(document, open == 0 ? "No drift" : Count(open, "open incident"));
  if (open > 0) {
    text +=
        "If a change is intended, `firedamp accept --incident ID` makes it the new normal.\n"
        "While a fix is on its way, `firedamp snooze --incident ID --until DAY` keeps it quiet.\n";
  }
  return text + CostsText(document) + ClosingText(document);
}

std::string DecidedText(const std::string& decision, const Json& incidents) {
  std::string text;
  for (const Json& incident : incidents)
    text += fmt::format("{}: {}  [{}]\n", decision, RootOf(incident), TextOf(incident, "id"));
  return text.empty() ? "No incident is open.\n" : text;
}

}  // namespace firedamp::report
