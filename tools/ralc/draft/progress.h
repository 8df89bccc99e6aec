#pragma once

#include "runtime/posix/descriptor.h"

#include <chrono>
#include <fmt/format.h>
#include <unistd.h>

namespace ral::drafts {

/// A count on the terminal's last line, once the work has proved long. It is wiped at the end.
class Progress {
public:
  Progress(const char* activity, std::size_t total) : activity_(activity), total_(total) {}
  Progress(const Progress&) = delete;
  ~Progress() {
    if (shown_)
      writeAll(STDERR_FILENO, "\r\x1b[K");
  }

  void advance() {
    ++done_;
    if (!onTerminal_ || Clock::now() < due_)
      return;
    writeAll(STDERR_FILENO, fmt::format("\r{} {} of {}", activity_, done_, total_));
    shown_ = true;
    due_ = Clock::now() + interval;
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{200};

  const char* activity_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool onTerminal_ = isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point due_ = Clock::now() + interval;
};

} // namespace ral::drafts
