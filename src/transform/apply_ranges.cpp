// The passes that act on what is known of bits: those that the analysis of ranges finds, and those
// that nothing reads.
#include "analysis/demanded_bits.h"
#include "analysis/forwarding.h"
#include "analysis/ranges.h"
#include "transform/control_flow.h"
#include "transform/passes.h"
#include "transform/rewrite.h"

namespace heddle::transform {
namespace {

using namespace ir;
using analysis::Facts;
using analysis::Ranges;

/// Records in a memory operation the alignment that its pointers are known to have.
bool raise_alignment(Function& function, const Ranges& ranges, OpData& op) {
  const auto alignment_of = [&](size_t operand) {
    return int64_t{1} << std::min(ranges.of(op.operands[operand]).trailing_zeros(), 6u);
  };
  if (op.opcode == Opcode::kCopy || op.opcode == Opcode::kFill) {
    const int64_t known =
        std::min(alignment_of(0), alignment_of(op.opcode == Opcode::kCopy ? 1 : 0));
    return std::exchange(op.immediates[0], std::max(op.immediates[0], known)) < known;
  }
  if (!op.has_flag(kUnaligned)) return false;
  const Type type = function.type(op.opcode == Opcode::kLoad ? op.result() : op.operands[0]);
  if (alignment_of(op.operands.size() - 1) < type.element().bytes()) return false;
  op.flags &= ~kUnaligned;
  return true;
}

Value simplify(Builder& builder, const Ranges& ranges, Op op) {
  const Function& function = builder.function();
  const OpData& data = function[op];
  const Type type = function.type(data.result());
  if (data.opcode == Opcode::kCmpI) {
    const auto answer =
        ranges.decide(data.predicate, data.operands[0], data.operands[1], data.block);
    return answer ? builder.constant(kI1, *answer) : Value{};
  }
  if (data.opcode == Opcode::kSelect) {
    const auto condition = ranges.at(data.operands[0], data.block).constant();
    return condition ? data.operands[*condition ? 1 : 2] : Value{};
  }
  if (!type.is_integer()) return {};
  if (data.opcode == Opcode::kExtSI || data.opcode == Opcode::kExtUI) {
    const OpData* cut = function.defined_by(data.operands[0], Opcode::kTruncI);
    if (cut && function.type(cut->operands[0]) == type &&
        ranges.at(cut->operands[0], data.block)
            .fits(function.type(cut->result()).bits(), data.opcode == Opcode::kExtSI)) {
      return cut->operands[0];
    }
  }
  SmallVector<Facts, 2> operands;
  for (const Value operand : data.operands) operands.push_back(ranges.at(operand, data.block));
  return simplify_by_facts(builder, op, operands);
}

bool apply_to(Function& function, const Ranges& ranges, Op op) {
  OpData& data = function[op];
  Builder builder(function, op);
  if (data.opcode == Opcode::kCondBranch) {
    const auto condition = ranges.at(data.operands[0], data.block).constant();
    if (condition) function.set_operand(op, 0, builder.constant(kI1, *condition));
    return condition.has_value();
  }
  if (data.is(kReads | kWrites)) return raise_alignment(function, ranges, data);
  if (!data.is(kPure) || data.results.size() != 1 || data.operands.empty()) return false;
  const Value value = simplify(builder, ranges, op);
  if (value && value != data.result()) function.replace(op, {value});
  return static_cast<bool>(value);
}

/// An operand that agrees with the result in every demanded bit.
Value find_stand_in(const Function& function, const OpData& op, uint64_t demanded) {
  if (op.opcode == Opcode::kExtSI || op.opcode == Opcode::kExtUI) {
    const OpData* cut = function.defined_by(op.operands[0], Opcode::kTruncI);
    if (!cut || function.type(cut->operands[0]) != function.type(op.result())) return {};
    return fits_unsigned(demanded, function.type(cut->result()).bits()) ? cut->operands[0]
                                                                        : Value{};
  }
  if (op.form() != Form::kIntBinary) return {};
  const auto constant = function.constant_bits(op.operands[1]);
  if (!constant) return {};
  switch (op.opcode) {
    case Opcode::kAndI: return (demanded & ~*constant) == 0 ? op.operands[0] : Value{};
    case Opcode::kOrI:
    case Opcode::kXorI: return (demanded & *constant) == 0 ? op.operands[0] : Value{};
    default: return {};
  }
}

}  // namespace

bool apply_ranges(Function& function, const Preferences&) {
  const Dominance dominance = prepare_dominance(function);
  const Ranges ranges(function, dominance);
  bool changed = false;
  for (const Block block : dominance.order()) {
    Builder builder(function, function[block].first);
    for (const Value argument : function[block].arguments) {
      const auto constant = ranges.of(argument).constant();
      if (!constant || function[argument].uses.empty()) continue;
      function.replace_uses(argument, builder.constant(function.type(argument), *constant));
      changed = true;
    }
    for (const Op op : function.ops(block)) changed |= apply_to(function, ranges, op);
  }
  return changed;
}

bool trim_bits(Function& function, const Preferences&) {
  remove_unreachable_blocks(function);
  const analysis::DemandedBits demanded(function, kI64.bits());
  Values altered;
  SideTable<Value, bool> is_altered;
  std::vector<Op> trims;
  function.walk([&](Op op) {
    const OpData& data = function[op];
    if (data.results.size() != 1 || !function.type(data.result()).is_integer()) return;
    if (!find_stand_in(function, data, demanded.of(data.result()))) return;
    trims.push_back(op);
    altered.push_back(data.result());
  });
  // What was computed from the old upper bits may now overflow.
  while (!altered.empty()) {
    const Value value = altered.back();
    altered.pop_back();
    if (demanded.of(value) == low_mask(function.type(value).bits())) continue;
    if (std::exchange(is_altered[value], true)) continue;
    for (const Use use : function[value].uses) {
      OpData& user = function[use.user];
      user.flags &= ~(kNoSignedWrap | kNoUnsignedWrap);
      altered.append(analysis::receivers(function, use));
      if (user.is(kPure) && function.type(user.result()).is_integer())
        altered.push_back(user.result());
    }
  }
  for (const Op op : trims) {
    const OpData& data = function[op];
    if (const Value value = find_stand_in(function, data, demanded.of(data.result())))
      function.replace(op, {value});
  }
  return !trims.empty();
}

}  // namespace heddle::transform
