#include "target/xdna/core/vector/selector.h"

#include <algorithm>
#include <bit>

#include "support/bits.h"
#include "transform/operations.h"
#include "transform/rewrite.h"

namespace heddle::xdna {
namespace {

using ir::Opcode;

unsigned chunks_in(RegisterClass register_class) {
  return register_class == kDm ? kAccumulatorChunks : register_class == kCm ? 2 : 1;
}

}  // namespace

VectorSelector::VectorSelector(const ir::Function& function, const ir::Dominance& dominance,
                               const analysis::Loops& loops, LowBuilder& low,
                               Addressing& addressing)
    : function_(function),
      low_(low),
      residence_(function, dominance),
      emitter_(low),
      memory_(function, loops, residence_, low, addressing, emitter_) {}

void VectorSelector::start_block(ir::Block block) {
  emitter_.forget();
  memory_.start_block(block);
}

// Values.

Chunks VectorSelector::remake(ir::Value vector, unsigned bytes) {
  const unsigned lanes = type(vector).lanes();
  const ir::OpData& op = function_[function_[vector].op];
  const unsigned skipped = type(vector).element().is_float() ? lane_bytes(vector) - bytes : 0;
  Chunks chunks;
  for (unsigned first = 0; first < lanes * bytes; first += kChunkBytes) {
    if (op.opcode == Opcode::kSplat) {
      chunks.push_back({emitter_.splat(low_.use(op.operands[0]), bytes)});
      continue;
    }
    SmallVector<uint8_t, kChunkBytes> data;
    for (unsigned byte = first; byte < std::min(first + kChunkBytes, lanes * bytes); ++byte) {
      const uint64_t lane = op.immediates[byte / bytes % op.immediates.size()];
      data.push_back(lane >> 8 * (skipped + byte % bytes));
    }
    chunks.push_back({emitter_.constant(data)});
  }
  return chunks;
}

Chunks VectorSelector::chunks_of(ir::Value vector) {
  if (const ir::OpData* cast = transform::match_lanes(function_, vector, Opcode::kBitcast)) {
    return chunks_of(cast->operands[0]);
  }
  if (!chunks_[vector].empty()) return chunks_[vector];
  return remake(vector, lane_bytes(vector));
}

Mask VectorSelector::mask_of(ir::Value vector) {
  if (!masks_[vector].groups.empty()) return masks_[vector];
  const ir::OpData& op = function_[function_[vector].op];
  Mask mask;
  for (unsigned first = 0; first < type(vector).lanes(); first += kWordLanes) {
    if (op.opcode == Opcode::kSplat) {
      mask.groups.push_back(low_.compute("sub", {low_.number(0), low_.use(op.operands[0])}));
      continue;
    }
    int64_t bits = 0;
    for (unsigned lane = 0; lane < kWordLanes; ++lane) {
      bits |= op.immediates[(first + lane) % op.immediates.size()] << lane;
    }
    mask.groups.push_back(low_.number(bits));
  }
  return mask;
}

RegisterClass VectorSelector::passing_class(ir::Value argument) const {
  if (!residence_.is_accumulated(argument)) return kX;
  return chunk_count(argument) == 1 ? kBm : chunk_count(argument) == 2 ? kCm : kDm;
}

void VectorSelector::add_arguments(ir::Value vector, ir::Block block) {
  const auto add = [&](RegisterClass register_class) {
    return low_.ir().function().add_argument(block, low_.type(register_class),
                                             function_[vector].name);
  };
  if (type(vector).element() == ir::kI1) {
    for (unsigned first = 0; first < type(vector).lanes(); first += kWordLanes) {
      masks_[vector].groups.push_back(add(kScalar));
    }
    return;
  }
  const RegisterClass held = passing_class(vector);
  for (unsigned first = 0; first < chunk_count(vector); first += chunks_in(held)) {
    const unsigned count = std::min(chunks_in(held), chunk_count(vector) - first);
    chunks_[vector].append(VectorEmitter::parts(add(held), count));
  }
}

void VectorSelector::pass(ir::Value vector, ir::Value argument, ir::Values& passed) {
  if (type(vector).element() == ir::kI1) {
    return passed.append(plain_groups(low_, mask_of(vector), type(vector).lanes(), kWordLanes));
  }
  const RegisterClass held = passing_class(argument);
  const bool is_zero = held != kX && transform::uniform_bits(function_, vector) == 0;
  const Chunks chunks = chunks_of(vector);
  for (size_t first = 0; first < chunks.size(); first += chunks_in(held)) {
    ChunkSpan group = group_at(chunks, first, chunks_in(held));
    Chunks zeros;
    // Each gets its own, so that none need be copied.
    if (is_zero) {
      group = zeros =
          VectorEmitter::parts(low_.emit("vclr", {}, {low_.type(kDm)}).result(), group.size());
    }
    passed.push_back(held == kX    ? emitter_.x(group[0])
                     : held == kBm ? emitter_.bm(group[0])
                     : held == kCm ? emitter_.cm(group)
                                   : emitter_.dm(group));
  }
}

// Operations.

bool VectorSelector::select(ir::Op op) {
  const ir::OpData& data = function_[op];
  if (data.opcode == Opcode::kCall) emitter_.forget();
  const bool stores = data.opcode == Opcode::kStore && type(data.operands[0]).is_vector();
  if (stores) memory_.store(op, chunks_of(data.operands[0]));
  if (data.is(ir::kWrites)) memory_.forget();
  if (data.opcode == Opcode::kExtract) {
    low_.define(data.result(), select_extract(data));
    return true;
  }
  if (data.results.empty() || !type(data.result()).is_vector()) return stores;
  if (data.opcode == Opcode::kVectorConstant || data.opcode == Opcode::kSplat) return true;
  if (type(data.result()).element() == ir::kI1) {
    const Mask mask = select_mask(data);
    masks_[data.result()] = mask;
    return !mask.groups.empty();
  }
  if (data.opcode == Opcode::kLanes && data.scalar_opcode() == Opcode::kBitcast) return true;
  const Chunks chunks = select_vector(op);
  chunks_[data.result()] = chunks;
  if (chunks.empty()) return false;
  ir::Name& name = low_.ir().function()[chunks[0].reg].name;
  if (!name) name = function_[data.result()].name;
  return true;
}

Chunks VectorSelector::select_vector(ir::Op op) {
  const ir::OpData& data = function_[op];
  switch (data.opcode) {
    case Opcode::kLoad: return memory_.load(op);
    case Opcode::kLookUp: return select_look_up(op);
    case Opcode::kSelect:
    case Opcode::kLaneSelect: return select_choice(data);
    case Opcode::kShuffle: return select_shuffle(data);
    case Opcode::kInsert: return select_insert(data);
    case Opcode::kLanes: return select_lanes(data);
    case Opcode::kMatrixProduct: return multiply(data, data.operands[2]);
    case Opcode::kFlushed:
      return data.scalar_opcode() == Opcode::kMulF ? multiply(data) : accumulate(data);
    default: return {};
  }
}

Mask VectorSelector::select_mask(const ir::OpData& op) {
  if (op.opcode != Opcode::kLanes) return {};
  if (op.scalar_opcode() == Opcode::kCmpI) return select_comparison(op);
  if (op.scalar_opcode() < Opcode::kAndI || op.scalar_opcode() > Opcode::kXorI) return {};
  Mask left = mask_of(op.operands[0]);
  if (op.scalar_opcode() == Opcode::kXorI &&
      transform::uniform_bits(function_, op.operands[1]) == 1) {
    left.is_inverted = !left.is_inverted;
    return left;
  }
  return combine_masks(low_, op.scalar_opcode(), left, mask_of(op.operands[1]),
                       type(op.result()).lanes());
}

Chunks VectorSelector::select_choice(const ir::OpData& op) {
  Chunks if_true = chunks_of(op.operands[1]);
  Chunks if_false = chunks_of(op.operands[2]);
  const bool is_whole = op.opcode == Opcode::kSelect;
  const unsigned bytes = is_whole ? 4 : lane_bytes(op.result());
  const Mask mask =
      is_whole
          ? Mask{{low_.compute("sub", {low_.number(0), low_.use(op.operands[0])})}}
          : regroup(low_, mask_of(op.operands[0]), type(op.result()).lanes(), kChunkBytes / bytes);
  if (mask.is_inverted) std::swap(if_true, if_false);
  Chunks result;
  for (size_t i = 0; i < if_true.size(); ++i) {
    const ir::Value chosen = emitter_.x(if_true[i]);
    result.push_back(
        {emitter_.select(mask.groups[is_whole ? 0 : i], chosen, emitter_.x(if_false[i]), bytes)});
  }
  return result;
}

Chunks VectorSelector::select_shuffle(const ir::OpData& op) {
  const unsigned lanes = type(op.operands[0]).lanes();
  Chunks sources = chunks_of(op.operands[0]);
  std::vector<int64_t> picked(op.immediates.begin(), op.immediates.end());
  if (op.operands.back() != op.operands[0]) {
    sources.append(chunks_of(op.operands[1]));
  } else {
    for (int64_t& lane : picked) lane %= lanes;
  }
  return emitter_.permute(sources, byte_picks(picked, lanes, lane_bytes(op.result())));
}

ir::Value VectorSelector::select_extract(const ir::OpData& op) {
  const unsigned bytes = lane_bytes(op.result());
  const std::string mnemonic =
      fmt::format("vextract.{}.{}", 8 * bytes, wants_sign(function_, op.result()) ? 's' : 'u');
  const Chunks chunks = chunks_of(op.operands[0]);
  if (op.immediates[0] == ir::kDynamic) {
    return emitter_.compute(mnemonic, {emitter_.x(chunks[0]), low_.use(op.operands[1])}, kScalar);
  }
  const int64_t at = op.immediates[0] * bytes;
  return emitter_.compute(mnemonic, {emitter_.x(chunks[at / kChunkBytes])}, kScalar,
                          at % kChunkBytes / bytes);
}

Chunks VectorSelector::select_insert(const ir::OpData& op) {
  const unsigned bytes = lane_bytes(op.result());
  const bool is_dynamic = op.immediates[0] == ir::kDynamic;
  const int64_t at = is_dynamic ? 0 : op.immediates[0] * bytes;
  Chunks chunks = chunks_of(op.operands[1]);
  Chunk& changed = chunks[at / kChunkBytes];
  ir::Values operands = {emitter_.x(changed), low_.use(op.operands[0])};
  operands.push_back(is_dynamic ? low_.use(op.operands[2]) : low_.number(at % kChunkBytes / bytes));
  changed = {emitter_.compute(fmt::format("vinsert.{}", 8 * bytes), operands)};
  return chunks;
}

/// An address counts both copies of each entry.
Chunks VectorSelector::select_look_up(ir::Op op) {
  const ir::OpData& data = function_[op];
  const ir::Value indexes = data.operands[1];
  const int doublings = std::countr_zero(2 * lane_bytes(data.result()));
  Chunks offsets = chunks_of(indexes);
  if (lane_bytes(indexes) < 4) {
    offsets = emitter_.upshift(offsets, type(indexes).lanes(), lane_bytes(indexes), 4, false,
                               low_.number(doublings, kShift));
  } else {
    for (int i = 0; i < doublings; ++i) offsets = by_chunk(Opcode::kAddI, offsets, offsets, 4);
  }
  const Chunk table{emitter_.splat(low_.use(data.operands[0]), 4)};
  return memory_.look_up(op,
                         by_chunk(Opcode::kAddI, offsets, std::vector(offsets.size(), table), 4));
}

}  // namespace heddle::xdna
