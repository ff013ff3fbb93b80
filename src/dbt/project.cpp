#include "dbt/project.hpp"

#include <map>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::dbt {
namespace {

constexpr const char* kProjectFile = "dbt_project.yml";

const std::map<std::string, std::string>& DefaultFolders() {
  static const std::map<std::string, std::string> kDefaults = {
      {"model-paths", "models"},       {"seed-paths", "seeds"},
      {"test-paths", "tests"},         {"macro-paths", "macros"},
      {"snapshot-paths", "snapshots"}, {"analysis-paths", "analyses"},
      {"function-paths", "functions"},
  };
  return kDefaults;
}

}  // namespace

std::vector<fs::path> Project::Folders(const std::string& key) const {
  if (Member(settings, key).is_null()) return {DefaultFolders().at(key)};
  const std::vector<std::string> folders = Strings(settings[key]);
  return {folders.begin(), folders.end()};
}

std::vector<fs::path> Project::CodeFolders() const {
  std::vector<fs::path> all;
  for (const auto& [key, fallback] : DefaultFolders()) {
    for (const fs::path& folder : Folders(key)) {
      if (!Has(all, folder)) all.push_back(folder);
    }
  }
  return all;
}

fs::path FindProjectRoot(const fs::path& given) {
  if (!given.empty()) {
    if (fs::is_regular_file(given / kProjectFile)) return fs::canonical(given);
    if (!fs::exists(given)) {
      Fail("'{}' is neither a command nor a folder. See `firedamp --help`.", given.string());
    }
    Fail("There is no {} in {}. Give the folder of a dbt project.", kProjectFile, given.string());
  }
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    if (fs::is_regular_file(folder / kProjectFile)) return folder;
    if (folder == folder.root_path()) break;
  }
  Fail("There is no {} here or above. Give the folder of a dbt project, or try `firedamp demo`.",
       kProjectFile);
}

Json Render(Host& host, const Json& value, const Json& vars, const std::string& where) {
  const std::string text = Dump(value);
  if (!Contains(text, "{{") && !Contains(text, "{%")) return value;
  return host.Call("jinja.render", {{"value", value}, {"variables", vars}, {"where", where}});
}

Project LoadProject(Host& host, const fs::path& root, const Flags& flags) {
  const fs::path file = root / kProjectFile;
  Project project{.root = root, .flags = flags};
  project.settings = ReadYamlFile(host, file);
  project.vars = Json::object();
  if (!flags.vars.empty()) {
    project.vars = host.Call("yaml_files.parse", {{"text", flags.vars}, {"where", "--vars"}});
    if (!project.vars.is_object()) Fail("--vars must be a YAML mapping, such as '{{key: value}}'.");
  }
  const auto setting = [&](const char* key, const char* variable, const char* fallback) {
    if (const auto value = GetEnv(variable)) return *value;
    const Json raw = TextOf(project.settings, key, fallback);
    return Render(host, raw, project.vars, file.string()).get<std::string>();
  };
  project.name = setting("name", "", "");
  project.profile_name = setting("profile", "DBT_PROFILE", "");
  if (project.name.empty() || project.profile_name.empty()) {
    Fail("{} needs a `name` and a `profile`. Check it with `dbt debug`.", file.string());
  }
  project.target_path =
      (root / setting("target-path", "DBT_TARGET_PATH", "target")).lexically_normal();
  project.log_path = (root / setting("log-path", "DBT_LOG_PATH", "logs")).lexically_normal();
  project.packages_path =
      (root / setting("packages-install-path", "", "dbt_packages")).lexically_normal();
  return project;
}

}  // namespace firedamp::dbt
