#include "codegen/liveness.h"

namespace heddle::codegen {

Liveness::Liveness(const Function& function)
    : in_(function.blocks.size()), out_(function.blocks.size()) {
  // The blocks that write each register, and those that read it before they write it.
  using Blocks = SmallVector<BlockIndex, 2>;
  std::vector<Blocks> writers(function.classes.size());
  std::vector<Blocks> readers(function.classes.size());
  const auto ends_in = [](const Blocks& blocks, BlockIndex block) {
    return !blocks.empty() && blocks.back() == block;
  };
  for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
    for (const Instruction& instruction : function.blocks[block].instructions) {
      if (instruction.is_idle_copy()) continue;
      for (const Register reg : instruction.operands) {
        if (!ends_in(writers[reg], block) && !ends_in(readers[reg], block)) {
          readers[reg].push_back(block);
        }
      }
      for (const Register reg : instruction.results) {
        if (!ends_in(writers[reg], block)) writers[reg].push_back(block);
      }
    }
  }

  const Predecessors predecessors = find_predecessors(function);
  std::vector<Register> last_written(function.blocks.size(), kNoRegister);
  const auto add = [](std::vector<Register>& set, Register reg) {
    const bool is_new = set.empty() || set.back() != reg;
    if (is_new) set.push_back(reg);
    return is_new;
  };
  for (Register reg = 0; reg < readers.size(); ++reg) {
    Blocks& pending = readers[reg];
    for (const BlockIndex block : writers[reg]) last_written[block] = reg;
    while (!pending.empty()) {
      const BlockIndex block = pending.back();
      pending.pop_back();
      if (!add(in_[block], reg)) continue;
      for (const BlockIndex predecessor : predecessors[block]) {
        if (add(out_[predecessor], reg) && last_written[predecessor] != reg) {
          pending.push_back(predecessor);
        }
      }
    }
  }
}

bool Liveness::is_live_in(BlockIndex block, Register reg) const {
  return std::binary_search(in_[block].begin(), in_[block].end(), reg);
}

bool Liveness::is_live_out(BlockIndex block, Register reg) const {
  return std::binary_search(out_[block].begin(), out_[block].end(), reg);
}

void Liveness::add_live_in(BlockIndex block, Register reg) {
  std::vector<Register>& set = in_[block];
  const auto position = std::lower_bound(set.begin(), set.end(), reg);
  if (position == set.end() || *position != reg) set.insert(position, reg);
}

}  // namespace heddle::codegen
