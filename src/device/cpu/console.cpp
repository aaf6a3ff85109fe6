#include "device/cpu/console.h"

#include <cstdio>

#include "device/cpu/guard.h"

namespace heddle::device::cpu {
namespace {

struct Attachment {
  Console* console;
  uint32_t lane;
};

// The C library's functions have no argument of ours.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
constinit thread_local Attachment attachment{};

}  // namespace

uint64_t Console::find_function(std::string_view name) {
  if (name == "vprintf") return reinterpret_cast<uintptr_t>(&print);
  return name == "__assert_fail" ? reinterpret_cast<uintptr_t>(&fail) : 0;
}

void Console::attach(uint32_t lane) { attachment = {this, lane}; }

Console::Lane& Console::current_lane() {
  const std::lock_guard lock(attachment.console->mutex_);
  return attachment.console->speakers_[attachment.lane];
}

// Neither holds a lock or owns memory while it reads the kernel's strings, which may fault.

int Console::print(const char* format, va_list arguments) noexcept {
  Guard::enter_host();
  Lane& lane = current_lane();
  int size = -1;
  if (lane.lost == 0) {
    va_list again;
    va_copy(again, arguments);
    size = std::vsnprintf(nullptr, 0, format, again);
    va_end(again);
  }
  const size_t start = lane.text.size();
  if (size < 0 || start + size > kMostBytes / attachment.console->lanes_) {
    ++lane.lost;
  } else {
    lane.text.resize(start + size);
    size = std::vsnprintf(lane.text.data() + start, size + 1, format, arguments);
  }
  Guard::leave_host();
  return size;
}

void Console::fail(const char* text, const char* file, unsigned line,
                   const char* function) noexcept {
  Guard::enter_host();
  const std::string_view what = text;
  const std::string_view where = file;
  current_lane().failure = Error(Location{std::string(where), line}, "{}{}",
                                 function != nullptr ? "assertion failed: " : "", what);
  Guard::leave_kernel();
}

void Console::report(Outcome& outcome) const {
  bool has_failed = false;
  for (const auto& [number, lane] : speakers_) {
    outcome.printed += lane.text;
    outcome.lost_prints += lane.lost;
    if (!lane.failure || has_failed) continue;
    has_failed = true;
    outcome.status = lanes_ == 1 ? *lane.failure
                                 : Error(*lane.failure).note({}, fmt::format("in lane {}", number));
  }
}

}  // namespace heddle::device::cpu
