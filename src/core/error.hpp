#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace firedamp {

/// The command cannot go on, and exits 2. The message names the cause and the next step.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void Fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace firedamp
