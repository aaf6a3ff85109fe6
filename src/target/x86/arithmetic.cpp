#include "target/x86/arithmetic.h"

#include <cmath>
#include <utility>

#include "ir/evaluate.h"

namespace heddle::x86 {
namespace {

using enum Form;
using ir::Value;
using High = ir::Opcode;
using Wide = unsigned __int128;

}  // namespace

std::optional<Form> basic_form(High opcode) {
  switch (opcode) {
    case High::kAddI: return kAdd;
    case High::kSubI: return kSub;
    case High::kAndI: return kAnd;
    case High::kOrI: return kOr;
    case High::kXorI: return kXor;
    default: return std::nullopt;
  }
}

Value Arithmetic::select(const ir::OpData& op) {
  const ir::Type type = function_.type(op.result());
  switch (op.form()) {
    case ir::Form::kCast: return select_cast(op);
    case ir::Form::kFloatUnary:
    case ir::Form::kFloatBinary: return select_float(op, type.bytes());
    case ir::Form::kIntUnary:
    case ir::Form::kIntBinary: break;
    default: return {};
  }
  const Value result = select_integer(op, working_bytes(type));
  const bool is_bitwise = op.opcode >= High::kAndI && op.opcode <= High::kXorI;
  return result && type == ir::kI1 && !is_bitwise ? low_.unary({kAndImmediate, 4}, result, 1)
                                                  : result;
}

Value Arithmetic::select_integer(const ir::OpData& op, unsigned bytes) {
  const Value left = op.operands[0];
  switch (op.opcode) {
    case High::kAddI: return sum(op, bytes);
    case High::kSubI:
      if (operands_.immediate(left) != 0) return basic(kSub, op, bytes);
      return low_.unary({kNeg, bytes}, operands_.use(op.operands[1]));
    case High::kMulI: return product(op, bytes);
    case High::kAndI: return conjunction(op, bytes);
    case High::kOrI:
      if (const Value rotated = rotation(op, bytes)) return rotated;
      return basic(kOr, op, bytes);
    case High::kXorI:
      if (operands_.immediate(op.operands[1]) != -1) return basic(kXor, op, bytes);
      return low_.unary({kNot, bytes}, operands_.use(left));
    case High::kShlI:
    case High::kShrUI:
    case High::kShrSI: return shift(op, bytes);
    case High::kDivSI:
    case High::kDivUI:
    case High::kRemSI:
    case High::kRemUI: return division(op, bytes);
    case High::kNegI: return low_.unary({kNeg, bytes}, operands_.use(left));
    case High::kCtlzI:
    case High::kCttzI: return count_zeros(op, bytes);
    case High::kCtpopI: return low_.unary({kPopcnt, bytes}, operands_.use(left));
    default: return {};
  }
}

/// With a load for its right operand, if that has one.
Value Arithmetic::two_operands(Opcode opcode, const ir::OpData& op) {
  Value left = op.operands[0];
  Value right = op.operands[1];
  const bool may_load = function_.type(left).bits() >= 32;
  if (may_load && op.is(ir::kCommutative) && operands_.foldable_load(left)) std::swap(left, right);
  left = operands_.use(left);
  return low_.binary(opcode, left, may_load ? operands_.source(right) : operands_.use(right));
}

Value Arithmetic::basic(Form form, const ir::OpData& op, unsigned bytes) {
  const std::optional<int64_t> number = operands_.immediate(op.operands[1]);
  if (!number) return two_operands({form, bytes}, op);
  return low_.unary({with_immediate(form), bytes}, operands_.use(op.operands[0]), number);
}

/// One `lea` can add two registers, one of them scaled, and a constant.
Value Arithmetic::sum(const ir::OpData& op, unsigned bytes) {
  const std::optional<int64_t> offset = operands_.immediate(op.operands[1]);
  const ir::OpData* pair = offset ? operands_.foldable(op.operands[0], High::kAddI) : &op;
  for (size_t side = 0; pair && side < 2; ++side) {
    Address address{.offset = offset.value_or(0)};
    const Value term = pair->operands[side];
    if (function_[term].uses.size() != 1) continue;
    const Value index = operands_.absorb_scale(term, address.scale);
    if (index == term) continue;
    address.index = operands_.use(index);
    address.pointer = operands_.use(pair->operands[1 - side]);
    return low_.unary({kLea, bytes}, address);
  }
  return basic(kAdd, op, bytes);
}

Value Arithmetic::product(const ir::OpData& op, unsigned bytes) {
  const std::optional<int64_t> factor = operands_.immediate(op.operands[1]);
  if (!factor) return two_operands({kImul, bytes}, op);
  const Value left = operands_.use(op.operands[0]);
  if (is_scale(*factor - 1)) {
    return low_.unary({kLea, bytes}, Address{.pointer = left, .index = left, .scale = *factor - 1});
  }
  if (const auto bits = static_cast<uint64_t>(*factor); bits > 1 && std::has_single_bit(bits)) {
    return low_.unary({kShlImmediate, bytes}, left, std::countr_zero(bits));
  }
  return low_.unary({kImulImmediate, bytes}, left, factor);
}

Value Arithmetic::conjunction(const ir::OpData& op, unsigned bytes) {
  const uint64_t mask = function_.constant_bits(op.operands[1]).value_or(0);
  if (mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX) {
    const Form form = mask == UINT8_MAX ? kMovzb : mask == UINT16_MAX ? kMovzw : kMov;
    return low_.unary({form, 4}, operands_.use(op.operands[0]));
  }
  if (mask != 0 && fits_unsigned(mask, 32)) {
    return low_.unary({kAndImmediate, 4}, operands_.use(op.operands[0]), sign_extend(mask, 32));
  }
  for (size_t side = 0; low_.level == Level::kV3 && side < 2; ++side) {
    const ir::OpData* inverse = operands_.foldable(op.operands[side], High::kXorI);
    if (!inverse || operands_.immediate(inverse->operands[1]) != -1) continue;
    const Value inverted = operands_.use(inverse->operands[0]);
    return low_.binary({kAndn, bytes}, inverted, operands_.use(op.operands[1 - side]));
  }
  return basic(kAnd, op, bytes);
}

/// None unless `op` joins two shifts that make one.
Value Arithmetic::rotation(const ir::OpData& op, unsigned bytes) {
  for (size_t side = 0; side < 2 && function_.type(op.result()).bits() >= 32; ++side) {
    const ir::OpData* up = function_.defined_by(op.operands[side], High::kShlI);
    const ir::OpData* down = function_.defined_by(op.operands[1 - side], High::kShrUI);
    if (!up || !down || up->operands[0] != down->operands[0]) continue;
    const int64_t bits = int64_t{8} * bytes;
    const int64_t count = operands_.immediate(up->operands[1]).value_or(0);
    if (count > 0 && count < bits && operands_.immediate(down->operands[1]) == bits - count) {
      return low_.unary({kRolImmediate, bytes}, operands_.use(up->operands[0]), count);
    }
  }
  return {};
}

Value Arithmetic::shift(const ir::OpData& op, unsigned bytes) {
  const bool is_left = op.opcode == High::kShlI;
  const bool is_signed = op.opcode == High::kShrSI;
  const Form by_number = is_left ? kShlImmediate : is_signed ? kSarImmediate : kShrImmediate;
  const Value value = is_left ? operands_.use(op.operands[0])
                              : operands_.extended(op.operands[0], is_signed, bytes);
  // The processor reads only these bits of a count.
  const uint64_t read = 8 * bytes - 1;
  Value count = op.operands[1];
  if (const auto number = function_.constant_bits(count)) {
    if (is_left && *number == 1) return low_.binary({kAdd, bytes}, value, value);
    return low_.unary({by_number, bytes}, value, *number & read);
  }
  const ir::OpData* masked = function_.defined_by(count, High::kAndI);
  if (masked && function_.constant_bits(masked->operands[1]) == read) count = masked->operands[0];
  return low_.binary({by_number + (low_.level == Level::kV3 ? 2 : 1), bytes}, value,
                     operands_.use(count));
}

Value Arithmetic::division(const ir::OpData& op, unsigned bytes) {
  const bool is_signed = op.opcode == High::kDivSI || op.opcode == High::kRemSI;
  const bool wants_quotient = op.opcode == High::kDivSI || op.opcode == High::kDivUI;
  const Value dividend = operands_.extended(op.operands[0], is_signed, bytes);
  const Value divisor = operands_.extended(op.operands[1], is_signed, bytes);
  // The optimizer has done this for narrower types.
  const int64_t number = function_.constant_signed(op.operands[1]).value_or(0);
  if (bytes == 8 && number > 2 && !std::has_single_bit(static_cast<uint64_t>(number))) {
    const Value quotient = quotient_by_constant(dividend, number, is_signed);
    if (wants_quotient) return quotient;
    return low_.binary({kSub, 8}, dividend, low_.binary({kImul, 8}, quotient, divisor));
  }
  return low_.emit({{is_signed ? kIdiv : kDiv, bytes}}, {dividend}, divisor)
      .results[wants_quotient ? 0 : 1];
}

/// Figures 4.1 and 5.1 of Granlund and Montgomery, "Division by Invariant Integers using
/// Multiplication", 1994. The reciprocal has 65 bits, and its highest adds the dividend once more.
Value Arithmetic::quotient_by_constant(Value dividend, uint64_t divisor, bool is_signed) {
  const int bits = std::bit_width(divisor);
  const auto reciprocal =
      static_cast<int64_t>((Wide{1} << (bits + (is_signed ? 63 : 64))) / divisor + 1);
  const Value high =
      low_.emit({{is_signed ? kImulWide : kMulWide, 8}}, {low_.constant(reciprocal)}, dividend)
          .results[1];
  if (is_signed) {
    const Value floor =
        low_.unary({kSarImmediate, 8}, low_.binary({kAdd, 8}, high, dividend), bits - 1);
    return low_.binary({kAdd, 8}, floor, low_.unary({kShrImmediate, 8}, dividend, 63));
  }
  const Value half = low_.unary({kShrImmediate, 8}, low_.binary({kSub, 8}, dividend, high), 1);
  return low_.unary({kShrImmediate, 8}, low_.binary({kAdd, 8}, half, high), bits - 1);
}

Value Arithmetic::count_zeros(const ir::OpData& op, unsigned bytes) {
  const bool is_leading = op.opcode == High::kCtlzI;
  const Value value = operands_.use(op.operands[0]);
  if (low_.level == Level::kV3) return low_.unary({is_leading ? kLzcnt : kTzcnt, bytes}, value);

  // These give the position of a bit, and nothing for zero.
  const int64_t bits = int64_t{8} * bytes;
  Value count = low_.unary({is_leading ? kBsr : kBsf, bytes}, value);
  if (is_leading) count = low_.unary({kXorImmediate, 4}, count, bits - 1);
  return low_
      .emit({{kTest, bytes}, FlagsUse::kMove32, Condition::kE}, {count, low_.constant(bits), value},
            value)
      .result();
}

Value Arithmetic::select_float(const ir::OpData& op, unsigned bytes) {
  const auto sized = [&](Form single) { return float_form(single, bytes, false); };
  const auto magnitude = static_cast<int64_t>(low_mask(8 * bytes - 1));
  const auto with_mask = [&](Form form, int64_t mask) {
    const Value value = operands_.use(op.operands[0]);
    return low_.binary(form, value, low_.constant(mask, kFloat));
  };
  switch (op.opcode) {
    case High::kAddF: return two_operands(sized(kAddss), op);
    case High::kSubF: return two_operands(sized(kSubss), op);
    case High::kMulF: return two_operands(sized(kMulss), op);
    case High::kDivF: return two_operands(sized(kDivss), op);
    case High::kSqrtF: return low_.unary(sized(kSqrtss), operands_.use(op.operands[0]));
    case High::kNegF: return with_mask(kXorps, ~magnitude);
    case High::kAbsF: return with_mask(kAndps, magnitude);
    case High::kMinNumF:
    case High::kMaxNumF: return extreme_float(op, bytes);
    default: return {};
  }
}

/// The instructions give their second operand if either is a NaN, or if the two are equal.
Value Arithmetic::extreme_float(const ir::OpData& op, unsigned bytes) {
  const Form form = float_form(op.opcode == High::kMinNumF ? kMinss : kMaxss, bytes, false);
  const Value left = operands_.use(op.operands[0]);
  const Value right = operands_.use(op.operands[1]);
  const uint64_t bits = function_.constant_bits(op.operands[1]).value_or(0);
  if (std::fabs(ir::to_double(function_.type(op.result()), bits)) > 0) {
    return low_.binary(form, left, right);
  }
  const Value is_nan = low_.binary(float_form(kCmpss, bytes, false), left, left,
                                   float_predicate_code(ir::Predicate::kUno));
  return conditions_.blend(is_nan, right, low_.binary(form, right, left));
}

Value Arithmetic::select_cast(const ir::OpData& op) {
  const Value operand = op.operands[0];
  const ir::Type from = function_.type(operand);
  const ir::Type to = function_.type(op.result());
  const bool has_double = from == ir::kF64 || to == ir::kF64;
  switch (op.opcode) {
    case High::kExtSI: return operands_.load_extended(operand, true, working_bytes(to));
    case High::kExtUI:
    case High::kFromAddress: return operands_.extended(operand, false, 8);
    case High::kTruncI:
      if (to == ir::kI1) return low_.unary({kAndImmediate, 4}, operands_.use(operand), 1);
      return operands_.use(operand);
    case High::kAddress: return operands_.use(operand);
    case High::kBitcast:
      if (from.bits() < 32 || from.is_float() == to.is_float()) return operands_.use(operand);
      return low_.unary((to.is_float() ? kMovdIn : kMovdOut) + (has_double ? 1 : 0),
                        operands_.use(operand));
    case High::kSIToFP:
    case High::kUIToFP: {
      const bool is_signed = op.opcode == High::kSIToFP;
      const unsigned bytes = is_signed || from.bits() < 32 ? working_bytes(from) : 8;
      return low_.unary({has_double ? kCvtsi2sd : kCvtsi2ss, bytes},
                        operands_.extended(operand, is_signed, bytes));
    }
    case High::kFPToSI:
    case High::kFPToUI: {
      const unsigned bytes = op.opcode == High::kFPToSI ? working_bytes(to) : 8;
      const Value whole =
          low_.unary({has_double ? kCvttsd2si : kCvttss2si, bytes}, operands_.use(operand));
      return to == ir::kI1 ? low_.unary({kAndImmediate, 4}, whole, 1) : whole;
    }
    case High::kExtF:
      if (from == ir::kF32) return low_.unary(kCvtss2sd, operands_.use(operand));
      return low_.unary(kCvtph2ps, low_.unary(kMovdIn, operands_.use(operand)));
    case High::kFPTrunc:
      if (to == ir::kF32) return low_.unary(kCvtsd2ss, operands_.use(operand));
      // 0 rounds to nearest.
      return low_.unary(kMovdOut, low_.unary(kCvtps2ph, operands_.use(operand), 0));
    default: return {};
  }
}

}  // namespace heddle::x86
