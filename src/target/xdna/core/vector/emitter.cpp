#include "target/xdna/core/vector/emitter.h"

#include <algorithm>

#include "codegen/access_notes.h"
#include "ir/module.h"
#include "support/bits.h"
#include "target/xdna/core/vector/modes.h"

namespace heddle::xdna {
namespace {

using machine::AccumulatorLanes;
using Kind = ShuffleStep::Kind;

/// Every mode gives the same result.
constexpr int64_t kAnyMode = -1;

int64_t lanes_mode(unsigned wide_bytes) {
  return int64_t(wide_bytes == 8 ? AccumulatorLanes::k64Bits : AccumulatorLanes::k32Bits);
}

bool repeats_every(std::span<const uint8_t> bytes, size_t period) {
  return bytes.size() <= period || std::equal(bytes.begin() + period, bytes.end(), bytes.begin());
}

}  // namespace

ir::Value VectorEmitter::compute(std::string_view mnemonic, const ir::Values& operands,
                                 RegisterClass register_class, std::optional<int64_t> immediate,
                                 std::initializer_list<Mode> modes) {
  ir::Module& module = function_.module();
  std::vector<int64_t> key = {module.intern(mnemonic).index, register_class,
                              immediate.value_or(-1)};
  for (const ir::Value operand : operands) key.push_back(operand.index);
  for (const Mode& mode : modes) key.push_back(mode.value);
  ir::Value& result = computed_[std::move(key)];
  if (result) return result;
  ir::OpData& op = low_.emit(mnemonic, operands, {low_.type(register_class)}, immediate);
  for (const auto& [name, value] : modes) {
    if (value != kAnyMode) op.attributes.push_back({module.intern(name), value});
  }
  return result = op.result();
}

Chunks VectorEmitter::parts(ir::Value reg, size_t count) {
  Chunks chunks;
  for (unsigned part = 0; part < count; ++part) chunks.push_back({reg, part});
  return chunks;
}

bool VectorEmitter::is_in_accumulator(Chunk chunk) const {
  return is(chunk.reg, kBm) || is(chunk.reg, kCm) || is(chunk.reg, kDm);
}

bool VectorEmitter::lie_together(ChunkSpan chunks, RegisterClass register_class,
                                 unsigned count) const {
  for (unsigned i = 0; i < chunks.size(); ++i) {
    if (chunks[i] != Chunk{chunks[0].reg, chunks[0].part + i}) return false;
  }
  return is(chunks[0].reg, register_class) && chunks[0].part % count == 0;
}

ir::Value VectorEmitter::x(Chunk chunk) {
  if (is_in_accumulator(chunk)) return compute("vmov", {bm(chunk)});
  if (is(chunk.reg, kY)) return compute("part", {chunk.reg}, kX, chunk.part);
  return is(chunk.reg, kW) ? compute("join", {chunk.reg}) : chunk.reg;
}

ir::Value VectorEmitter::w(Chunk chunk, unsigned half) {
  return is(chunk.reg, kW) ? chunk.reg : compute("part", {x(chunk)}, kW, half);
}

ir::Value VectorEmitter::bm(Chunk chunk) {
  if (!is_in_accumulator(chunk)) return compute("vmov", {x(chunk)}, kBm);
  return is(chunk.reg, kBm) ? chunk.reg : compute("part", {chunk.reg}, kBm, chunk.part);
}

/// A second load fills the other half of a y register and spares the busy move unit.
ir::Value VectorEmitter::load_again(ir::Value loaded) {
  const ir::Op op = function_[loaded].op;
  if (!op || function_[op].block != low_.ir().block() || function_[op].flags != 0 ||
      !function_.module().text(function_[op].mnemonic).starts_with("vld")) {
    return loaded;
  }
  ir::Value& twin = computed_[{loaded.index}];
  if (twin) return twin;
  const ir::OpData& load = function_[op];
  ir::OpData& again = function_[ir::Builder(function_, op)
                                    .instruction(load.mnemonic, load.operands,
                                                 {function_.type(loaded)}, load.immediates)];
  again.attributes = load.attributes;
  return twin = again.result();
}

ir::Value VectorEmitter::y(ChunkSpan chunks) {
  if (lie_together(chunks, kY, 2)) return chunks[0].reg;
  ir::Values halves;
  for (const Chunk chunk : chunks) halves.push_back(x(chunk));
  if (halves.size() == 2 && halves[0] == halves[1]) halves[0] = load_again(halves[0]);
  return compute("join", halves, kY);
}

ir::Value VectorEmitter::cm(ChunkSpan chunks) {
  if (lie_together(chunks, kCm, 2)) return chunks[0].reg;
  if (lie_together(chunks, kDm, 2))
    return compute("part", {chunks[0].reg}, kCm, chunks[0].part / 2);
  ir::Values halves;
  for (const Chunk chunk : chunks) halves.push_back(bm(chunk));
  return compute("join", halves, kCm);
}

ir::Value VectorEmitter::dm(ChunkSpan chunks) {
  if (lie_together(chunks, kDm, kAccumulatorChunks)) return chunks[0].reg;
  const bool has_halves = is(chunks[0].reg, kCm);
  ir::Values pieces;
  for (size_t i = 0; i < chunks.size(); i += has_halves ? 2 : 1) {
    pieces.push_back(has_halves ? cm(group_at(chunks, i, 2)) : bm(chunks[i]));
  }
  return compute("join", pieces, kDm);
}

ir::Value VectorEmitter::splat(ir::Value scalar, unsigned bytes) {
  return compute(fmt::format("vbcst.{}", 8 * bytes), {scalar});
}

ir::Value VectorEmitter::constant(std::span<const uint8_t> bytes) {
  std::vector<uint8_t> padded(bytes.begin(), bytes.end());
  padded.resize(kChunkBytes);
  const auto first = load_bytes<uint64_t>(padded.data());
  if (repeats_every(bytes, 1) && first == 0) return zero();
  for (const unsigned period : {1, 2, 4}) {
    if (!repeats_every(bytes, period)) continue;
    return splat(low_.number(sign_extend(first, 8 * period)), period);
  }
  if (repeats_every(bytes, 8)) return splat(mask(first, 1), 8);

  ir::Name& name = tables_[padded];
  if (!name) {
    ir::Module& module = function_.module();
    ir::Global& table = module.add_global(module.unique_symbol("vector"));
    table.place = low_.ir().place;
    table.alignment = kChunkBytes;
    table.bytes = std::move(padded);
    name = table.name;
  }
  const ir::Value address = low_.make({Constant::Kind::kGlobal, 0, name}, kPointer);
  return compute("vldb.x", {address}, kX, 0,
                 {{codegen::kObjectAttribute, codegen::Access::kUnknownObject - 1},
                  {codegen::kOverlapsAttribute, 0}});
}

ir::Value VectorEmitter::mask(uint64_t bits, unsigned lane_bytes) {
  if (lane_bytes > 1) return low_.number(sign_extend(bits, kChunkBytes / lane_bytes), kMask);
  return compute("join", {low_.number(int64_t(bits)), low_.number(int64_t(bits >> 32))}, kPair);
}

ir::Value VectorEmitter::select(ir::Value mask, ir::Value if_true, ir::Value if_false,
                                unsigned lane_bytes) {
  if (lane_bytes > 1) mask = low_.convert(mask, kMask);
  return compute(fmt::format("vsel.{}", 8 * lane_bytes), {if_false, if_true, mask});
}

ir::Value VectorEmitter::shift(Chunk low, Chunk high, ir::Value first) {
  return compute("vshift", {x(low), x(high), first});
}

ir::Value VectorEmitter::perform(Shuffling& shuffling, int operand) {
  if (operand >= 0) return x(shuffling.sources[operand]);
  ir::Value& result = shuffling.results[~operand];
  if (!result) result = perform(shuffling, shuffling.plan.steps[~operand]);
  return result;
}

ir::Value VectorEmitter::perform(Shuffling& shuffling, const ShuffleStep& step) {
  const ShufflePlan& plan = shuffling.plan;
  const ShuffleStep* before = step.a < 0 && step.a == step.b ? &plan.steps[~step.a] : nullptr;
  // The fused instruction has no second source, and does not come for bytes.
  if (step.kind == Kind::kTranspose && before && before->kind == Kind::kSpread &&
      before->bytes > 1 && std::ranges::max(pattern_of(step.mode)) < kChunkBytes) {
    return compute(fmt::format("vextbcstshfl.{}", 8 * before->bytes),
                   {perform(shuffling, before->a), low_.number(before->place / before->bytes),
                    low_.number(int64_t(step.mode))});
  }
  const ir::Value a = perform(shuffling, step.a);
  if (step.kind == Kind::kSpread) {
    return compute(fmt::format("vextbcst.{}", 8 * step.bytes), {a}, kX, step.place / step.bytes);
  }
  const ir::Value b = perform(shuffling, step.b);
  if (step.kind == Kind::kTranspose) {
    return compute("vshuffle", {a, b, low_.number(int64_t(step.mode))});
  }
  if (step.kind == Kind::kShift) return shift({a}, {b}, low_.number(step.place));

  constexpr uint64_t kEvenBits = 0x5555555555555555;
  if (((step.mask ^ step.mask >> 1) & kEvenBits) != 0) return select(mask(step.mask, 1), b, a, 1);
  uint64_t pairs = 0;
  for (unsigned i = 0; i < kChunkBytes / 2; ++i) pairs |= (step.mask >> 2 * i & 1) << i;
  return select(mask(pairs, 2), b, a, 2);
}

Chunks VectorEmitter::permute(ChunkSpan sources, std::span<const BytePicks> picks) {
  Chunks result;
  for (const BytePicks& chunk : picks) {
    const ShufflePlan plan = plan_shuffle(chunk, likely_mode_);
    if (plan.steps.size() > 1) likely_mode_ = plan.steps.back().mode;
    Shuffling shuffling{plan, sources, std::vector<ir::Value>(plan.steps.size())};
    result.push_back(plan.result >= 0 ? sources[plan.result]
                                      : Chunk{perform(shuffling, plan.result)});
  }
  return result;
}

Chunks VectorEmitter::upshift(ChunkSpan chunks, unsigned lanes, unsigned bytes, unsigned wide_bytes,
                              bool is_signed, ir::Value count) {
  const unsigned ratio = wide_bytes / bytes;
  const std::string mnemonic = fmt::format("vups.{}x.{}", ratio, is_signed ? 's' : 'u');
  if (!count) count = low_.number(0, kShift);
  Chunks result;
  for (const Chunk chunk : chunks) {
    const size_t wanted = std::min<size_t>(ratio, chunks_for(lanes * wide_bytes) - result.size());
    const bool is_half = 2 * wanted <= ratio;
    const RegisterClass wide = ratio == 2 ? (is_half ? kBm : kCm) : (is_half ? kCm : kDm);
    result.append(parts(compute(mnemonic, {is_half ? w(chunk) : x(chunk), count}, wide, {},
                                {{kUpshiftMode, lanes_mode(wide_bytes)}}),
                        wanted));
  }
  return result;
}

Chunks VectorEmitter::shift_round(ChunkSpan chunks, unsigned wide_bytes, unsigned bytes,
                                  const Rounder& rounder) {
  using machine::Saturation;
  const unsigned ratio = wide_bytes / bytes;
  const std::string mnemonic = fmt::format("vsrs.{}x.{}", ratio, rounder.is_signed ? 's' : 'u');
  const ir::Value count = rounder.shift ? rounder.shift : low_.number(0, kShift);
  Chunks result;
  for (size_t first = 0; first < chunks.size(); first += ratio) {
    const ChunkSpan group = group_at(chunks, first, ratio);
    const bool is_half = 2 * group.size() <= ratio;
    const unsigned read = is_half ? ratio / 2 : ratio;
    const ir::Value wide = read == 1 ? bm(group[0]) : read == 2 ? cm(group) : dm(group);
    result.push_back({compute(
        mnemonic, {wide, count}, is_half ? kW : kX, {},
        {{kRoundingMode, rounder.shift ? int64_t(rounder.rounding) : kAnyMode},
         {kSaturationMode, int64_t(rounder.saturates ? Saturation::kSaturate : Saturation::kWrap)},
         {kShiftRoundMode, lanes_mode(wide_bytes)}})});
  }
  return result;
}

Chunks VectorEmitter::bfloats_to_floats(ChunkSpan chunks, unsigned lanes) {
  Chunks result;
  for (const Chunk chunk : chunks) {
    const bool is_half = result.size() + 1 == chunks_for(lanes * sizeof(float));
    result.append(is_half ? parts(compute("vconv.fp32.bf16", {w(chunk)}, kBm), 1)
                          : parts(compute("vconv.fp32.bf16", {x(chunk)}, kCm), 2));
  }
  return result;
}

Chunks VectorEmitter::floats_to_bfloats(ChunkSpan chunks) {
  Chunks result;
  for (size_t first = 0; first < chunks.size(); first += 2) {
    const ChunkSpan group = group_at(chunks, first, 2);
    const bool is_half = group.size() == 1;
    result.push_back(
        {compute("vconv.bf16.fp32", {is_half ? bm(group[0]) : cm(group)}, is_half ? kW : kX, {},
                 {{kRoundingMode, int64_t(machine::Rounding::kNearestEven)}})});
  }
  return result;
}

}  // namespace heddle::xdna
