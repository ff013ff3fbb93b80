#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "warehouse/connection.hpp"

namespace firedamp::warehouse {

/// Cancels a connection's statements on an interrupt, or once an allowance has run out.
class Deadline {
 public:
  explicit Deadline(Connection& connection);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

  /// Starts the clock afresh. 0 means no limit, as at the start.
  void Allow(double seconds);

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopping_ = false;
  Clock::time_point end_ = Clock::time_point::max();
  std::thread watcher_;
};

}  // namespace firedamp::warehouse
