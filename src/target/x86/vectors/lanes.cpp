#include "target/x86/vectors/lanes.h"

#include "target/x86/conditions.h"

namespace heddle::x86 {
namespace {

using enum Form;
using ir::Predicate;
using High = ir::Opcode;

/// Of forms that start with one for lanes of `first_bytes`.
Form sized(Form first, const Vector& vector, unsigned first_bytes = 1) {
  return first + std::countr_zero(vector.lane_bytes / first_bytes);
}

int64_t sign_bit(const Vector& vector) {
  return static_cast<int64_t>(uint64_t{1} << (8 * vector.lane_bytes - 1));
}

}  // namespace

Vector Lanes::constant(unsigned lanes, unsigned lane_bytes, std::span<const int64_t> bits) {
  Vector result{{}, lanes, lane_bytes};
  for (size_t lane = 0; lane * lane_bytes < result.bytes();) {
    std::array<uint8_t, kYmmBytes> bytes;
    for (unsigned at = 0; at < kYmmBytes; at += lane_bytes) {
      std::memcpy(&bytes[at], &bits[lane++ % bits.size()], lane_bytes);
    }
    result.nodes.push_back(graph_.constant(std::bit_cast<VectorBits>(bytes), result.bytes()));
  }
  return result;
}

std::optional<uint64_t> Lanes::uniform_value(const Vector& vector) const {
  const NodeData& first = graph_[vector.nodes[0]];
  if (first.kind != NodeData::Kind::kConstant) return std::nullopt;
  const uint64_t mask = low_mask(8 * vector.lane_bytes);
  const uint64_t lane = first.bits[0] & mask;
  const auto word = static_cast<int64_t>(lane * (UINT64_MAX / mask));
  const bool is_uniform =
      first.bits == VectorBits{word, word, word, word} &&
      std::ranges::count(vector.nodes, vector.nodes[0]) == std::ssize(vector.nodes);
  return is_uniform ? std::optional(lane) : std::nullopt;
}

Vector Lanes::broadcast(Node node, unsigned lanes, unsigned lane_bytes) {
  Vector result{{}, lanes, lane_bytes};
  const Opcode opcode(sized(kPbroadcastb, result), register_bytes(result.bytes()));
  node = graph_.make(opcode, {node}, {}, lane_bytes);
  while (result.nodes.size() * kYmmBytes < result.bytes()) result.nodes.push_back(node);
  return result;
}

Vector Lanes::each(Form form, const Vector& left, const Vector& right,
                   std::optional<uint8_t> immediate) {
  Vector result = left;
  const Opcode opcode(form, register_bytes(left.bytes()));
  for (size_t i = 0; i < left.nodes.size(); ++i) {
    result.nodes[i] = graph_.make(opcode, {left.nodes[i], right.nodes[i]}, immediate);
  }
  return result;
}

Vector Lanes::each(Form form, const Vector& operand, std::optional<uint8_t> immediate) {
  Vector result = operand;
  const Opcode opcode(form, register_bytes(operand.bytes()));
  for (Node& node : result.nodes) node = graph_.make(opcode, {node}, immediate);
  return result;
}

Vector Lanes::select(const Vector& mask, const Vector& if_true, const Vector& if_false) {
  Vector result = resize(mask, if_true.lane_bytes);
  const std::optional<uint64_t> true_bits = uniform_value(if_true);
  if (uniform_value(if_false) == 0) {
    return true_bits == low_mask(8 * result.lane_bytes) ? result : each(kAndps, result, if_true);
  }
  if (true_bits == 0) return each(kAndnps, result, if_false);
  const Opcode opcode(kPblendvb, register_bytes(result.bytes()));
  for (size_t i = 0; i < result.nodes.size(); ++i) {
    result.nodes[i] = graph_.make(opcode, {result.nodes[i], if_false.nodes[i], if_true.nodes[i]});
  }
  return result;
}

// Lanes of another size.

/// `form` fills a register from the start of another.
Vector Lanes::widen(Form form, const Vector& from, unsigned lane_bytes) {
  Vector result{{}, from.lanes, lane_bytes};
  const Opcode opcode(form, register_bytes(result.bytes()));
  const unsigned lanes = result.piece_bytes() / lane_bytes;
  for (unsigned first = 0; first < from.lanes; first += lanes) {
    const Vector part = permute(graph_, from, lanes, [&](unsigned lane) { return first + lane; });
    const unsigned reads = opcode.bytes / lane_bytes * from.lane_bytes;
    result.nodes.push_back(graph_.make(opcode, {part.nodes[0]}, {}, reads));
  }
  return result;
}

/// `form` makes half a register out of a whole one.
Vector Lanes::halve(Form form, const Vector& from, std::optional<uint8_t> immediate) {
  const Vector halves = each(form, from, immediate);
  return assemble(graph_, from.lanes, from.lane_bytes / 2, [&](unsigned byte) {
    return Pick{halves.nodes[byte / kXmmBytes], static_cast<uint8_t>(byte % kXmmBytes)};
  });
}

Vector Lanes::resize(const Vector& from, unsigned lane_bytes, bool is_signed) {
  if (lane_bytes == from.lane_bytes) return from;
  if (const std::optional<uint64_t> bits = uniform_value(from)) {
    return like({{}, from.lanes, lane_bytes},
                is_signed ? sign_extend(*bits, 8 * from.lane_bytes) : static_cast<int64_t>(*bits));
  }
  if (lane_bytes < from.lane_bytes) {
    return assemble(graph_, from.lanes, lane_bytes, [&](unsigned byte) {
      return from.pick(byte / lane_bytes * from.lane_bytes + byte % lane_bytes);
    });
  }
  // The forms go from bytes to three sizes, from words to two, and from double words to one.
  const int first = from.lane_bytes == 1 ? 0 : from.lane_bytes == 2 ? 3 : 5;
  const int row = first + std::countr_zero(lane_bytes / from.lane_bytes) - 1;
  return widen((is_signed ? kPmovsxbw : kPmovzxbw) + row, from, lane_bytes);
}

// Integers.

Vector Lanes::apply(const ir::Arithmetic& operation, const Vector& left, const Vector& right) {
  if (ir::info(operation.opcode).form == ir::Form::kCast) return cast(operation, left);
  if (operation.operand_type.is_float()) return floats(operation, left, right);
  if (operation.opcode == High::kCmpI) return compare(operation.predicate, left, right);
  return integers(operation.opcode, left, resize(right, left.lane_bytes));
}

Vector Lanes::integers(High opcode, const Vector& left, const Vector& right) {
  switch (opcode) {
    case High::kAddI: return each(sized(kPaddb, left), left, right);
    case High::kSubI: return each(sized(kPsubb, left), left, right);
    case High::kNegI: return each(sized(kPsubb, left), like(left, 0), left);
    case High::kMulI: return multiply(left, right);
    case High::kAndI: return each(kAndps, left, right);
    case High::kOrI: return each(kOrps, left, right);
    case High::kXorI: return each(kXorps, left, right);
    case High::kShlI:
    case High::kShrUI:
    case High::kShrSI: return shift(opcode, left, right);
    case High::kAbsI:
      if (left.lane_bytes < 8) return each(sized(kPabsb, left), left);
      return extreme(High::kMaxSI, left, integers(High::kNegI, left, left));
    default: return extreme(opcode, left, right);
  }
}

Vector Lanes::in_wider_lanes(High opcode, const Vector& left, const Vector& right, unsigned bytes) {
  const Vector wide = resize(left, bytes, opcode == High::kShrSI);
  return resize(integers(opcode, wide, resize(right, bytes, false)), left.lane_bytes);
}

Vector Lanes::multiply(const Vector& left, const Vector& right) {
  if (left.lane_bytes == 1) return in_wider_lanes(High::kMulI, left, right, 2);
  if (left.lane_bytes < 8) return each(sized(kPmullw, left, 2), left, right);
  const Vector one = each(kPmuludq, each(kPsrlq, left, 32), right);
  const Vector other = each(kPmuludq, left, each(kPsrlq, right, 32));
  const Vector upper = each(kPsllq, each(kPaddq, one, other), 32);
  return each(kPaddq, upper, each(kPmuludq, left, right));
}

Vector Lanes::shift(High opcode, const Vector& value, const Vector& count) {
  const auto choose = [&](Form left, Form logical, Form arithmetic) {
    return opcode == High::kShlI ? left : opcode == High::kShrUI ? logical : arithmetic;
  };
  const std::optional<uint64_t> amount = uniform_value(count);
  if (!amount) {
    if (value.lane_bytes < 4) return in_wider_lanes(opcode, value, count, 4);
    return each(sized(choose(kPsllvd, kPsrlvd, kPsravd), value, 4), value, count);
  }
  const uint8_t bits = *amount & (8 * value.lane_bytes - 1);
  if (value.lane_bytes > 1)
    return each(sized(choose(kPsllw, kPsrlw, kPsraw), value, 2), value, bits);

  // Bytes move in pairs, and lose what came from their neighbours.
  const Vector moved = each(choose(kPsllw, kPsrlw, kPsrlw), value, bits);
  const Vector kept =
      each(kAndps, moved, like(value, opcode == High::kShlI ? 0xff << bits : 0xff >> bits));
  if (opcode != High::kShrSI) return kept;
  const Vector sign = like(value, 0x80 >> bits);
  return each(kPsubb, each(kXorps, kept, sign), sign);
}

Vector Lanes::extreme(High opcode, const Vector& left, const Vector& right) {
  // Both are in the order of the opcodes.
  constexpr Form kForms[] = {kPminsb, kPmaxsb, kPminub, kPmaxub};
  constexpr Predicate kWins[] = {Predicate::kSlt, Predicate::kSgt, Predicate::kUlt,
                                 Predicate::kUgt};
  const size_t which = static_cast<size_t>(opcode) - static_cast<size_t>(High::kMinSI);
  if (left.lane_bytes < 8) return each(sized(kForms[which], left), left, right);
  return select(compare(kWins[which], left, right), left, right);
}

Vector Lanes::compare(Predicate predicate, const Vector& left, const Vector& right) {
  switch (predicate) {
    case Predicate::kEq: return each(sized(kPcmpeqb, left), left, right);
    case Predicate::kSgt: return each(sized(kPcmpgtb, left), left, right);
    case Predicate::kUgt: {
      const Vector sign = like(left, sign_bit(left));
      const Vector shifted_right = each(kXorps, right, sign);
      return compare(Predicate::kSgt, each(kXorps, left, sign), shifted_right);
    }
    case Predicate::kSlt:
    case Predicate::kUlt: return compare(swapped(predicate), right, left);
    default: return each(kXorps, compare(negated(predicate), left, right), like(left, -1));
  }
}

// Floats.

Vector Lanes::floats(const ir::Arithmetic& operation, const Vector& left, const Vector& right) {
  const High opcode = operation.opcode;
  if (opcode == High::kNegF) return each(kXorps, left, like(left, sign_bit(left)));
  if (opcode == High::kAbsF) return each(kAndps, left, like(left, ~sign_bit(left)));
  if (left.lane_bytes == 2) {
    const ir::Type half = operation.operand_type;
    const Vector wide_right = to_single(half, right);
    const Vector result = floats({opcode, operation.predicate, ir::kF32, ir::kF32},
                                 to_single(half, left), wide_right);
    return opcode == High::kCmpF ? result : from_single(half, result);
  }
  const auto packed = [&](Form single) { return float_form(single, left.lane_bytes, true); };
  switch (opcode) {
    case High::kAddF: return each(packed(kAddss), left, right);
    case High::kSubF: return each(packed(kSubss), left, right);
    case High::kMulF: return each(packed(kMulss), left, right);
    case High::kDivF: return each(packed(kDivss), left, right);
    case High::kSqrtF: return each(packed(kSqrtss), left);
    case High::kCmpF:
      return each(packed(kCmpss), left, right, float_predicate_code(operation.predicate));
    default: {
      // The instructions give their second operand if either is a NaN.
      const Vector better = each(packed(opcode == High::kMinNumF ? kMinss : kMaxss), right, left);
      return select(each(packed(kCmpss), left, left, float_predicate_code(Predicate::kUno)), right,
                    better);
    }
  }
}

Vector Lanes::flush(const Vector& floats, bool keeps_sign) {
  constexpr int64_t kExponent = 0x7f800000;
  const Vector flushed = each(kPsignd, floats, each(kAndps, floats, like(floats, kExponent)));
  if (!keeps_sign) return flushed;
  return each(kOrps, flushed, each(kAndps, floats, like(floats, sign_bit(floats))));
}

Vector Lanes::apply_flushed(High opcode, const Vector& left, const Vector& right) {
  const Vector zero = like(left, 0);
  const Vector result = floats({opcode, {}, ir::kF32, ir::kF32}, left, right);
  // Adding +0 changes only -0. A product that is too small keeps its sign.
  const Vector positive = each(kAddps, result, zero);
  if (opcode != High::kMulF) return flush(positive, true);
  const auto is_zero = [&](const Vector& factor) {
    return each(kCmpps, factor, zero, float_predicate_code(Predicate::kOeq));
  };
  const Vector right_is_zero = is_zero(right);
  return flush(select(each(kOrps, is_zero(left), right_is_zero), positive, result), true);
}

Vector Lanes::to_single(ir::Type type, const Vector& operand) {
  if (type == ir::kF16) return widen(kCvtph2ps, operand, 4);
  if (type == ir::kBF16) return each(kPslld, resize(operand, 4, false), 16);
  return type == ir::kF64 ? halve(kCvtpd2ps, operand) : operand;
}

Vector Lanes::from_single(ir::Type type, const Vector& operand) {
  if (type == ir::kF16) return halve(kCvtps2ph, operand, 0);
  if (type != ir::kBF16) return type == ir::kF64 ? widen(kCvtps2pd, operand, 8) : operand;
  // To nearest, ties to even. A NaN stays one, whatever bits it loses.
  constexpr int64_t kQuietBit = 0x40;
  const Vector upper = each(kPsrld, operand, 16);
  const Vector almost_half = like(upper, 0x7fff);
  const Vector bias = each(kPaddd, each(kAndps, upper, like(upper, 1)), almost_half);
  const Vector rounded = each(kPsrld, each(kPaddd, operand, bias), 16);
  const Vector is_nan = each(kCmpps, operand, operand, float_predicate_code(Predicate::kUno));
  return resize(select(is_nan, each(kOrps, upper, like(upper, kQuietBit)), rounded), 2);
}

Vector Lanes::cast(const ir::Arithmetic& operation, const Vector& operand) {
  const ir::Type from = operation.operand_type;
  const ir::Type to = operation.result_type;
  switch (operation.opcode) {
    case High::kBitcast: return {operand.nodes, operand.bytes() / to.bytes(), to.bytes()};
    case High::kExtSI: return resize(operand, to.bytes());
    case High::kExtUI: {
      const Vector wide = resize(operand, to.bytes(), from == ir::kI1);
      return from == ir::kI1 ? each(kAndps, wide, like(wide, 1)) : wide;
    }
    case High::kTruncI: {
      if (to != ir::kI1) return resize(operand, to.bytes());
      const Vector one = like(operand, 1);
      return compare(Predicate::kEq, each(kAndps, operand, one), one);
    }
    case High::kUIToFP:
      if (from == ir::kI32) {
        // Each half converts exactly, so only their sum is rounded.
        const Vector upper = each(kCvtdq2ps, each(kPsrld, operand, 16));
        const Vector lower = each(kCvtdq2ps, each(kAndps, operand, like(operand, UINT16_MAX)));
        return each(kAddps, each(kMulps, upper, like(upper, std::bit_cast<int32_t>(65536.0F))),
                    lower);
      }
      [[fallthrough]];
    case High::kSIToFP: {
      const Vector whole = resize(operand, 4, operation.opcode == High::kSIToFP);
      return to == ir::kF64 ? widen(kCvtdq2pd, whole, 8) : from_single(to, each(kCvtdq2ps, whole));
    }
    case High::kFPToSI:
    case High::kFPToUI:
      return resize(from == ir::kF64 ? halve(kCvttpd2dq, operand)
                                     : each(kCvttps2dq, to_single(from, operand)),
                    to.bytes());
    default: return from_single(to, to_single(from, operand));
  }
}

}  // namespace heddle::x86
