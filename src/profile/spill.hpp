#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "core/files.hpp"

namespace firedamp::profile {

/// One relation's allowance of memory, and a nameless file for what does not fit. Thread-safe.
class Spill {
 public:
  /// The file is made in `folder`, or the system's temporary folder, on first use.
  Spill(std::int64_t allowance, fs::path folder) : left_(allowance), folder_(std::move(folder)) {}
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;
  ~Spill();

  /// Whether `bytes` more may stay in memory. If so, they count from now on.
  bool Admit(std::int64_t bytes) { return (left_ -= bytes) >= 0; }

  /// Returns where in the file the bytes are. Throws Error if the disk is full.
  std::int64_t Write(const void* data, std::size_t bytes);
  void Read(std::int64_t offset, void* data, std::size_t bytes) const;

 private:
  std::atomic<std::int64_t> left_;
  std::atomic<std::int64_t> end_ = 0;
  fs::path folder_;
  std::once_flag opened_;
  int descriptor_ = -1;
};

}  // namespace firedamp::profile
