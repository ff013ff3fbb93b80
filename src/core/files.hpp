#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace firedamp {

namespace fs = std::filesystem;

/// Throws Error if the file is unreadable or larger than `most_bytes`.
std::string ReadFile(const fs::path& path, std::uintmax_t most_bytes = std::uintmax_t{2} << 30);

/// Replaces the file whole or not at all, creating its folder if need be.
void WriteFile(const fs::path& path, std::string_view contents);

/// Whether `path` is `folder` or lies under it. Both must be absolute; links are not followed.
bool IsWithin(const fs::path& path, const fs::path& folder);

/// An exclusive lock between processes, which the system drops if the holder dies.
class FileLock {
 public:
  /// Throws Error, saying that another `activity` is under way, if the lock stays taken.
  FileLock(const fs::path& path, std::string_view activity);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  int descriptor_;
};

/// An empty folder that is removed with its contents. Clears what a killed run left at `path`.
class ScratchFolder {
 public:
  explicit ScratchFolder(fs::path path);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Changes the process's working directory for a while: engines resolve relative paths from it.
class WorkingDirectory {
 public:
  explicit WorkingDirectory(const fs::path& path);
  WorkingDirectory(const WorkingDirectory&) = delete;
  WorkingDirectory& operator=(const WorkingDirectory&) = delete;
  ~WorkingDirectory();

 private:
  fs::path previous_;
};

}  // namespace firedamp
