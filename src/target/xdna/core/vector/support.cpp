#include "target/xdna/core/vector/support.h"

#include <algorithm>
#include <bitset>

#include "target/xdna/core/vector/emitter.h"
#include "target/xdna/core/vector/patterns.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;

bool has_lanes(const Function& function, const OpData& op) {
  const Type from = function.type(op.operands[0]).element();
  const Type to = function.type(op.result()).element();
  switch (op.scalar_opcode()) {
    case kAndI:
    case kOrI:
    case kXorI:
    case kBitcast: return true;
    case kAddI:
    case kSubI:
    case kMulI:
    case kNegI:
    case kAbsI:
    case kMinSI:
    case kMaxSI:
    case kMinUI:
    case kMaxUI:
    case kCmpI:
    case kExtSI:
    case kExtUI: return from != kI1;
    case kTruncI: return to != kI1;
    case kShlI:
    case kShrSI:
    case kShrUI: return from != kI1 && is_uniform(function, op.operands[1]);
    case kExtF: return from == kBF16;
    case kFPTrunc: return to == kBF16;
    default: return false;
  }
}

bool has_shuffle(const OpData& op, Type source) {
  // Each lane that is read takes two steps at most.
  std::bitset<2 * kMostVectorBytes> is_read;
  for (const int64_t lane : op.immediates) is_read.set(lane);
  const size_t register_lanes = kChunkBytes / source.element().bytes();
  if (2 * std::min(is_read.count(), register_lanes) <= kMostShuffleSteps) return true;

  const unsigned bytes = source.element().bytes();
  return count_shuffle_steps(op.immediates, source.lanes(), bytes) <=
         kMostShuffleSteps * chunks_for(op.immediates.size() * bytes);
}

bool has_operation(const Function& function, Op handle) {
  const OpData& op = function[handle];
  const Type first = op.operands.empty() ? Type() : function.type(op.operands[0]);
  const Type result = op.results.empty() ? Type() : function.type(op.result());
  switch (op.opcode) {
    case kVectorConstant:
    case kLoad:
    case kStore:
    case kSplat: return true;
    case kLanes: return has_lanes(function, op);
    case kSelect:
    case kLaneSelect: return result.element() != kI1;
    case kShuffle: return result.element() != kI1 && has_shuffle(op, first);
    case kExtract:
    case kInsert: {
      const Type vector = op.opcode == kExtract ? first : result;
      return vector.element() != kI1 &&
             (op.immediates[0] != kDynamic || vector.bytes() <= kChunkBytes);
    }
    case kFlushed: return op.scalar_opcode() != kMulF || is_bfloat_product(function, op);
    case kLookUp: return result.lanes() % 4 == 0;
    case kMatrixProduct: return is_native_product(first, function.type(op.operands[1]), result);
    default: return false;
  }
}

unsigned strip_lanes(const Function& function, Op handle) {
  const OpData& op = function[handle];
  const Type result = function.type(op.result());
  const Type from = op.opcode == kSplat ? result : function.type(op.operands[0]);
  const bool is_ieee =
      op.opcode == kLanes && op.scalar_opcode() >= kAddF && op.scalar_opcode() <= kMulF;
  const unsigned lanes =
      kChunkBytes / (is_ieee ? 4 : std::min(from.element().bytes(), result.element().bytes()));
  const transform::VectorOperation strip{
      .opcode = op.opcode == kLanes ? op.scalar_opcode() : op.opcode,
      .from = vector_type(from.element(), lanes),
      .to = vector_type(result.element(), lanes),
      .combiner = op.opcode == kFlushed ? op.scalar_opcode() : kAddI};
  return result.lanes() % lanes == 0 && kVectorUnit.cost(strip) ? lanes : 1;
}

}  // namespace

bool is_native_type(Type type) {
  return type.element().bits() <= 32 && type.bytes() <= kMostVectorBytes;
}

bool is_native_product(Type left, Type right, Type sums) {
  return sums == vector_type(kI32, 64) && left == right &&
         (left == vector_type(kI8, 64) || left == vector_type(kI16, 16));
}

transform::VectorSupport vector_support() {
  return {.has_type = is_native_type,
          .has_operation = has_operation,
          .strip_lanes = strip_lanes,
          .knows_matrix_unit = true};
}

}  // namespace heddle::xdna
