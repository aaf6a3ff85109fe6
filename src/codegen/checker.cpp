#include "codegen/checker.h"

#include <iterator>

namespace heddle::codegen {
namespace {

struct Holding {
  Register location;
  Register name;

  auto operator<=>(const Holding&) const = default;
};

/// Sorted at the edges of blocks.
using State = std::vector<Holding>;

bool holds(const State& state, Holding holding) {
  return std::find(state.begin(), state.end(), holding) != state.end();
}

class Checker {
 public:
  Checker(const Function& function, const Allocation& allocation)
      : function_(function), locations_(allocation.locations) {}

  Status run() {
    std::vector<std::optional<State>> entries(function_.blocks.size());
    entries[0].emplace();
    for (const Instruction& instruction : function_.blocks[0].instructions) {
      for (const Register name : instruction.names) {
        if (is_physical(name)) entries[0]->push_back({name, name});
      }
    }
    // States only shrink, so a read that fails on the way also fails at the fixed point.
    const std::vector<BlockIndex> order = reverse_postorder(function_);
    std::vector<bool> is_stale(function_.blocks.size(), true);
    for (bool changed = true; std::exchange(changed, false);) {
      for (const BlockIndex block : order) {
        if (!is_stale[block]) continue;
        is_stale[block] = false;
        State state = *entries[block];
        HEDDLE_TRY(run_block(block, state));
        for (const BlockIndex successor : function_.blocks[block].successors) {
          if (meet(entries[successor], state)) is_stale[successor] = changed = true;
        }
      }
    }
    return {};
  }

 private:
  static bool meet(std::optional<State>& entry, const State& arriving) {
    if (!entry) {
      entry = arriving;
      return true;
    }
    State common;
    std::set_intersection(entry->begin(), entry->end(), arriving.begin(), arriving.end(),
                          std::back_inserter(common));
    return std::exchange(*entry, common).size() != common.size();
  }

  Status run_block(BlockIndex block, State& state) const {
    size_t position = 0;
    for (const Instruction& instruction : function_.blocks[block].instructions) {
      if (const char* fault = find_fault(instruction, state)) {
        return Error("instruction {} of block {} {}", position, block, fault);
      }
      execute(instruction, state);
      ++position;
    }
    std::sort(state.begin(), state.end());
    state.erase(std::unique(state.begin(), state.end()), state.end());
    return {};
  }

  const char* find_fault(const Instruction& instruction, const State& state) const {
    bool fits = true;
    instruction.for_each_register([&](Register reg) {
      const Register location = locations_[reg];
      fits &= is_physical(location) ? function_.classes[location] == function_.classes[reg]
                                    : instruction.operation == kCopy && location != kNoRegister;
    });
    if (!fits) return "has a register outside its class";
    if (const auto tie = function_.operation(instruction).tie;
        tie && locations_[instruction.results[tie->result]] !=
                   locations_[instruction.operands[tie->operand]]) {
      return "does not overwrite its tied operand";
    }
    if (instruction.names.empty()) return nullptr;
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      const Holding wanted{locations_[instruction.operands[i]],
                           instruction.names[instruction.results.size() + i]};
      if (is_reserved(wanted.name)) continue;
      if (is_physical(wanted.name) && wanted.location != wanted.name) {
        return "has lost a fixed register";
      }
      if (instruction.operation != kCopy && !holds(state, wanted)) {
        return "may read the wrong value";
      }
    }
    return nullptr;
  }

  void execute(const Instruction& instruction, State& state) const {
    if (instruction.callee) {
      std::erase_if(state, [&](Holding holding) {
        return is_physical(holding.location) && instruction.callee->clobbers[holding.location];
      });
    }
    for (size_t i = 0; i < instruction.results.size(); ++i) {
      const Register location = locations_[instruction.results[i]];
      const Register name = instruction.names.empty() ? kNoRegister : instruction.names[i];
      const Register source =
          instruction.operation == kCopy ? locations_[instruction.operands[0]] : kNoRegister;
      // A copy of the wrong value is a fault only once something reads it.
      const bool is_named = name != kNoRegister &&
                            (source == kNoRegister || holds(state, {source, instruction.names[1]}));
      std::erase_if(state, [&](Holding holding) {
        return holding.name == name || (holding.location == location && location != source);
      });
      for (size_t held = source == location ? 0 : state.size(); held-- > 0;) {
        if (state[held].location == source) state.push_back({location, state[held].name});
      }
      if (is_named) state.push_back({location, name});
    }
  }

  /// The stack pointer and the return address are not the allocator's to get wrong.
  bool is_reserved(Register name) const {
    return name == function_.machine.stack_pointer || name == function_.machine.return_address;
  }

  const Function& function_;
  const std::vector<Register>& locations_;
};

}  // namespace

Status check_allocation(const Function& function, const Allocation& allocation) {
  return Checker(function, allocation).run();
}

}  // namespace heddle::codegen
