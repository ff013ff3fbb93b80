#pragma once

#include <filesystem>
#include <string>

#include "report/ci_summary.hpp"

namespace firedamp::report {

/// `project` is the project's folder, relative to the root of its repository.
std::string Junit(const CiSummary& summary, const std::filesystem::path& project);

/// SARIF 2.1.0.
std::string Sarif(const CiSummary& summary, const std::filesystem::path& project);

/// Short enough for a comment on a pull request.
std::string Markdown(const CiSummary& summary, const std::filesystem::path& project);

/// Where the item is, from the root of the repository. Empty if it has no file.
inline std::string PathOf(const CiItem& item, const std::filesystem::path& project) {
  return item.file.empty() ? "" : (project / item.file).lexically_normal().generic_string();
}

}  // namespace firedamp::report
