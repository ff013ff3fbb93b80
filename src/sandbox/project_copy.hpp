#pragma once

#include <map>
#include <string>
#include <vector>

#include "dbt/runner.hpp"
#include "sandbox/project_files.hpp"

namespace firedamp::sandbox {

/// What dbt may not reach from a copy of a DuckDB project.
struct DbtLimits {
  std::string disabled_filesystems;  ///< DuckDB's setting.
  bool offline = false;
};

/// A private copy of a project, where dbt may run. It mirrors the file system under one folder,
/// so a relative path leads where it does for the user, and never out of the copy.
class ProjectCopy {
 public:
  /// Touches no file. `parser` and `files` must outlive the copy.
  ProjectCopy(Host& host, sql::Parser& parser, dbt::Project project, dbt::Profile profile,
              const ProjectFiles& files, fs::path folder);

  /// Copies the project afresh, with the files beside it that its code names.
  void Fill();

  /// Brings the code up to date, and keeps all that dbt built. `before` is the code that was
  /// copied.
  void RefreshCode(const std::vector<std::string>& before);

  /// Copies what a path or glob names, unless the copy has it already.
  void Import(const std::string& path);

  /// Makes code, --vars and variables that name this absolute path, or one under it, name its
  /// mirror instead. False if none does.
  bool Redirect(const std::string& path);

  /// Where the copy keeps what the user knows as `path`, which may be relative to the project.
  fs::path Mirror(const fs::path& path) const;

  /// The user's name for a path in the copy. Any other path is returned as it is.
  std::string Unmirror(const std::string& path) const;

  /// The copy of a node's or macro's file.
  fs::path FileOf(const std::string& package, const std::string& file) const;

  /// For the runners that are made from now on.
  void LimitDbt(DbtLimits limits) { limits_ = std::move(limits); }

  /// See Runner::RunOnly.
  void RunOnly(std::vector<std::string> selectors) { only_ = std::move(selectors); }

  dbt::Runner MakeRunner() const;

  Host& host() const { return host_; }
  sql::Parser& parser() const { return parser_; }
  const dbt::Project& project() const { return project_; }  ///< With the user's paths.
  const ProjectFiles& files() const { return files_; }
  const fs::path& folder() const { return folder_; }
  fs::path root() const { return Mirror(project_.root); }
  dbt::Profile& profile() { return profile_; }
  const dbt::Profile& profile() const { return profile_; }
  const std::vector<std::string>& imports() const { return imports_; }

  /// Of what these imported paths hold today.
  std::string DigestOfImports(const std::vector<std::string>& imports) const;

 private:
  Tree ListImport(const fs::path& path) const;
  void CopyTree(const Tree& tree) const;

  Host& host_;
  sql::Parser& parser_;
  dbt::Project project_;
  dbt::Profile profile_;
  const ProjectFiles& files_;
  fs::path folder_;
  std::map<std::string, std::string> variables_;
  std::vector<std::string> imports_;
  DbtLimits limits_;
  std::vector<std::string> only_;
};

/// Replaces `to` with a writable copy of `from`, creating its folder.
void CopyFile(const fs::path& from, const fs::path& to);

}  // namespace firedamp::sandbox
