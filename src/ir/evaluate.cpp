#include "ir/evaluate.h"

#include <charconv>
#include <cmath>

#include "support/bits.h"
#include "support/text.h"

namespace heddle::ir {
namespace {

using enum Opcode;

/// An IEEE 754 binary format of 16 bits.
struct HalfFormat {
  int fraction_bits;
  int bias;

  uint64_t infinity() const { return 0x7fff & ~low_mask(fraction_bits); }
};

HalfFormat half_format(Type type) { return type == kF16 ? HalfFormat{10, 15} : HalfFormat{7, 127}; }

double half_to_double(HalfFormat format, uint64_t bits) {
  const uint64_t magnitude = bits & 0x7fff;
  const int exponent = static_cast<int>(magnitude >> format.fraction_bits);
  uint64_t significand = magnitude & low_mask(format.fraction_bits);
  if (exponent > 0) significand |= uint64_t{1} << format.fraction_bits;

  double value = std::ldexp(static_cast<double>(significand),
                            std::max(exponent, 1) - format.bias - format.fraction_bits);
  if (magnitude >= format.infinity()) value = magnitude == format.infinity() ? INFINITY : NAN;
  return bits & 0x8000 ? -value : value;
}

uint64_t half_from_double(HalfFormat format, double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | format.infinity() | 1u << (format.fraction_bits - 1);
  if (std::isinf(value)) return sign | format.infinity();
  if (value == 0) return sign;

  const int exponent = std::max(std::ilogb(value), 1 - format.bias);
  const double significand =
      std::nearbyint(std::ldexp(std::fabs(value), format.fraction_bits - exponent));
  // The significand's leading one, and any carry from rounding, add into the exponent field.
  const uint64_t magnitude = (uint64_t(exponent + format.bias - 1) << format.fraction_bits) +
                             static_cast<uint64_t>(significand);
  return sign | std::min(magnitude, format.infinity());
}

/// Rounds once: bits that a double cannot hold are kept as a sticky one.
uint64_t float_from_integer(Type type, bool negative, uint64_t magnitude) {
  if (type != kF64 && magnitude >> 53 != 0) {
    magnitude = (magnitude & ~low_mask(11)) | (magnitude & low_mask(11) ? 1u << 11 : 0);
  }
  const double value = static_cast<double>(magnitude);
  return from_double(type, negative ? -value : value);
}

/// Out of range the result is arbitrary; saturating keeps it the same on every host.
uint64_t integer_from_float(double value, unsigned bits, bool is_signed) {
  const uint64_t highest = low_mask(is_signed ? bits - 1 : bits);
  const double limit = std::ldexp(1.0, static_cast<int>(is_signed ? bits - 1 : bits));
  if (std::isnan(value)) return 0;
  if (value >= limit) return highest;
  if (!is_signed) return value < 0 ? 0 : static_cast<uint64_t>(value);
  return value < -limit ? ~highest : static_cast<int64_t>(value);
}

bool compare_floats(Predicate predicate, double left, double right) {
  const bool unordered = std::isunordered(left, right);
  switch (predicate) {
    case Predicate::kOeq: return left == right;
    case Predicate::kOne: return !unordered && left != right;
    case Predicate::kOlt: return left < right;
    case Predicate::kOle: return left <= right;
    case Predicate::kOgt: return left > right;
    case Predicate::kOge: return left >= right;
    case Predicate::kOrd: return !unordered;
    case Predicate::kUeq: return unordered || left == right;
    case Predicate::kUne: return left != right;
    case Predicate::kUlt: return unordered || left < right;
    case Predicate::kUle: return unordered || left <= right;
    case Predicate::kUgt: return unordered || left > right;
    case Predicate::kUge: return unordered || left >= right;
    case Predicate::kUno: return unordered;
    default: unreachable("not a float predicate");
  }
}

/// A double has more than twice the precision of each narrower type, so computing in it and then
/// rounding gives the correctly rounded sum, product, quotient and root.
uint64_t evaluate_float(const Arithmetic& operation, uint64_t left_bits, uint64_t right_bits) {
  const Type to = operation.result_type;
  const double left = to_double(operation.operand_type, left_bits);
  const double right = to_double(operation.operand_type, right_bits);
  const uint64_t sign = uint64_t{1} << (operation.operand_type.bits() - 1);
  switch (operation.opcode) {
    case kAddF: return from_double(to, left + right);
    case kSubF: return from_double(to, left - right);
    case kMulF: return from_double(to, left * right);
    case kDivF: return from_double(to, left / right);
    case kMinNumF: return std::isnan(left) || right < left ? right_bits : left_bits;
    case kMaxNumF: return std::isnan(left) || right > left ? right_bits : left_bits;
    case kNegF: return left_bits ^ sign;
    case kAbsF: return left_bits & ~sign;
    case kSqrtF: return from_double(to, std::sqrt(left));
    case kExpF: return from_double(to, std::exp(left));
    case kSiluF: return from_double(to, left / (1 + std::exp(-left)));
    case kCmpF: return compare_floats(operation.predicate, left, right);
    case kFPToSI: return integer_from_float(left, to.bits(), true);
    case kFPToUI: return integer_from_float(left, to.bits(), false);
    case kExtF:
    case kFPTrunc: return from_double(to, left);
    case kBitcast: return left_bits;
    default: unreachable("not float arithmetic");
  }
}

uint64_t evaluate_integer(const Arithmetic& operation, uint64_t left, uint64_t right) {
  const unsigned bits = operation.operand_type.bits();
  const int64_t signed_left = sign_extend(left, bits);
  const int64_t signed_right = sign_extend(right, bits);
  const uint64_t magnitude = signed_left < 0 ? -static_cast<uint64_t>(signed_left) : left;
  switch (operation.opcode) {
    case kAddI: return left + right;
    case kSubI: return left - right;
    case kMulI:
    case kIndexScale: return left * right;
    // The lowest number divided by -1 wraps here, but traps on the host.
    case kDivSI: return signed_right == -1 ? -left : signed_left / signed_right;
    case kRemSI: return signed_right == -1 ? 0 : signed_left % signed_right;
    case kDivUI: return left / right;
    case kRemUI: return left % right;
    case kMinSI: return std::min(signed_left, signed_right);
    case kMaxSI: return std::max(signed_left, signed_right);
    case kMinUI: return std::min(left, right);
    case kMaxUI: return std::max(left, right);
    case kAndI: return left & right;
    case kOrI: return left | right;
    case kXorI: return left ^ right;
    case kShlI: return right < bits ? left << right : 0;
    case kShrUI: return right < bits ? left >> right : 0;
    case kShrSI: return signed_left >> std::min<uint64_t>(right, 63);
    case kNegI: return -left;
    case kAbsI: return magnitude;
    case kCtlzI: return bits - std::bit_width(left);
    case kCttzI: return left == 0 ? bits : std::countr_zero(left);
    case kCtpopI: return std::popcount(left);
    case kCmpI: return compare_integers(operation.predicate, bits, left, right);
    case kExtSI: return signed_left;
    case kExtUI:
    case kTruncI:
    case kBitcast: return left;
    case kIndexCast: return operation.result_type == kIndex ? signed_left : left;
    case kSIToFP: return float_from_integer(operation.result_type, signed_left < 0, magnitude);
    case kUIToFP: return float_from_integer(operation.result_type, false, left);
    default: unreachable("not integer arithmetic");
  }
}

template <typename Float>
std::optional<double> parse_float_as(std::string_view text) {
  Float value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, problem] = std::from_chars(text.data(), end, value);
  if (problem != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::optional<uint64_t> parse_bits(unsigned bits, std::string_view text) {
  const auto value = parse_integer(text);
  if (!value) return std::nullopt;
  const bool fits = text.starts_with('-') ? fits_signed(*value, bits) : fits_unsigned(*value, bits);
  if (!fits) return std::nullopt;
  return *value & low_mask(bits);
}

}  // namespace

bool is_arithmetic(Opcode opcode) {
  const Form form = info(opcode).form;
  return form >= Form::kIntUnary && form <= Form::kIndexScale && opcode != kAddress &&
         opcode != kFromAddress;
}

Arithmetic arithmetic_of(const Function& function, Op op) {
  const OpData& data = function[op];
  return {data.opcode, data.predicate, function.type(data.operands[0]),
          function.type(data.result())};
}

std::optional<uint64_t> evaluate(const Arithmetic& operation, uint64_t left, uint64_t right) {
  if ((info(operation.opcode).traits & kMayFault) && right == 0) return std::nullopt;
  const uint64_t result = operation.operand_type.is_float()
                              ? evaluate_float(operation, left, right)
                              : evaluate_integer(operation, left, right);
  return result & low_mask(operation.result_type.bits());
}

bool compare_integers(Predicate predicate, unsigned bits, uint64_t left, uint64_t right) {
  switch (predicate) {
    case Predicate::kEq: return left == right;
    case Predicate::kNe: return left != right;
    case Predicate::kSlt: return sign_extend(left, bits) < sign_extend(right, bits);
    case Predicate::kSle: return sign_extend(left, bits) <= sign_extend(right, bits);
    case Predicate::kSgt: return sign_extend(left, bits) > sign_extend(right, bits);
    case Predicate::kSge: return sign_extend(left, bits) >= sign_extend(right, bits);
    case Predicate::kUlt: return left < right;
    case Predicate::kUle: return left <= right;
    case Predicate::kUgt: return left > right;
    case Predicate::kUge: return left >= right;
    default: unreachable("not an integer predicate");
  }
}

uint64_t evaluate_flushed(Opcode opcode, uint64_t left, uint64_t right) {
  constexpr uint64_t kSign = 0x80000000;
  constexpr uint64_t kExponent = 0x7f800000;
  const auto flushed = [](uint64_t bits) { return (bits & kExponent) == 0 ? bits & kSign : bits; };
  left = flushed(left);
  right = flushed(right);
  const uint64_t result = evaluate_float({opcode, {}, kF32, kF32}, left, right);
  const auto is_zero = [](uint64_t bits) { return (bits & ~kSign) == 0; };
  // A sum of normal numbers never rounds to zero; a product may.
  const bool is_exact = opcode != kMulF || is_zero(left) || is_zero(right);
  return is_zero(result) && is_exact ? 0 : flushed(result);
}

std::optional<MatrixShape> matrix_shape(Type left, Type right, Type sums) {
  for (unsigned rows = 1; rows <= sums.lanes(); ++rows) {
    if (left.lanes() % rows != 0 || sums.lanes() % rows != 0) continue;
    const MatrixShape shape{rows, left.lanes() / rows, sums.lanes() / rows};
    if (shape.depth * shape.columns == right.lanes()) return shape;
  }
  return std::nullopt;
}

double to_double(Type type, uint64_t bits) {
  if (type == kF64) return std::bit_cast<double>(bits);
  if (type == kF32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return half_to_double(half_format(type), bits);
}

uint64_t from_double(Type type, double value) {
  if (type == kF64) return std::bit_cast<uint64_t>(value);
  if (type == kF32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return half_from_double(half_format(type), value);
}

std::optional<uint64_t> parse_number(Type type, std::string_view text) {
  if (type == kI1 && (text == "true" || text == "false")) return text == "true";
  // On a float, hexadecimal gives the bits: that is how a NaN keeps its payload.
  if (!type.is_float() || text.starts_with("0x")) return parse_bits(type.bits(), text);
  const auto value = type == kF32 ? parse_float_as<float>(text) : parse_float_as<double>(text);
  if (!value) return std::nullopt;
  return from_double(type, *value);
}

std::string format_number(Type type, uint64_t bits) {
  if (type == kI1) return bits ? "true" : "false";
  if (!type.is_float()) return fmt::format("{}", sign_extend(bits, type.bits()));

  const double value = to_double(type, bits);
  std::string text =
      type == kF64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  if (parse_number(type, text) != bits) return fmt::format("{:#x}", bits);
  if (text.find_first_of(".en") == std::string::npos) text += ".0";
  return text;
}

}  // namespace heddle::ir
