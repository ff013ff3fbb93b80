#pragma once

#include <mutex>
#include <string>

#include "core/clock.hpp"
#include "core/progress.hpp"

namespace firedamp::cli {

/// Progress on standard error: one redrawn bar on a terminal, plain lines elsewhere.
class ConsoleProgress : public Progress {
 public:
  /// When `quiet`, only warnings are shown.
  explicit ConsoleProgress(bool quiet);
  ConsoleProgress(const ConsoleProgress&) = delete;
  ConsoleProgress& operator=(const ConsoleProgress&) = delete;
  ~ConsoleProgress() override;

  void Stage(std::string_view title, std::size_t steps) override;
  void Step() override;
  void Note(std::string_view message) override;
  void Warn(std::string_view message) override;

 private:
  void Draw();
  void Erase();

  std::mutex mutex_;
  bool quiet_;
  bool terminal_;
  bool colour_;
  std::string title_;
  std::size_t steps_ = 0;
  std::size_t done_ = 0;
  std::size_t drawn_width_ = 0;
  Stopwatch since_drawn_;
  Stopwatch in_stage_;
};

}  // namespace firedamp::cli
