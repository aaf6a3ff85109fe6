#include "target/xdna/core/vector/memory.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "analysis/induction.h"
#include "analysis/ranges.h"
#include "codegen/access_notes.h"
#include "ir/module.h"
#include "transform/operations.h"

namespace heddle::xdna {
namespace {

using ir::Opcode;

constexpr unsigned kHalfBytes = kChunkBytes / 2;
constexpr unsigned kQuarterBytes = kChunkBytes / 4;
constexpr unsigned kWordBytes = 4;

}  // namespace

void align_object(ir::Function& function, ir::Value pointer, unsigned bytes) {
  const uint32_t wanted = std::min(std::bit_ceil(bytes), kChunkBytes);
  while (const ir::Op op = function[pointer].op) {
    ir::OpData& maker = function[op];
    if (maker.opcode == Opcode::kAlloca) {
      maker.immediates[0] = std::max<int64_t>(maker.immediates[0], wanted);
    } else if (maker.opcode == Opcode::kGlobal) {
      ir::Global* global = function.module().find_global(maker.symbol);
      if (global) global->alignment = std::max(global->alignment, wanted);
    }
    if (maker.opcode == Opcode::kAssumeNoAlias) {
      pointer = maker.operands[function[pointer].index];
      continue;
    }
    if (maker.opcode != Opcode::kAdvance && maker.opcode != Opcode::kAssumeAlignment) return;
    pointer = maker.operands[0];
  }
}

void note_alignments(ir::Function& function) {
  std::vector<ir::Value> pointers;
  function.walk([&](ir::Op op) {
    const ir::Type type = transform::accessed_type(function, function[op]);
    if (!type.is_vector()) return;
    align_object(function, function[op].operands.back(), type.bytes());
    pointers.push_back(function[op].operands.back());
  });
  const ir::Dominance dominance(function);
  const analysis::Ranges ranges(function, dominance, pointers);
  function.walk([&](ir::Op op) {
    if (!transform::accessed_type(function, function[op]).is_vector()) return;
    const analysis::Facts facts = ranges.of(function[op].operands.back());
    const uint64_t modulus = uint64_t{1} << std::min(facts.trailing_known(), 6U);
    if (function.attribute(op, kModulusAttribute) >= int64_t(modulus)) return;
    function.set_attribute(op, kModulusAttribute, int64_t(modulus));
    function.set_attribute(op, kRemainderAttribute, int64_t(facts.ones % modulus));
  });
  function.walk([&](ir::Op op) {
    if (function[op].opcode == Opcode::kAssumeAlignment) {
      function.replace(op, {function[op].operands[0]});
    }
  });
}

VectorMemory::VectorMemory(const ir::Function& function, const analysis::Loops& loops,
                           const Residence& residence, LowBuilder& low, Addressing& addressing,
                           VectorEmitter& emitter)
    : function_(function),
      loops_(loops),
      aliasing_(function),
      residence_(residence),
      low_(low),
      addressing_(addressing),
      emitter_(emitter) {}

/// Two loads from one bank in one cycle stall the core, so each object keeps to one load unit.
void VectorMemory::start_block(ir::Block block) {
  forget();
  std::vector<std::pair<unsigned, ir::Value>> objects;
  std::array<unsigned, 2> loads{};
  for (const ir::Op op : function_.ops(block)) {
    if (function_[op].opcode != Opcode::kLoad) continue;
    const ir::Value loaded = function_[op].result();
    const unsigned count = chunks_for(function_.type(loaded).bytes());
    if (!function_.type(loaded).is_vector() || residence_.is_wanted_in_accumulator(loaded)) {
      loads[0] += count;
      continue;
    }
    const ir::Value origin = aliasing_.origin(function_[op].operands[0]);
    auto found = std::ranges::find(objects, origin, &std::pair<unsigned, ir::Value>::second);
    if (found == objects.end()) found = objects.emplace(found, 0, origin);
    found->first += count;
  }
  std::ranges::sort(objects, std::greater());
  on_unit_a_.clear();
  for (const auto& [count, origin] : objects) {
    const bool takes_a = loads[0] < loads[1];
    loads[takes_a ? 0 : 1] += count;
    if (takes_a) on_unit_a_.push_back(origin);
  }
}

VectorMemory::Access VectorMemory::describe(ir::Op op) const {
  const ir::Type type = transform::accessed_type(function_, function_[op]);
  const auto modulus = unsigned(function_.attribute(op, kModulusAttribute).value_or(1));
  const auto remainder = unsigned(function_.attribute(op, kRemainderAttribute).value_or(0));
  Access access{op, type.bytes(), std::max(std::gcd(modulus, remainder), type.element().bytes())};
  if (modulus == kChunkBytes) access.place = remainder % kChunkBytes;
  return access;
}

/// From a value outside the loop where it can be, so that the work leaves the loop too.
ir::Value VectorMemory::place_at_run_time(ir::Value pointer) {
  int64_t offset = 0;
  while (true) {
    const analysis::Address address = analysis::split_address(function_, pointer);
    offset += address.offset % kChunkBytes;
    pointer = address.base;
    if (const ir::OpData* advance = function_.defined_by(pointer, Opcode::kAdvance)) {
      const int zeros =
          std::countr_zero<uint64_t>(advance->immediates[0]) +
          int(analysis::local_facts(function_, advance->operands[1]).trailing_zeros());
      if (zeros < std::countr_zero(kChunkBytes)) break;
      pointer = advance->operands[0];
      continue;
    }
    const ir::Block header = function_[pointer].block;
    const analysis::Loop* loop = header ? loops_.loop_of(header) : nullptr;
    if (!loop || loop->header != header || !loop->preheader || !loop->latch) break;
    const auto induction = analysis::find_induction(function_, loops_, *loop, pointer);
    if (!induction || induction->scale % kChunkBytes != 0) break;
    pointer = induction->initial;
  }
  return low_.compute("and", {low_.add(low_.use(pointer), offset & (kChunkBytes - 1)),
                              low_.number(kChunkBytes - 1)});
}

/// The block after those that the vector is sure to touch is the last one that it does touch.
AddressOperands VectorMemory::address_of_block(const Access& access, ir::Value place,
                                               unsigned block) {
  const auto [pointer, offset] = addressing_.absorb_offsets(function_[access.op], kChunkBytes);
  ir::Value start;
  if (block < chunks_for(access.bytes)) {
    start = low_.number(offset + int64_t{block} * kChunkBytes);
  } else {
    const ir::Value last = low_.add(place, access.bytes - 1);
    start = low_.add(low_.compute("and", {last, low_.number(-int64_t{kChunkBytes})}), offset);
  }
  return {{low_.use(pointer, kPointer), low_.convert(low_.compute("sub", {start, place}), kIndex)}};
}

ir::OpData& VectorMemory::emit(const Access& access, std::string_view mnemonic, ir::Value stored,
                               const ir::Types& results, const AddressOperands& address,
                               Reach reach, int64_t displacement) {
  ir::Values operands;
  if (stored) operands.push_back(stored);
  operands.append(address.registers);
  ir::OpData& op = low_.emit(mnemonic, operands, results, address.offset);
  op.flags = function_[access.op].flags & ir::kVolatile;
  for (ir::Attribute attribute : function_[access.op].attributes) {
    const std::string_view name = function_.module().text(attribute.name);
    if (name == kModulusAttribute || name == kRemainderAttribute || name == kUnsharedAttribute)
      continue;
    const bool is_offset = name == codegen::kOffsetAttribute;
    const Reach holds_to =
        name == codegen::kObjectAttribute || name == codegen::kOverlapsAttribute
            ? Reach::kSomewhereAround
        : is_offset || name == codegen::kBaseAttribute || name == codegen::kStepAttribute
            ? Reach::kAround
            : Reach::kWithin;
    if (is_offset) attribute.value += displacement;
    if (reach <= holds_to) op.attributes.push_back(attribute);
  }
  return op;
}

std::string VectorMemory::load_mnemonic(const Access& access, std::string_view kind) const {
  const ir::Value origin = aliasing_.origin(function_[access.op].operands.back());
  const bool takes_a = kind == "bm" || std::ranges::count(on_unit_a_, origin) != 0;
  return std::string(takes_a ? "vlda." : "vldb.").append(kind);
}

ir::Value VectorMemory::load_at(const Access& access, int64_t displacement, RegisterClass into,
                                unsigned bytes) {
  const ir::OpData& op = function_[access.op];
  const analysis::Address address = analysis::split_address(function_, op.operands.back());
  ir::Value unshared;
  ir::Value& loaded = into == kX && !op.has_flag(ir::kVolatile) &&
                              !function_.attribute(access.op, kUnsharedAttribute)
                          ? blocks_[{address.base, address.offset + displacement}]
                          : unshared;
  if (loaded) return loaded;
  const std::string_view kind = into == kX ? "x" : into == kBm ? "bm" : bytes == 32 ? "w" : "128";
  const bool is_within = displacement >= 0 && displacement + bytes <= access.bytes;
  return loaded = emit(access, load_mnemonic(access, kind), {}, {low_.type(into)},
                       addressing_.select_address(op, bytes, displacement),
                       is_within ? Reach::kWithin : Reach::kAround, displacement)
                      .result();
}

Chunks VectorMemory::load(ir::Op op) {
  const Access access = describe(op);
  const unsigned count = chunks_for(access.bytes);
  Chunks chunks;
  if (access.alignment >= kQuarterBytes && access.bytes <= kQuarterBytes) {
    return {{load_at(access, 0, kW, kQuarterBytes)}};
  }
  if (access.alignment >= kHalfBytes) {
    const bool accumulates = residence_.is_wanted_in_accumulator(function_[op].result());
    for (unsigned at = 0; at < access.bytes; at += kChunkBytes) {
      if (access.bytes - at <= kHalfBytes) {
        chunks.push_back({load_at(access, at, kW, kHalfBytes)});
      } else if (access.alignment == kChunkBytes) {
        chunks.push_back({load_at(access, at, accumulates ? kBm : kX, kChunkBytes)});
      } else {
        chunks.push_back(
            {emitter_.compute("join", {load_at(access, at, kW, kHalfBytes),
                                       load_at(access, at + kHalfBytes, kW, kHalfBytes)})});
      }
    }
    return chunks;
  }

  const ir::Value place =
      access.place ? low_.number(*access.place) : place_at_run_time(function_[op].operands[0]);
  const unsigned touched =
      chunks_for(access.place.value_or(kChunkBytes - access.alignment) + access.bytes);
  const auto block = [&](unsigned index) -> Chunk {
    if (access.place) {
      return {load_at(access, int64_t{index} * kChunkBytes - *access.place, kX, kChunkBytes)};
    }
    return {emit(access, load_mnemonic(access, "x"), {}, {low_.type(kX)},
                 address_of_block(access, place, index), Reach::kSomewhereAround)
                .result()};
  };
  Chunk low = block(0);
  for (unsigned index = 1; index <= count; ++index) {
    const Chunk high = index < touched ? block(index) : low;
    chunks.push_back({emitter_.shift(std::exchange(low, high), high, place)});
  }
  return chunks;
}

void VectorMemory::store_at(const Access& access, int64_t displacement, std::string_view mnemonic,
                            ir::Value value, unsigned bytes) {
  emit(access, mnemonic, value, {},
       addressing_.select_address(function_[access.op], bytes, displacement), Reach::kWithin,
       displacement);
}

/// From the byte `first` on.
void VectorMemory::store_units(const Access& access, ChunkSpan chunks, unsigned first,
                               unsigned unit) {
  for (unsigned at = first; at < access.bytes; at += unit) {
    Chunk chunk = chunks[at / kChunkBytes];
    const unsigned within = at % kChunkBytes;
    if (unit == kWordBytes) {
      const ir::Value word =
          emitter_.compute("vextract.32.u", {emitter_.x(chunk)}, kScalar, within / unit);
      store_at(access, at, "st", word, unit);
      continue;
    }
    if (within % kHalfBytes != 0) chunk = {emitter_.shift(chunk, chunk, low_.number(unit))};
    store_at(access, at, unit == kHalfBytes ? "vst.w" : "vst.128",
             emitter_.w(chunk, within / kHalfBytes), unit);
  }
}

/// A merge writes its neighbours' bytes back, so it must keep its order with every other store.
VectorMemory::Reach VectorMemory::reach_of_merge(const Access& access) const {
  const auto object = function_.attribute(access.op, codegen::kObjectAttribute);
  for (const ir::Op op : function_.ops(function_[access.op].block)) {
    if (function_[op].is(ir::kWrites) &&
        function_.attribute(op, codegen::kObjectAttribute) != object) {
      return Reach::kAnywhere;
    }
  }
  return Reach::kSomewhereAround;
}

void VectorMemory::store_merging(const Access& access, ChunkSpan chunks) {
  const ir::OpData& op = function_[access.op];
  const ir::Value place = access.place ? ir::Value() : place_at_run_time(op.operands[1]);
  // The bytes of a block from `place + first` to `place + end`, each within 64 of the block.
  const auto between = [&](int first, int end) {
    if (access.place) {
      const auto below = [&](int byte) { return low_mask(std::max(byte + int(*access.place), 0)); };
      return emitter_.mask(below(end) & ~below(first), 1);
    }
    std::array<uint8_t, kChunkBytes> ramp{};
    std::iota(ramp.begin(), ramp.end(), 0);
    const ir::Value distance = emitter_.compute(
        "vsub.8", {emitter_.constant(ramp), emitter_.splat(low_.add(place, first), 1)});
    return emitter_.compute("vlt.8.u", {distance, emitter_.splat(low_.number(end - first), 1)},
                            kPair);
  };
  const auto rotated = [&](size_t index) {
    const Chunk chunk = chunks[index];
    if (access.place == 0) return emitter_.x(chunk);
    const ir::Value back = access.place
                               ? low_.number(kChunkBytes - *access.place)
                               : low_.compute("and", {low_.compute("sub", {low_.number(0), place}),
                                                      low_.number(kChunkBytes - 1)});
    return emitter_.shift(chunk, chunk, back);
  };
  const auto address = [&](unsigned block) {
    return access.place ? addressing_.select_address(op, kChunkBytes,
                                                     int64_t{block} * kChunkBytes - *access.place)
                        : address_of_block(access, place, block);
  };

  const Reach reach = reach_of_merge(access);
  ir::Values blocks;
  const unsigned touched =
      chunks_for(access.place.value_or(kChunkBytes - access.alignment) + access.bytes);
  for (unsigned block = 0; block < touched; ++block) {
    ir::Value data = rotated(std::min<size_t>(block, chunks.size() - 1));
    if (block > 0 && block < chunks.size() && access.place != 0) {
      data = emitter_.select(between(0, kChunkBytes), data, rotated(block - 1), 1);
    }
    const int first = block == 0 ? 0 : -int{kChunkBytes};
    const int end = std::min<int>(int(access.bytes - block * kChunkBytes), kChunkBytes);
    if ((block == 0 && access.place != 0) || end < int{kChunkBytes}) {
      const ir::Value old =
          emit(access, load_mnemonic(access, "x"), {}, {low_.type(kX)}, address(block), reach)
              .result();
      data = emitter_.select(between(first, end), data, old, 1);
    }
    blocks.push_back(data);
  }
  // The last block may be the one before it once more, with nothing merged in. So it goes first.
  for (unsigned block = touched; block-- > 0;) {
    emit(access, "vst.x", blocks[block], {}, address(block), reach);
  }
}

void VectorMemory::store(ir::Op op, ChunkSpan chunks) {
  const Access access = describe(op);
  const unsigned whole = access.alignment == kChunkBytes ? access.bytes / kChunkBytes : 0;
  const unsigned rest = access.bytes - whole * kChunkBytes;
  unsigned unit = std::gcd(std::min(access.alignment, kHalfBytes), rest);
  if (unit < kQuarterBytes && unit >= kWordBytes && rest <= kQuarterBytes) unit = kWordBytes;
  if (unit < kQuarterBytes && (unit != kWordBytes || rest > kQuarterBytes)) {
    return store_merging(access, chunks);
  }
  for (unsigned index = 0; index < whole; ++index) {
    const Chunk chunk = chunks[index];
    const bool is_sum = emitter_.is_in_accumulator(chunk);
    store_at(access, int64_t{index} * kChunkBytes, is_sum ? "vst.bm" : "vst.x",
             is_sum ? emitter_.bm(chunk) : emitter_.x(chunk), kChunkBytes);
  }
  store_units(access, chunks, whole * kChunkBytes, unit);
}

/// An instruction fetches four entries, each into the low end of 64 bits.
Chunks VectorMemory::look_up(ir::Op op, ChunkSpan addresses) {
  constexpr unsigned kEntries = 4;
  constexpr unsigned kEntryBytes = 8;
  const ir::Type type = function_.type(function_[op].result());
  const unsigned bytes = type.element().bytes();
  Chunks fetched;
  for (unsigned lane = 0; lane < type.lanes(); lane += 2 * kEntries) {
    const unsigned half = lane / (2 * kEntries);
    const AddressOperands address{{emitter_.w(addresses[half / 2], half % 2)}};
    ir::Values halves;
    for (const std::string_view side : {"lo", "hi"}) {
      if (lane + halves.size() * kEntries == type.lanes()) break;
      halves.push_back(emit({.op = op}, fmt::format("vldb.4x{}.{}", 8 * bytes, side), {},
                            {low_.type(kW)}, address, Reach::kSomewhereAround)
                           .result());
    }
    fetched.push_back({emitter_.compute("join", halves)});
  }
  std::vector<int64_t> lanes;
  for (int64_t lane = 0; lane < type.lanes(); ++lane) lanes.push_back(lane * kEntryBytes / bytes);
  return emitter_.permute(fetched, byte_picks(lanes, fetched.size() * kChunkBytes / bytes, bytes));
}

}  // namespace heddle::xdna
