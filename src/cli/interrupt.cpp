#include "cli/interrupt.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

namespace heddle::cli {
namespace {

// A signal handler can reach nothing else.
volatile int is_interrupted = 0;
std::atomic<bool> is_stoppable = false;

[[noreturn]] void exit_with(std::string_view message) {
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
  ::_exit(1);
}

void on_interrupt(int /*signal*/) {
  __atomic_store_n(&is_interrupted, 1, __ATOMIC_RELAXED);
  if (is_stoppable) return;
  exit_with("error: the run was interrupted\n");
}

void on_bad_access(int /*signal*/) {
  exit_with(
      "error: the kernel reached outside its memory\n"
      "hint: --device sim or --device interp finds the line\n");
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

void catch_bad_accesses() {
  for (const int signal : {SIGSEGV, SIGBUS}) std::signal(signal, on_bad_access);
}

Stoppable::Stoppable() { is_stoppable = true; }

// A signal may come twice, and the second must not cut the explanation short.
Stoppable::~Stoppable() { is_stoppable = is_interrupted != 0; }

const volatile int* Stoppable::flag() { return &is_interrupted; }

}  // namespace heddle::cli
