#include "dbt/last_run.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"

namespace firedamp::dbt {
namespace {

bool WroteManifest(const Json& run_results, const Manifest& manifest) {
  return !manifest.invocation_id.empty() &&
         TextOf(Member(run_results, "metadata"), "invocation_id") == manifest.invocation_id;
}

void AddAncestors(const Manifest& manifest, const std::string& id, std::set<std::string>& found) {
  const Node* node = manifest.Find(id);
  if (node == nullptr) return;
  for (const std::string& parent : node->parents) {
    if (found.insert(parent).second) AddAncestors(manifest, parent, found);
  }
}

}  // namespace

Json ReadLastRun(const Project& project) {
  const fs::path file = project.target_path / "run_results.json";
  return fs::exists(file) ? Json::parse(ReadFile(file), nullptr, false) : Json();
}

std::string WhyNotBuilt(const Manifest& manifest, const Json& run_results, const std::string& id) {
  if (!WroteManifest(run_results, manifest)) return "";
  std::set<std::string> ancestors;
  AddAncestors(manifest, id, ancestors);
  const auto is_ancestor = [&](const std::string& other) { return ancestors.contains(other); };
  bool was_skipped = false;
  std::vector<std::string> failed;
  for (const Json& result : Member(run_results, "results")) {
    const Node* node = manifest.Find(TextOf(result, "unique_id"));
    const std::string status = TextOf(result, "status");
    was_skipped |= node != nullptr && node->id == id && status == "skipped";
    if (node == nullptr || (status != "error" && status != "fail")) continue;
    if (node->id == id) return "dbt's last run failed to build it";
    if (is_ancestor(node->id)) failed.push_back(node->name);
    // A test stops what is downstream of everything that it reads.
    if (node->kind == Kind::kTest && std::ranges::all_of(node->parents, is_ancestor))
      failed.push_back("the test " + node->name);
  }
  if (!was_skipped) return "";
  return "dbt's last run skipped it" +
         (failed.empty() ? "" : ", as " + ListSome(failed, 3) + " failed");
}

bool RanOnTarget(const Manifest& manifest, const Json& run_results, const Profile& profile) {
  if (!WroteManifest(run_results, manifest)) return false;
  const std::string named = TextOf(Member(run_results, "args"), "target");
  return named.empty() ? profile.is_default_target : named == profile.target_name;
}

bool BuildsInTarget(const Manifest& manifest, const Profile& profile) {
  const Json target = profile.ForJinja();
  return std::ranges::any_of(manifest.nodes, [&](const auto& entry) {
    const Node& node = entry.second;
    if (node.kind == Kind::kSource || !node.HoldsData()) return false;
    const std::string custom = TextOf(node.config, "schema");
    return node.database == TextOf(target, "database") &&
           node.schema == TextOf(target, "schema") + (custom.empty() ? "" : "_" + custom);
  });
}

}  // namespace firedamp::dbt
