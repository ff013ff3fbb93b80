#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/host.hpp"
#include "core/process.hpp"

namespace firedamp::dbt {

/// The flags that Firedamp shares with dbt, as the user gave them.
struct Flags {
  std::string profiles_dir;
  std::string target;
  std::string vars;  ///< YAML.
  std::vector<std::string> select;
  std::vector<std::string> exclude;
  fs::path state;      ///< The folder with the manifest that `state:` selectors compare with.
  bool defer = false;  ///< Unselected parents are read from where that manifest has them.

  bool HasSelection() const { return !select.empty() || !exclude.empty(); }
};

/// A dbt project on disk. Paths are absolute.
struct Project {
  fs::path root;
  std::string name;
  std::string profile_name;
  fs::path target_path;  ///< Where the user's own dbt runs leave their artifacts.
  fs::path log_path;
  fs::path packages_path;
  Json settings;  ///< dbt_project.yml, unrendered but for its folders.
  Flags flags;
  Json vars;  ///< The parsed --vars.

  /// The folders that `key` (such as "model-paths") names, relative to the root.
  std::vector<fs::path> Folders(const std::string& key) const;

  /// Every folder that dbt parses, relative to the root, whether or not it exists.
  std::vector<fs::path> CodeFolders() const;
};

/// What the environment gives for a flag of dbt's, such as "TARGET", under either of its prefixes.
std::optional<std::string> FlagFromEnvironment(const std::string& flag);

/// `given`, or else DBT_PROJECT_DIR, or else the nearest project at or above the working directory.
fs::path FindProjectRoot(const fs::path& given);

/// If the user's dbt reads a .env file, this adds its variables to the environment first.
/// `settings_file` is read in place of its dbt_project.yml, if it is given.
Project LoadProject(Host& host, const fs::path& root, const Flags& flags,
                    const fs::path& settings_file = {});

/// Renders the Jinja in every string of `value`, with `env_var`, `var` and the members of `names`.
/// `where` is for errors.
Json Render(Host& host, const Json& value, const Json& vars, const std::string& where,
            const Json& names = {});

}  // namespace firedamp::dbt
