#include "warehouse/deadline.hpp"

#include "core/interrupt.hpp"

namespace firedamp::warehouse {

Deadline::Deadline(Connection& connection)
    : watcher_([this, &connection] {
        std::unique_lock lock(mutex_);
        while (!wake_.wait_for(lock, std::chrono::milliseconds(50), [this] { return stopping_; })) {
          if (InterruptRequested() || Clock::now() > end_) connection.Cancel();
        }
      }) {}

Deadline::~Deadline() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  watcher_.join();
}

void Deadline::Allow(double seconds) {
  const std::lock_guard lock(mutex_);
  const std::chrono::duration<double> allowance(seconds);
  end_ = seconds > 0 ? Clock::now() + std::chrono::duration_cast<Clock::duration>(allowance)
                     : Clock::time_point::max();
}

}  // namespace firedamp::warehouse
