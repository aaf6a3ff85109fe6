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

void on_interrupt(int /*signal*/) {
  __atomic_store_n(&is_interrupted, 1, __ATOMIC_RELAXED);
  if (is_stoppable) return;
  constexpr std::string_view kMessage = "error: the run was interrupted\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
  ::_exit(1);
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

Stoppable::Stoppable() { is_stoppable = true; }

// A signal may come twice, and the second must not cut the explanation short.
Stoppable::~Stoppable() { is_stoppable = is_interrupted != 0; }

const volatile int* Stoppable::flag() { return &is_interrupted; }

}  // namespace heddle::cli
