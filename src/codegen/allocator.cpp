#include "codegen/allocator.h"

#include "codegen/interference.h"
#include "codegen/spiller.h"

namespace heddle::codegen {
namespace {

/// How many instructions away the use of a register still counts against using it again.
constexpr int kNearby = 24;
/// The price of a copy, and of saving one more register, against that of the nearest use.
constexpr float kCopyPrice = 4 * kNearby;
constexpr float kSavePrice = 2 * kNearby;

/// Where and how often the code mentions one register.
struct Usage {
  struct Position {
    const Block* block = nullptr;
    int index = 0;
  };
  struct Partner {
    Register reg;
    float weight;
  };

  Position first;
  Position last;
  float weight = 0;
  /// The other ends of its copies; and, with a negative weight, what it had better not share with.
  SmallVector<Partner, 2> partners;
};

/// The code after a pipelined loop runs during its epilogue, unless it needs the loop's registers.
void add_rivals(const Function& function, const Block& loop, std::vector<Usage>& usage) {
  const Block& exit = function.blocks[loop.successors[1]];
  const Block& next = function.blocks[exit.successors[0]];
  std::vector<Register> held;
  for (const Instruction& instruction : loop.instructions) {
    instruction.for_each_register([&](Register reg) { held.push_back(reg); });
  }
  std::sort(held.begin(), held.end());
  held.erase(std::unique(held.begin(), held.end()), held.end());
  int left = kNearby;
  for (const Instruction& instruction : next.instructions) {
    if (instruction.is_idle_copy()) continue;
    if (left-- == 0) return;
    for (const Register result : instruction.results) {
      for (const Register reg : held) {
        if (reg == result || function.classes[reg] != function.classes[result]) continue;
        usage[result].partners.push_back({reg, -exit.weight / 2});
        usage[reg].partners.push_back({result, -exit.weight / 2});
      }
    }
  }
}

std::vector<Usage> find_usage(const Function& function) {
  std::vector<Usage> usage(function.classes.size());
  for (const Block& block : function.blocks) {
    if (block.loop.stages > 1) add_rivals(function, block, usage);
    int index = 0;
    for (const Instruction& instruction : block.instructions) {
      instruction.for_each_register([&](Register reg) {
        if (!usage[reg].first.block) usage[reg].first = {&block, index};
        usage[reg].last = {&block, index};
        if (!instruction.is_idle_copy()) usage[reg].weight += block.weight;
      });
      ++index;
      if (instruction.operation != kCopy || instruction.is_idle_copy()) continue;
      usage[instruction.results[0]].partners.push_back({instruction.operands[0], block.weight});
      usage[instruction.operands[0]].partners.push_back({instruction.results[0], block.weight});
    }
  }
  return usage;
}

class Colouring {
 public:
  Colouring(const Function& function, const Liveness& liveness, const Spiller& spiller)
      : function_(function), graph_(function, liveness), usage_(find_usage(function)) {
    find_order(spiller);
  }

  /// Returns the registers that found no place.
  std::vector<Register> colour(bool spreads) {
    allocation_ = {std::vector<Register>(function_.classes.size(), kNoRegister)};
    for (Register reg = 0; reg < kPhysicalRegisters; ++reg) allocation_.locations[reg] = reg;
    unsaved_ = function_.is_entry ? RegisterSet() : function_.machine.callee_saved;
    std::vector<Register> failed;
    for (size_t i = order_.size(); i-- > 0;) {
      const Register reg = order_[i];
      allocation_.locations[reg] =
          function_.classes[reg] == kStackClass ? choose_slot(reg) : choose_register(reg, spreads);
      if (allocation_.locations[reg] == kNoRegister) failed.push_back(reg);
    }
    return failed;
  }

  Allocation take() { return std::move(allocation_); }

 private:
  /// Takes from the graph what is sure to find a register, or else what is cheapest to spill.
  /// Registers are then chosen in the reverse order.
  void find_order(const Spiller& spiller) {
    // How many more neighbours than free registers each has. Below 0 it is sure of one.
    std::vector<int> excess(function_.classes.size());
    std::vector<std::pair<float, Register>> candidates;
    for (Register reg = function_.classes.size(); reg-- > kPhysicalRegisters;) {
      if (!usage_[reg].first.block) continue;
      const size_t degree = graph_.neighbours[reg].size();
      excess[reg] = function_.classes[reg] == kStackClass ? -1 : int(degree) - count_allowed(reg);
      if (excess[reg] < 0) {
        order_.push_back(reg);
      } else {
        candidates.emplace_back(spiller.cost_factor(reg) * usage_[reg].weight / (degree + 1), reg);
      }
    }
    std::sort(candidates.begin(), candidates.end());
    size_t removed = 0;
    for (const auto& [cost, candidate] : candidates) {
      for (; removed < order_.size(); ++removed) {
        for (const Register neighbour : graph_.neighbours[order_[removed]]) {
          if (--excess[neighbour] == -1) order_.push_back(neighbour);
        }
      }
      if (excess[candidate] < 0) continue;
      excess[candidate] = -1;
      order_.push_back(candidate);
    }
  }

  std::span<const Register> members(Register reg) const {
    return function_.machine.classes[function_.classes[reg]].members;
  }

  int count_allowed(Register reg) const {
    if (graph_.forbidden[reg].none()) return members(reg).size();
    return std::count_if(members(reg).begin(), members(reg).end(),
                         [&](Register member) { return !graph_.forbidden[reg][member]; });
  }

  Register choose_slot(Register reg) {
    std::vector<bool> taken(allocation_.stack_slots + 1);
    for (const Register neighbour : graph_.neighbours[reg]) {
      const Register location = allocation_.locations[neighbour];
      if (location != kNoRegister) taken[location - kPhysicalRegisters] = true;
    }
    const uint32_t slot = std::find(taken.begin(), taken.end(), false) - taken.begin();
    allocation_.stack_slots = std::max(allocation_.stack_slots, slot + 1);
    return kPhysicalRegisters + slot;
  }

  Register choose_register(Register reg, bool spreads) {
    RegisterSet taken = graph_.forbidden[reg];
    for (const Register neighbour : graph_.neighbours[reg]) {
      if (is_physical(allocation_.locations[neighbour])) {
        taken.set(allocation_.locations[neighbour]);
      }
    }
    prices_.fill(0);
    for (const auto& [partner, weight] : usage_[reg].partners) {
      if (spreads || weight > 0) charge(partner, -kCopyPrice * weight);
    }
    if (spreads) {
      charge_nearby(usage_[reg].first, -1);
      charge_nearby(usage_[reg].last, 1);
    }
    Register best = kNoRegister;
    for (const Register member : members(reg)) {
      if (taken[member]) continue;
      if (unsaved_[member]) prices_[member] += kSavePrice;
      if (best == kNoRegister || prices_[member] < prices_[best]) best = member;
    }
    if (best != kNoRegister) unsaved_.reset(best);
    return best;
  }

  void charge(Register reg, float price) {
    if (is_physical(allocation_.locations[reg])) prices_[allocation_.locations[reg]] += price;
  }

  void charge_nearby(Usage::Position position, int direction) {
    const Block& block = *position.block;
    if (block.is_pipelined()) return;
    int closeness = kNearby;
    for (size_t index = position.index + direction;
         index < block.instructions.size() && closeness > 0; index += direction) {
      const Instruction& instruction = block.instructions[index];
      if (instruction.is_idle_copy()) continue;
      const float price = block.weight * closeness--;
      for (const Register reg : instruction.results) charge(reg, price);
      // A later read of another value says only that its write comes later too.
      if (direction > 0) continue;
      for (const Register reg : instruction.operands) charge(reg, price);
    }
  }

  const Function& function_;
  const Interference graph_;
  const std::vector<Usage> usage_;
  std::vector<Register> order_;
  Allocation allocation_;
  /// The callee-saved registers that nothing uses yet.
  RegisterSet unsaved_;
  std::array<float, kPhysicalRegisters> prices_{};
};

}  // namespace

Allocation allocate_registers(Function& function) {
  Spiller spiller(function);
  while (true) {
    const Liveness liveness(function);
    Colouring colouring(function, liveness, spiller);
    std::vector<Register> failed = colouring.colour(/*spreads=*/true);
    if (!failed.empty()) failed = colouring.colour(/*spreads=*/false);
    if (failed.empty()) return colouring.take();
    spiller.spill(failed, liveness);
  }
}

}  // namespace heddle::codegen
