#include "codegen/frame.h"

#include <algorithm>

#include "support/bits.h"

namespace heddle::codegen {
namespace {

constexpr int64_t kMaxFrameBytes = int64_t{1} << 30;

bool is_stack_access(const Instruction& instruction) {
  return instruction.operation == kSpill || instruction.operation == kReload;
}

class FrameBuilder {
 public:
  FrameBuilder(Function& function, const Allocation& allocation)
      : function_(function), machine_(function.machine), allocation_(allocation) {}

  Status run() {
    depth_ = function_.outgoing_bytes;
    find_saved_registers();
    spill_offset_ = reserve(allocation_.spill_bytes, allocation_.spill_alignment);
    if (!function_.has_static_locals && function_.local_bytes != 0) {
      if (function_.local_alignment > uint32_t(machine_.stack_step)) {
        return Error("local memory is aligned to {} bytes, but the stack only to {}",
                     function_.local_alignment, machine_.stack_step);
      }
      function_.local_offset = int32_t(reserve(function_.local_bytes, function_.local_alignment));
    }
    if (depth_ > kMaxFrameBytes) return Error("the function needs more than 1 GB of stack");
    if (depth_ != 0 || makes_calls_) {
      function_.stack_bytes =
          align_up(depth_ + machine_.pushed_bytes, machine_.stack_step) - machine_.pushed_bytes;
    }
    add_entry_and_exits();
    if (depth_ == 0 && !reads_arguments_) return {};
    for (Block& block : function_.blocks) {
      for (Instruction& instruction : block.instructions) {
        if (is_stack_access(instruction)) address_slot(instruction);
      }
      if (machine_.stack_reach != 0) reach_far_slots(block);
    }
    return {};
  }

 private:
  struct Save {
    Register reg;
    int64_t offset;
    uint32_t bytes;
  };

  /// Returns the offset of the lowest byte from the stack pointer.
  int64_t reserve(uint64_t bytes, uint32_t alignment) {
    const int64_t near = align_up(depth_, alignment);
    depth_ = near + align_up(bytes, alignment);
    return machine_.stack_grows_down ? near : -depth_;
  }

  void find_saved_registers() {
    const RegisterFile& file = machine_.registers;
    UnitSet written;
    for (const Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.operation == kCall) written |= clobbers_of(function_, instruction);
        makes_calls_ |= instruction.operation == kCall;
        reads_arguments_ |= instruction.operation == kReload;
        for (const Register reg : instruction.results) file.insert(written, reg);
      }
    }
    UnitSet kept;
    for (const Register reg : machine_.callee_saved) file.insert(kept, reg);
    function_.clobbers = written & ~kept;
    if (function_.is_entry) return;
    const auto save = [&](Register reg) {
      if (!file.intersects(written, reg)) return;
      const ClassIndex index = file.class_of(reg);
      const uint32_t bytes =
          index == kNoClass ? machine_.stack_slot_bytes : machine_.classes[index].bytes;
      saves_.push_back({reg, reserve(bytes, machine_.stack_alignment(bytes)), bytes});
    };
    // The return address comes first: the return waits for it.
    if (machine_.return_address != kNoRegister) save(machine_.return_address);
    for (const Register reg : machine_.callee_saved) save(reg);
  }

  Instruction move_stack(int64_t bytes, ir::Place place) const {
    return {kMoveStack, {machine_.stack_pointer}, {machine_.stack_pointer}, {bytes}, place};
  }

  void add_entry_and_exits() {
    if (machine_.stack_pointer == kNoRegister) return;
    const int64_t size = function_.stack_bytes;
    const int64_t growth = machine_.stack_grows_down ? -size : size;
    const auto access = [&](OperationIndex operation, const Save& save, ir::Place place) {
      return make_stack_access(machine_, operation, save.reg,
                               {save.offset, save.bytes, kOutgoingArea}, place);
    };

    std::vector<Instruction>& entry = function_.blocks[0].instructions;
    const ir::Place start = entry.front().place;
    std::vector<Instruction> prologue;
    if (function_.is_entry) {
      prologue.push_back({kSetStack, {machine_.stack_pointer}, {}, {growth}, start});
    } else if (size != 0) {
      prologue.push_back(move_stack(growth, start));
    }
    for (const Save& save : saves_) prologue.push_back(access(kSpill, save, start));
    entry.insert(entry.begin(), prologue.begin(), prologue.end());

    for (Block& block : function_.blocks) {
      if (block.ending() != kReturn || size == 0) continue;
      const ir::Place end = block.instructions.back().place;
      for (const Save& save : saves_) block.insert_before_end(access(kReload, save, end));
      block.insert_before_end(move_stack(-growth, end));
    }
  }

  void address_slot(Instruction& instruction) const {
    int64_t& offset = instruction.immediates[0];
    const int64_t frame = int64_t{function_.stack_bytes} + machine_.pushed_bytes;
    if (instruction.immediates[2] == kSpillArea) offset += spill_offset_;
    if (instruction.immediates[2] == kIncomingArea) {
      offset += machine_.stack_grows_down ? frame : -frame;
    }
    instruction.immediates[2] = kOutgoingArea;
    instruction.access =
        function_.add_access({.scope = Access::kStack, .base = 1, .offset = offset, .step = 0});
  }

  /// Takes the stack pointer to slots that are out of its reach. It comes back only when something
  /// else needs it, so a run of far slots costs two moves.
  void reach_far_slots(Block& block) const {
    const int64_t reach = machine_.stack_reach;
    const auto is_far = [&](const Instruction& each) {
      return is_stack_access(each) && std::abs(each.immediates[0]) > reach;
    };
    if (std::none_of(block.instructions.begin(), block.instructions.end(), is_far)) return;
    const int64_t direction = machine_.stack_grows_down ? 1 : -1;
    // How far into the frame the pointer is.
    int64_t moved = 0;
    std::vector<Instruction> input = std::exchange(block.instructions, {});
    for (Instruction& instruction : input) {
      int64_t wanted = moved;
      if (is_stack_access(instruction)) {
        const int64_t distance = direction * instruction.immediates[0];
        if (distance <= moved || distance > moved + reach) {
          wanted = std::max<int64_t>(distance - 1, 0) / reach * reach;
        }
        instruction.immediates[0] -= direction * wanted;
      } else if (&instruction == &input.back() || instruction.operation == kCall ||
                 std::count(instruction.operands.begin(), instruction.operands.end(),
                            machine_.stack_pointer) != 0) {
        wanted = 0;
      }
      if (wanted != moved) {
        block.instructions.push_back(move_stack(direction * (wanted - moved), instruction.place));
      }
      moved = wanted;
      block.instructions.push_back(std::move(instruction));
    }
  }

  Function& function_;
  const Machine& machine_;
  const Allocation& allocation_;
  /// How much of the frame is laid out, from the stack pointer on.
  int64_t depth_ = 0;
  int64_t spill_offset_ = 0;
  bool makes_calls_ = false;
  bool reads_arguments_ = false;
  std::vector<Save> saves_;
};

void apply_to_copy(const Function& function, const Allocation& allocation, Instruction& copy) {
  const auto bytes_of = [&](Register reg) -> int64_t {
    const ClassIndex index = function.class_of(reg);
    return index == kNoClass ? function.machine.stack_slot_bytes
                             : function.machine.classes[index].bytes;
  };
  const Register to = copy.results[0];
  const Register from = copy.operands[0];
  const auto in_slot = [&](Register reg) {
    const Register location = allocation.location_of(function, reg);
    return location != kNoRegister && !is_physical(location);
  };
  if (in_slot(to) == in_slot(from)) {
    if (copy.immediates[1] == 0) copy.immediates[1] = std::min(bytes_of(to), bytes_of(from));
    return;
  }
  const bool stores = in_slot(to);
  const bool is_read_once = !stores && !is_physical(to) && function[to].is_temporary;
  const Register slot = stores ? to : from;
  const int64_t offset = allocation.location_of(function, slot) - kPhysicalRegisters;
  copy = make_stack_access(function.machine, stores ? kSpill : kReload, stores ? from : to,
                           {offset, bytes_of(slot), kSpillArea, is_read_once}, copy.place);
}

/// The marks that say so are about to go.
void note_undefined_operands(Function& function) {
  std::vector<bool> is_undefined(function.unit_count);
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (!function.operation(instruction).is(kJoinsParts)) continue;
      for (const Unit unit : function.units(instruction.results[0])) is_undefined[unit] = true;
    }
  }
  for (Block& block : function.blocks) {
    for (Instruction& instruction : block.instructions) {
      for (size_t i = 0; i < std::min(instruction.operands.size(), kMaxOperands); ++i) {
        for (const Unit unit : function.units(instruction.operands[i])) {
          if (is_undefined[unit]) instruction.undefined_operands |= 1U << i;
        }
      }
    }
  }
}

}  // namespace

void apply_allocation(Function& function, const Allocation& allocation) {
  if (function.is_checked) note_undefined_operands(function);
  const auto is_placed = [&](Register reg) {
    return is_physical(reg) || (allocation.classes >> function.class_of(reg) & 1) != 0;
  };
  for (Block& block : function.blocks) {
    for (Instruction& instruction : block.instructions) {
      if (instruction.operation == kCopy) apply_to_copy(function, allocation, instruction);
    }
    // What makes no code stays for as long as another allocation is to check it.
    std::erase_if(block.instructions, [&](const Instruction& each) {
      if (each.operation != kCopy && function.makes_code(each)) return false;
      return is_placed(each.results[0]) &&
             (each.operation != kCopy || allocation.location_of(function, each.results[0]) ==
                                             allocation.location_of(function, each.operands[0]));
    });
    for (Instruction& instruction : block.instructions) {
      instruction.for_each_register([&](Register& reg) {
        if (is_placed(reg)) reg = allocation.location_of(function, reg);
      });
    }
  }
}

Status build_frame(Function& function, const Allocation& allocation) {
  apply_allocation(function, allocation);
  return FrameBuilder(function, allocation).run();
}

}  // namespace heddle::codegen
