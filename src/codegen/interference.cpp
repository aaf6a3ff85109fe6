#include "codegen/interference.h"

#include <numeric>

namespace heddle::codegen {
namespace {

/// A set of registers that takes constant time to change or clear.
class LiveSet {
 public:
  explicit LiveSet(size_t registers) : positions_(registers) {}

  const std::vector<Register>& members() const { return members_; }
  void clear() { members_.clear(); }

  void add(Register reg) {
    if (contains(reg)) return;
    positions_[reg] = members_.size();
    members_.push_back(reg);
  }

  void remove(Register reg) {
    if (!contains(reg)) return;
    positions_[members_.back()] = positions_[reg];
    members_[positions_[reg]] = members_.back();
    members_.pop_back();
  }

 private:
  bool contains(Register reg) const {
    return positions_[reg] < members_.size() && members_[positions_[reg]] == reg;
  }

  std::vector<Register> members_;
  std::vector<uint32_t> positions_;
};

void add_edge(Interference& graph, const Function& function, Register left, Register right) {
  if (left == right || function.classes[left] != function.classes[right]) return;
  if (left > right) std::swap(left, right);
  if (is_physical(left)) {
    graph.forbidden[right].set(left);
  } else {
    graph.neighbours[left].push_back(right);
    graph.neighbours[right].push_back(left);
  }
}

bool overlap(const Occupancy& left, const Occupancy& right, int interval) {
  const int ahead = ((right.first - left.first) % interval + interval) % interval;
  return ahead < left.cycles || interval - ahead < right.cycles;
}

class Coalescer {
 public:
  explicit Coalescer(Function& function)
      : function_(function),
        liveness_(function),
        graph_(function, liveness_),
        leaders_(function.classes.size()),
        crosses_blocks_(function.classes.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
      for (const Register reg : liveness_.live_in(block)) crosses_blocks_[reg] = true;
    }
  }

  void run() {
    std::vector<const Block*> blocks;
    for (const Block& block : function_.blocks) blocks.push_back(&block);
    std::stable_sort(blocks.begin(), blocks.end(), [](const Block* left, const Block* right) {
      return left->weight > right->weight;
    });
    for (const Block* block : blocks) {
      for (const Instruction& copy : block->instructions) {
        if (copy.operation == kCopy) try_merge(leader(copy.results[0]), leader(copy.operands[0]));
      }
    }
    for (Block& block : function_.blocks) {
      for (Instruction& instruction : block.instructions) {
        instruction.for_each_register([&](Register& reg) { reg = leader(reg); });
      }
    }
  }

 private:
  Register leader(Register reg) {
    while (leaders_[reg] != reg) reg = leaders_[reg] = leaders_[leaders_[reg]];
    return reg;
  }

  void try_merge(Register kept, Register lost) {
    if (kept == lost || function_.classes[kept] != function_.classes[lost]) return;
    if (is_physical(lost)) std::swap(kept, lost);
    if (is_physical(lost)) return;
    if (is_physical(kept)) return try_merge_physical(kept, lost);

    if (graph_.neighbours[kept].size() < graph_.neighbours[lost].size()) std::swap(kept, lost);
    std::vector<Register>& moved = graph_.neighbours[lost];
    for (const Register neighbour : moved) {
      if (leader(neighbour) == kept) return;
    }
    leaders_[lost] = kept;
    graph_.neighbours[kept].insert(graph_.neighbours[kept].end(), moved.begin(), moved.end());
    graph_.forbidden[kept] |= graph_.forbidden[lost];
    if (crosses_blocks_[lost]) crosses_blocks_[kept] = true;
  }

  /// What lies in a physical register can never be spilled, so only short lives may.
  void try_merge_physical(Register physical, Register reg) {
    if (crosses_blocks_[reg] || graph_.forbidden[reg][physical]) return;
    leaders_[reg] = physical;
    for (const Register neighbour : graph_.neighbours[reg]) {
      graph_.forbidden[leader(neighbour)].set(physical);
    }
  }

  Function& function_;
  const Liveness liveness_;
  Interference graph_;
  std::vector<Register> leaders_;
  std::vector<bool> crosses_blocks_;
};

}  // namespace

Interference::Interference(const Function& function, const Liveness& liveness)
    : neighbours(function.classes.size()), forbidden(function.classes.size()) {
  LiveSet live(function.classes.size());
  for (BlockIndex index = 0; index < function.blocks.size(); ++index) {
    const Block& block = function.blocks[index];
    live.clear();
    for (const Register reg : liveness.live_out(index)) live.add(reg);
    for (size_t position = block.instructions.size(); position-- > 0;) {
      const Instruction& instruction = block.instructions[position];
      if (instruction.is_idle_copy()) continue;
      const Register copied =
          instruction.operation == kCopy ? instruction.operands[0] : kNoRegister;
      for (const Register result : instruction.results) live.add(result);
      for (const Register result : instruction.results) {
        for (const Register other : live.members()) {
          if (other != copied) add_edge(*this, function, result, other);
        }
      }
      for (const Register result : instruction.results) live.remove(result);
      if (instruction.callee) {
        for (const Register reg : live.members()) forbidden[reg] |= instruction.callee->clobbers;
      }
      for (const Register operand : instruction.operands) live.add(operand);
    }

    if (!block.is_pipelined()) continue;
    const std::vector<Occupancy> held = find_occupancy(
        block, [&](Register reg) { return is_physical(reg) || liveness.crosses_edge(index, reg); });
    for (size_t i = 0; i < held.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (!overlap(held[i], held[j], block.loop.interval)) continue;
        add_edge(*this, function, held[i].reg, held[j].reg);
      }
    }
  }

  std::vector<Register> last_seen_by(neighbours.size(), kNoRegister);
  for (Register reg = kPhysicalRegisters; reg < neighbours.size(); ++reg) {
    std::erase_if(neighbours[reg],
                  [&](Register other) { return std::exchange(last_seen_by[other], reg) == reg; });
  }
}

std::vector<Occupancy> find_occupancy(const Block& loop,
                                      const std::function<bool(Register)>& is_shared) {
  std::vector<std::pair<Register, int>> moments;
  for (const Instruction& instruction : loop.instructions) {
    if (!instruction.variant) continue;
    for (size_t i = 0; i < instruction.results.size(); ++i) {
      moments.emplace_back(instruction.results[i],
                           instruction.cycle + instruction.variant->write_cycle(i) + 1);
    }
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      moments.emplace_back(instruction.operands[i],
                           instruction.cycle + instruction.variant->read_cycle(i));
    }
  }
  std::sort(moments.begin(), moments.end());

  std::vector<Occupancy> held;
  const int interval = loop.loop.interval;
  for (const auto& [reg, cycle] : moments) {
    if (held.empty() || held.back().reg != reg) {
      held.push_back({reg, cycle, is_shared(reg) ? interval : 1});
    }
    held.back().cycles = std::clamp(cycle - held.back().first + 1, held.back().cycles, interval);
  }
  return held;
}

void coalesce(Function& function) { Coalescer(function).run(); }

}  // namespace heddle::codegen
