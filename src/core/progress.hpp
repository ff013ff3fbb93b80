#pragma once

#include <cstddef>
#include <string_view>

namespace firedamp {

/// Where a command says what it is doing. Safe to call from any thread. This one says nothing.
class Progress {
 public:
  virtual ~Progress() = default;

  /// Starts a stage of `steps` steps, or of unknown length if that is 0.
  virtual void Stage(std::string_view /*title*/, std::size_t /*steps*/) {}
  virtual void Step() {}
  virtual void Warn(std::string_view /*message*/) {}
};

}  // namespace firedamp
