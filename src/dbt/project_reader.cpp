#include "dbt/project_reader.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/error.hpp"

namespace firedamp::dbt {

ProjectReader::TemporaryFolder::TemporaryFolder() {
  std::string name = (fs::temp_directory_path() / "firedamp-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    Fail("Cannot create {}: {}. Set TMPDIR to a writable folder.", name, std::strerror(errno));
  }
  path = name;
}

ProjectReader::TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

ProjectReader::ProjectReader(Host& host, const Project& project, const Profile& profile)
    : runner_(host, project, profile, project.root, work_.path, work_.path) {}

}  // namespace firedamp::dbt
