#include "sim/core/operations.h"

#include "machine/core/timing.h"
#include "sim/core/arithmetic.h"

namespace heddle::sim::operations {
namespace {

using Kind = CoreRequest::Kind;

template <typename... Args>
[[gnu::cold, gnu::noinline]] Next stop(const Operation* operation, CoreState& state,
                                       fmt::format_string<Args...> format, Args... args) {
  state.fault = fmt::vformat(format, fmt::make_format_args(args...));
  return operation;
}

Next ask(const Operation* operation, CoreState& state, const CoreRequest& request) {
  const auto& cells = state.cells;
  if (garbage_of(cells[operation->a] | cells[operation->b] | cells[operation->c]) != 0) {
    return stop_on_garbage(operation, state);
  }
  state.request = request;
  return operation;
}

Next ask_lock(const Operation* operation, CoreState& state, Kind kind) {
  if (state.cells[operation->a] == 0) return next(operation, state);
  const Content lock = state.cells[operation->b] + operation->immediate;
  if (garbage_of(lock) == 0 && lock >= kCoreLocks) {
    return stop(operation, state, "there is no lock {}: a core reaches {}", lock, kCoreLocks);
  }
  return ask(operation, state,
             {kind, value_of(lock), static_cast<int32_t>(state.cells[operation->c])});
}

Next ask_tile(const Operation* operation, CoreState& state, Kind kind) {
  const uint32_t address = value_of(state.cells[operation->a]);
  if (address % 4 != 0) return stop(operation, state, "misaligned tile register {:#x}", address);
  return ask(operation, state, {kind, address, static_cast<int32_t>(state.cells[operation->b])});
}

/// Garbage survives where the other operand's bit does not decide the result.
Next combine_garbage(const Operation* operation, CoreState& state, uint32_t value, bool is_or) {
  Cell tainted = operation->a;
  Cell other = operation->b;
  if (garbage_of(state.cells[tainted]) == 0) std::swap(tainted, other);
  if (garbage_of(state.cells[other]) != 0) return stop_on_garbage(operation, state);
  const uint32_t undecided = value_of(is_or ? ~state.cells[other] : state.cells[other]);
  return pass_on(operation, state,
                 make_content(value, garbage_of(state.cells[tainted]) & undecided), tainted);
}

Next branch(const Operation* operation, CoreState& state, bool if_zero) {
  const Content condition = state.cells[operation->a];
  const Content base = state.cells[operation->b];
  if (garbage_of(condition | base) != 0) return stop_on_garbage(operation, state);
  if ((condition == 0) == if_zero) state.target = base + operation->immediate;
  return next(operation, state);
}

}  // namespace

Cell first_garbage(std::span<const CellRun> operands, const CoreState& state) {
  for (const auto& [first, count] : operands) {
    for (Cell cell = first; cell < first + count; ++cell) {
      if (garbage_of(state.cells[cell]) != 0) return cell;
    }
  }
  return kNoCell;
}

Next stop_on_garbage(const Operation* operation, CoreState& state) {
  state.garbage = first_garbage(operation->inputs(), state);
  return operation;
}

Next end_block(const Operation* /*operation*/, CoreState& /*state*/) { return nullptr; }

Next fail(const Operation* operation, CoreState& /*state*/) { return operation; }

Next constant(const Operation* operation, CoreState& state) {
  return give(operation, state, operation->immediate);
}

Next read_clock(const Operation* operation, CoreState& state) {
  return give(operation, state, value_of((state.clock + operation->cycle) >> operation->immediate));
}

Next copy(const Operation* operation, CoreState& state) {
  return pass_on(operation, state, state.cells[operation->a], operation->a);
}

Next copy_masked(const Operation* operation, CoreState& state) {
  const Content mask = make_content(operation->immediate, operation->immediate);
  return pass_on(operation, state, state.cells[operation->a] & mask, operation->a);
}

Next select(const Operation* operation, CoreState& state) {
  const Content condition = state.cells[operation->a];
  if (garbage_of(condition) != 0) return stop_on_garbage(operation, state);
  const Cell chosen = condition != 0 ? operation->b : operation->c;
  return pass_on(operation, state, state.cells[chosen], chosen);
}

Next bitwise_and(const Operation* operation, CoreState& state) {
  const Content a = state.cells[operation->a];
  const Content b = state.cells[operation->b];
  if (garbage_of(a | b) == 0) [[likely]]
    return give(operation, state, a & b);
  return combine_garbage(operation, state, value_of(a & b), false);
}

Next bitwise_or(const Operation* operation, CoreState& state) {
  const Content both = state.cells[operation->a] | state.cells[operation->b];
  if (garbage_of(both) == 0) [[likely]]
    return give(operation, state, both);
  return combine_garbage(operation, state, value_of(both), true);
}

// The addition itself stops on garbage.
Next immediate_carry(const Operation* operation, CoreState& state) {
  return give(operation, state,
              arithmetic::sum_carry(value_of(state.cells[operation->a]), operation->immediate, 0));
}

DataMemory* claim_bank(const Operation* operation, CoreState& state, uint32_t address,
                       unsigned alignment, const char* name) {
  DataMemory* memory = state.banks[address / DataMemory::kBankBytes].memory;
  if (memory == nullptr) {
    stop(operation, state, "{} at unmapped address {:#x}", name, address);
    return nullptr;
  }
  if (address % alignment != 0) {
    stop(operation, state, "misaligned {} of {} bytes at {:#x}", name, alignment, address);
    return nullptr;
  }
  const BankTraffic& traffic =
      memory->traffic[address % DataMemory::kBytes / DataMemory::kBankBytes];
  const uint64_t now = state.clock + operation->cycle;
  if (now >= traffic.begin && now < traffic.end && (now - traffic.begin) % traffic.period == 0) {
    state.stall();
  }
  return memory;
}

Next branch_if_zero(const Operation* operation, CoreState& state) {
  return branch(operation, state, true);
}

Next branch_unless_zero(const Operation* operation, CoreState& state) {
  return branch(operation, state, false);
}

Next set_up_loop(const Operation* operation, CoreState& state) {
  const Content end = state.cells[operation->a];
  state.loop_end = garbage_of(end) == 0 ? value_of(end) : kNowhere;
  state.loop_setup = operation->immediate;
  return next(operation, state);
}

Next repeat_loop(const Operation* operation, CoreState& state) {
  const Content count = state.cells[operation->a];
  const Content start = state.cells[operation->b];
  if (garbage_of(count | start) != 0) return stop_on_garbage(operation, state);
  const uint32_t distance = operation->immediate - state.loop_setup;
  if (distance < machine::kLoopSetupBytes) {
    return stop(operation, state,
                "the loop ends only {} bytes after its set-up at {:#06x}; it needs {}", distance,
                state.loop_setup, machine::kLoopSetupBytes);
  }
  if (count > 1) [[likely]] {
    state.target = value_of(start);
  } else if (count == 1) {
    state.loop_end = kNowhere;
  } else {
    return stop(operation, state, "the loop ends with lc at 0; a loop runs at least once");
  }
  return give(operation, state, count - 1);
}

Next acquire(const Operation* operation, CoreState& state) {
  return ask_lock(operation, state, Kind::kAcquire);
}

Next release(const Operation* operation, CoreState& state) {
  return ask_lock(operation, state, Kind::kRelease);
}

Next receive(const Operation* operation, CoreState& state) {
  return ask(operation, state, {.kind = Kind::kStreamRead, .blocking = operation->immediate != 0});
}

Next send(const Operation* operation, CoreState& state) {
  return ask(operation, state,
             {.kind = Kind::kStreamWrite,
              .value = static_cast<int32_t>(state.cells[operation->a]),
              .last = state.cells[operation->b] % 2 != 0,
              .blocking = operation->immediate != 0});
}

Next read_tile(const Operation* operation, CoreState& state) {
  return ask_tile(operation, state, Kind::kTileRead);
}

Next write_tile(const Operation* operation, CoreState& state) {
  return ask_tile(operation, state, Kind::kTileWrite);
}

Next finish(const Operation* operation, CoreState& state) {
  return ask(operation, state, {static_cast<Kind>(operation->immediate)});
}

}  // namespace heddle::sim::operations
