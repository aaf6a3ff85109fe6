#include "interp/vector.h"

#include "ir/evaluate.h"

namespace heddle::interp {
namespace {

using namespace ir;
using Lanes = std::span<const uint64_t>;

Words reinterpret(Lanes lanes, Type from, Type to) {
  Bytes bytes(from.bytes());
  const unsigned in = from.element().bytes();
  for (size_t i = 0; i < lanes.size(); ++i) std::memcpy(&bytes[i * in], &lanes[i], in);
  Words result;
  const unsigned out = to.element().bytes();
  for (size_t i = 0; i < to.lanes(); ++i) {
    result.push_back(0);
    std::memcpy(&result.back(), &bytes[i * out], out);
  }
  return result;
}

Result<Words> by_lane(const OpData& op, Lanes operands, Type from, Type to) {
  if (op.scalar_opcode() == Opcode::kBitcast) return reinterpret(operands, from, to);
  const Arithmetic arithmetic{op.scalar_opcode(), op.predicate, from.element(), to.element()};
  const Lanes right = operands.last(to.lanes());
  Words result;
  for (size_t i = 0; i < to.lanes(); ++i) {
    const auto lane = evaluate(arithmetic, operands[i], right[i]);
    if (!lane) return Error("division by zero in lane {}", i);
    result.push_back(*lane);
  }
  return result;
}

/// Each sum takes its products in order, in the sums' own type.
Words multiply_accumulate(Lanes operands, const Types& types) {
  const auto [rows, depth, columns] = *matrix_shape(types[0], types[1], types[2]);
  const Type factor = types[0].element();
  const Type sum = types[2].element();
  const bool floats = sum.is_float();
  const Arithmetic widen{floats ? Opcode::kExtF : Opcode::kExtSI, {}, factor, sum};
  const auto apply = [&](Opcode opcode, uint64_t left, uint64_t right) {
    return is_flushed_product(factor, sum) ? evaluate_flushed(opcode, left, right)
                                           : *evaluate({opcode, {}, sum, sum}, left, right);
  };
  const Opcode multiply = floats ? Opcode::kMulF : Opcode::kMulI;
  const Opcode add = floats ? Opcode::kAddF : Opcode::kAddI;

  Words factors;
  for (const uint64_t lane : operands.first(types[0].lanes() + types[1].lanes())) {
    factors.push_back(*evaluate(widen, lane));
  }
  const Lanes right = factors.from(types[0].lanes());
  Words sums = operands.last(types[2].lanes());
  for (size_t i = 0; i < size_t{rows} * columns; ++i) {
    for (size_t k = 0; k < depth; ++k) {
      const uint64_t product =
          apply(multiply, factors[i / columns * depth + k], right[k * columns + i % columns]);
      sums[i] = apply(add, sums[i], product);
    }
  }
  return sums;
}

Result<size_t> lane_index(const OpData& op, Lanes operands, Type vector) {
  const uint64_t index = op.immediates[0] == kDynamic ? operands.back() : op.immediates[0];
  if (index < vector.lanes()) return index;
  return Error("a vector of {} has no lane {}", vector.lanes(), static_cast<int64_t>(index));
}

}  // namespace

Result<Words> evaluate_vector(const Function& function, const OpData& op, Lanes operands) {
  const Types types = function.types(op.operands);
  const Type type = function.type(op.result());
  const size_t count = type.lanes();
  const auto each_lane = [&](auto lane) {
    Words result;
    for (size_t i = 0; i < count; ++i) result.push_back(lane(i));
    return result;
  };
  switch (op.form()) {
    case Form::kVectorConstant:
      return each_lane([&](size_t i) { return op.immediates[i % op.immediates.size()]; });
    case Form::kSplat: return each_lane([&](size_t) { return operands[0]; });
    case Form::kLanes: return by_lane(op, operands, types[0], type);
    case Form::kLaneSelect:
      return each_lane([&](size_t i) { return operands[(operands[i] ? count : 2 * count) + i]; });
    case Form::kShuffle: return each_lane([&](size_t i) { return operands[op.immediates[i]]; });
    case Form::kExtract: return Words{operands[HEDDLE_TRY(lane_index(op, operands, types[0]))]};
    case Form::kInsert: {
      const size_t changed = HEDDLE_TRY(lane_index(op, operands, type));
      return each_lane([&](size_t i) { return operands[i == changed ? 0 : 1 + i]; });
    }
    case Form::kReduceLanes: {
      uint64_t total = operands.back();
      for (const uint64_t lane : operands.first(types[0].lanes())) {
        total = *evaluate({op.scalar_opcode(), {}, type, type}, total, lane);
      }
      return Words{total};
    }
    case Form::kFlushed:
      return each_lane([&](size_t i) {
        return evaluate_flushed(op.scalar_opcode(), operands[i], operands[count + i]);
      });
    case Form::kFragment: return Words(operands.first(count));
    default: return multiply_accumulate(operands, types);
  }
}

}  // namespace heddle::interp
