#include "target/amdgpu/expansion.h"

#include <algorithm>

#include "target/amdgpu/machine.h"

namespace heddle::amdgpu {
namespace {

using codegen::BlockIndex;
using enum Opcode;

constexpr Operand kVccLow{Operand::kVcc};
constexpr Operand kExecLow{Operand::kExec};
constexpr uint32_t kWordBytes = 4;

class Expander {
 public:
  Expander(const codegen::Function& function, std::span<const BlockIndex> order,
           const GlobalOffsets& globals, Kernel& kernel)
      : function_(function),
        order_(order),
        globals_(globals),
        kernel_(kernel),
        positions_(function.blocks.size()) {}

  void run() {
    count_registers();
    first_spill_register_ = kernel_.vector_registers;
    kernel_.code.resize(order_.size());
    for (size_t position = 0; position < order_.size(); ++position) {
      positions_[order_[position]] = position;
      output_ = &kernel_.code[position];
      const auto& instructions = function_.blocks[order_[position]].instructions;
      output_->reserve(instructions.size() + 1);
      for (const codegen::Instruction& each :
           std::span(instructions).first(instructions.size() - 1)) {
        if (function_.makes_code(each)) expand(each);
      }
    }
    find_destinations();
    for (size_t position = order_.size(), next = position; position-- > 0;) {
      if (destinations_[position] != position && position != 0) continue;
      output_ = &kernel_.code[position];
      end_block(function_.blocks[order_[position]], next);
      next = position;
    }
  }

 private:
  void count_registers() {
    // The hardware fills s0 to s2 and v0.
    kernel_.scalar_registers = 3;
    kernel_.vector_registers = 1;
    for (const BlockIndex block : order_) {
      for (const codegen::Instruction& instruction : function_.blocks[block].instructions) {
        instruction.for_each_register([&](codegen::Register reg) {
          const Operand first = operand_of(reg);
          if (reg == kVcc || reg == kExec) return;
          uint32_t& count = first.is_vector() ? kernel_.vector_registers : kernel_.scalar_registers;
          count = std::max(count, first.code % Operand::kFirstVector + function_.units(reg).size());
        });
      }
    }
  }

  /// A branch to a block that would only jump goes where that leads.
  void find_destinations() {
    destinations_.resize(order_.size());
    for (size_t position = 0; position < order_.size(); ++position)
      destinations_[position] = position;
    for (size_t position = order_.size(); position-- > 0;) {
      const codegen::Block& block = function_.blocks[order_[position]];
      if (!kernel_.code[position].empty() || block.ending() != codegen::kJump) continue;
      destinations_[position] = destination(block.successors[0]);
    }
  }

  size_t destination(BlockIndex block) const {
    size_t position = positions_[block];
    while (destinations_[position] != position) position = destinations_[position];
    return position;
  }

  void put(const Instruction& instruction) { output_->push_back(instruction); }

  void end_block(const codegen::Block& block, size_t next) {
    const codegen::Instruction& ending = block.instructions.back();
    const auto branch = [&](Opcode opcode, size_t target) {
      put({.opcode = opcode, .immediate = static_cast<int32_t>(target)});
    };
    if (block.successors.empty()) return put({kSEndpgm});
    size_t otherwise = destination(block.successors.back());
    if (block.successors.size() == 2) {
      const bool tests_exec = ending.operation == codegen::kBranch;
      if (!tests_exec) expand(ending);
      const size_t taken = destination(block.successors[0]);
      if (taken == next) {
        branch(tests_exec ? kSCbranchExecz : kSCbranchScc0, std::exchange(otherwise, taken));
      } else {
        branch(tests_exec ? kSCbranchExecnz : kSCbranchScc1, taken);
      }
    }
    if (otherwise != next) branch(kSBranch, otherwise);
  }

  void move(Operand to, Operand from) { put({to.is_vector() ? kVMovB32 : kSMovB32, {to}, {from}}); }

  /// Sets SCC if a running lane is in the mask.
  void test(Operand mask) { put({kSAndB32, {kVccLow}, {kExecLow, mask}}); }

  void expand(const codegen::Instruction& instruction) {
    const int64_t immediate = instruction.immediates[0];
    switch (instruction.operation) {
      case codegen::kCopy:
        return move(operand_of(instruction.results[0]), operand_of(instruction.operands[0]));
      case codegen::kConstant:
        return move(operand_of(instruction.results[0]), Operand::number(immediate));
      case codegen::kGlobalAddress:
        return put(
            {kSGetpcB64, {operand_of(instruction.results[0])}, {}, globals_[instruction.symbol]});
      case codegen::kSpill: return spill(operand_of(instruction.operands[0]), immediate, true);
      case codegen::kReload: return spill(operand_of(instruction.results[0]), immediate, false);
      default: return expand(instruction, recipe_of(instruction.operation));
    }
  }

  void spill(Operand reg, uint32_t offset, bool stores) {
    if (!reg.is_vector()) {
      const uint32_t index = first_spill_register_ + offset / kWordBytes / kWaveLanes;
      const Operand lane = Operand::number(offset / kWordBytes % kWaveLanes);
      kernel_.vector_registers = std::max(kernel_.vector_registers, index + 1);
      return stores ? put({kVWritelaneB32, {Operand::vector(index)}, {reg, lane}})
                    : put({kVReadlaneB32, {reg}, {Operand::vector(index), lane}});
    }
    Instruction access{.opcode = stores ? kScratchStoreB32 : kScratchLoadB32,
                       .immediate = static_cast<int32_t>(offset)};
    (stores ? access.sources[1] : access.results[0]) = reg;
    if (!fits_signed(offset, kVectorOffsetBits)) {
      move(access.sources[2] = kVccLow, Operand::number(std::exchange(access.immediate, 0)));
    }
    put(access);
  }

  /// `low` names pairs, or the low half of a number whose high half is `high_number`.
  void put_halves(Instruction low, Operand high_number) {
    Instruction high{low.opcode, {low.results[0].high()}};
    for (size_t i = 0; i < info(low.opcode).signature.source_count; ++i) {
      high.sources[i] = low.sources[i].is_register() ? low.sources[i].high() : high_number;
    }
    if (low.opcode == kSAddU32) high.opcode = kSAddcU32;
    if (low.opcode == kSSubU32) high.opcode = kSSubbU32;
    if (low.opcode == kVAddCoU32) {
      high.opcode = kVAddCoCiU32;
      low.results[1] = high.sources[2] = kVccLow;
    }
    put(low);
    put(high);
  }

  void expand(const codegen::Instruction& instruction, const Recipe& recipe) {
    const auto immediate = static_cast<uint64_t>(instruction.immediates[0]);
    Instruction made{recipe.opcode};
    std::ranges::transform(instruction.results, made.results.begin(), operand_of);
    std::array<Operand, 4> sources{};
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      const bool is_past_number = recipe.number >= 0 && i >= size_t(recipe.number);
      sources[is_past_number ? i + 1 : i] = operand_of(instruction.operands[i]);
    }
    if (recipe.number >= 0) {
      const bool is_whole = recipe.has_wide_number && !splits_number(recipe.expansion);
      sources[recipe.number] =
          is_whole ? Operand::pair_number(immediate) : Operand::number(immediate);
    }
    made.sources = {sources[0], sources[1], sources[2]};

    switch (recipe.expansion) {
      case Expansion::kNegateFirst: made.negated = 1; break;
      case Expansion::kNegateSecond: made.negated = 2; break;
      case Expansion::kSignedByte:
      case Expansion::kSignedHalf:
        made.sources[1] = Operand::number(0);
        made.sources[2] = Operand::number(recipe.expansion == Expansion::kSignedByte ? 8 : 16);
        break;
      case Expansion::kCompare:
        put({recipe.opcode, {}, made.sources});
        return put({kSCselectB32, made.results, {Operand::number(~0u), Operand::number(0)}});
      case Expansion::kMaskBranch: return test(sources[0]);
      case Expansion::kSelect: test(std::exchange(made.sources[2], {})); break;
      case Expansion::kTakeVcc: move(kVccLow, sources[3]); break;
      case Expansion::kCarry:
      case Expansion::kWideConstant: return put_halves(made, Operand::number(immediate >> 32));
      case Expansion::kLoad:
        if (made.is_vector_access()) made.sources = {sources[0], {}, sources[1]};
        [[fallthrough]];
      case Expansion::kStore: made.immediate = static_cast<int32_t>(immediate); break;
      default: break;
    }
    put(made);
  }

  const codegen::Function& function_;
  const std::span<const BlockIndex> order_;
  const GlobalOffsets& globals_;
  Kernel& kernel_;
  /// By block, its index in `order_`.
  std::vector<size_t> positions_;
  std::vector<size_t> destinations_;
  uint32_t first_spill_register_ = 0;
  std::vector<Instruction>* output_ = nullptr;
};

}  // namespace

void expand(const codegen::Function& function, std::span<const BlockIndex> order,
            const GlobalOffsets& globals, Kernel& kernel) {
  Expander(function, order, globals, kernel).run();
}

}  // namespace heddle::amdgpu
