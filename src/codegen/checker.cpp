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

/// At the edge of a block. Sorted.
using State = std::vector<Holding>;

void normalize(State& state) {
  std::sort(state.begin(), state.end());
  state.erase(std::unique(state.begin(), state.end()), state.end());
}

/// The state within a block. Defining a name starts a new version of it, which takes it from every
/// location at once.
class Contents {
 public:
  Contents(size_t locations, size_t names) : entries_(locations), versions_(names) {}

  void load(const State& state) {
    for (const Holding holding : state) add(holding);
  }

  /// Leaves nothing behind.
  State unload() {
    State state;
    for (const uint32_t location : std::exchange(filled_, {})) {
      for (const Unit name : names_at(location)) state.push_back({location, name});
      clear(location);
    }
    normalize(state);
    return state;
  }

  bool holds(Holding holding) const {
    const std::vector<Entry>& entries = entries_[holding.location];
    return std::find(entries.rbegin(), entries.rend(),
                     Entry(holding.name, versions_[holding.name])) != entries.rend();
  }

  std::vector<Unit> names_at(uint32_t location) const {
    std::vector<Unit> names;
    for (const auto& [name, version] : entries_[location]) {
      if (version == versions_[name]) names.push_back(name);
    }
    return names;
  }

  void add(Holding holding) {
    if (entries_[holding.location].empty()) filled_.push_back(holding.location);
    entries_[holding.location].emplace_back(holding.name, versions_[holding.name]);
  }
  void clear(uint32_t location) { entries_[location].clear(); }
  void forget(Unit name) { ++versions_[name]; }

 private:
  using Entry = std::pair<Unit, uint32_t>;

  std::vector<std::vector<Entry>> entries_;
  std::vector<uint32_t> versions_;
  std::vector<uint32_t> filled_;
};

class Checker {
 public:
  Checker(const Function& function, const Allocation& allocation)
      : function_(function),
        file_(function.machine.registers),
        allocation_(allocation),
        contents_(kMaxUnits + allocation.spill_bytes, function.unit_count) {}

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

  Status run_block(BlockIndex block, State& state) {
    contents_.load(state);
    size_t position = 0;
    for (const Instruction& instruction : function_.blocks[block].instructions) {
      if (const char* fault = find_fault(instruction)) {
        return Error("instruction {} of block {} {}", position, block, fault);
      }
      if (instruction.operation == kCopy) {
        execute_copy(instruction);
      } else {
        execute(instruction);
      }
      ++position;
    }
    state = contents_.unload();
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
    if (!is_physical(location)) {
      const uint64_t bytes = function_.machine.classes[function_.class_of(reg)].bytes;
      return !is_real && location - kPhysicalRegisters + bytes <= allocation_.spill_bytes;
    }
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

  const char* find_fault(const Instruction& instruction) const {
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
        if (!contents_.holds({locations[unit], function_.units(name)[unit]})) {
          return "may read the wrong value";
        }
      }
    }
    return nullptr;
  }

  /// A copy of the wrong value is a fault only once something reads it.
  void execute_copy(const Instruction& copy) {
    if (!is_followed(copy.results[0])) return;
    const auto targets = locations_of(copy.results[0]);
    const auto sources = locations_of(copy.operands[0]);
    const Register name = name_of(copy, 0);
    const Register source_name = name_of(copy, 1);
    const bool is_traced = name != kNoRegister && is_followed(source_name);
    const bool is_unit_by_unit = sources.size() == targets.size();
    SmallVector<bool, kMaxWidth> is_right;
    for (size_t unit = 0; unit < sources.size(); ++unit) {
      is_right.push_back(!is_traced ||
                         contents_.holds({sources[unit], function_.units(source_name)[unit]}));
    }

    State carried;
    SmallVector<uint32_t, kMaxWidth> changed;
    for (size_t unit = 0; unit < targets.size(); ++unit) {
      if (is_unit_by_unit && sources[unit] == targets[unit]) continue;
      // To write what a location holds already changes nothing there.
      bool is_news = true;
      for (const Unit held :
           is_unit_by_unit ? contents_.names_at(sources[unit]) : std::vector<Unit>()) {
        const bool is_there = contents_.holds({targets[unit], held});
        if (!is_there) carried.push_back({targets[unit], held});
        is_news &= !is_there;
      }
      if (is_news) changed.push_back(targets[unit]);
    }
    for (const uint32_t location : changed) contents_.clear(location);
    contents_.load(carried);
    const bool is_all_right = std::count(is_right.begin(), is_right.end(), false) == 0;
    for (size_t unit = 0; name != kNoRegister && unit < targets.size(); ++unit) {
      const Unit defined = function_.units(name)[unit];
      contents_.forget(defined);
      if (is_unit_by_unit ? is_right[unit] : is_all_right) contents_.add({targets[unit], defined});
    }
  }

  void execute(const Instruction& instruction) {
    if (instruction.operation == kCall) {
      const UnitSet clobbers = clobbers_of(function_, instruction);
      for (Unit unit = 0; unit < file_.unit_count(); ++unit) {
        if (clobbers[unit]) contents_.clear(unit);
      }
    }
    for (size_t i = 0; i < instruction.results.size(); ++i) {
      if (!is_followed(instruction.results[i])) continue;
      const auto locations = locations_of(instruction.results[i]);
      const Register name = name_of(instruction, i);
      for (size_t unit = 0; unit < locations.size(); ++unit) {
        contents_.clear(locations[unit]);
        if (name == kNoRegister) continue;
        contents_.forget(function_.units(name)[unit]);
        contents_.add({locations[unit], function_.units(name)[unit]});
      }
    }
  }

  const Function& function_;
  const RegisterFile& file_;
  const Allocation& allocation_;
  Contents contents_;
};

}  // namespace

Status check_allocation(const Function& function, const Allocation& allocation) {
  return Checker(function, allocation).run();
}

}  // namespace heddle::codegen
