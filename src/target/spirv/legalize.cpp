#include "target/spirv/legalize.h"

#include "ir/builder.h"
#include "transform/control_flow.h"

namespace heddle::spirv {
namespace {

using namespace ir;
using enum Opcode;

class Legalizer {
 public:
  explicit Legalizer(Function& kernel) : kernel_(kernel), build_(kernel) {}

  Status run() {
    transform::remove_unreachable_blocks(kernel_);
    std::vector<Op> ops;
    kernel_.walk([&](Op op) { ops.push_back(op); });
    for (const Op op : ops) {
      const OpData& data = kernel_[op];
      if (data.form() == Form::kLock || data.form() == Form::kMessage) {
        return Error(kernel_.location(op), "the spirv target cannot express '{}'",
                     info(data.opcode).name);
      }
      build_.move_before(op);
      if (data.opcode == kStore && data.has_flag(kUnaligned)) {
        store_bytewise(data);
        kernel_.erase(op);
      } else if (const Value replacement = expand(data)) {
        kernel_.replace(op, {replacement});
      }
    }
    return {};
  }

 private:
  /// Nothing if the operation may stay.
  Value expand(const OpData& op) {
    if (op.opcode == kConstant && op.immediates[0] == 0)
      return hide_zero(kernel_.type(op.result()));
    if (op.operands.empty() || op.results.empty()) return {};
    const Value left = op.operands.front();
    const Value right = op.operands.back();
    const Type to = kernel_.type(op.result());
    if (is_arithmetic(op.opcode) && (kernel_.type(left) == kI1 || to == kI1)) {
      if (const Value widened = expand_truth_values(op, left, right, to)) return widened;
    }
    switch (op.opcode) {
      case kCtlzI:
      case kCttzI:
      case kCtpopI: return to == kI32 ? Value() : count_bits(op.opcode, left);
      case kDivSI:
      case kRemSI: return divide(op.opcode, left, right);
      case kExtSI: return kernel_.type(left) == kI32 ? extend_word(left) : Value();
      case kAdvance: return advance(left, right, op.immediates[0]);
      case kLoad: return op.has_flag(kUnaligned) ? load_bytewise(op) : Value();
      default: return {};
    }
  }

  /// Whatever the module asks for, lavapipe takes `x * 0` to be 0 and `0 - x` to be `-x`. It cannot
  /// know that the address of the slots is even.
  Value hide_zero(Type type) {
    if (type != kF32 && type != kF64) return {};
    const Value address = build_.cast(kAddress, kernel_.parameters()[1], integer_type(type.bits()));
    return build_.cast(kBitcast, build_.binary(kAndI, address, 1), type);
  }

  /// SPIR-V's booleans have logic, but no arithmetic.
  Value expand_truth_values(const OpData& op, Value left, Value right, Type to) {
    if (op.opcode == kAndI || op.opcode == kOrI || op.opcode == kXorI) return {};
    if (kernel_.type(left) != kI1) {
      if (op.form() != Form::kCast) return {};
      return lowest_bit(op.opcode == kTruncI ? left : build_.cast(kFPToSI, left, kI32));
    }
    const bool is_signed = op.opcode == kExtSI || op.opcode == kSIToFP || op.opcode == kMinSI ||
                           op.opcode == kMaxSI || op.opcode == kDivSI || op.opcode == kRemSI ||
                           op.opcode == kShrSI || ir::is_signed(op.predicate);
    const auto widen = [&](Value truth, Type type) {
      const Value one = build_.constant(type, is_signed ? ~uint64_t{0} : 1);
      return build_.select(truth, one, build_.constant(type, 0));
    };
    if (op.opcode == kCtlzI || op.opcode == kCttzI) return build_.binary(kXorI, left, 1);
    if (op.form() == Form::kIntUnary || op.opcode == kBitcast) return left;
    if (op.form() == Form::kCast) {
      return to.is_float() ? build_.cast(op.opcode, widen(left, kI32), to) : widen(left, to);
    }
    const Value wide_left = widen(left, kI32);
    const Value wide_right = widen(right, kI32);
    if (op.opcode == kCmpI) return build_.compare(op.predicate, wide_left, wide_right);
    const Opcode opcode = op.opcode == kRemSI ? kRemUI : op.opcode;
    return lowest_bit(build_.binary(opcode, wide_left, wide_right));
  }

  Value like(Value value, uint64_t bits) { return build_.constant(kernel_.type(value), bits); }
  Value equals(Value value, uint64_t bits) {
    return build_.compare(Predicate::kEq, value, like(value, bits));
  }
  Value lowest_bit(Value value) { return equals(build_.binary(kAndI, value, 1), 1); }

  /// Mesa 22.3 goes wrong when it narrows a comparison of such a value with a constant, so it must
  /// not see an extension.
  Value extend_word(Value word) {
    return build_.binary(kShrSI, build_.binary(kShlI, build_.resize(word, kI64, false), 32), 32);
  }

  /// Vulkan counts bits only in words.
  Value count_bits(Opcode opcode, Value value) {
    const Type type = kernel_.type(value);
    Value word = build_.resize(value, kI32, false);
    if (type != kI64) {
      if (opcode == kCttzI) word = build_.binary(kOrI, word, uint64_t{1} << type.bits());
      Value count = build_.unary(opcode, word);
      if (opcode == kCtlzI) count = build_.binary(kSubI, count, 32 - type.bits());
      return build_.resize(count, type, false);
    }
    Value other = build_.resize(build_.binary(kShrUI, value, 32), kI32, false);
    if (opcode == kCtlzI) std::swap(word, other);
    const Value first = build_.unary(opcode, word);
    const Value both = build_.binary(kAddI, first, build_.unary(opcode, other));
    return build_.resize(opcode == kCtpopI ? both : build_.select(equals(word, 0), both, first),
                         type, false);
  }

  /// Vulkan leaves undefined both an overflowing quotient and a remainder of negative numbers.
  Value divide(Opcode opcode, Value dividend, Value divisor) {
    const Value negates = equals(divisor, ~uint64_t{0});
    const Value safe = build_.select(negates, like(divisor, 1), divisor);
    const Value quotient = build_.binary(kDivSI, dividend, safe);
    if (opcode == kDivSI) return build_.select(negates, build_.unary(kNegI, dividend), quotient);
    return build_.binary(kSubI, dividend, build_.binary(kMulI, quotient, safe));
  }

  Value advance(Value buffer, Value count, int64_t stride) {
    Value bytes;
    if (const auto known = kernel_.constant_signed(count)) {
      bytes = build_.constant(kI64, static_cast<uint64_t>(*known) * stride);
    } else {
      bytes = kernel_.type(count) == kI1
                  ? build_.select(count, build_.constant(kI64, -1), build_.constant(kI64, 0))
                  : build_.resize(count, kI64, true);
      if (stride != 1) bytes = build_.binary(kMulI, bytes, stride);
    }
    const Value address = build_.cast(kAddress, buffer, kI64);
    return build_.cast(kFromAddress, build_.binary(kAddI, address, bytes), kBuffer);
  }

  Value byte_at(Value buffer, unsigned offset) {
    return advance(buffer, build_.constant(kI32, offset), 1);
  }

  Value load_bytewise(const OpData& op) {
    const Type type = kernel_.type(op.result());
    const Type whole = integer_type(type.bits());
    Value sum = build_.constant(whole, 0);
    for (unsigned offset = 0; offset < type.bytes(); ++offset) {
      const Value byte = build_.load(kI8, byte_at(op.operands[0], offset), op.flags & kVolatile);
      const Value placed = build_.binary(kShlI, build_.resize(byte, whole, false), 8ULL * offset);
      sum = build_.binary(kOrI, sum, placed);
    }
    return type == whole ? sum : build_.cast(type == kBuffer ? kFromAddress : kBitcast, sum, type);
  }

  void store_bytewise(const OpData& op) {
    Value value = op.operands[0];
    const Type type = kernel_.type(value);
    const Type whole = integer_type(type.bits());
    if (type != whole) value = build_.cast(type == kBuffer ? kAddress : kBitcast, value, whole);
    for (unsigned offset = 0; offset < type.bytes(); ++offset) {
      const Value byte = build_.resize(build_.binary(kShrUI, value, 8ULL * offset), kI8, false);
      build_.store(byte, byte_at(op.operands[1], offset), op.flags & kVolatile);
    }
  }

  Function& kernel_;
  Builder build_;
};

}  // namespace

bool lacks(const Arithmetic& operation) {
  const Type from = operation.operand_type;
  const Type to = operation.result_type;
  if (!from.is_float() && !to.is_float()) return false;
  const auto is_half = [](Type type) { return type.is_float() && type.bits() == 16; };
  if (is_half(from) || is_half(to)) return true;
  switch (operation.opcode) {
    case kDivF:
    case kSqrtF:
    case kMinNumF:
    case kMaxNumF:
    case kNegF:
    case kAbsF: return true;
    // Some devices round twice here.
    case kSIToFP:
    case kUIToFP: return from == kI64;
    default: return false;
  }
}

Status legalize(Function& kernel) { return Legalizer(kernel).run(); }

}  // namespace heddle::spirv
