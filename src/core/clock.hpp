#pragma once

#include <chrono>
#include <string>

namespace firedamp {

class Stopwatch {
 public:
  double Seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Now, as 2026-03-01T09:30:00Z.
std::string UtcNow();

}  // namespace firedamp
