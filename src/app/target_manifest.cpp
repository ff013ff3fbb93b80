#include "app/target_manifest.hpp"

#include "core/hash.hpp"
#include "dbt/last_run.hpp"
#include "dbt/project_reader.hpp"
#include "sandbox/baseline.hpp"
#include "sandbox/project_files.hpp"

namespace firedamp::app {
namespace {

std::map<std::string, std::string> RelationsById(const dbt::Manifest& manifest) {
  std::map<std::string, std::string> relations;
  for (const auto& [id, node] : manifest.nodes) {
    if (node.HoldsData()) relations[id] = node.relation;
  }
  return relations;
}

// A node that was added or removed since the last run says nothing of that run's target.
bool HasMovedANode(const dbt::Manifest& last, const dbt::Manifest& parsed) {
  return std::ranges::any_of(RelationsById(last), [&](const auto& entry) {
    const dbt::Node* now = parsed.Find(entry.first);
    return now != nullptr && now->relation != entry.second;
  });
}

// Of all that decides whether dbt would name the same relations again.
std::string DigestOfComparison(Session& session, const dbt::Manifest& manifest) {
  const dbt::Project& project = session.project();
  const sandbox::ProjectFiles files =
      sandbox::ListProjectFiles(session.host(), project, session.state_dir());
  return Digest(Dump({RelationsById(manifest), sandbox::DigestOfCode(files, project),
                      sandbox::DigestOfEnvironment(session.host(), session.profile()),
                      files.computes_variable_names ? Json(CurrentEnvironment()) : Json()}));
}

}  // namespace

dbt::Manifest ManifestForTarget(Session& session) {
  const dbt::Project& project = session.project();
  const fs::path file = project.target_path / "manifest.json";
  if (!fs::exists(file)) Fail("There is no {}. Run `dbt build` first.", file.string());
  dbt::Manifest last = dbt::ReadManifest(file);
  const dbt::Profile& profile = session.profile();
  if (dbt::BuildsInTarget(last, profile) &&
      (profile.is_only_target || dbt::RanOnTarget(last, dbt::ReadLastRun(project), profile))) {
    return last;
  }

  const fs::path agreed = session.MakeStateDir() / "manifest-target.txt";
  const std::string comparison = DigestOfComparison(session, last);
  if (fs::exists(agreed) && ReadFile(agreed) == comparison) return last;
  session.progress().Stage(
      fmt::format("Asking dbt for the relations of the target '{}'", profile.target_name), 0);
  dbt::Manifest parsed = dbt::ProjectReader(session.host(), project, profile).Parse();
  if (HasMovedANode(last, parsed)) return parsed;
  WriteFile(agreed, comparison);
  return last;
}

}  // namespace firedamp::app
