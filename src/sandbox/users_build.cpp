#include "sandbox/users_build.hpp"

#include <sys/stat.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "dbt/code_digest.hpp"
#include "dbt/jinja_calls.hpp"
#include "dbt/last_run.hpp"
#include "profile/calendar.hpp"

namespace firedamp::sandbox {
namespace {

bool IsRun(const dbt::Node& node) {
  return node.kind == dbt::Kind::kTest ||
         (node.HoldsData() && node.kind != dbt::Kind::kSource && !node.IsEphemeral());
}

bool WasPlainBuild(const Json& arguments) {
  const auto is_set = [&](const char* flag) {
    const Json& value = Member(arguments, flag);
    return value != false && !value.empty();
  };
  return TextOf(arguments, "which") == "build" &&
         std::ranges::none_of(std::array{"vars", "empty", "sample", "defer", "profile",
                                         "warn_error", "store_failures"},
                              is_set);
}

// By the time at which the file's entry last changed, which unlike its time of writing cannot be
// set back.
bool NoCodeChangedSince(const ProjectFiles& files, const std::string& time) {
  const std::optional<profile::Moment> start = profile::ParseMoment(time);
  return start && std::ranges::all_of(files.code, [&](const fs::path& file) {
           struct stat status{};
           return stat(file.c_str(), &status) == 0 && status.st_ctime < start->seconds;
         });
}

bool DependsOnlyOnFiles(const dbt::Node& node, const dbt::JinjaCalls& calls, bool names_target) {
  if (node.kind == dbt::Kind::kHook || !dbt::HooksOf(node).empty() || node.is_python) return false;
  if (node.kind == dbt::Kind::kSnapshot ||
      (node.kind == dbt::Kind::kModel &&
       !Has(std::array{"table", "view", "ephemeral"}, node.materialized))) {
    return false;
  }
  static const std::set<std::string> kOfTheRun = {
      "run_query",     "load_result",          "run_started_at",
      "invocation_id", "invocation_args_dict", "modules",
      "flags",         "selected_resources",   "should_full_refresh",
      "load_relation", "load_cached_relation", "env_var"};
  const std::vector<std::string> words = dbt::WordsOf(calls.CodeOf(node));
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string next = at + 1 < words.size() ? words[at + 1] : "";
    // Only its type is sure to be the same, where a run did not name its target.
    const bool reads_target = words[at] == "target" && next != "type" && !names_target;
    const bool asks_warehouse =
        words[at].starts_with("get_column") ||
        (words[at] == "adapter" && !Has(std::array{"dispatch", "quote", "type"}, next));
    if (kOfTheRun.contains(words[at]) || reads_target || asks_warehouse) return false;
  }
  return true;
}

}  // namespace

std::optional<UsersBuild> FindUsersBuild(const ProjectCopy& copy) {
  const dbt::Project& project = copy.project();
  const ProjectFiles& files = copy.files();
  if (copy.profile().adapter != "duckdb" || !project.flags.vars.empty() || !files.overlay.empty() ||
      !files.variables.empty() || files.computes_variable_names) {
    return std::nullopt;
  }
  UsersBuild build;
  bool names_target = false;
  try {
    const Json run = dbt::ReadLastRun(project);
    if (!WasPlainBuild(Member(run, "args")) ||
        !NoCodeChangedSince(files, TextOf(Member(run, "metadata"), "invocation_started_at"))) {
      return std::nullopt;
    }
    build = {dbt::ReadManifest(project.target_path / "manifest.json"), dbt::ParseRunResults(run),
             run.value("elapsed_time", 0.0)};
    names_target = !TextOf(run["args"], "target").empty();
    if (!dbt::RanOnTarget(build.manifest, run, copy.profile())) return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // There are no artifacts, or they are damaged.
  }
  const dbt::JinjaCalls calls(copy.host(), build.manifest);
  for (const dbt::Node* node : build.manifest.InOrder()) {
    const auto result = build.results.find(node->id);
    const bool is_built = result != build.results.end() &&
                          Has(std::array{"success", "pass", "warn"}, result->second.status);
    if ((IsRun(*node) && !is_built) || !DependsOnlyOnFiles(*node, calls, names_target))
      return std::nullopt;
  }
  return build;
}

bool AdoptUsersBuild(const UsersBuild& build, const ProjectCopy& copy, Json& record) {
  const dbt::Manifest now =
      dbt::ParseManifest(record["manifest"], "The manifest of the private copy");
  if (now.dbt_version != build.manifest.dbt_version ||
      now.nodes.size() != build.manifest.nodes.size())
    return false;
  const Json vars = dbt::ProjectVars(copy.host(), copy.project());
  const auto code_then = dbt::DigestCode(copy.host(), build.manifest, copy.project().root, vars);
  const auto code_now = dbt::DigestCode(copy.host(), now, copy.root(), vars);
  const auto is_loaded = [&](const std::string& seed) {
    return Has(Member(record["results"], seed), "success");
  };
  for (const dbt::Node* node : now.InOrder()) {
    const dbt::Node* then = build.manifest.Find(node->id);
    if (!code_then.contains(node->id) || then->raw_code != node->raw_code ||
        then->relation != node->relation ||
        code_then.at(node->id).Whole() != code_now.at(node->id).Whole() ||
        (node->kind == dbt::Kind::kSeed && !is_loaded(node->id))) {
      return false;
    }
  }
  for (const dbt::Node* node : build.manifest.InOrder()) {
    if (node->compiled_code && record["manifest"]["nodes"].contains(node->id))
      record["manifest"]["nodes"][node->id]["compiled_code"] = *node->compiled_code;
    if (!IsRun(*node)) continue;
    const dbt::NodeResult& result = build.results.at(node->id);
    record["results"][node->id] = {result.status, ""};
    record["seconds"][node->id] = result.seconds;
  }
  return true;
}

}  // namespace firedamp::sandbox
