#include "core/interrupt.hpp"

#include <atomic>

namespace firedamp {
namespace {

std::atomic<bool> interrupt_requested{false};

}  // namespace

InterruptScope::InterruptScope() {
  interrupt_requested = false;
  struct sigaction action{};
  action.sa_handler = [](int) { interrupt_requested = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, &previous_interrupt_);
  sigaction(SIGTERM, &action, &previous_terminate_);
}

InterruptScope::~InterruptScope() {
  sigaction(SIGINT, &previous_interrupt_, nullptr);
  sigaction(SIGTERM, &previous_terminate_, nullptr);
  interrupt_requested = false;
}

bool InterruptRequested() { return interrupt_requested; }

}  // namespace firedamp
