#pragma once

#include <vector>

#include "core/files.hpp"

// All that Firedamp asks of Linux beyond POSIX. Elsewhere, each does what it can without.
namespace firedamp {

/// Those that this process may use.
int AvailableCores();

/// Has this process killed when its parent ends. Call between fork and exec.
void DieWithParent();

/// Confines a child process's writes to some folders, with Linux's Landlock. Where the kernel has
/// none, or no folder is given, it does nothing. An `offline` child can open no TCP connection.
class WriteFence {
 public:
  WriteFence(const std::vector<fs::path>& writable, bool offline);
  WriteFence(const WriteFence&) = delete;
  WriteFence& operator=(const WriteFence&) = delete;
  ~WriteFence();

  static bool StopsWrites();
  static bool StopsConnections();

  /// Call between fork and exec.
  void Enter() const;

 private:
  int ruleset_ = -1;
};

}  // namespace firedamp
