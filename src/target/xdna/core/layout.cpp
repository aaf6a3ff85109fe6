#include "target/xdna/core/layout.h"

#include "machine/core/timing.h"
#include "target/xdna/core/machine.h"

namespace heddle::xdna {
namespace {

using machine::kMaxBundleBytes;
using machine::kMinBundleBytes;
using machine::kTargetAlignment;

bool is_jump(codegen::OperationIndex operation) {
  return operation == codegen::kJump || operation == codegen::kBranch ||
         operation == codegen::kBranchIfZero;
}

bool sets_up_loop(const Layout::Bundle& bundle) {
  return std::any_of(bundle.instructions.begin(), bundle.instructions.end(), [](const auto* each) {
    return each->operation >= codegen::kSetLoopCount && each->operation <= codegen::kSetLoopEnd;
  });
}

}  // namespace

Layout::Layout(std::span<const codegen::Function* const> functions) {
  for (const codegen::Function* function : functions) add_function(*function);
  size_t begin = 0;
  for (size_t end = 1; end <= bundles_.size(); ++end) {
    if (end == bundles_.size() || bundles_[end].is_aligned) align(std::exchange(begin, end), end);
  }
  for (size_t index = 1; index < bundles_.size(); ++index) {
    bundles_[index].address = bundles_[index - 1].address + bundles_[index - 1].length;
  }
}

void Layout::add_function(const codegen::Function& function) {
  std::vector<size_t>& starts = starts_[function.name];
  for (codegen::BlockIndex block = 0; block < function.blocks.size(); ++block) {
    starts.push_back(bundles_.size());
    add_block(function, block);
  }
  starts.push_back(bundles_.size());

  bundles_[starts[0]].is_aligned = true;
  for (codegen::BlockIndex index = 0; index < function.blocks.size(); ++index) {
    const codegen::Block& block = function.blocks[index];
    if (block.instructions.empty()) continue;
    if (is_jump(block.ending()) || block.ending() == codegen::kCall || block.is_hardware_loop()) {
      bundles_[starts[block.successors[0]]].is_aligned = true;
    }
    if (!block.is_hardware_loop()) continue;
    // The vendor also aligns what follows a loop.
    bundles_[starts[index + 1] - 1].is_aligned = bundles_[starts[index + 1]].is_aligned = true;
    distance_loop_setup(starts[index], starts[index + 1] - 1);
  }
}

void Layout::add_block(const codegen::Function& function, codegen::BlockIndex block) {
  const size_t first = bundles_.size();
  bundles_.resize(first + function.blocks[block].length, {.function = &function, .block = block});
  for (const codegen::Instruction& instruction : function.blocks[block].instructions) {
    if (instruction.operation == codegen::kLoop) continue;
    Bundle& bundle = bundles_[first + instruction.cycle];
    bundle.instructions.push_back(&instruction);
    bundle.slots |= machine::slot_bit(info(to_machine(instruction, 0).form).slot);
  }
  for (Bundle& bundle : std::span(bundles_).subspan(first)) {
    bundle.length = machine::shortest_length(bundle.slots);
  }
}

/// The scheduler has left enough bundles that full-length ones would do.
void Layout::distance_loop_setup(size_t first, size_t last) {
  size_t setup = first - 1;
  while (!sets_up_loop(bundles_[setup])) --setup;
  uint32_t distance = 0;
  for (size_t index = setup; index < last; ++index) distance += bundles_[index].length;
  for (size_t index = last; distance < machine::kLoopSetupBytes;) {
    assert(index > setup);
    distance += kMaxBundleBytes - std::exchange(bundles_[--index].length, kMaxBundleBytes);
  }
}

/// Adds the fewest bytes that make the bundles' total a multiple of the alignment. Not every length
/// exists for every set of slots, so this is a small knapsack, filled from the last bundle back.
void Layout::align(size_t begin, size_t end) {
  uint32_t total = 0;
  for (size_t index = begin; index < end; ++index) total += bundles_[index].length;
  const uint32_t wanted = align_up(total, kTargetAlignment) - total;

  struct Choice {
    uint32_t total = ~uint32_t{0};
    uint32_t added = 0;
  };
  // For each bundle tried, the best way to add each remainder.
  std::vector<std::array<Choice, kTargetAlignment>> table(1);
  table[0][0].total = 0;
  size_t index = end;
  while (index > begin && table.back()[wanted].total != wanted) {
    const Bundle& bundle = bundles_[--index];
    table.emplace_back();
    for (uint32_t added = 0; bundle.length + added <= kMaxBundleBytes; added += kMinBundleBytes) {
      if (!machine::has_length(bundle.slots, bundle.length + added)) continue;
      for (const Choice& before : table[table.size() - 2]) {
        if (before.total == Choice().total) continue;
        Choice& after = table.back()[(before.total + added) % kTargetAlignment];
        if (before.total + added < after.total) after = {before.total + added, added};
      }
    }
  }
  for (uint32_t remainder = wanted; index < end; ++index) {
    const uint32_t added = table[end - index][remainder].added;
    bundles_[index].length += added;
    remainder = (remainder + kTargetAlignment - added) % kTargetAlignment;
  }
}

uint32_t Layout::address_of(size_t bundle) const {
  return bundle < bundles_.size() ? bundles_[bundle].address
                                  : bundles_.back().address + bundles_.back().length;
}

uint32_t Layout::block_address(const codegen::Function& function, codegen::BlockIndex block) const {
  return address_of(starts_[function.name][block]);
}

uint32_t Layout::function_bytes(const codegen::Function& function) const {
  return block_address(function, function.blocks.size()) - block_address(function, 0);
}

int64_t Layout::resolve(const Bundle& bundle, const codegen::Instruction& instruction,
                        const MemoryPlan& memory) const {
  const codegen::Function& function = *bundle.function;
  if (is_jump(instruction.operation)) {
    return block_address(function, function.blocks[bundle.block].successors[0]);
  }
  switch (instruction.operation) {
    case codegen::kGlobalAddress:
      return instruction.immediates[0] + memory.addresses[instruction.symbol];
    case codegen::kLocalAddress:
      if (!function.has_static_locals) return instruction.immediates[0] + function.local_offset;
      return instruction.immediates[0] + memory.addresses[function.name];
    case codegen::kSetStack: return instruction.immediates[0] + memory.stack_address;
    case codegen::kCall: return address_of(starts_[instruction.symbol][0]);
    case codegen::kSetLoopStart: return block_address(function, bundle.block + 1);
    case codegen::kSetLoopEnd: return address_of(starts_[function.name][bundle.block + 2] - 1);
    default: return instruction.immediates[0];
  }
}

Bytes Layout::encode(const MemoryPlan& memory) const {
  Bytes program;
  program.reserve(bytes());
  for (const Bundle& bundle : bundles_) {
    SmallVector<machine::Instruction, 6> instructions;
    for (const codegen::Instruction* each : bundle.instructions) {
      instructions.push_back(
          to_machine(*each, static_cast<int32_t>(resolve(bundle, *each, memory))));
    }
    if (!machine::encode_bundle(instructions, program, bundle.length).ok()) {
      unreachable("a scheduled bundle has no encoding");
    }
  }
  return program;
}

}  // namespace heddle::xdna
