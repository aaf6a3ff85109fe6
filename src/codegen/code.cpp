#include "codegen/code.h"

#include <utility>

namespace heddle::codegen {

Instruction make_copy(Register to, Register from, ir::Place place) {
  return {.operation = kCopy, .results = {to}, .operands = {from}, .place = place};
}

void append_copy(Function& function, std::vector<Instruction>& output, Register to, Register from,
                 ir::Place place) {
  const Machine& machine = function.machine;
  const auto piece_of = [&](Register reg) {
    const ClassIndex index = function.class_of(reg);
    return index == kNoClass ? kNoClass : machine.classes[index].piece;
  };
  const ClassIndex to_piece = piece_of(to);
  const ClassIndex from_piece = piece_of(from);
  if (to_piece != kNoClass && from_piece != kNoClass) {
    const unsigned to_width = machine.registers.width(to_piece);
    const unsigned from_width = machine.registers.width(from_piece);
    const unsigned pieces = function.units(to).size() / to_width;
    if (pieces * from_width == function.units(from).size()) {
      for (unsigned i = 0; i < pieces; ++i) {
        const Register target = function.part_of(to, i * to_width, to_piece);
        const Register source = function.part_of(from, i * from_width, from_piece);
        append_copy(function, output, target, source, place);
      }
      return;
    }
  }
  output.push_back(make_copy(to, from, place));
}

Instruction make_stack_access(const Machine& machine, OperationIndex operation, Register reg,
                              const std::array<int64_t, kMaxImmediates>& immediates,
                              ir::Place place) {
  Instruction access{.operation = operation, .immediates = immediates, .place = place};
  (operation == kSpill ? access.operands : access.results).push_back(reg);
  if (machine.stack_pointer != kNoRegister) access.operands.push_back(machine.stack_pointer);
  return access;
}

UnitSet clobbers_of(const Function& function, const Instruction& call) {
  if (call.callee) return call.callee->clobbers;
  const Machine& machine = function.machine;
  UnitSet kept;
  for (const Register reg : machine.callee_saved) machine.registers.insert(kept, reg);
  return machine.registers.allocatable() & ~kept;
}

Function::Function(const Machine& target)
    : machine(target), unit_count(target.registers.unit_count()) {}

Register Function::add_register(ClassIndex register_class) {
  const Register reg = kPhysicalRegisters + virtuals.size();
  const auto width = static_cast<uint8_t>(machine.registers.width(register_class));
  virtuals.push_back(
      {.register_class = register_class, .width = width, .whole = reg, .first_unit = unit_count});
  unit_count += width;
  return reg;
}

Register Function::part_of(Register reg, unsigned offset, ClassIndex register_class) {
  const RegisterFile& file = machine.registers;
  const auto width = static_cast<uint8_t>(file.width(register_class));
  if (is_physical(reg)) return file.part(reg, offset, width);
  offset += (*this)[reg].offset;
  const Register owner = (*this)[reg].whole;
  for (Register known = owner; known != kNoRegister; known = (*this)[known].next_part) {
    VirtualRegister& part = (*this)[known];
    if (part.offset != offset || part.width != width) continue;
    // It must suit every instruction that names it.
    if (known != owner && (file.supersets(register_class) >> part.register_class & 1) != 0) {
      part.register_class = register_class;
    }
    return known;
  }
  const Register added = kPhysicalRegisters + virtuals.size();
  const VirtualRegister part{.register_class = register_class,
                             .width = width,
                             .offset = static_cast<uint8_t>(offset),
                             .whole = owner,
                             .first_unit = (*this)[owner].first_unit + offset,
                             .next_part = std::exchange((*this)[owner].next_part, added)};
  virtuals.push_back(part);
  return added;
}

Register Function::example(Register reg) const {
  if (is_physical(reg)) return reg;
  const VirtualRegister& facts = (*this)[reg];
  const Register first = machine.classes[class_of(facts.whole)].members[0];
  return machine.registers.part(first, facts.offset, facts.width);
}

uint32_t Function::add_access(const Access& access) {
  accesses.push_back(access);
  return accesses.size() - 1;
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

std::vector<NaturalLoop> find_loops(const Function& function, const Predecessors& predecessors) {
  constexpr uint32_t kNone = ~uint32_t{0};
  const std::vector<BlockIndex> order = reverse_postorder(function);
  std::vector<uint32_t> ranks(function.blocks.size(), kNone);
  for (size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  std::vector<BlockIndex> seen_from(function.blocks.size(), kNone);
  std::vector<NaturalLoop> loops;
  for (size_t rank = order.size(); rank-- > 0;) {
    const BlockIndex header = order[rank];
    const auto is_later = [&](BlockIndex block) { return ranks[block] >= rank; };
    if (std::none_of(predecessors[header].begin(), predecessors[header].end(), is_later)) continue;
    NaturalLoop loop{header, {header}};
    seen_from[header] = header;
    bool has_side_entrance = false;
    for (size_t next = 0; next < loop.blocks.size() && !has_side_entrance; ++next) {
      for (const BlockIndex block : predecessors[loop.blocks[next]]) {
        if (!is_later(block)) {
          has_side_entrance |= next != 0;
        } else if (std::exchange(seen_from[block], header) != header) {
          loop.blocks.push_back(block);
        }
      }
    }
    if (has_side_entrance) continue;
    std::sort(loop.blocks.begin(), loop.blocks.end());
    loops.push_back(std::move(loop));
  }
  return loops;
}

}  // namespace heddle::codegen
