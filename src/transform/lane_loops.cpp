#include "transform/lane_loops.h"

#include <algorithm>

#include "ir/evaluate.h"
#include "ir/module.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

class LaneWriter {
 public:
  LaneWriter(Builder& builder, const OpData& op, std::span<const StoredVector> operands,
             const StoredVector& result)
      : builder_(builder),
        function_(builder.function()),
        op_(op),
        operands_(operands),
        result_(result) {
    const auto is_short = [](const StoredVector& vector) {
      return vector.type.lanes() <= kMostLooseLanes;
    };
    is_loose_ = op.opcode == kMatrixProduct || !result.pointer
                    ? std::ranges::all_of(operands, is_short)
                    : is_short(result);
  }

  Value run() {
    switch (op_.opcode) {
      case kLoad: transfer(result_.pointer, op_.operands[0], result_.type); break;
      case kStore: transfer(op_.operands[1], operands_[0].pointer, operands_[0].type); break;
      case kExtract: return read(operands_[0], named_lane());
      case kReduceLanes: return reduce();
      case kInsert:
        copy_vector(builder_, result_, operands_[1]);
        write(op_.operands[0], result_, named_lane());
        break;
      case kFragment: copy_vector(builder_, result_, operands_[0]); break;
      case kMatrixProduct: multiply(); break;
      default:
        if (op_.opcode == kLanes && op_.scalar_opcode() == kBitcast) {
          copy_vector(builder_, result_, operands_[0]);
          break;
        }
        repeat(result_.type.lanes(), {}, [&](Value lane, Value) {
          write(compute(lane), result_, lane);
          return Value();
        });
    }
    return {};
  }

  Value run_in_strips(unsigned lanes) {
    const auto strip_of = [&](const StoredVector& vector) {
      return vector_type(vector.type.element(), lanes);
    };
    return repeat(result_.type.lanes() / lanes, {}, [&](Value strip, Value) {
      const auto at = [&](const StoredVector& vector) {
        return builder_.advance(vector.pointer, strip, strip_of(vector).bytes());
      };
      Values operands = op_.operands;
      for (size_t i = 0; i < operands.size(); ++i) {
        if (operands_[i].pointer)
          operands[i] = builder_.load(strip_of(operands_[i]), at(operands_[i]));
      }
      OpData& part = function_[builder_.create(op_.opcode, operands, {strip_of(result_)})];
      part.immediates = op_.immediates;
      builder_.store(part.result(), at(result_));
      return Value();
    });
  }

 private:
  Value number(uint64_t value) { return builder_.constant(kI32, value); }

  /// Runs `body(counter, carried)` `count` times. It returns the next `carried`, which may be none.
  template <typename Body>
  Value repeat(unsigned count, Value carried, Body&& body) {
    if (is_loose_) {
      for (unsigned i = 0; i < count; ++i) carried = body(number(i), carried);
      return carried;
    }
    Values initial{number(0)};
    if (carried) initial.push_back(carried);
    const OpData& loop = function_[builder_.while_loop(initial, function_.types(initial))];
    const Block outside = builder_.block();
    builder_.move_to_end(loop.regions[0]);
    const Values& state = function_[loop.regions[0]].arguments;
    const Value next_carried = body(state[0], carried ? state[1] : Value());
    const Value next = builder_.binary(kAddI, state[0], uint64_t{1}, kNoSignedWrap);
    Values passed{builder_.compare(Predicate::kSlt, next, number(count)), next};
    if (carried) passed.push_back(next_carried);
    builder_.create(kCondition, passed);
    builder_.move_to_end(loop.regions[1]);
    builder_.yield(function_[loop.regions[1]].arguments);
    if (loop.next) {
      builder_.move_before(loop.next);
    } else {
      builder_.move_to_end(outside);
    }
    return carried ? loop.results[1] : Value();
  }

  Value address(const StoredVector& vector, Value lane) {
    return builder_.advance(vector.pointer, lane, vector.stored.element().bytes());
  }

  Value read(const StoredVector& vector, Value lane) {
    const Value element = builder_.load(vector.stored.element(), address(vector, lane));
    return vector.stored == vector.type ? element : builder_.cast(kTruncI, element, kI1);
  }

  void write(Value element, const StoredVector& vector, Value lane) {
    const Value pointer = address(vector, lane);
    builder_.store(builder_.resize(element, vector.stored.element(), false), pointer);
  }

  void transfer(Value to, Value from, Type type) {
    const unsigned alignment = op_.has_flag(kUnaligned) ? 1 : type.element().bytes();
    builder_.copy(to, from, number(type.bytes()), alignment, op_.flags & kVolatile);
  }

  Value named_lane() {
    if (op_.immediates[0] != kDynamic) return number(op_.immediates[0]);
    return builder_.resize(op_.operands.back(), kI32, false);
  }

  /// The operation's immediate for a lane.
  Value look_up(Type type, Value lane) {
    const auto known = op_.immediates.size() == 1 ? 0 : function_.constant_bits(lane);
    if (known) return builder_.constant(type, op_.immediates[*known]);

    Module& module = function_.module();
    const Type stored = type == kI1 ? kI8 : type;
    Global& table = module.add_global(module.unique_symbol("lanes"));
    table.place = op_.place;
    table.alignment = stored.bytes();
    for (const uint64_t entry : op_.immediates) {
      for (unsigned i = 0; i < stored.bytes(); ++i) table.bytes.push_back(entry >> (8 * i));
    }
    const Value entry = builder_.advance(builder_.global(table.name), lane, stored.bytes());
    return builder_.resize(builder_.load(stored, entry), type, false);
  }

  Value compute(Value lane) {
    const Type type = result_.type.element();
    if (op_.opcode == kVectorConstant) return look_up(type, lane);
    if (op_.opcode == kShuffle) return pick(look_up(kI16, lane));
    Values elements;
    for (size_t i = 0; i < operands_.size(); ++i) {
      elements.push_back(operands_[i].pointer ? read(operands_[i], lane) : op_.operands[i]);
    }
    if (op_.opcode == kSplat) return elements[0];
    if (op_.opcode == kFlushed) return apply(op_.scalar_opcode(), elements[0], elements[1]);
    if (op_.form() == Form::kGather) return gather(type, elements[0], elements[1]);
    const Opcode opcode = op_.form() == Form::kLanes ? op_.scalar_opcode() : kSelect;
    OpData& scalar = function_[builder_.create(opcode, elements, {type})];
    scalar.predicate = op_.predicate;
    scalar.flags = op_.flags & allowed_flags(opcode);
    return scalar.result();
  }

  Value gather(Type type, Value table, Value index) {
    index = builder_.resize(index, kI64, false);
    if (op_.opcode == kLookUp) {
      const Value runs = builder_.binary(kAndI, index, -(kTableRunBytes / type.bytes()));
      index = builder_.binary(kAddI, index, runs);
    }
    return builder_.load(type, builder_.advance(table, index, type.bytes()));
  }

  /// A binary operation, flushed if `op_` is.
  Value apply(Opcode opcode, Value left, Value right) {
    if (!flushes(function_, op_)) return builder_.binary(opcode, left, right);
    constexpr uint64_t kSign = 0x80000000;
    constexpr uint64_t kExponent = 0x7f800000;
    const auto lacks = [&](Value bits, uint64_t mask) {
      const Value zero = number(0);
      return builder_.compare(Predicate::kEq, builder_.binary(kAndI, bits, mask), zero);
    };
    const auto flushed = [&](Value bits) {
      const Value is_tiny = lacks(bits, kExponent);
      return builder_.select(is_tiny, builder_.binary(kAndI, bits, kSign), bits);
    };
    const Value first = flushed(builder_.cast(kBitcast, left, kI32));
    const Value second = flushed(builder_.cast(kBitcast, right, kI32));
    left = builder_.cast(kBitcast, first, kF32);
    right = builder_.cast(kBitcast, second, kF32);
    const Value result = builder_.cast(kBitcast, builder_.binary(opcode, left, right), kI32);
    Value is_zero = lacks(result, ~kSign);
    if (opcode == kMulF) {
      const Value first_is_zero = lacks(first, ~kSign);
      is_zero = builder_.binary(kAndI, is_zero,
                                builder_.binary(kOrI, first_is_zero, lacks(second, ~kSign)));
    }
    const Value otherwise = flushed(result);
    return builder_.cast(kBitcast, builder_.select(is_zero, number(0), otherwise), kF32);
  }

  /// A lane of a shuffle's operands, counted through both.
  Value pick(Value lane) {
    const uint64_t count = operands_[0].type.lanes();
    if (const auto known = function_.constant_bits(lane)) {
      return read(operands_[*known / count], number(*known % count));
    }
    lane = builder_.resize(lane, kI32, false);
    if (operands_.size() == 1) return read(operands_[0], lane);
    const Value is_first = builder_.compare(Predicate::kUlt, lane, number(count));
    StoredVector source = operands_[0];
    source.pointer = builder_.select(is_first, source.pointer, operands_[1].pointer);
    return read(source, builder_.select(is_first, lane, builder_.binary(kSubI, lane, count)));
  }

  Value reduce() {
    return repeat(operands_[0].type.lanes(), op_.operands[1], [&](Value lane, Value total) {
      return builder_.binary(op_.scalar_opcode(), total, read(operands_[0], lane));
    });
  }

  Value position(Value row, uint64_t columns, Value column) {
    if (is_loose_) {
      return number(*function_.constant_bits(row) * columns + *function_.constant_bits(column));
    }
    return builder_.binary(kAddI, builder_.binary(kMulI, row, columns), column);
  }

  void multiply() {
    const MatrixShape shape = *matrix_shape(operands_[0].type, operands_[1].type, result_.type);
    const Type type = result_.type.element();
    const auto factor = [&](const StoredVector& vector, Value lane) {
      const Value element = read(vector, lane);
      if (vector.type.element() == type) return element;
      return builder_.cast(type.is_float() ? kExtF : kExtSI, element, type);
    };
    repeat(shape.rows, {}, [&](Value row, Value) {
      return repeat(shape.columns, {}, [&](Value column, Value) {
        const Value lane = position(row, shape.columns, column);
        const Value total = repeat(shape.depth, read(operands_[2], lane), [&](Value k, Value sum) {
          const Value left = factor(operands_[0], position(row, shape.depth, k));
          const Value right = factor(operands_[1], position(k, shape.columns, column));
          const Value product = apply(type.is_float() ? kMulF : kMulI, left, right);
          return apply(type.is_float() ? kAddF : kAddI, sum, product);
        });
        write(total, result_, lane);
        return Value();
      });
    });
  }

  Builder& builder_;
  Function& function_;
  const OpData& op_;
  std::span<const StoredVector> operands_;
  const StoredVector& result_;
  bool is_loose_;
};

}  // namespace

bool flushes(const Function& function, const OpData& op) {
  if (op.opcode != kMatrixProduct) return op.opcode == kFlushed;
  return is_flushed_product(function.type(op.operands[0]).element(),
                            function.type(op.result()).element());
}

void copy_vector(Builder& builder, const StoredVector& to, const StoredVector& from) {
  builder.copy(to.pointer, from.pointer, builder.constant(kI32, to.stored.bytes()), kI32.bytes());
}

Value expand_lanes(Builder& builder, const OpData& op, std::span<const StoredVector> operands,
                   const StoredVector& result, unsigned strip) {
  LaneWriter writer(builder, op, operands, result);
  return strip > 1 ? writer.run_in_strips(strip) : writer.run();
}

}  // namespace heddle::transform
