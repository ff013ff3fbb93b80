#include "app/watch.hpp"

#include <algorithm>
#include <cctype>

#include "app/compiled_sql.hpp"
#include "app/target_manifest.hpp"
#include "app/unmatched_patterns.hpp"
#include "config/section.hpp"
#include "core/text.hpp"
#include "dbt/code_digest.hpp"
#include "dbt/project_reader.hpp"
#include "profile/plan.hpp"

namespace firedamp::app {

Watch::Watch(const Context& context, const ProjectOptions& options)
    : session_(context, options),
      config_(config::Load(context.host, session_.project().root)),
      manifest_(ManifestForTarget(session_)) {
  WarnOfUnmatchedNodes(context.progress, config_, manifest_);
}

std::vector<const dbt::Node*> Watch::StoredNodes() const {
  std::vector<const dbt::Node*> nodes = manifest_.InOrder();
  std::erase_if(nodes,
                [](const dbt::Node* node) { return !node->HoldsData() || node->IsEphemeral(); });
  return nodes;
}

bool Watch::IsWatched(const dbt::Node& node) const {
  return config_.Watches(profile::NamesOf(node));
}

bool Watch::IsSelected(const dbt::Node& node) {
  const dbt::Project& project = session_.project();
  if (!project.flags.HasSelection()) return true;
  if (!selected_) {
    selected_ =
        dbt::ProjectReader(session_.host(), project, session_.profile()).Selected(project.flags);
  }
  return selected_->contains(node.id);
}

const dbt::Node& Watch::NodeNamed(const std::string& name) const {
  std::vector<std::string> ids;
  std::vector<std::string> names;
  for (const dbt::Node* node : StoredNodes()) {
    names.push_back(node->name);
    for (const std::string& known : profile::NamesOf(*node)) {
      if (Lower(known) == Lower(name)) ids.push_back(node->id);
    }
  }
  if (ids.size() > 1) Fail("Several nodes are named '{}'. Give one of {}.", name, Join(ids, ", "));
  if (ids.empty()) {
    const std::string nearest = config::Nearest(name, names);
    Fail("The project has no table named '{}'. {}", name,
         nearest.empty() ? "See `firedamp models`." : "Did you mean " + nearest + "?");
  }
  return *manifest_.Find(ids[0]);
}

cause::Graph Watch::BuildGraph(const cause::ColumnNames& columns) {
  std::map<std::string, std::string> code;
  for (const auto& [id, digests] :
       dbt::DigestCode(session_.host(), session_.project(), manifest_)) {
    code[id] = digests.Whole();
  }
  SupplyCompiledSql(session_, code, columns, manifest_);
  return cause::BuildGraph(session_.parser(), manifest_, code, columns);
}

// Each target has its own history, since one's data says nothing of another's.
fs::path Watch::HistoryFile() {
  std::string target = session_.profile().target_name;
  std::replace_if(
      target.begin(), target.end(),
      [](unsigned char letter) {
        return letter < 128 && std::isalnum(letter) == 0 && letter != '-';
      },
      '_');
  return session_.state_dir() / ("history-" + target + ".sqlite");
}

store::History& Watch::history() {
  if (!history_) {
    lock_.emplace(session_.MakeStateDir() / "history.lock", "run of Firedamp");
    history_.emplace(HistoryFile());
  }
  return *history_;
}

store::Run Watch::LatestRun() {
  const std::optional<store::Run> run =
      fs::exists(HistoryFile()) ? history().LatestRun() : std::nullopt;
  if (!run) {
    Fail(
        "No run of the target '{}' is recorded in {}. Run `firedamp profile` or `firedamp check` "
        "first.",
        session_.profile().target_name, session_.state_dir().string());
  }
  return *run;
}

}  // namespace firedamp::app
