#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "core/interrupt.hpp"

namespace firedamp {

void ParallelFor(std::size_t items, int threads,
                 const std::function<void(int worker, std::size_t item)>& job) {
  std::atomic<std::size_t> next{0};
  std::once_flag failed;
  std::exception_ptr failure;
  const auto work = [&](int worker) {
    try {
      for (std::size_t item = next++; item < items; item = next++) {
        ThrowIfInterrupted();
        job(worker, item);
      }
    } catch (...) {
      std::call_once(failed, [&] { failure = std::current_exception(); });
      next = items;
    }
  };
  std::vector<std::thread> others;
  for (int worker = 1; worker < threads && static_cast<std::size_t>(worker) < items; ++worker) {
    others.emplace_back(work, worker);
  }
  work(0);
  for (std::thread& other : others) other.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace firedamp
