// A line on the terminal that says how far a long run has come. In a pipe it says nothing.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <utility>

namespace heddle::cli {

class Progress {
 public:
  /// A short run shows nothing, and a long one changes its line no faster than this.
  static constexpr std::chrono::milliseconds kInterval{500};

  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// Makes room for other text.
  void clear() {
    if (std::exchange(is_shown_, false)) std::fputs(kClearLine, stderr);
  }

  /// Adds the time so far to `text`.
  void show(const std::string& text) {
    const Clock::time_point now = Clock::now();
    if (!is_terminal_ || now - last_ < kInterval) return;
    last_ = now;
    is_shown_ = true;
    std::fprintf(stderr, "%s%s, %.0f s", kClearLine, text.c_str(),
                 std::chrono::duration<double>(now - start_).count());
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr char kClearLine[] = "\r\033[K";

  const bool is_terminal_ = ::isatty(STDERR_FILENO) != 0;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
  bool is_shown_ = false;
};

}  // namespace heddle::cli
