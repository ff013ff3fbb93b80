#pragma once

#include <functional>
#include <mutex>

#include "core/progress.hpp"
#include "warehouse/server.hpp"

namespace firedamp::sandbox {

/// The table in each scratch schema that says whose it is: one row of format, run and started.
inline constexpr const char* kMarkTable = "firedamp_mark";

/// The file that a run keeps locked for as long as it may have schemas.
fs::path JournalFile(const fs::path& state_dir, const std::string& run);

/// The schemas of one run on a server: the only ones that it writes. Safe from any thread.
class ScratchSchemas {
 public:
  /// Contacts nothing until it is used.
  ScratchSchemas(const warehouse::Server& server, Host& host, Progress& progress, Json target,
                 const fs::path& state_dir);
  ScratchSchemas(const ScratchSchemas&) = delete;
  ScratchSchemas& operator=(const ScratchSchemas&) = delete;
  /// Drops them all, or warns that `firedamp clean` must.
  ~ScratchSchemas();

  /// Creates and marks an empty schema, and returns its bare name.
  std::string Create(const std::string& database);

  /// Lends the session that creates them.
  void WithConnection(const std::function<void(warehouse::Connection&)>& use);

  /// What the names of this run's schemas begin with.
  std::string prefix() const { return std::string(warehouse::kScratchPrefix) + run_; }

  /// Throws SqlError if one cannot be dropped.
  void DropAll();

 private:
  const warehouse::Server& server_;
  Host& host_;
  Progress& progress_;
  Json target_;
  std::string run_;
  fs::path journal_;
  std::optional<FileLock> alive_;
  std::mutex mutex_;
  std::unique_ptr<warehouse::Connection> lock_holder_;
  std::unique_ptr<warehouse::Connection> connection_;
  std::vector<std::pair<std::string, std::string>> created_;
};

}  // namespace firedamp::sandbox
