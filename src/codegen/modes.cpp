#include "codegen/modes.h"

#include <algorithm>
#include <utility>

namespace heddle::codegen {
namespace {

/// What is known of a mode, where it is not a value.
constexpr int64_t kUnreached = -1;
constexpr int64_t kVaries = -2;

int64_t meet(int64_t left, int64_t right) {
  if (left == kUnreached || right == kUnreached) return left == kUnreached ? right : left;
  return left == right ? left : kVaries;
}

/// What `instruction` leaves in `mode`, if it changes it.
std::optional<int64_t> setting_of(const Instruction& instruction, Register mode) {
  const Registers& results = instruction.results;
  if (instruction.operation == kCall) return kVaries;
  if (std::find(results.begin(), results.end(), mode) == results.end()) return std::nullopt;
  return instruction.operation == kConstant ? instruction.immediates[0] : kVaries;
}

class ModeSettler {
 public:
  explicit ModeSettler(Function& function)
      : function_(function),
        predecessors_(find_predecessors(function)),
        order_(reverse_postorder(function)),
        loops_(find_loops(function, predecessors_)) {}

  void settle(Register mode) {
    hoist(mode);
    std::vector<int64_t> entries(function_.blocks.size(), kUnreached);
    entries[0] = kVaries;
    for (bool changed = true; std::exchange(changed, false);) {
      for (const BlockIndex block : order_) {
        int64_t value = entries[block];
        for (const Instruction& instruction : function_.blocks[block].instructions) {
          value = setting_of(instruction, mode).value_or(value);
        }
        for (const BlockIndex successor : function_.blocks[block].successors) {
          const int64_t met = meet(entries[successor], value);
          changed |= std::exchange(entries[successor], met) != met;
        }
      }
    }
    for (const BlockIndex block : order_) {
      int64_t value = entries[block];
      std::vector<Instruction>& instructions = function_.blocks[block].instructions;
      auto kept = instructions.begin();
      for (Instruction& instruction : instructions) {
        const std::optional<int64_t> setting = setting_of(instruction, mode);
        if (setting == value && value != kVaries) continue;
        value = setting.value_or(value);
        if (&*kept != &instruction) *kept = std::move(instruction);
        ++kept;
      }
      instructions.erase(kept, instructions.end());
    }
  }

 private:
  /// The setting stays in the loop as well, so this is right even where it does not help.
  void hoist(Register mode) {
    for (const NaturalLoop& loop : loops_) {
      int64_t wanted = kUnreached;
      for (const BlockIndex block : loop.blocks) {
        for (const Instruction& instruction : function_.blocks[block].instructions) {
          wanted = meet(wanted, setting_of(instruction, mode).value_or(kUnreached));
        }
      }
      if (wanted < 0) continue;
      for (const BlockIndex outside : predecessors_[loop.header]) {
        if (loop.contains(outside)) continue;
        Block& block = function_.blocks[outside];
        block.insert_before_end({kConstant, {mode}, {}, {wanted}, block.instructions.back().place});
      }
    }
  }

  Function& function_;
  const Predecessors predecessors_;
  const std::vector<BlockIndex> order_;
  const std::vector<NaturalLoop> loops_;
};

}  // namespace

void settle_modes(Function& function) {
  const Machine& machine = function.machine;
  if (machine.modes.empty()) return;
  std::vector<Register> used;
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.operation != kConstant) continue;
      const Register reg = instruction.results[0];
      if (!is_physical(reg) || !machine.find_mode(reg)) continue;
      if (std::find(used.begin(), used.end(), reg) == used.end()) used.push_back(reg);
    }
  }
  if (used.empty()) return;
  ModeSettler settler(function);
  for (const Register mode : used) settler.settle(mode);
}

}  // namespace heddle::codegen
