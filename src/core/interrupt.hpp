#pragma once

#include <csignal>
#include <exception>

namespace firedamp {

/// Not an Error, so that no handler of one failed step swallows it.
class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "Interrupted."; }
};

/// While one lives, SIGINT and SIGTERM ask the command to stop, and a second signal kills it.
class InterruptScope {
 public:
  InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  struct sigaction previous_interrupt_{};
  struct sigaction previous_terminate_{};
};

bool InterruptRequested();

inline void ThrowIfInterrupted() {
  if (InterruptRequested()) throw Interrupted();
}

}  // namespace firedamp
