// Counts the instructions of the busiest slot, which is nearly always the move unit's.

#include <algorithm>
#include <bit>

#include "target/xdna/core/vector/emitter.h"
#include "target/xdna/core/vector/support.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;
using transform::VectorOperation;
using Cost = std::optional<unsigned>;

/// A store that merges waits for the load of the one before it.
constexpr unsigned kMergeCycles = 12;

Cost float_cost(const VectorOperation& operation, unsigned registers, unsigned words) {
  const Type from = operation.from.element();
  const Type to = operation.to.element();
  switch (operation.opcode) {
    case kNegF:
    case kAbsF: return registers;
    case kCmpF: return 11 * registers;
    case kMinNumF:
    case kMaxNumF: return 13 * registers;
    default: break;
  }
  if (from == kF16 || to == kF16) return {};
  switch (operation.opcode) {
    case kAddF:
    case kSubF: return 36 * words;
    case kMulF: return (from == kBF16 ? 56 : 90) * words;
    case kExtF:
    case kFPTrunc: return (words + 1) / 2;
    case kFlushed:
      if (operation.combiner == kMulF && operation.operand_bits > 16) return {};
      return (words + kAccumulatorChunks - 1) / kAccumulatorChunks;
    case kSIToFP:
    case kUIToFP: return from != kI32 ? Cost(words) : to == kF32 ? Cost(7 * words) : Cost();
    case kFPToSI:
    case kFPToUI: return (to == kI32 ? 16 : 12) * words;
    default: return {};
  }
}

/// The long ones need masks and distances, which are moves too.
Cost shuffle_cost(const VectorOperation& operation) {
  const unsigned registers = chunks_for(operation.to.bytes());
  const size_t steps = count_shuffle_steps(operation.picks, operation.from.lanes(),
                                           operation.from.element().bytes());
  if (steps > kMostShuffleSteps * registers) return {};
  return steps + std::max<size_t>(steps / 2, registers);
}

Cost cost_of(const VectorOperation& operation) {
  if (!is_native_type(operation.from) || !is_native_type(operation.to)) return {};
  const unsigned lanes = operation.from.lanes();
  const unsigned registers = chunks_for(std::max(operation.from.bytes(), operation.to.bytes()));
  const unsigned words = chunks_for(size_t{lanes} * 4);
  const unsigned bits = operation.from.element().bits();
  const bool is_aligned =
      operation.alignment >= std::clamp(operation.from.bytes(), 16U, kChunkBytes);
  switch (operation.opcode) {
    case kBitcast:
    case kVectorConstant:
    case kSplat: return 0;
    case kExtract:
    case kInsert: return 1;
    case kLoad: return is_aligned ? registers : registers + 1;
    case kStore:
      return is_aligned && operation.from.bytes() % 16 == 0 ? registers
                                                            : kMergeCycles + 2 * registers;
    case kAddI:
    case kSubI:
    case kNegI:
    case kAbsI:
    case kMinSI:
    case kMaxSI:
    case kMinUI:
    case kMaxUI:
    case kAndI:
    case kOrI:
    case kCmpI:
    case kSelect:
    case kLaneSelect:
    case kTruncI: return registers;
    case kExtSI:
    case kExtUI: return (registers + 1) / 2;
    case kXorI: return 3 * registers;
    case kShuffle: return shuffle_cost(operation);
    case kMulI: return std::min(bits, operation.operand_bits) <= 16 ? (words + 1) / 2 : 2 * words;
    case kShlI:
    case kShrSI:
    case kShrUI: return operation.is_uniform ? registers : 4 * std::countr_zero(bits) * registers;
    case kDivSI:
    case kDivUI:
    case kRemSI:
    case kRemUI:
      return operation.is_constant && std::min(bits, operation.operand_bits) <= 15 ? Cost(4 * words)
                                                                                   : Cost();
    case kReduceLanes:
      if (operation.from.element().is_float()) return {};
      return registers + 2 * std::bit_width(lanes / registers);
    case kLookUp: return lanes / 2;
    case kGather: return operation.is_constant ? lanes / 2 : 2 * lanes;
    default: return float_cost(operation, registers, words);
  }
}

}  // namespace

const transform::VectorUnit kVectorUnit{.register_bytes = kChunkBytes,
                                        .registers = 12,
                                        .cost = cost_of,
                                        .scalar_float_cost = 110,
                                        .widens_products = true};

}  // namespace heddle::xdna
