// The part of VectorSelector that computes.

#include <algorithm>

#include "support/bits.h"
#include "target/xdna/core/vector/modes.h"
#include "target/xdna/core/vector/selector.h"
#include "transform/operations.h"
#include "transform/rewrite.h"

namespace heddle::xdna {
namespace {

using ir::Predicate;
using machine::Product;
using transform::match_lanes;
using transform::uniform_bits;
using enum ir::Opcode;

const ir::OpData* match_extension(const ir::Function& function, ir::Value vector) {
  const ir::OpData* extension = match_lanes(function, vector, kExtSI);
  return extension ? extension : match_lanes(function, vector, kExtUI);
}

bool is_remade(const ir::Function& function, ir::Value vector) {
  return function.defined_by(vector, kVectorConstant) || function.defined_by(vector, kSplat);
}

/// The low bits of its result depend only on those of its operands.
bool is_modular(ir::Opcode opcode) {
  return opcode == kAddI || opcode == kSubI || (opcode >= kAndI && opcode <= kXorI);
}

}  // namespace

/// Empty if the move unit has no such operation.
Chunks VectorSelector::by_chunk(ir::Opcode opcode, ChunkSpan left, ChunkSpan right,
                                unsigned bytes) {
  const auto sized = [&](std::string_view stem, std::string_view sign = "") {
    return fmt::format("{}.{}{}", stem, 8 * bytes, sign);
  };
  const auto apply = [&](ir::Value a, ir::Value b) -> ir::Value {
    switch (opcode) {
      case kAddI: return emitter_.compute(sized("vadd"), {a, b});
      case kSubI: return emitter_.compute(sized("vsub"), {a, b});
      case kNegI: return emitter_.compute(sized("vsub"), {emitter_.zero(), a});
      case kAbsI: return emitter_.compute(sized("vabs", ".s"), {a});
      case kMinSI: return emitter_.compute(sized("vmin", ".s"), {a, b});
      case kMaxSI: return emitter_.compute(sized("vmax", ".s"), {a, b});
      case kMinUI: return emitter_.compute(sized("vmin", ".u"), {a, b});
      case kMaxUI: return emitter_.compute(sized("vmax", ".u"), {a, b});
      case kAndI: return emitter_.compute("vband", {a, b});
      case kOrI: return emitter_.compute("vbor", {a, b});
      case kXorI:
        return emitter_.compute(
            "vsub.8", {emitter_.compute("vbor", {a, b}), emitter_.compute("vband", {a, b})});
      default: return {};
    }
  };
  Chunks result;
  for (size_t i = 0; i < left.size(); ++i) {
    const ir::Value a = emitter_.x(left[i]);
    result.push_back({apply(a, emitter_.x(right[i]))});
  }
  return result[0].reg ? result : Chunks();
}

Chunks VectorSelector::select_lanes(const ir::OpData& op) {
  const ir::Value left = op.operands.front();
  const unsigned lanes = type(left).lanes();
  const unsigned bytes = lane_bytes(op.result());
  const ir::Opcode opcode = op.scalar_opcode();
  if (const RightShift shift = match_right_shift(function_, op.result()); shift.count) {
    return shift_right(shift, bytes, {});
  }
  switch (opcode) {
    case kExtSI:
    case kExtUI: return extend(chunks_of(left), lanes, lane_bytes(left), bytes, opcode == kExtSI);
    case kTruncI: return select_truncation(left, bytes);
    case kExtF: return emitter_.bfloats_to_floats(chunks_of(left), lanes);
    case kFPTrunc: return emitter_.floats_to_bfloats(chunks_of(left));
    case kShlI: return is_uniform(function_, op.operands[1]) ? shift_left(op) : Chunks();
    case kMulI:
      if (bytes < 4) return emitter_.shift_round(multiply(op), 4, bytes, {});
      return residence_.is_accumulated(op.result()) ? multiply(op) : multiply_words(op);
    default: break;
  }
  if (residence_.is_accumulated(op.result())) return accumulate(op);
  const Chunks first = chunks_of(left);
  const Chunks second = chunks_of(op.operands.back());
  if (opcode == kXorI && uniform_bits(function_, op.operands[1]) == low_mask(8 * bytes)) {
    return by_chunk(kSubI, second, first, 1);
  }
  return by_chunk(opcode, first, second, bytes);
}

Mask VectorSelector::select_comparison(const ir::OpData& op) {
  const unsigned bytes = lane_bytes(op.operands[0]);
  Chunks left = chunks_of(op.operands[0]);
  Chunks right = chunks_of(op.operands[1]);
  Predicate predicate = op.predicate;
  if (predicate == Predicate::kSgt || predicate == Predicate::kSle ||
      predicate == Predicate::kUgt || predicate == Predicate::kUle) {
    predicate = swapped(predicate);
    std::swap(left, right);
  }
  const bool is_equality = predicate == Predicate::kEq || predicate == Predicate::kNe;
  if (is_equality && uniform_bits(function_, op.operands[1]) != 0) {
    left = by_chunk(kSubI, left, right, bytes);
  }
  const bool is_less = predicate == Predicate::kSlt || predicate == Predicate::kUlt;
  const std::string mnemonic = is_equality
                                   ? fmt::format("veqz.{}", 8 * bytes)
                                   : fmt::format("{}.{}.{}", is_less ? "vlt" : "vge", 8 * bytes,
                                                 is_signed(predicate) ? 's' : 'u');
  Mask mask{{}, kChunkBytes / bytes, predicate == Predicate::kNe};
  for (size_t i = 0; i < left.size(); ++i) {
    ir::Values operands = {emitter_.x(left[i])};
    if (!is_equality) operands.push_back(emitter_.x(right[i]));
    mask.groups.push_back(emitter_.compute(mnemonic, operands, bytes == 1 ? kPair : kMask));
  }
  return mask;
}

// Widths.

Chunks VectorSelector::extend(ChunkSpan chunks, unsigned lanes, unsigned from, unsigned to,
                              bool is_signed) {
  if (to == 4) return emitter_.upshift(chunks, lanes, from, to, is_signed);
  Chunks result;
  for (const Chunk chunk : chunks) {
    const bool is_half = result.size() + 1 == chunks_for(size_t{lanes} * to);
    const ir::Value wide = emitter_.compute(
        is_signed ? "vunpack.s" : "vunpack.u", {is_half ? emitter_.w(chunk) : emitter_.x(chunk)},
        is_half ? kX : kY, {}, {{kUnpackMode, int64_t(machine::PackedLanes::k8Bits)}});
    result.append(VectorEmitter::parts(wide, is_half ? 1 : 2));
  }
  return result;
}

/// Keeps `to` bytes of each lane, after `skipped` such pieces.
Chunks VectorSelector::drop_upper_bytes(ChunkSpan chunks, unsigned lanes, unsigned from,
                                        unsigned to, unsigned skipped) {
  if (skipped == 0 && emitter_.is_in_accumulator(chunks[0]) && from == 4) {
    return emitter_.shift_round(chunks, from, to, {});
  }
  if (from > 2 * to) {
    return drop_upper_bytes(drop_upper_bytes(chunks, lanes, from, 2 * to), lanes, 2 * to, to);
  }
  std::vector<int64_t> kept;
  for (int64_t lane = 0; lane < lanes; ++lane) kept.push_back(2 * lane + skipped);
  return emitter_.permute(chunks, byte_picks(kept, 2 * lanes, to));
}

bool VectorSelector::narrows_freely(ir::Value vector, unsigned depth) const {
  if (is_remade(function_, vector) || match_extension(function_, vector)) return true;
  const ir::OpData* op = function_.defined_by(vector, kLanes);
  return depth > 0 && op && is_modular(op->scalar_opcode()) &&
         narrows_freely(op->operands[0], depth - 1) && narrows_freely(op->operands[1], depth - 1);
}

Chunks VectorSelector::narrowed(ir::Value vector, unsigned bytes) {
  if (lane_bytes(vector) == bytes) return chunks_of(vector);
  if (!narrows_freely(vector)) return select_truncation(vector, bytes);
  if (is_remade(function_, vector)) return remake(vector, bytes);
  const ir::OpData& op = function_[function_[vector].op];
  const ir::Value first = op.operands[0];
  if (is_modular(op.scalar_opcode())) {
    const Chunks left = narrowed(first, bytes);
    return by_chunk(op.scalar_opcode(), left, narrowed(op.operands[1], bytes), bytes);
  }
  if (lane_bytes(first) >= bytes) return narrowed(first, bytes);
  return extend(chunks_of(first), type(first).lanes(), lane_bytes(first), bytes,
                op.scalar_opcode() == kExtSI);
}

Chunks VectorSelector::select_truncation(ir::Value vector, unsigned bytes) {
  if (narrows_freely(vector)) return narrowed(vector, bytes);
  const unsigned from = lane_bytes(vector);
  const std::optional<Clamp> clamp = match_clamp(function_, vector, bytes);
  RightShift shift = match_right_shift(function_, clamp ? clamp->source : vector);
  if (clamp && !shift.count) shift.is_signed = clamp->reads_signed;
  // A clamp must read the sign as the shift leaves it.
  const bool is_exact = !clamp || clamp->reads_signed == shift.is_signed ||
                        (!shift.is_signed && range_of(function_, clamp->source).least >= 0) ||
                        range_of(function_, shift.source).least >= 0;
  if (!is_exact || (!clamp && !shift.count)) {
    return drop_upper_bytes(chunks_of(vector), type(vector).lanes(), from, bytes);
  }
  return shift_right(shift, bytes,
                     {.saturates = clamp.has_value(), .is_signed = !clamp || clamp->gives_signed});
}

// Shifts.

ir::Value VectorSelector::shift_count(ir::Value uniform) {
  if (const auto bits = uniform_bits(function_, uniform)) return low_.number(*bits % 64, kShift);
  return low_.use(function_[function_[uniform].op].operands[0], kShift);
}

/// Into lanes of `bytes`, which may be narrower.
Chunks VectorSelector::shift_right(const RightShift& shift, unsigned bytes, Rounder rounder) {
  const unsigned from = lane_bytes(shift.source);
  if (shift.count) rounder.shift = shift_count(shift.count);
  if (shift.rounds) rounder.rounding = machine::Rounding::kNearestTiesUp;
  const Chunks source = chunks_of(shift.source);
  // An accumulator's lanes are signed, which shows only if the bits shifted in are kept.
  const uint64_t count = shift.count ? uniform_bits(function_, shift.count).value_or(32) : 0;
  const bool may_be_signed = shift.is_signed || range_of(function_, shift.source).least >= 0 ||
                             (!rounder.saturates && count + 8 * bytes <= 32);
  if (from == 4 && bytes < 4 && may_be_signed)
    return emitter_.shift_round(source, 4, bytes, rounder);

  const unsigned lanes = type(shift.source).lanes();
  const unsigned wide = from == 4 ? 8 : 4;
  const Chunks raised = emitter_.upshift(source, lanes, from, wide, shift.is_signed);
  if (wide <= 4 * bytes) return emitter_.shift_round(raised, wide, bytes, rounder);
  // From unsigned words to bytes.
  Chunks halves = emitter_.shift_round(raised, wide, 2,
                                       {rounder.shift, rounder.rounding, rounder.saturates, false});
  if (rounder.saturates) {
    const Chunk most{emitter_.splat(low_.number(rounder.is_signed ? INT8_MAX : UINT8_MAX), 2)};
    halves = by_chunk(kMinUI, halves, std::vector(halves.size(), most), 2);
  }
  return drop_upper_bytes(halves, lanes, 2, 1);
}

Chunks VectorSelector::shift_left(const ir::OpData& op) {
  const unsigned lanes = type(op.result()).lanes();
  const unsigned bytes = lane_bytes(op.result());
  if (const ir::OpData* extension = match_extension(function_, op.operands[0]);
      extension && bytes == 4) {
    const ir::Value narrow = extension->operands[0];
    const ir::Value count = shift_count(op.operands[1]);
    return emitter_.upshift(chunks_of(narrow), lanes, lane_bytes(narrow), bytes,
                            extension->scalar_opcode() == kExtSI, count);
  }
  Chunks chunks = chunks_of(op.operands[0]);
  if (const auto count = uniform_bits(function_, op.operands[1]); count && *count <= 2) {
    for (uint64_t i = 0; i < *count; ++i) chunks = by_chunk(kAddI, chunks, chunks, bytes);
    return chunks;
  }
  const unsigned wide = bytes == 4 ? 8 : 4;
  chunks = emitter_.upshift(chunks, lanes, bytes, wide, true, shift_count(op.operands[1]));
  return emitter_.shift_round(chunks, wide, bytes, {});
}

// The multiplier.

std::vector<VectorSelector::Factors> VectorSelector::factors_of(const ir::OpData& product) {
  constexpr uint32_t kSigned = machine::kSignedA | machine::kSignedB;
  const ir::Value left = product.operands[0];
  const ir::Value right = product.operands[1];
  if (product.opcode == kMatrixProduct) {
    const Product mode = lane_bytes(left) == 1 ? Product::kMatrix8By8 : Product::kMatrix16By16;
    const ir::Value a = emitter_.x(chunks_of(left)[0]);
    return {{a, emitter_.x(chunks_of(right)[0]), control_word(mode, kSigned)}};
  }

  const bool of_floats = product.opcode == kFlushed;
  const auto fits = [&](ir::Value factor, unsigned bytes, bool is_signed) {
    return of_floats || range_of(function_, factor).fits(bytes, is_signed);
  };
  const auto is_byte = [&](ir::Value factor) {
    return fits(factor, 1, true) || fits(factor, 1, false);
  };
  const unsigned bytes = !of_floats && is_byte(left) && is_byte(right) ? 1 : 2;
  const Product mode = of_floats    ? Product::kLanesBfloat
                       : bytes == 1 ? Product::kLanes8
                                    : Product::kLanes16;
  const uint32_t signs = (fits(left, bytes, true) ? uint32_t{machine::kSignedA} : 0) |
                         (fits(right, bytes, true) ? uint32_t{machine::kSignedB} : 0);
  const auto narrow = [&](ir::Value factor) {
    if (!of_floats) return narrowed(factor, bytes);
    const ir::OpData* widened = match_lanes(function_, factor, kExtF);
    return widened ? chunks_of(widened->operands[0]) : remake(factor, bytes);
  };
  const Chunks a = narrow(left);
  const Chunks b = narrow(right);
  std::vector<Factors> factors;
  for (size_t first = 0; first < a.size(); first += bytes) {
    const auto operand = [&](ChunkSpan chunks) {
      const ChunkSpan group = group_at(chunks, first, bytes);
      return group.size() == 1 ? emitter_.x(group[0]) : emitter_.y(group);
    };
    factors.push_back({operand(a), operand(b), control_word(mode, signs)});
  }
  return factors;
}

/// In lanes of 32 bits.
Chunks VectorSelector::multiply(const ir::OpData& product, ir::Value addend, bool subtracts) {
  const bool of_floats = product.opcode == kFlushed;
  // A float sum still has to turn a product of -0 into +0.
  const bool adds = addend && (of_floats || uniform_bits(function_, addend) != 0);
  const std::string mnemonic =
      std::string(adds ? (subtracts ? "vmsc" : "vmac") : (subtracts ? "vnegmul" : "vmul")) +
      (of_floats ? ".f" : "");
  const unsigned count = chunks_for(size_t{type(product.result()).lanes()} * 4);
  const Chunks sums = adds ? chunks_of(addend) : Chunks();
  Chunks result;
  for (const Factors& factors : factors_of(product)) {
    ir::Values operands;
    if (adds) {
      operands.push_back(uniform_bits(function_, addend) == 0
                             ? emitter_.compute("vclr", {}, kDm)
                             : emitter_.dm(group_at(sums, result.size(), kAccumulatorChunks)));
    }
    operands.append(ir::Values{factors.a, factors.b, low_.number(factors.control)});
    result.append(
        VectorEmitter::parts(emitter_.compute(mnemonic, operands, kDm),
                             std::min<size_t>(kAccumulatorChunks, count - result.size())));
  }
  return result;
}

/// From halves: `((a.high * b.low + a.low * b.high) << 16) + a.low * b.low`, in lanes of 64 bits.
Chunks VectorSelector::multiply_words(const ir::OpData& product) {
  const unsigned lanes = type(product.result()).lanes();
  std::array<Chunks, 2> low;
  std::array<Chunks, 2> high;
  uint32_t signs = 0;
  for (const size_t side : {0, 1}) {
    const ir::Value factor = product.operands[side];
    const LaneRange range = range_of(function_, factor);
    if (range.fits(2, true)) signs |= side == 0 ? machine::kSignedA : machine::kSignedB;
    low[side] = narrowed(factor, 2);
    if (!range.fits(2)) high[side] = drop_upper_bytes(chunks_of(factor), lanes, 4, 2, 1);
  }
  Chunks wide;
  for (size_t i = 0; i < low[0].size(); ++i) {
    ir::Value sum;
    const auto add = [&](const Chunks& a, const Chunks& b, uint32_t flags) {
      if (a.empty() || b.empty()) return;
      ir::Values operands;
      if (sum) operands.push_back(sum);
      operands.append(ir::Values{emitter_.x(a[i]), emitter_.x(b[i]),
                                 low_.number(control_word(Product::kLanes16Wide, flags))});
      sum = emitter_.compute(sum ? "vmac" : "vmul", operands, kDm);
    };
    add(high[0], low[1], 0);
    add(low[0], high[1], 0);
    add(low[0], low[1], signs | machine::kShiftAccumulator);
    wide.append(VectorEmitter::parts(
        sum, std::min<size_t>(kAccumulatorChunks, chunks_for(size_t{lanes} * 8) - wide.size())));
  }
  return emitter_.shift_round(wide, 8, 4, {});
}

/// A sum or a difference in accumulators, with a product that feeds it.
Chunks VectorSelector::accumulate(const ir::OpData& sum) {
  const bool of_floats = sum.opcode == kFlushed;
  const bool subtracts = sum.scalar_opcode() == kSubI || sum.scalar_opcode() == kSubF;
  for (const size_t side : {1, 0}) {
    const ir::Value term = sum.operands[side];
    const ir::OpData* product = function_.defined_by(term, sum.opcode);
    if (product && product->scalar_opcode() == (of_floats ? kMulF : kMulI) &&
        product->block == sum.block && residence_.is_accumulated(term) &&
        (side == 1 || !subtracts)) {
      return multiply(*product, sum.operands[1 - side], subtracts);
    }
  }
  const std::string mnemonic = std::string(subtracts ? "vsub" : "vadd") + (of_floats ? ".f" : "");
  const uint32_t control = control_word(of_floats ? Product::kLanesBfloat : Product::kMatrix8By8);
  const Chunks left = chunks_of(sum.operands[0]);
  const Chunks right = chunks_of(sum.operands[1]);
  Chunks result;
  for (size_t first = 0; first < left.size(); first += kAccumulatorChunks) {
    const ChunkSpan group = group_at(left, first, kAccumulatorChunks);
    const ir::Values operands = {emitter_.dm(group),
                                 emitter_.dm(group_at(right, first, kAccumulatorChunks)),
                                 low_.number(control)};
    result.append(VectorEmitter::parts(emitter_.compute(mnemonic, operands, kDm), group.size()));
  }
  return result;
}

}  // namespace heddle::xdna
