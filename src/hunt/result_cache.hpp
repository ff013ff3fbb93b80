#pragma once

#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "core/files.hpp"
#include "core/json.hpp"

namespace firedamp::hunt {

/// Results, by a digest of all that they depend on. Each is written as it comes, so an interrupted
/// hunt resumes. Losing the file loses only time. Safe from any thread.
class ResultCache {
 public:
  /// If `fresh`, nothing from an earlier run is found.
  ResultCache(fs::path file, bool fresh);

  std::optional<Json> Find(const std::string& key);
  void Keep(const std::string& key, const Json& value);

  /// Forgets what this run did not use, if that is most of the file.
  void Tidy();

 private:
  fs::path file_;
  std::mutex mutex_;
  std::map<std::string, Json> entries_;
  std::set<std::string> used_;
  std::size_t lines_ = 0;
  std::ofstream out_;
};

}  // namespace firedamp::hunt
