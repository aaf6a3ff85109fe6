#include "sim/core/probes.h"

#include <algorithm>

#include "sim/core/operations.h"

namespace heddle::sim {
namespace {

using operations::next;
using operations::Next;
using enum machine::Trait;

/// A guard's immediate has its site below this bit, and the access's bytes from it on.
constexpr unsigned kBytesShift = 16;

Next refuse(const Operation* operation, CoreState& state) {
  state.fault = "the debugger stopped the core";
  return operation;
}

uint64_t find_changes(const Operation& store, const CoreState& state, const CoreAccess& seen) {
  const DataMemory* memory = state.banks[seen.address / DataMemory::kBankBytes].memory;
  if (memory == nullptr || seen.address % seen.bytes != 0) return 0;
  uint64_t changes = 0;
  for (unsigned byte = 0; byte < std::min(seen.bytes, 64U); ++byte) {
    const Content cell = state.cells[store.c + byte / kCellBytes];
    const unsigned shift = 8 * (byte % kCellBytes);
    const uint32_t offset = seen.address % DataMemory::kBytes + byte;
    const bool is_set = static_cast<uint8_t>(garbage_of(cell) >> shift) == DataMemory::kSet;
    const bool was_there = memory->marks[offset] == DataMemory::kSet &&
                           memory->bytes[offset] == static_cast<uint8_t>(cell >> shift);
    changes |= uint64_t{is_set && !was_there} << byte;
  }
  return changes;
}

[[gnu::noinline]] Next guard_with_care(const Operation* guard, CoreState& state, bool is_store) {
  const Operation& access = guard[1];
  // The access itself stops on an address that is garbage.
  if (garbage_of(state.cells[access.a] | state.cells[access.b]) != 0) return next(guard, state);
  const uint32_t site = guard->immediate & low_mask(kBytesShift);
  CoreAccess seen{CoreWatch::place_of(site), is_store, access.address(state),
                  guard->immediate >> kBytesShift};
  if (!state.watch->range(site).holds(seen.address, seen.bytes)) {
    if (is_store) seen.changes = find_changes(access, state, seen);
    const std::optional<AddressRange> range = state.watch->admit(seen);
    if (!range) return refuse(guard, state);
    state.watch->remember(site, *range);
  }
  for (unsigned byte = 0; is_store && byte < seen.bytes; byte += kCellBytes) {
    const Cell cell = access.c + byte / kCellBytes;
    if (garbage_of(state.cells[cell]) != 0 && state.origins[cell].kind == Origin::Kind::kMemory) {
      state.watch->copied_unset(seen.instruction, seen.address + byte, state.origins[cell].place);
    }
  }
  return next(guard, state);
}

/// Comes just before its access, and reads that one's operands.
template <bool kIsStore>
Next guard(const Operation* operation, CoreState& state) {
  const Operation& access = operation[1];
  Content stored = 0;
  if constexpr (kIsStore) {
    for (unsigned word = 0; word < 1U << access.widths.c; ++word) {
      stored |= state.cells[access.c + word];
    }
  }
  const AddressRange range = state.watch->range(operation->immediate & low_mask(kBytesShift));
  if (garbage_of(stored) != 0 ||
      !range.holds(access.address(state), operation->immediate >> kBytesShift)) [[unlikely]] {
    return guard_with_care(operation, state, kIsStore);
  }
  return next(operation, state);
}

Next guard_stack(const Operation* operation, CoreState& state) {
  const Content pointer = state.cells[cell_of(machine::Register::kSp)];
  if (garbage_of(pointer) == 0 && !state.watch->admit_stack_pointer(value_of(pointer))) {
    return refuse(operation, state);
  }
  return next(operation, state);
}

Next note_call(const Operation* operation, CoreState& state) {
  state.watch->called(operation->immediate, state.target);
  return next(operation, state);
}

Next note_return(const Operation* operation, CoreState& state) {
  state.watch->returned();
  return next(operation, state);
}

/// Charges the stalls since the last such operation to the bundle at the immediate.
Next count_stalls(const Operation* operation, CoreState& state) {
  state.watch->cycles_at(operation->immediate)->stalled +=
      state.conflict_cycles - state.counted_conflict_cycles;
  state.counted_conflict_cycles = state.conflict_cycles;
  return next(operation, state);
}

/// 0 if the step is no access to data memory.
uint32_t bytes_accessed(const Step& step, const machine::FormInfo& form) {
  using operations::access;
  using operations::Store;
  const Operation& operation = step.operation;
  if (step.access == Step::Access::kVector) {
    const unsigned width = form.has(kStores) ? operation.widths.c : operation.widths.result;
    // The operand of a FIFO's store also says which bytes to write.
    return std::min<uint32_t>(kCellBytes << width, machine::kVectorBytes);
  }
  const bool stores_part = operation.run == Handler{access<Store<uint8_t>>} ||
                           operation.run == Handler{access<Store<uint16_t>>};
  if (step.access == Step::Access::kNone && !stores_part) return 0;
  return form.has(kByte) ? 1 : form.has(kHalfWord) ? 2 : kCellBytes;
}

}  // namespace

Next count_bundle(const Operation* operation, CoreState& state) {
  ++state.watch->cycles_at(operation->immediate)->issued;
  return next(operation, state);
}

std::optional<Operation> branch_probe(const LoweredBundle& bundle) {
  using enum machine::Form;
  for (const TimedInstruction& timed : bundle.instructions) {
    const machine::Form form = timed.instruction.form;
    if (form == kRet) return Operation{note_return};
    if (form == kJl || form == kJlIndirect) {
      return Operation{.run = note_call, .immediate = bundle.address};
    }
  }
  return std::nullopt;
}

void add_probes(const Block& block, Watching watching, std::vector<Step>& steps) {
  std::vector<Step> probed;
  for (const Step& step : steps) {
    if (step.slot == machine::Slot::kNop) {
      probed.push_back(step);
      continue;
    }
    const auto add = [&](Handler handler, uint32_t immediate) {
      const Operation probe{.run = handler,
                            .immediate = immediate,
                            .cycle = step.operation.cycle,
                            .issue = step.operation.issue};
      probed.push_back({.operation = probe, .slot = step.slot});
    };
    const LoweredBundle& bundle = *block.issues[step.operation.issue].bundle;
    const machine::FormInfo& form =
        std::ranges::find_if(bundle.instructions, [&](const TimedInstruction& each) {
          return each.form().slot == step.slot;
        })->form();
    const uint32_t bytes = bytes_accessed(step, form);
    const uint32_t site = CoreWatch::site_of({bundle.address, static_cast<uint8_t>(step.slot)});

    if (bytes != 0)
      add(form.has(kStores) ? guard<true> : guard<false>, bytes << kBytesShift | site);
    probed.push_back(step);
    if (bytes != 0 && watching == Watching::kCycles) add(count_stalls, bundle.address);
    if (step.operation.result == cell_of(machine::Register::kSp)) add(guard_stack, 0);
  }
  steps = std::move(probed);
}

}  // namespace heddle::sim
