#include "codegen/code.h"

namespace heddle::codegen {

Instruction make_copy(Register to, Register from, ir::Place place) {
  return {.operation = kCopy, .results = {to}, .operands = {from}, .place = place};
}

Function::Function(const Machine& target)
    : machine(target), classes(kPhysicalRegisters, kStackClass) {
  for (size_t index = 0; index < machine.classes.size(); ++index) {
    for (const Register reg : machine.classes[index].members) classes[reg] = index;
  }
}

Register Function::add_register(ClassIndex register_class) {
  classes.push_back(register_class);
  return classes.size() - 1;
}

BlockIndex Function::add_block(unsigned depth) {
  // Each loop is taken to run eight times.
  constexpr unsigned kDeepest = 8;
  blocks.push_back({.depth = depth, .weight = float(1 << 3 * std::min(depth, kDeepest))});
  return blocks.size() - 1;
}

Predecessors find_predecessors(const Function& function) {
  Predecessors predecessors(function.blocks.size());
  for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
    for (const BlockIndex successor : function.blocks[block].successors) {
      predecessors[successor].push_back(block);
    }
  }
  return predecessors;
}

BlockIndex preheader_of(const Predecessors& predecessors, BlockIndex loop) {
  return predecessors[loop][predecessors[loop][0] == loop ? 1 : 0];
}

std::vector<BlockIndex> reverse_postorder(const Function& function) {
  std::vector<BlockIndex> order;
  std::vector<bool> seen(function.blocks.size());
  std::vector<std::pair<BlockIndex, size_t>> path = {{0, 0}};
  seen[0] = true;
  while (!path.empty()) {
    auto& [block, visited] = path.back();
    const auto& successors = function.blocks[block].successors;
    if (visited == successors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (const BlockIndex next = successors[visited++]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

}  // namespace heddle::codegen
