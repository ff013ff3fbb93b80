#pragma once

#include <map>
#include <string>

#include "app/session.hpp"

// The dbt projects that ship in the package, for the demo and the benchmark.
namespace firedamp::app {

/// While it lives, dbt's variables are hidden from this process: they are meant for the user's own
/// project, and would send a bundled one to the user's profile and folders.
class Bundle {
 public:
  explicit Bundle(Host& host);
  Bundle(const Bundle&) = delete;
  Bundle& operator=(const Bundle&) = delete;
  ~Bundle();

  /// What demo.yml says of the projects.
  const Json& index() const { return index_; }
  const fs::path& folder() const { return folder_; }

  /// Copies a project into `parent`. If it has a generate.sql, runs that for this many rows.
  ProjectOptions Unpack(const std::string& name, const fs::path& parent, std::int64_t rows) const;

  /// Runs SQL on the warehouse of an unpacked project.
  void Execute(const ProjectOptions& project, const std::string& sql) const;

 private:
  Host& host_;
  fs::path folder_;
  Json index_;
  std::map<std::string, std::string> hidden_;
};

/// Creates a folder in `parent` that was not there: `name`, or `name-2` and so on.
fs::path MakeNewFolder(const fs::path& parent, const std::string& name);

}  // namespace firedamp::app
