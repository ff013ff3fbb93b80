#include "profile/spill.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace firedamp::profile {

Spill::~Spill() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::int64_t Spill::Write(const void* data, std::size_t bytes) {
  std::call_once(opened_, [&] {
    if (folder_.empty()) folder_ = fs::temp_directory_path();
    std::string name = (folder_ / "spill-XXXXXX").string();
    descriptor_ = mkstemp(name.data());
    unlink(name.c_str());  // So that even a killed run leaves nothing.
  });
  const std::int64_t offset = end_.fetch_add(static_cast<std::int64_t>(bytes));
  errno = ENOSPC;  // A short write sets none.
  if (pwrite(descriptor_, data, bytes, offset) != static_cast<ssize_t>(bytes)) {
    Fail("Cannot spill to {}: {}. Free some space there, or raise --memory-limit.",
         folder_.string(), std::strerror(errno));
  }
  return offset;
}

void Spill::Read(std::int64_t offset, void* data, std::size_t bytes) const {
  if (pread(descriptor_, data, bytes, offset) != static_cast<ssize_t>(bytes)) {
    Fail("Cannot read back what was spilled to {}. Check the disk.", folder_.string());
  }
}

}  // namespace firedamp::profile
