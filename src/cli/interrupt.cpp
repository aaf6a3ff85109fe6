#include "cli/interrupt.h"

#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

namespace heddle::cli {
namespace {

// A signal handler can reach nothing else.
volatile int last_signal = 0;
std::atomic<bool> is_stoppable = false;

[[noreturn]] void exit_with(std::string_view message) {
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
  ::_exit(1);
}

void on_interrupt(int signal) {
  __atomic_store_n(&last_signal, signal, __ATOMIC_RELAXED);
  if (is_stoppable) return;
  exit_with("error: the run was interrupted\n");
}

void on_bad_access(int /*signal*/) {
  exit_with(
      "error: the kernel reached outside its memory\n"
      "hint: --device sim or --device interp finds the line\n");
}

/// 0 cancels it.
void set_alarm(uint64_t milliseconds) {
  const itimerval timer{.it_value = {static_cast<time_t>(milliseconds / 1000),
                                     static_cast<suseconds_t>(milliseconds % 1000 * 1000)}};
  ::setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) ::sigaction(signal, &action, nullptr);
}

void catch_bad_accesses() {
  for (const int signal : {SIGSEGV, SIGBUS}) std::signal(signal, on_bad_access);
}

Stoppable::Stoppable(uint64_t milliseconds) : has_alarm_(milliseconds != 0) {
  is_stoppable = true;
  if (has_alarm_) set_alarm(milliseconds);
}

Stoppable::~Stoppable() {
  if (has_alarm_) set_alarm(0);
  // A signal may come twice, and the second must not cut the explanation short.
  is_stoppable = last_signal != 0;
}

const volatile int* Stoppable::flag() { return &last_signal; }

bool Stoppable::has_timed_out() { return last_signal == SIGALRM; }

}  // namespace heddle::cli
