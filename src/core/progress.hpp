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
  /// A line that stays on the screen, for a command whose output is meant for a program.
  virtual void Note(std::string_view /*message*/) {}
  virtual void Warn(std::string_view /*message*/) {}
};

}  // namespace firedamp
