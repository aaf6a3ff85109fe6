// The handlers of operations. Each ends in a tail call to the next, so the host predicts each
// dispatch apart, and each has one test for garbage with all else out of line.
//
// Garbage may be copied, stored, masked and shifted: real programs save registers that nothing has
// set, copy padding and fill in bit fields. Any other use of it stops the core.
#pragma once

#include <type_traits>

#include "sim/core/state.h"

namespace heddle::sim::operations {

using Next = const Operation*;

inline Next next(const Operation* operation, CoreState& state) {
  return operation[1].run(operation + 1, state);
}

inline Next give(const Operation* operation, CoreState& state, Content result) {
  state.cells[operation->result] = result;
  return next(operation, state);
}

/// Gives a result whose garbage, if any, is that of `source`.
inline Next pass_on(const Operation* operation, CoreState& state, Content result, Cell source) {
  if (garbage_of(result) != 0) [[unlikely]] {
    state.origins[operation->result] = state.origins[source];
  }
  return give(operation, state, result);
}

/// kNoCell if they have none.
Cell first_garbage(std::span<const CellRun> operands, const CoreState& state);

/// Blames the first cell of a, b and c that has garbage.
[[gnu::cold]] Next stop_on_garbage(const Operation* operation, CoreState& state);

Next end_block(const Operation* operation, CoreState& state);
/// The block knows why.
Next fail(const Operation* operation, CoreState& state);

Next constant(const Operation* operation, CoreState& state);
/// The clock, shifted right by the immediate.
Next read_clock(const Operation* operation, CoreState& state);
Next copy(const Operation* operation, CoreState& state);
Next copy_masked(const Operation* operation, CoreState& state);
/// b if a is not zero, else c.
Next select(const Operation* operation, CoreState& state);
Next bitwise_and(const Operation* operation, CoreState& state);
Next bitwise_or(const Operation* operation, CoreState& state);

template <typename Narrow>
constexpr Content extended(Content content) {
  return make_content(static_cast<Narrow>(value_of(content)),
                      static_cast<Narrow>(garbage_of(content)));
}

template <typename Narrow>
Next extend(const Operation* operation, CoreState& state) {
  return pass_on(operation, state, extended<Narrow>(state.cells[operation->a]), operation->a);
}

/// a + b + immediate.
template <uint32_t kMask>
Next add(const Operation* operation, CoreState& state) {
  const Content a = state.cells[operation->a];
  const Content b = state.cells[operation->b];
  if (garbage_of(a | b) != 0) return stop_on_garbage(operation, state);
  return give(operation, state, (a + b + operation->immediate) & kMask);
}

/// `kFunction` of a; of a and b; or of a, b and c.
template <auto kFunction>
Next compute(const Operation* operation, CoreState& state) {
  const auto apply = [&](auto... inputs) {
    if (garbage_of((inputs | ...)) != 0) return stop_on_garbage(operation, state);
    return give(operation, state, kFunction(value_of(inputs)...));
  };
  const auto& cells = state.cells;
  if constexpr (std::is_invocable_v<decltype(kFunction), uint32_t>) {
    return apply(cells[operation->a]);
  } else if constexpr (std::is_invocable_v<decltype(kFunction), uint32_t, uint32_t>) {
    return apply(cells[operation->a], cells[operation->b]);
  } else {
    return apply(cells[operation->a], cells[operation->b], cells[operation->c]);
  }
}

/// The carry out of a + immediate.
Next immediate_carry(const Operation* operation, CoreState& state);

template <auto kShift>
Next shift(const Operation* operation, CoreState& state) {
  const Content a = state.cells[operation->a];
  const Content count = state.cells[operation->b];
  if (garbage_of(a | count) == 0) [[likely]]
    return give(operation, state, kShift(a, count));
  if (garbage_of(count) != 0) return stop_on_garbage(operation, state);
  const Content result = make_content(kShift(a, count), kShift(garbage_of(a), count));
  return pass_on(operation, state, result, operation->a);
}

/// A `Narrow`, into a register with the bits `kMask`.
template <typename Narrow, uint32_t kMask = UINT32_MAX>
struct Load {
  static constexpr const char* kName = "load";
  static constexpr unsigned kAlignment = sizeof(Narrow);

  static Next run(const Operation* operation, CoreState& state, DataMemory& memory,
                  uint32_t address) {
    const uint32_t offset = address % DataMemory::kBytes;
    const uint32_t value = load_bytes<Narrow>(&memory.bytes[offset]) & kMask;
    const uint32_t garbage = load_bytes<Narrow>(&memory.marks[offset]) & kMask;
    state.last_load = address;
    if (garbage == 0) [[likely]]
      return give(operation, state, value);
    state.origins[operation->result] = {Origin::Kind::kMemory,
                                        address + std::countr_zero(garbage) / 8};
    return give(operation, state, make_content(value, garbage));
  }
};

/// Of c. A bank serves one access a cycle, so a store beside a load may have to wait.
template <typename Narrow, bool kBesideLoad = false>
struct Store {
  static constexpr const char* kName = "store";
  static constexpr unsigned kAlignment = sizeof(Narrow);

  static Next run(const Operation* operation, CoreState& state, DataMemory& memory,
                  uint32_t address) {
    const uint32_t offset = address % DataMemory::kBytes;
    const Content content = state.cells[operation->c];
    store_bytes(&memory.bytes[offset], static_cast<Narrow>(value_of(content)));
    store_bytes(&memory.marks[offset], static_cast<Narrow>(garbage_of(content)));
    if constexpr (kBesideLoad) {
      const bool same_bank = (address ^ state.last_load) < DataMemory::kBankBytes;
      state.clock += same_bank;
      state.conflict_cycles += same_bank;
    }
    return next(operation, state);
  }
};

/// Checks an access and waits for its bank. Returns null on a fault.
DataMemory* claim_bank(const Operation* operation, CoreState& state, uint32_t address,
                       unsigned alignment, const char* name);

/// Out of line, so that the usual way saves no registers.
template <typename Access>
[[gnu::noinline]] Next access_with_care(const Operation* operation, CoreState& state,
                                        uint32_t address) {
  DataMemory* memory = claim_bank(operation, state, address, Access::kAlignment, Access::kName);
  return memory == nullptr ? operation : Access::run(operation, state, *memory, address);
}

/// A Load or Store at a + b + immediate.
template <typename Access>
Next access(const Operation* operation, CoreState& state) {
  const Content base = state.cells[operation->a];
  const Content index = state.cells[operation->b];
  if (garbage_of(base | index) != 0) return stop_on_garbage(operation, state);
  const uint32_t address = (base + index + operation->immediate) & kAddressMask;
  const Bank& bank = state.banks[address / DataMemory::kBankBytes];
  if (address % Access::kAlignment != 0 || state.clock < bank.quiet_from) [[unlikely]] {
    return access_with_care<Access>(operation, state, address);
  }
  return Access::run(operation, state, *bank.memory, address);
}

/// To b + immediate, if a is zero, or if it is not.
Next branch_if_zero(const Operation* operation, CoreState& state);
Next branch_unless_zero(const Operation* operation, CoreState& state);
/// After the bundle at the immediate wrote a loop register. a is le.
Next set_up_loop(const Operation* operation, CoreState& state);
/// After a loop's last bundle. a and the result are lc, b is ls.
Next repeat_loop(const Operation* operation, CoreState& state);

/// If a is not zero, lock b + immediate with the value c.
Next acquire(const Operation* operation, CoreState& state);
Next release(const Operation* operation, CoreState& state);
/// The immediate is 1 for a move that waits. `send` sends a, as a packet's last word if b is odd.
Next receive(const Operation* operation, CoreState& state);
Next send(const Operation* operation, CoreState& state);
/// The tile register at a. `write_tile` writes b.
Next read_tile(const Operation* operation, CoreState& state);
Next write_tile(const Operation* operation, CoreState& state);
/// Ends the program. The immediate is a CoreRequest::Kind.
Next finish(const Operation* operation, CoreState& state);

}  // namespace heddle::sim::operations
