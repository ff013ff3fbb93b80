#pragma once

#include "dbt/runner.hpp"

namespace firedamp::dbt {

/// Asks dbt about the user's project as it is now. dbt writes only to a new temporary folder, so
/// the project is untouched and no cached partial parse can hide an edit.
class ProjectReader {
 public:
  ProjectReader(Host& host, const Project& project, const Profile& profile);
  ProjectReader(const ProjectReader&) = delete;
  ProjectReader& operator=(const ProjectReader&) = delete;

  Manifest Parse() const { return runner_.Parse(); }
  std::optional<std::set<std::string>> Selected(const Flags& flags) const {
    return runner_.Selected(flags);
  }

 private:
  struct TemporaryFolder {
    TemporaryFolder();
    ~TemporaryFolder();
    fs::path path;
  };

  TemporaryFolder work_;
  Runner runner_;
};

}  // namespace firedamp::dbt
