// Rules for vectors. They bring in no operation but constants, so a target can run them after it
// has settled which operations it keeps.
#include <algorithm>

#include "ir/evaluate.h"
#include "transform/rewrite.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;
using Lanes = std::vector<int64_t>;

/// Every lane of a constant; otherwise none.
Lanes constant_lanes(const Function& function, Value value) {
  const OpData* constant = function.defined_by(value, kVectorConstant);
  if (!constant) return {};
  Lanes lanes(constant->immediates.begin(), constant->immediates.end());
  lanes.resize(function.type(value).lanes(), lanes[0]);
  return lanes;
}

Value reinterpret(Builder& builder, const OpData& op) {
  const Function& function = builder.function();
  const Type from = function.type(op.operands[0]);
  const Type to = function.type(op.result());
  if (from == to) return op.operands[0];
  const OpData* inner = match_lanes(function, op.operands[0], kBitcast);
  if (inner && function.type(inner->operands[0]) == to) return inner->operands[0];

  const Lanes known = constant_lanes(function, op.operands[0]);
  if (known.empty()) return {};
  const unsigned in = from.element().bytes();
  const unsigned out = to.element().bytes();
  Lanes lanes(to.lanes());
  for (unsigned i = 0; i < to.bytes(); ++i) {
    const uint64_t byte = static_cast<uint64_t>(known[i / in]) >> (i % in * 8) & 0xff;
    lanes[i / out] |= static_cast<int64_t>(byte << (i % out * 8));
  }
  return vector_constant(builder, to, lanes);
}

Value fold_lanes(Builder& builder, const OpData& op) {
  const Function& function = builder.function();
  // As for scalars, the last bit of an exponential is for the run-time library to say.
  if (op.scalar_opcode() == kExpF || op.scalar_opcode() == kSiluF) return {};
  Lanes lanes = constant_lanes(function, op.operands.front());
  const Lanes right = constant_lanes(function, op.operands.back());
  if (lanes.empty() || right.empty()) return {};
  const Type type = function.type(op.result());
  const Arithmetic arithmetic{op.scalar_opcode(), op.predicate,
                              function.type(op.operands[0]).element(), type.element()};
  for (size_t i = 0; i < lanes.size(); ++i) {
    const auto bits = evaluate(arithmetic, lanes[i], right[i]);
    if (!bits) return {};
    lanes[i] = static_cast<int64_t>(*bits);
  }
  return vector_constant(builder, type, lanes);
}

Value simplify_lanes(Builder& builder, Op op) {
  Function& function = builder.function();
  const OpData& data = function[op];
  const Opcode opcode = data.scalar_opcode();
  if (opcode == kBitcast) return reinterpret(builder, data);
  if (const Value constant = fold_lanes(builder, data)) return constant;

  const Value left = data.operands[0];
  const Type type = function.type(data.result());
  if (opcode == kTruncI) {
    for (const Opcode extension : {kExtSI, kExtUI}) {
      const OpData* inner = match_lanes(function, left, extension);
      if (inner && function.type(inner->operands[0]) == type) return inner->operands[0];
    }
  }
  if (info(opcode).form != Form::kIntBinary) return {};
  if ((info(opcode).traits & kCommutative) && function.defined_by(left, kVectorConstant)) {
    function.set_operands(op, {data.operands[1], left});
    return data.result();
  }
  const auto right = uniform_bits(function, data.operands[1]);
  return right && right == identity_of(opcode, type.element()) ? left : Value{};
}

/// A mask that was widened to all ones or zeros, as C++ comparisons are, and is tested again.
Value find_mask(const Function& function, const OpData& op) {
  if (op.scalar_opcode() != kCmpI || uniform_bits(function, op.operands[1]) != 0) return {};
  if (op.predicate != Predicate::kNe && op.predicate != Predicate::kSlt) return {};
  const OpData* widened = match_lanes(function, op.operands[0], kExtSI);
  const bool is_mask = widened && function.type(widened->operands[0]).element() == kI1;
  return is_mask ? widened->operands[0] : Value{};
}

Value simplify_shuffle(Builder& builder, const OpData& op) {
  const Function& function = builder.function();
  const Type type = function.type(op.result());
  Lanes known;
  for (size_t i = 0; i < op.operands.size(); ++i) {
    auto next = static_cast<int64_t>(i * type.lanes());
    const auto is_next = [&](int64_t lane) { return lane == next++; };
    if (function.type(op.operands[i]) == type && std::ranges::all_of(op.immediates, is_next)) {
      return op.operands[i];
    }
    const Lanes more = constant_lanes(function, op.operands[i]);
    known.insert(known.end(), more.begin(), more.end());
  }
  if (known.size() != op.operands.size() * function.type(op.operands[0]).lanes()) return {};
  Lanes lanes;
  for (const int64_t lane : op.immediates) lanes.push_back(known[lane]);
  return vector_constant(builder, type, lanes);
}

/// Makes a constant index part of the operation.
bool settle_index(Function& function, Op op, Type vector) {
  OpData& data = function[op];
  const auto lane = function.constant_bits(data.operands.back());
  if (!lane || *lane >= vector.lanes()) return false;
  data.immediates[0] = static_cast<int64_t>(*lane);
  function.erase_operand(op, data.operands.size() - 1);
  return true;
}

Value simplify_extract(Builder& builder, Op op) {
  Function& function = builder.function();
  const OpData& data = function[op];
  const Value vector = data.operands[0];
  if (const OpData* splat = function.defined_by(vector, kSplat)) return splat->operands[0];
  const int64_t lane = data.immediates[0];
  if (lane == kDynamic) {
    return settle_index(function, op, function.type(vector)) ? data.result() : Value{};
  }
  if (const Lanes lanes = constant_lanes(function, vector); !lanes.empty()) {
    return builder.constant(function.type(data.result()), lanes[lane]);
  }
  const OpData* insert = function.defined_by(vector, kInsert);
  if (!insert || insert->immediates[0] == kDynamic) return {};
  if (insert->immediates[0] == lane) return insert->operands[0];
  function.set_operand(op, 0, insert->operands[1]);
  return data.result();
}

Value simplify_insert(Builder& builder, Op op) {
  Function& function = builder.function();
  const OpData& data = function[op];
  const Type type = function.type(data.result());
  if (data.immediates[0] == kDynamic)
    return settle_index(function, op, type) ? data.result() : Value{};
  const auto bits = function.constant_bits(data.operands[0]);
  Lanes lanes = bits ? constant_lanes(function, data.operands[1]) : Lanes();
  if (lanes.empty()) return {};
  lanes[data.immediates[0]] = static_cast<int64_t>(*bits);
  return vector_constant(builder, type, lanes);
}

}  // namespace

Value simplify_vector(Builder& builder, Op op) {
  const Function& function = builder.function();
  const OpData& data = function[op];
  switch (data.form()) {
    case Form::kFragment: return data.operands[0];
    case Form::kSplat: {
      const auto bits = function.constant_bits(data.operands[0]);
      return bits ? builder.constant(function.type(data.result()), *bits) : Value{};
    }
    case Form::kLanes: {
      const Value mask = find_mask(function, data);
      return mask ? mask : simplify_lanes(builder, op);
    }
    case Form::kLaneSelect: {
      if (data.operands[1] == data.operands[2]) return data.operands[1];
      const auto mask = uniform_bits(function, data.operands[0]);
      return mask ? data.operands[*mask ? 1 : 2] : Value{};
    }
    case Form::kShuffle: return simplify_shuffle(builder, data);
    case Form::kExtract: return simplify_extract(builder, op);
    case Form::kInsert: return simplify_insert(builder, op);
    default: return {};
  }
}

}  // namespace heddle::transform
