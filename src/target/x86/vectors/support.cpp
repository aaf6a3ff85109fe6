#include "target/x86/vectors/support.h"

#include <algorithm>

namespace heddle::x86 {
namespace {

using High = ir::Opcode;

/// A wider vector is left to a loop over its lanes, which keeps the code small.
constexpr unsigned kMostLanes = 512;
constexpr unsigned kMostProducts = 1 << 13;

bool is_within(High opcode, High first, High last) { return opcode >= first && opcode <= last; }

bool has_type(ir::Type type) {
  return std::has_single_bit(type.lanes()) && type.lanes() <= kMostLanes;
}

bool has_instructions(const ir::Arithmetic& operation) {
  const High opcode = operation.opcode;
  const unsigned from = operation.operand_type.bits();
  const unsigned to = operation.result_type.bits();
  if (is_within(opcode, High::kAndI, High::kXorI) ||
      is_within(opcode, High::kExtSI, High::kTruncI)) {
    return true;
  }
  if (from == 1) return false;
  switch (opcode) {
    case High::kShrSI: return from < 64;
    case High::kSIToFP: return from <= std::min(to, 32U);
    case High::kUIToFP: return from <= 16 || (from == 32 && to == 32);
    case High::kFPToSI: return to > 1 && to <= 32;
    case High::kFPToUI: return to > 1 && to <= 16;
    case High::kFPTrunc: return from == 2 * to;
    default:
      return !is_within(opcode, High::kDivSI, High::kRemUI) &&
             !is_within(opcode, High::kCtlzI, High::kCtpopI) &&
             !is_within(opcode, High::kExpF, High::kSiluF);
  }
}

/// Floats would have to be taken in order.
bool has_reduction(High combiner, ir::Type lane) {
  return lane.is_integer() && has_instructions({combiner, {}, lane, lane});
}

bool has_product(const ir::Types& types) {
  const ir::Type sum = types[2].element();
  const unsigned depth = ir::matrix_shape(types[0], types[1], types[2])->depth;
  return types[0].element() != ir::kI1 && sum.bits() >= (sum.is_integer() ? 16 : 32) &&
         depth * types[2].lanes() <= kMostProducts;
}

bool has_operation(const ir::Function& function, ir::Op handle) {
  const ir::OpData& op = function[handle];
  switch (op.opcode) {
    case High::kLanes:
    case High::kDivideLanes: return has_instructions(lane_operation(function, op));
    case High::kExtract:
    case High::kInsert: return op.immediates[0] != ir::kDynamic;
    case High::kReduceLanes: return has_reduction(op.scalar_opcode(), function.type(op.result()));
    case High::kMatrixProduct: return has_product(function.types(op.operands));
    default: return op.form() != ir::Form::kGather && !op.has_flag(ir::kVolatile);
  }
}

/// How many instructions `Lanes` makes for each register, roughly.
unsigned instructions_for(const transform::VectorOperation& operation) {
  const ir::Type lane = operation.from.element();
  const ir::Type result = operation.to.element();
  if (lane.is_float() && lane.bits() == 16) return operation.opcode == High::kExtF ? 2 : 24;
  if (result == ir::kBF16) return 10;
  switch (operation.opcode) {
    case High::kMulI: return lane.bits() == 16 ? 1 : lane.bits() == 32 ? 2 : 8;
    case High::kShlI:
    case High::kShrUI:
    case High::kShrSI:
      if (operation.is_constant && operation.is_uniform) return lane.bits() == 8 ? 3 : 1;
      return lane.bits() >= 32 ? 1 : 192 / lane.bits();
    case High::kDivF:
    case High::kSqrtF: return 4;
    case High::kTruncI:
    case High::kUIToFP:
    case High::kMinNumF:
    case High::kMaxNumF: return 3;
    case High::kCmpI: return 2;
    default:
      return lane.bits() == 64 && is_within(operation.opcode, High::kMinSI, High::kMaxUI) ? 4 : 1;
  }
}

std::optional<unsigned> cost(const transform::VectorOperation& operation) {
  if (!has_type(operation.from) || !has_type(operation.to)) return std::nullopt;
  const ir::Type lane = operation.from.element();
  const auto registers = static_cast<unsigned>(
      divide_up(std::max(operation.from.bytes(), operation.to.bytes()), kYmmBytes));
  if (ir::has_lane_form(operation.opcode)) {
    if (!has_instructions({operation.opcode, {}, lane, operation.to.element()}))
      return std::nullopt;
    return registers * instructions_for(operation);
  }
  switch (operation.opcode) {
    case High::kGather:
    case High::kLookUp: return std::nullopt;
    case High::kReduceLanes:
      if (!has_reduction(operation.combiner, lane)) return std::nullopt;
      return registers + 2 * std::countr_zero(kYmmBytes / lane.bytes());
    case High::kFlushed: return 10 * registers;
    case High::kShuffle: return 3 * registers;
    case High::kSelect:
    case High::kLaneSelect: return 2 * registers;
    case High::kExtract:
    case High::kInsert: return 3;
    default: return registers;
  }
}

}  // namespace

const transform::VectorUnit kAvx2{.register_bytes = kYmmBytes, .registers = 16, .cost = cost};

transform::VectorSupport vector_support(Level level) {
  if (level != Level::kV3) return {};
  return {.has_type = has_type, .has_operation = has_operation, .knows_matrix_unit = true};
}

ir::Arithmetic lane_operation(const ir::Function& function, const ir::OpData& op) {
  return {op.scalar_opcode(), op.predicate, function.type(op.operands[0]).element(),
          function.type(op.result()).element()};
}

}  // namespace heddle::x86
