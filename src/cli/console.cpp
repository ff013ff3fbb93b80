#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "core/process.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"

namespace firedamp::cli {
namespace {

constexpr std::size_t kBarWidth = 20;

void ToStandardError(const std::string& text) { std::fputs(text.c_str(), stderr); }

// Empty until the pace is worth trusting.
std::string TimeLeft(double seconds, std::size_t done, std::size_t steps) {
  if (seconds < 5 || done < 3 || done >= steps) return "";
  const double left = seconds * static_cast<double>(steps - done) / static_cast<double>(done);
  return left < 90 ? fmt::format(", about {:.0f} s left", std::ceil(left / 5) * 5)
                   : fmt::format(", about {:.0f} min left", left / 60);
}

std::size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ConsoleProgress::ConsoleProgress(bool quiet)
    : quiet_(quiet),
      terminal_(isatty(STDERR_FILENO) != 0 && GetEnv("TERM") != "dumb"),
      colour_(terminal_ && !GetEnv("NO_COLOR")) {}

ConsoleProgress::~ConsoleProgress() { Erase(); }

void ConsoleProgress::Stage(std::string_view title, std::size_t steps) {
  const std::lock_guard lock(mutex_);
  title_ = Printable(Redact(title));
  steps_ = steps;
  done_ = 0;
  in_stage_ = {};
  Draw();
}

void ConsoleProgress::Step() {
  const std::lock_guard lock(mutex_);
  ++done_;
  if (since_drawn_.Seconds() >= (terminal_ ? 0.08 : 10)) Draw();
}

void ConsoleProgress::Note(std::string_view message) {
  const std::lock_guard lock(mutex_);
  Erase();
  if (!quiet_) ToStandardError(Printable(Redact(message)) + "\n");
}

void ConsoleProgress::Warn(std::string_view message) {
  const std::lock_guard lock(mutex_);
  Erase();
  ToStandardError(fmt::format(
      "{} {}\n", colour_ ? "\033[33mwarning:\033[0m" : "warning:", Printable(Redact(message))));
}

void ConsoleProgress::Draw() {
  if (quiet_) return;
  since_drawn_ = {};
  const std::string left = TimeLeft(in_stage_.Seconds(), done_, steps_);
  std::string line = title_;
  if (!terminal_) {
    if (done_ > 0) line += fmt::format(": {} of {}{}", done_, steps_, left);
    ToStandardError(line + "\n");
    return;
  }
  if (steps_ > 0) {
    const std::string filled(std::min(done_, steps_) * kBarWidth / steps_, '#');
    line = fmt::format("[{:.<{}}] {}/{} {}{}", filled, kBarWidth, done_, steps_, title_, left);
  }
  // A line that wraps cannot be redrawn.
  line = OneLine(line, std::max<std::size_t>(TerminalWidth(), 10) - 5);
  Erase();
  drawn_width_ = line.size();
  ToStandardError(colour_ ? "\033[2m" + line + "\033[0m" : line);
}

void ConsoleProgress::Erase() {
  if (drawn_width_ > 0) ToStandardError("\r" + std::string(drawn_width_, ' ') + "\r");
  drawn_width_ = 0;
}

}  // namespace firedamp::cli
