#include "codegen/frame.h"

#include "support/bits.h"

namespace heddle::codegen {
namespace {

class FrameBuilder {
 public:
  FrameBuilder(Function& function, const Allocation& allocation)
      : function_(function), machine_(function.machine), allocation_(allocation) {}

  Status run() {
    assign_locations();
    find_saved_registers();
    const size_t slots = function_.outgoing_slots + allocation_.stack_slots + saved_.size();
    function_.stack_bytes = align_up(slots * machine_.stack_slot_bytes, machine_.stack_step);
    add_entry_and_exits();
    for (Block& block : function_.blocks) {
      for (Instruction& instruction : block.instructions) HEDDLE_TRY(address_slot(instruction));
    }
    return {};
  }

 private:
  void assign_locations() {
    for (Block& block : function_.blocks) {
      for (Instruction& instruction : block.instructions) {
        instruction.for_each_register([&](Register& reg) { reg = allocation_.locations[reg]; });
      }
      std::erase_if(block.instructions,
                    [](const Instruction& each) { return each.is_idle_copy(); });
    }
  }

  void find_saved_registers() {
    RegisterSet written;
    for (const Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.callee) written |= instruction.callee->clobbers;
        for (const Register reg : instruction.results) {
          if (is_physical(reg)) written.set(reg);
        }
      }
    }
    function_.clobbers = written & ~machine_.callee_saved;
    if (function_.is_entry) return;
    // The return address comes first: the return waits for it.
    if (written[machine_.return_address]) saved_.push_back(machine_.return_address);
    for (Register reg = 0; reg < kPhysicalRegisters; ++reg) {
      if (written[reg] && machine_.callee_saved[reg]) saved_.push_back(reg);
    }
  }

  void add_entry_and_exits() {
    const Register pointer = machine_.stack_pointer;
    const int64_t size = function_.stack_bytes;
    const Register first_save = kPhysicalRegisters + allocation_.stack_slots;
    const auto move_stack = [&](int64_t bytes, ir::Place place) {
      return Instruction{kMoveStack, {pointer}, {pointer}, bytes, place};
    };

    std::vector<Instruction>& entry = function_.blocks[0].instructions;
    for (Instruction& instruction : entry) {
      // Only arguments are reloaded so far, relative to the caller's stack pointer.
      if (instruction.operation == kReload) instruction.immediate -= size;
    }
    const ir::Place start = entry.front().place;
    std::vector<Instruction> prologue;
    if (function_.is_entry) prologue.push_back({kSetStack, {pointer}, {}, size, start});
    if (!function_.is_entry && size != 0) prologue.push_back(move_stack(size, start));
    for (size_t i = 0; i < saved_.size(); ++i) {
      prologue.push_back(make_copy(first_save + i, saved_[i], start));
    }
    entry.insert(entry.begin(), prologue.begin(), prologue.end());

    for (Block& block : function_.blocks) {
      if (block.ending() != kReturn || size == 0) continue;
      const ir::Place end = block.instructions.back().place;
      for (size_t i = 0; i < saved_.size(); ++i) {
        block.insert_before_end(make_copy(saved_[i], first_save + i, end));
      }
      block.insert_before_end(move_stack(-size, end));
    }
  }

  /// Turns a copy to or from a slot into a store or a load.
  Status address_slot(Instruction& instruction) const {
    const Register pointer = machine_.stack_pointer;
    if (instruction.operation == kCopy) {
      const Register to = instruction.results[0];
      const Register from = instruction.operands[0];
      if (is_physical(to) && is_physical(from)) return {};
      const int64_t slot = function_.outgoing_slots + std::max(to, from) - kPhysicalRegisters;
      const int64_t offset = -(slot + 1) * machine_.stack_slot_bytes;
      instruction = is_physical(to)
                        ? Instruction{kReload, {to}, {pointer}, offset, instruction.place}
                        : Instruction{kSpill, {}, {from, pointer}, offset, instruction.place};
    }
    if (instruction.operation != kSpill && instruction.operation != kReload) return {};
    instruction.access = {
        .scope = Access::kStack, .base = 1, .offset = instruction.immediate, .step = 0};
    if (instruction.immediate >= -machine_.stack_reach) return {};
    return Error("the function keeps more than {} values and arguments on the stack at once",
                 machine_.stack_reach / machine_.stack_slot_bytes)
        .hint("split it, or keep the values in an array");
  }

  Function& function_;
  const Machine& machine_;
  const Allocation& allocation_;
  std::vector<Register> saved_;
};

}  // namespace

Status build_frame(Function& function, const Allocation& allocation) {
  return FrameBuilder(function, allocation).run();
}

}  // namespace heddle::codegen
