#include "codegen/live_ranges.h"

#include <algorithm>
#include <tuple>

namespace heddle::codegen {
namespace {

class RangeBuilder {
 public:
  RangeBuilder(const Function& function, const Liveness& liveness, std::vector<LiveRange>& ranges)
      : function_(function), liveness_(liveness), ranges_(ranges), origins_(ranges.size()) {
    for (const Unit unit : liveness.live_in(0)) ++origins_[unit].definitions;
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        for (const Register reg : instruction.results) {
          for (const Unit unit : function.units(reg)) ++origins_[unit].definitions;
        }
      }
    }
  }

  uint32_t position() const { return position_; }

  void add_block(BlockIndex index) {
    const Block& block = function_.blocks[index];
    for (const Unit unit : liveness_.live_in(index)) {
      const Origin& origin = origins_[unit];
      open(unit, position_, origin.definitions == 1 && origin.value ? origin.value : ++values_);
    }
    for (const Instruction& instruction : block.instructions) {
      if (!instruction.is_idle_copy()) add_instruction(instruction);
      position_ += 2;
    }
    const uint32_t steady_state = position_;
    position_ += block.loop.interval;
    for (const Unit unit : liveness_.live_out(index)) ranges_[unit].back().end = position_;
    if (block.is_pipelined()) add_steady_state(index, steady_state);
  }

 private:
  /// A unit with one definition has the same value wherever it is live.
  struct Origin {
    uint32_t definitions = 0;
    uint32_t value = 0;
  };

  void open(Unit unit, uint32_t begin, uint32_t value) {
    LiveRange& range = ranges_[unit];
    if (!range.empty() && range.back().begin == begin) range.pop_back();
    if (!range.empty()) range.back().end = std::min(range.back().end, begin);
    range.push_back({begin, begin + 1, value});
  }

  void add_instruction(const Instruction& instruction) {
    const Operation& operation = function_.operation(instruction);
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      if (!liveness_.follows(function_, instruction.operands[i])) continue;
      const bool lasts = operation.is(kClobbersEarly) && operation.tied_result(i) < 0;
      for (const Unit unit : function_.units(instruction.operands[i])) {
        uint32_t& end = ranges_[unit].back().end;
        end = std::max(end, position_ + (lasts ? 2 : 1));
      }
    }
    if (instruction.operation == kCall) {
      const RegisterFile& file = function_.machine.registers;
      const UnitSet clobbers = clobbers_of(function_, instruction) & file.allocatable();
      for (Unit unit = 0; unit < file.unit_count(); ++unit) {
        if (clobbers[unit]) open(unit, position_ + 1, ++values_);
      }
    }
    for (const Register reg : instruction.results) {
      if (!liveness_.follows(function_, reg)) continue;
      const Units units = function_.units(reg);
      const bool keeps_value = keeps_bits(instruction);
      std::array<uint32_t, kMaxWidth> values;
      for (unsigned i = 0; i < units.size(); ++i) {
        values[i] = keeps_value ? ranges_[function_.units(instruction.operands[0])[i]].back().value
                                : ++values_;
      }
      for (unsigned i = 0; i < units.size(); ++i) {
        open(units[i], position_ + 1, origins_[units[i]].value = values[i]);
      }
    }
  }

  /// A copy to another kind of register, or to a smaller value, may lose some.
  bool keeps_bits(const Instruction& instruction) const {
    if (instruction.operation != kCopy) return false;
    const Register to = instruction.results[0];
    const Register from = instruction.operands[0];
    const ClassIndex left = function_.class_of(to);
    const ClassIndex right = function_.class_of(from);
    const Machine& machine = function_.machine;
    return left != kNoClass && right != kNoClass && machine.registers.share_units(left, right) &&
           function_.units(to).size() == function_.units(from).size() &&
           (is_physical(to) || is_physical(from) ||
            machine.classes[left].bytes == machine.classes[right].bytes);
  }

  void add_steady_state(BlockIndex index, uint32_t start) {
    const Block& loop = function_.blocks[index];
    const uint32_t interval = loop.loop.interval;
    for (const Occupancy& held : find_occupancy(function_, loop, liveness_.live_out(index))) {
      LiveRange& range = ranges_[held.unit];
      if (range.back().end > start) continue;
      const uint32_t first = held.first % interval;
      const uint32_t end = first + held.cycles;
      if (end > interval) range.push_back({start, start + end - interval, ++values_});
      range.push_back({start + first, start + std::min(end, interval), ++values_});
    }
  }

  const Function& function_;
  const Liveness& liveness_;
  std::vector<LiveRange>& ranges_;
  std::vector<Origin> origins_;
  uint32_t position_ = 0;
  uint32_t values_ = 0;
};

}  // namespace

LiveRanges::LiveRanges(const Function& function, const Liveness& liveness)
    : ranges(function.unit_count) {
  RangeBuilder builder(function, liveness, ranges);
  block_starts.reserve(function.blocks.size() + 1);
  for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
    block_starts.push_back(builder.position());
    builder.add_block(block);
  }
  block_starts.push_back(builder.position());
}

std::vector<Occupancy> find_occupancy(const Function& function, const Block& loop,
                                      std::span<const Unit> live_out) {
  std::vector<std::tuple<Unit, int, Register>> moments;
  const auto add = [&](Register reg, int cycle) {
    for (const Unit unit : function.units(reg)) moments.emplace_back(unit, cycle, reg);
  };
  for (const Instruction& instruction : loop.instructions) {
    const Variant* variant = instruction.variant;
    if (!variant) continue;
    for (size_t i = 0; i < instruction.results.size(); ++i) {
      const int landing = instruction.cycle + variant->write_cycle(i);
      add(instruction.results[i], landing + 1);
      if (variant->write(i).bypass != 0) add(instruction.results[i], landing);
    }
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      add(instruction.operands[i], instruction.cycle + variant->read_cycle(i));
    }
  }
  std::sort(moments.begin(), moments.end());

  std::vector<Occupancy> held;
  const int interval = loop.loop.interval;
  for (const auto& [unit, cycle, reg] : moments) {
    if (held.empty() || held.back().unit != unit) {
      const bool is_shared =
          is_physical(reg) || std::binary_search(live_out.begin(), live_out.end(), unit);
      held.push_back({unit, reg, cycle, is_shared ? interval : 1});
    }
    held.back().cycles = std::clamp(cycle - held.back().first + 1, held.back().cycles, interval);
  }
  return held;
}

}  // namespace heddle::codegen
