#include "hunt/policy.hpp"

#include <set>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::hunt {
namespace {

constexpr int kBaselineFormat = 1;

bool Covers(const config::Waiver& waiver, const Json& finding, bool is_test) {
  const auto matches = [&](const std::string& glob, std::initializer_list<const char*> keys) {
    return glob.empty() || std::ranges::any_of(keys, [&](const char* key) {
             return config::Matches(glob, TextOf(finding, key));
           });
  };
  if (is_test) return !waiver.test.empty() && matches(waiver.test, {"id", "name"});
  return waiver.test.empty() && matches(waiver.corruption, {"id", "name"}) &&
         matches(waiver.table, {"table"}) && matches(waiver.column, {"column"});
}

std::string Describe(const config::Waiver& waiver) {
  std::vector<std::string> parts;
  for (const auto& [key, glob] : {std::pair{"test", waiver.test},
                                  {"corruption", waiver.corruption},
                                  {"table", waiver.table},
                                  {"column", waiver.column}}) {
    if (!glob.empty()) parts.push_back(fmt::format("{} {}", key, glob));
  }
  return Join(parts, ", ");
}

struct Findings {
  int waived = 0;
  std::vector<std::string> fresh;  // Neither waived nor in the baseline.
};

Findings Sort(const Policy& policy, Json& entries, bool are_tests, std::set<std::size_t>& used) {
  const std::vector<std::string> listed =
      policy.baseline ? Strings(Member(*policy.baseline, are_tests ? "dead" : "missed"))
                      : std::vector<std::string>();
  const std::set<std::string> known(listed.begin(), listed.end());
  Findings findings;
  for (Json& entry : entries) {
    entry["waived"] = entry["in_baseline"] = false;
    if (are_tests ? entry["status"] != "dead" : entry["verdict"] != "SURVIVED") continue;
    for (std::size_t at = 0; at < policy.waivers.size(); ++at) {
      if (!Covers(policy.waivers[at], entry, are_tests)) continue;
      used.insert(at);
      entry["waived"] = true;
      entry["waiver"] = policy.waivers[at].reason;
    }
    entry["in_baseline"] = known.contains(entry["id"]);
    findings.waived += IsTrue(entry, "waived") ? 1 : 0;
    if (!IsTrue(entry, "waived") && !IsTrue(entry, "in_baseline"))
      findings.fresh.push_back(entry[are_tests ? "name" : "id"]);
  }
  return findings;
}

}  // namespace

void ApplyPolicy(const Policy& policy, Json& report) {
  std::set<std::size_t> used;
  const Findings dead = Sort(policy, report["tests"], true, used);
  const Findings missed = Sort(policy, report["corruptions"], false, used);
  const int caught = report["mutations_caught"];
  const int counted = caught + report["mutations_missed"].get<int>() - missed.waived;
  report["score"] = counted == 0 ? Json() : Json(static_cast<double>(caught) / counted);

  // Only a whole run can show that a waiver covers nothing.
  report["stale_waivers"] = Json::array();
  const bool is_whole = report["scope"] == "project" && IsTrue(report, "coverage_complete");
  for (std::size_t at = 0; at < policy.waivers.size() && is_whole; ++at) {
    if (!used.contains(at))
      report["stale_waivers"].push_back(
          {{"waiver", Describe(policy.waivers[at])}, {"reason", policy.waivers[at].reason}});
  }

  Json& failures = report["failures"] = Json::array();
  if (policy.expect_dead && *policy.expect_dead != report["dead_canaries"].size()) {
    failures.push_back(fmt::format("Expected {}, and found {}.",
                                   Count(*policy.expect_dead, "dead test"),
                                   report["dead_canaries"].size()));
  }
  if (!policy.expect_dead && !dead.fresh.empty()) {
    failures.push_back(fmt::format(
        "{}: {}.", Count(dead.fresh.size(), policy.baseline ? "new dead test" : "dead test"),
        ListSome(dead.fresh, 3)));
  }
  if (policy.baseline && !missed.fresh.empty()) {
    failures.push_back(fmt::format("{}: {}.", Count(missed.fresh.size(), "new miss", "new misses"),
                                   ListSome(missed.fresh, 3)));
  }
  if (policy.min_score && counted > 0 && caught < *policy.min_score * counted - 1e-9) {
    failures.push_back(fmt::format("The score, {:.1f}%, is under the floor of {:g}%.",
                                   100.0 * caught / counted, 100 * *policy.min_score));
  }
}

Json BaselineOf(const Json& report) {
  std::set<std::string> missed;
  for (const Json& corruption : report["corruptions"]) {
    if (corruption["verdict"] == "SURVIVED") missed.insert(corruption["id"]);
  }
  return {{"format", kBaselineFormat},
          {"catalogue", report["catalogue"]},
          {"dead", report["dead_canaries"]},
          {"missed", missed}};
}

Json ReadBaseline(const fs::path& file) {
  Json baseline = ReadJsonFile(file);
  if (Member(baseline, "format") > kBaselineFormat)
    Fail("{} was written by a newer Firedamp. Upgrade this one.", file.string());
  if (Member(baseline, "format") != kBaselineFormat || !Member(baseline, "dead").is_array() ||
      !Member(baseline, "missed").is_array()) {
    Fail("{} is not a baseline. Write one with `firedamp hunt --write-baseline`.", file.string());
  }
  return baseline;
}

}  // namespace firedamp::hunt
