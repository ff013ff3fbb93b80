#include <fmt/core.h>

#include <cctype>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "report/ci_formats.hpp"

namespace firedamp::report {
namespace {

std::string PathAsUri(const std::string& path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool plain =
        c < 0x80 && (std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-');
    uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

// In a SARIF message, square brackets make a link.
Json SarifMessage(const std::string& text) {
  return {{"text",
           ReplaceAll(ReplaceAll(ReplaceAll(Trim(text), "\\", "\\\\"), "[", "\\["), "]", "\\]")}};
}

// Code scanning lets an upload replace all the alerts of its category, which is the id up to its
// last slash. So each project of a repository has its own.
std::string CategoryOf(const CiSummary& summary, const std::filesystem::path& project) {
  return PathAsUri(("firedamp" / std::filesystem::path(summary.command) / project / "")
                       .lexically_normal()
                       .generic_string());
}

Json SarifResult(CiItem item, const std::filesystem::path& project) {
  // Code scanning drops a result that has no place.
  if (item.file.empty()) item.file = "dbt_project.yml";
  const Json place = {{"artifactLocation", {{"uri", PathAsUri(PathOf(item, project))}}},
                      {"region", {{"startLine", std::max(item.line, 1)}}}};
  return {{"ruleId", item.rule->id},
          {"level", item.status == CiItem::Status::kFailed ? "error" : "warning"},
          {"message", SarifMessage(item.name + ": " + item.message)},
          {"locations", Json::array({{{"physicalLocation", place}}})},
          {"partialFingerprints", {{"firedamp/v1", Digest(item.id)}}}};
}

// A project has hundreds of misses, which would bury its code scanning page.
bool IsAlert(const CiItem& item) {
  return item.status == CiItem::Status::kFailed ||
         (item.status == CiItem::Status::kReported && !item.rule->is_plentiful);
}

}  // namespace

std::string Sarif(const CiSummary& summary, const std::filesystem::path& project) {
  Json rules = Json::array();
  Json results = Json::array();
  Json notifications = Json::array();
  for (const std::string& caveat : summary.caveats)
    notifications.push_back({{"level", "note"}, {"message", SarifMessage(caveat)}});
  for (const CiItem& item : summary.items) {
    if (item.status == CiItem::Status::kSkipped) {
      notifications.push_back(
          {{"level", "warning"}, {"message", SarifMessage(item.name + ": " + item.message)}});
    }
    if (!IsAlert(item)) continue;
    const Json rule = {{"id", item.rule->id},
                       {"shortDescription", {{"text", item.rule->description}}}};
    if (!Has(rules, rule)) rules.push_back(rule);
    results.push_back(SarifResult(item, project));
  }
  if (!summary.trouble.empty()) {
    notifications.push_back({{"level", "error"}, {"message", SarifMessage(summary.trouble)}});
  }
  const Json invocation = {{"executionSuccessful", summary.trouble.empty()},
                           {"exitCode", summary.exit_code},
                           {"toolExecutionNotifications", notifications}};
  const Json run = {
      {"tool",
       {{"driver", {{"name", "Firedamp"}, {"version", FIREDAMP_VERSION}, {"rules", rules}}}}},
      {"automationDetails", {{"id", CategoryOf(summary, project)}}},
      {"invocations", Json::array({invocation})},
      {"results", results}};
  return Dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", Json::array({run})}},
              2) +
         "\n";
}

}  // namespace firedamp::report
