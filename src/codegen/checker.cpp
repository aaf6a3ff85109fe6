#include "codegen/checker.h"

#include <algorithm>
#include <iterator>

namespace heddle::codegen {
namespace {

struct Holding {
  /// A physical unit, or `kMaxUnits` plus an offset into the spill area.
  uint32_t location;
  Unit name;

  auto operator<=>(const Holding&) const = default;
};

/// Sorted at the edges of blocks.
using State = std::vector<Holding>;

bool holds(const State& state, Holding holding) {
  return std::find(state.begin(), state.end(), holding) != state.end();
}

void normalize(State& state) {
  std::sort(state.begin(), state.end());
  state.erase(std::unique(state.begin(), state.end()), state.end());
}

class Checker {
 public:
  Checker(const Function& function, const Allocation& allocation)
      : function_(function), file_(function.machine.registers), allocation_(allocation) {}

  Status run() {
    std::vector<std::optional<State>> entries(function_.blocks.size());
    entries[0].emplace();
    for (const Register name : function_.names) {
      if (!is_physical(name) || !is_followed(name)) continue;
      for (const Unit unit : file_.units(name)) entries[0]->push_back({unit, unit});
    }
    normalize(*entries[0]);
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
    normalize(state);
    return {};
  }

  /// Registers such as the stack pointer are not the allocator's to get wrong.
  bool is_followed(Register reg) const {
    const ClassIndex index = function_.class_of(reg);
    return index != kNoClass && (allocation_.classes >> index & 1) != 0;
  }

  /// The name of an instruction's register, counting its results first; or kNoRegister.
  Register name_of(const Instruction& instruction, size_t index) const {
    return instruction.names == 0 ? kNoRegister : function_.names[instruction.names + index];
  }

  /// For each unit of `reg`.
  SmallVector<uint32_t, kMaxWidth> locations_of(Register reg) const {
    SmallVector<uint32_t, kMaxWidth> locations;
    const Register location = allocation_.location_of(function_, reg);
    if (is_physical(location)) {
      for (const Unit unit : file_.units(location)) locations.push_back(unit);
    } else if (location != kNoRegister) {
      const VirtualRegister& facts = function_[reg];
      const uint32_t step = function_.machine.classes[facts.register_class].bytes / facts.width;
      for (unsigned i = 0; i < facts.width; ++i) {
        locations.push_back(kMaxUnits + location - kPhysicalRegisters + i * step);
      }
    }
    return locations;
  }

  bool overlap(Register left, Register right) const {
    const auto own = locations_of(left);
    const auto other = locations_of(right);
    return std::find_first_of(own.begin(), own.end(), other.begin(), other.end()) != own.end();
  }

  bool lies_well(const Instruction& instruction, Register reg, ClassSet allowed) const {
    if (is_physical(reg) || !is_followed(reg)) return true;
    const Register location = allocation_.location_of(function_, reg);
    const bool is_real = instruction.operation != kCopy && function_.makes_code(instruction);
    if (!is_physical(location)) return !is_real && location != kNoRegister;
    if (!file_.contains(function_.class_of(reg), location)) return false;
    if (!is_real || allowed == 0) return true;
    for (size_t index = 0; index < function_.machine.classes.size(); ++index) {
      if ((allowed >> index & 1) != 0 && file_.contains(index, location)) return true;
    }
    return false;
  }

  const char* find_broken_constraint(const Instruction& instruction) const {
    const Operation& operation = function_.operation(instruction);
    const Registers& results = instruction.results;
    const Registers& operands = instruction.operands;
    bool fits = true;
    for (size_t i = 0; i < results.size(); ++i) {
      fits &= lies_well(instruction, results[i], i < kMaxResults ? operation.results[i] : 0);
    }
    for (size_t i = 0; i < operands.size(); ++i) {
      fits &= lies_well(instruction, operands[i], i < kMaxOperands ? operation.operands[i] : 0);
    }
    if (!fits) return "has a register outside its class";
    for (size_t i = 0; i < results.size(); ++i) {
      const int tied = operation.tied_operand(i);
      if (tied >= 0 && locations_of(results[i]) != locations_of(operands[tied])) {
        return "does not overwrite its tied operand";
      }
      for (size_t j = 0; operation.is(kClobbersEarly) && j < operands.size(); ++j) {
        if (int(j) == tied || operation.fixed_operand(j) == results[i]) continue;
        if (is_followed(operands[j]) && overlap(results[i], operands[j])) {
          return "overwrites an operand too early";
        }
      }
    }
    return nullptr;
  }

  const char* find_fault(const Instruction& instruction, const State& state) const {
    if (const char* fault = find_broken_constraint(instruction)) return fault;
    if (instruction.names == 0) return nullptr;
    Registers registers = instruction.results;
    registers.append(instruction.operands);
    for (size_t i = 0; i < registers.size(); ++i) {
      const Register name = name_of(instruction, i);
      if (!is_followed(name) || instruction.operation == kCopy) continue;
      if (is_physical(name) && allocation_.location_of(function_, registers[i]) != name) {
        return "has lost a fixed register";
      }
      if (i < instruction.results.size()) continue;
      const auto locations = locations_of(registers[i]);
      for (size_t unit = 0; unit < locations.size(); ++unit) {
        if (!holds(state, {locations[unit], function_.units(name)[unit]})) {
          return "may read the wrong value";
        }
      }
    }
    return nullptr;
  }

  /// What the result of a copy holds. A copy of the wrong value is a fault only once it is read.
  State copied(const Instruction& copy, const State& state) const {
    State gained;
    const auto targets = locations_of(copy.results[0]);
    const auto sources = locations_of(copy.operands[0]);
    const Register name = name_of(copy, 0);
    const Register source_name = name_of(copy, 1);
    const auto is_right = [&](size_t unit) {
      return !is_followed(source_name) ||
             holds(state, {sources[unit], function_.units(source_name)[unit]});
    };
    for (size_t unit = 0; unit < targets.size(); ++unit) {
      bool is_named = name != kNoRegister;
      if (sources.size() == targets.size()) {
        for (const Holding& holding : state) {
          if (holding.location == sources[unit]) gained.push_back({targets[unit], holding.name});
        }
        is_named = is_named && is_right(unit);
      } else {
        for (size_t each = 0; each < sources.size(); ++each) is_named = is_named && is_right(each);
      }
      if (name == kNoRegister) continue;
      const Unit defined = function_.units(name)[unit];
      std::erase_if(gained, [&](Holding holding) {
        return holding.name == defined && holding.location == targets[unit];
      });
      if (is_named) gained.push_back({targets[unit], defined});
    }
    return gained;
  }

  void execute(const Instruction& instruction, State& state) const {
    if (instruction.operation == kCall) {
      const UnitSet clobbers = clobbers_of(function_, instruction);
      std::erase_if(state, [&](Holding holding) {
        return holding.location < kMaxUnits && clobbers[holding.location];
      });
    }
    for (size_t i = 0; i < instruction.results.size(); ++i) {
      if (!is_followed(instruction.results[i])) continue;
      const auto locations = locations_of(instruction.results[i]);
      const Register name = name_of(instruction, i);
      State gained;
      if (instruction.operation == kCopy) gained = copied(instruction, state);
      for (size_t unit = 0; unit < locations.size(); ++unit) {
        const Holding defined{locations[unit],
                              name == kNoRegister ? kNoRegister : function_.units(name)[unit]};
        std::erase_if(state, [&](Holding holding) {
          return holding.name == defined.name || holding.location == defined.location;
        });
        if (instruction.operation != kCopy && name != kNoRegister) gained.push_back(defined);
      }
      state.insert(state.end(), gained.begin(), gained.end());
    }
  }

  const Function& function_;
  const RegisterFile& file_;
  const Allocation& allocation_;
};

}  // namespace

Status check_allocation(const Function& function, const Allocation& allocation) {
  return Checker(function, allocation).run();
}

}  // namespace heddle::codegen
