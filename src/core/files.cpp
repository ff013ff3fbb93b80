#include "core/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>
#include <thread>

#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace firedamp {

std::string ReadFile(const fs::path& path, std::uintmax_t most_bytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) Fail("Cannot read {}: {}.", path.string(), error.message());
  if (size > most_bytes) {
    Fail("{} has {} bytes, and the limit is {}. Is it the right file?", path.string(), size,
         most_bytes);
  }
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), size)) {
    Fail("Cannot read {}: {}.", path.string(), std::strerror(errno));
  }
  return contents;
}

void WriteFile(const fs::path& path, std::string_view contents) {
  std::error_code error;
  // Renaming over /dev/stdout or a pipe would replace it.
  const bool in_place = fs::exists(path, error) && !fs::is_regular_file(path, error);
  const fs::path draft =
      in_place ? path : fs::path(fmt::format("{}.{}.tmp", path.string(), getpid()));
  fs::create_directories(path.parent_path(), error);
  std::ofstream file(draft, std::ios::binary);
  file.write(contents.data(), contents.size());
  file.close();
  error.assign(file ? 0 : errno, std::generic_category());
  if (file && !in_place) fs::rename(draft, path, error);
  if (file && !error) return;
  const std::string cause = error.message();
  if (!in_place) fs::remove(draft, error);
  Fail("Cannot write {}: {}. Check the folder's permissions and free space.", path.string(), cause);
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

FileLock::FileLock(const fs::path& path, std::string_view activity)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    Fail("Cannot write {}: {}. Pass --state-dir with a writable folder.", path.string(),
         std::strerror(errno));
  }
  for (int attempt = 0; flock(descriptor_, LOCK_EX | LOCK_NB) != 0; ++attempt) {
    if (attempt == 40 || InterruptRequested()) {
      close(descriptor_);
      Fail("Another {} is using {}. Wait for it, or pass another --state-dir.", activity,
           path.parent_path().string());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

FileLock::~FileLock() { close(descriptor_); }

ScratchFolder::ScratchFolder(fs::path path) : path_(std::move(path)) {
  fs::remove_all(path_);
  fs::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

WorkingDirectory::WorkingDirectory(const fs::path& path) : previous_(fs::current_path()) {
  fs::current_path(path);
}

WorkingDirectory::~WorkingDirectory() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
}

}  // namespace firedamp
