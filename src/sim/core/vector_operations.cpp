#include "sim/core/vector_operations.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace heddle::sim::operations {
namespace {

void split(const CoreState& state, CellRun cells, uint8_t* __restrict bytes,
           uint8_t* __restrict marks) {
  const Content* contents = &state.cells[cells.first];
  for (size_t word = 0; word < cells.count; ++word) {
    store_bytes(bytes + word * kCellBytes, value_of(contents[word]));
    store_bytes(marks + word * kCellBytes, garbage_of(contents[word]));
  }
}

/// Returns whether there is garbage.
bool merge(CoreState& state, CellRun cells, const uint8_t* bytes, const uint8_t* marks) {
  Content* __restrict contents = &state.cells[cells.first];
  uint32_t any_garbage = 0;
  for (size_t word = 0; word < cells.count; ++word) {
    const auto garbage = load_bytes<uint32_t>(marks + word * kCellBytes);
    contents[word] = make_content(load_bytes<uint32_t>(bytes + word * kCellBytes), garbage);
    any_garbage |= garbage;
  }
  return any_garbage != 0;
}

void fetch(const CoreState& state, CellRun cells, Vector& operand) {
  operand.size = cells.count * kCellBytes;
  operand.first_cell = cells.first;
  split(state, cells, operand.bytes.data(), operand.marks.data());
}

/// Returns null if the core stops.
DataMemory* reach(const Operation* operation, CoreState& state, CellRun data, const char* name) {
  if (garbage_of(state.cells[operation->a] | state.cells[operation->b]) != 0) {
    stop_on_garbage(operation, state);
    return nullptr;
  }
  return claim_bank(operation, state, operation->address(state), data.count * kCellBytes, name);
}

}  // namespace

Next copy_vector(const Operation* operation, CoreState& state) {
  const unsigned count = operation->output().count;
  const Content* from = &state.cells[operation->a];
  Content all = 0;
  for (unsigned word = 0; word < count; ++word) all |= from[word];
  std::memmove(&state.cells[operation->result], from, count * sizeof(Content));
  if (garbage_of(all) != 0) {
    std::memmove(&state.origins[operation->result], &state.origins[operation->a],
                 count * sizeof(Origin));
  }
  return next(operation, state);
}

bool call_vector(const Operation* operation, CoreState& state, VectorFunction function) {
  const auto inputs = operation->inputs();
  const CellRun output = operation->output();
  VectorCall call;
  fetch(state, inputs[0], call.a);
  fetch(state, inputs[1], call.b);
  fetch(state, inputs[2], call.c);
  call.result.size = output.count * kCellBytes;
  call.immediate = operation->immediate;
  function(call);
  if (call.unset_control != kNoCell || !call.fault.empty()) {
    state.garbage = call.unset_control;
    state.fault = std::move(call.fault);
    return false;
  }
  // The result may replace an input, so its garbage is traced first.
  const auto marks = std::span(call.result.marks).first(call.result.size);
  if (std::accumulate(marks.begin(), marks.end(), uint8_t{0}, std::bit_or<uint8_t>()) != 0) {
    const Cell source = first_garbage(inputs, state);
    const Origin origin =
        source == kNoCell ? Origin{Origin::Kind::kUndefined} : state.origins[source];
    std::fill_n(&state.origins[output.first], output.count, origin);
  }
  merge(state, output, call.result.bytes.data(), call.result.marks.data());
  return true;
}

Next load_vector(const Operation* operation, CoreState& state) {
  const CellRun data = operation->output();
  const DataMemory* memory = reach(operation, state, data, "load");
  if (memory == nullptr) return operation;
  const uint32_t address = operation->address(state);
  const uint32_t offset = address % DataMemory::kBytes;
  if (merge(state, data, &memory->bytes[offset], &memory->marks[offset])) {
    for (unsigned word = 0; word < data.count; ++word) {
      const uint32_t garbage = garbage_of(state.cells[data.first + word]);
      state.origins[data.first + word] = {
          Origin::Kind::kMemory, address + word * kCellBytes + std::countr_zero(garbage) / 8};
    }
  }
  return next(operation, state);
}

Next store_vector(const Operation* operation, CoreState& state) {
  const CellRun data = operation->inputs()[2];
  DataMemory* memory = reach(operation, state, data, "store");
  if (memory == nullptr) return operation;
  const uint32_t offset = operation->address(state) % DataMemory::kBytes;
  split(state, data, &memory->bytes[offset], &memory->marks[offset]);
  return next(operation, state);
}

Next store_some(const Operation* operation, CoreState& state) {
  Vector data;
  fetch(state, operation->inputs()[2], data);
  const auto is_stored =
      std::span(data.bytes).subspan(machine::kVectorBytes, machine::kVectorBytes);
  if (std::ranges::count(is_stored, 0) == std::ssize(is_stored)) return next(operation, state);
  DataMemory* memory = reach(operation, state, {operation->c, kVectorCells}, "store");
  if (memory == nullptr) return operation;
  const uint32_t offset = operation->address(state) % DataMemory::kBytes;
  for (size_t byte = 0; byte < is_stored.size(); ++byte) {
    if (is_stored[byte] == 0) continue;
    memory->bytes[offset + byte] = data.bytes[byte];
    memory->marks[offset + byte] = data.marks[byte];
  }
  return next(operation, state);
}

// A table holds each 32 bytes twice, once in each half of a bank's width, and an address counts
// both copies (Xilinx/aie_api's parallel_lookup; Xilinx/mlir-aie's tables for AIE2P). No source
// says which lane reads which copy, so only the bits on which they agree are set.
Next look_up(const Operation* operation, CoreState& state) {
  constexpr unsigned kEntries = 4;
  constexpr unsigned kCopyBytes = 32;
  const unsigned size = operation->immediate;
  if (first_garbage(operation->inputs(), state) != kNoCell)
    return stop_on_garbage(operation, state);
  std::array<uint32_t, kEntries> addresses{};
  for (unsigned entry = 0; entry < kEntries; ++entry) {
    const uint32_t given = state.cells[operation->a + entry] & kAddressMask;
    const uint32_t within = given % (2 * kCopyBytes);
    addresses[entry] = given - within + within / (2 * size) * size;
  }
  for (unsigned entry = 0; entry < kEntries; ++entry) {
    const DataMemory* memory = claim_bank(operation, state, addresses[entry], size, "look-up");
    if (memory == nullptr) return operation;
    const uint32_t offset = addresses[entry] % DataMemory::kBytes;
    std::array<uint8_t, 8> bytes{};
    std::array<uint8_t, 8> marks{};
    marks.fill(DataMemory::kUnset);
    for (unsigned byte = 0; byte < size; ++byte) {
      const uint32_t first = offset + byte;
      const uint32_t second = first + kCopyBytes;
      bytes[byte] = memory->bytes[first];
      marks[byte] =
          memory->marks[first] | memory->marks[second] | (bytes[byte] ^ memory->bytes[second]);
    }
    const CellRun lane{static_cast<Cell>(operation->result + 2 * entry), 2};
    merge(state, lane, bytes.data(), marks.data());
    std::fill_n(&state.origins[lane.first], lane.count, Origin{Origin::Kind::kUndefined});
  }
  const auto same_bank = [&](unsigned entry) {
    return (addresses[entry] ^ addresses[entry + 2]) < DataMemory::kBankBytes;
  };
  if (same_bank(0) || same_bank(1)) state.stall();
  return next(operation, state);
}

Next take_first_bank(const Operation* operation, CoreState& state) {
  state.taken_banks = 0;
  return take_bank(operation, state);
}

Next take_bank(const Operation* operation, CoreState& state) {
  const uint64_t bank = uint64_t{1} << operation->address(state) / DataMemory::kBankBytes;
  if ((state.taken_banks & bank) != 0) state.stall();
  state.taken_banks |= bank;
  return next(operation, state);
}

}  // namespace heddle::sim::operations
