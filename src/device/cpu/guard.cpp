#include "device/cpu/guard.h"

#include <ucontext.h>

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <mutex>

namespace heddle::device::cpu {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
/// One that we handle anyway. It is told from a fault by who sent it.
constexpr int kInterrupt = SIGILL;
/// In the error code of a page fault.
constexpr greg_t kIsWrite = 2;

struct Handlers {
  std::mutex mutex;
  size_t guards = 0;
  struct sigaction previous[std::size(kSignals)] = {};
};

struct Call {
  Kernel kernel;
  uint32_t lane;
  const uint64_t* slots;
};

struct ThreadState {
  sigjmp_buf way_out;
  Trap trap;
  volatile sig_atomic_t is_in_kernel;
  volatile sig_atomic_t is_in_host;
  volatile sig_atomic_t must_leave;
  bool has_guard;
  stack_t previous_stack;
};

// A signal handler has no argument of ours, so these two cannot be anything but global.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
constinit Handlers handlers;
constinit thread_local ThreadState state{};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void pass_on(int signal, siginfo_t* details, void* context) {
  const struct sigaction& previous =
      handlers.previous[std::ranges::find(kSignals, signal) - std::begin(kSignals)];
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    // A fault will happen again when we return; a signal that was sent will not.
    const bool was_sent = details->si_code <= 0;
    if (was_sent && previous.sa_handler == SIG_IGN) return;
    sigaction(signal, &previous, nullptr);
    if (was_sent) static_cast<void>(raise(signal));
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, details, context);
  } else {
    previous.sa_handler(signal);
  }
}

Trap::Kind classify(int signal, const siginfo_t& details, const mcontext_t& machine) {
  if (signal == SIGFPE) return Trap::Kind::kDivision;
  if (signal == SIGILL) return Trap::Kind::kUnreachable;
  // The processor does not say which address it was, if it is not even a possible one.
  if (details.si_code == SI_KERNEL) return Trap::Kind::kBadAddress;
  return (machine.gregs[REG_ERR] & kIsWrite) != 0 ? Trap::Kind::kWrite : Trap::Kind::kRead;
}

void on_signal(int signal, siginfo_t* details, void* context) {
  const bool is_interrupt = state.has_guard && signal == kInterrupt && details->si_code == SI_TKILL;
  if (!is_interrupt && (state.is_in_kernel == 0 || details->si_code <= 0)) {
    return pass_on(signal, details, context);
  }
  if (state.is_in_kernel == 0) return;
  if (is_interrupt && state.is_in_host != 0) {
    state.must_leave = 1;
    return;
  }
  state.is_in_kernel = 0;
  const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  state.trap = {is_interrupt ? Trap::Kind::kInterrupted : classify(signal, *details, machine),
                static_cast<uint64_t>(machine.gregs[REG_RIP]),
                reinterpret_cast<uintptr_t>(details->si_addr)};
  siglongjmp(state.way_out, 1);
}

}  // namespace

Guard::Guard(std::span<uint8_t> signal_stack) {
  state.has_guard = true;
  const stack_t stack{.ss_sp = signal_stack.data(), .ss_size = signal_stack.size()};
  sigaltstack(&stack, &state.previous_stack);
  // The thread has inherited its mask, and a fault that is blocked ends the process.
  sigset_t wanted;
  sigemptyset(&wanted);
  for (const int signal : kSignals) sigaddset(&wanted, signal);
  pthread_sigmask(SIG_UNBLOCK, &wanted, nullptr);

  const std::lock_guard lock(handlers.mutex);
  ++handlers.guards;
  struct sigaction ours = {};
  ours.sa_sigaction = on_signal;
  // Nothing is blocked in the handler, so that leaving it by a jump has no mask to restore.
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (size_t i = 0; handlers.guards == 1 && i < std::size(kSignals); ++i) {
    sigaction(kSignals[i], &ours, &handlers.previous[i]);
  }
}

Guard::~Guard() {
  // An interrupt that is still on its way must not outlive the handler.
  sigset_t late;
  sigemptyset(&late);
  sigaddset(&late, kInterrupt);
  pthread_sigmask(SIG_BLOCK, &late, nullptr);
  sigaltstack(&state.previous_stack, nullptr);

  const std::lock_guard lock(handlers.mutex);
  --handlers.guards;
  for (size_t i = 0; handlers.guards == 0 && i < std::size(kSignals); ++i) {
    struct sigaction present = {};
    sigaction(kSignals[i], nullptr, &present);
    if (present.sa_sigaction == on_signal) sigaction(kSignals[i], &handlers.previous[i], nullptr);
  }
}

// Clang's check of an indirect call reads the bytes before the callee.
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
std::optional<Trap> Guard::call(Kernel kernel, uint32_t lane, const uint64_t* slots) {
  // In memory, so that no compiler fears for them across the jump.
  const volatile Call saved{kernel, lane, slots};
  if (sigsetjmp(state.way_out, 0) != 0) return state.trap;
  state.is_in_host = 0;
  state.must_leave = 0;
  state.is_in_kernel = 1;
  saved.kernel(saved.lane, saved.slots);
  state.is_in_kernel = 0;
  return std::nullopt;
}

void Guard::interrupt(pthread_t thread) { pthread_kill(thread, kInterrupt); }

void Guard::enter_host() {
  // If the stack is nearly full, this faults in its margin while that is still harmless.
  constexpr size_t kRoom = Pages::kMarginBytes / 4;
  const uintptr_t lowest = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kRoom;
  asm volatile("testb $0, (%0)" : : "r"(lowest) : "cc");
  state.is_in_host = 1;
}

void Guard::leave_host() {
  state.is_in_host = 0;
  if (state.must_leave != 0) leave_kernel();
}

void Guard::leave_kernel() {
  state.is_in_kernel = 0;
  state.trap = {};
  siglongjmp(state.way_out, 1);
}

}  // namespace heddle::device::cpu
