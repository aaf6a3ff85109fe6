#include "target/xdna/core/addressing.h"

#include "machine/core/vector_modes.h"
#include "support/bits.h"
#include "transform/operations.h"

namespace heddle::xdna {
namespace {

using ir::Opcode;

/// The offsets of an access span this many times its size.
constexpr int64_t kOffsetSpan = 16;
/// The longest chain of constant advances that an access looks through.
constexpr int kMaxAbsorbed = 8;
/// From this many on, far accesses step a pointer of their own and do not each set an index.
constexpr size_t kLeastWalk = 4;

int32_t times_stride(int32_t count, const ir::OpData& advance) {
  return static_cast<int32_t>(count * static_cast<uint64_t>(advance.immediates[0]));
}

}  // namespace

unsigned access_bytes(const ir::Function& function, const ir::OpData& access) {
  const ir::Value value = access.opcode == Opcode::kLoad ? access.result() : access.operands[0];
  const ir::Type type = function.type(value);
  return std::min(std::bit_ceil(type.bytes()), type.is_vector() ? machine::kVectorBytes : 4U);
}

ir::Value Addressing::step(ir::Value pointer, int64_t bytes) {
  if (is_short_pointer_step(bytes)) return low_.compute("padd", {pointer}, kPointer, bytes);
  return low_.compute("padd", {pointer, low_.number(bytes, kModifier)}, kPointer);
}

ir::Value Addressing::scaled_count(const ir::OpData& advance) {
  const ir::Value count = low_.use(advance.operands[1]);
  const auto stride = static_cast<uint32_t>(advance.immediates[0]);
  if (stride == 1) return count;
  if (stride == 2) return low_.compute("add", {count, count});
  if (!std::has_single_bit(stride)) return low_.compute("mul", {count, low_.number(stride)});
  return low_.compute("lshl", {count, low_.number(std::countr_zero(stride))});
}

void Addressing::select_advance(const ir::OpData& advance) {
  const ir::Value base = advance.operands[0];
  const std::optional<Constant> constant_base = low_.constant_of(base);
  const std::optional<int32_t> count = low_.number_of(advance.operands[1]);
  const int32_t bytes = times_stride(count.value_or(0), advance);
  if (count && constant_base) return low_.define(advance.result(), constant_base->plus(bytes));
  if (count && bytes == 0) return low_.define_same(advance.result(), base);

  // A base that outlives the sum would have to be copied before it is stepped.
  const analysis::Loop* loop = loops_.loop_of(advance.block);
  const bool is_built = constant_base || function_.type(low_.home_of(base)) == low_.type(kScalar) ||
                        (loop && loops_.is_invariant(*loop, base));
  ir::Value sum;
  if (is_built) {
    sum = count ? low_.add(low_.use(base), bytes, kPointer)
                : low_.compute("add", {low_.use(base), scaled_count(advance)}, kPointer);
  } else if (count) {
    sum = step(low_.use(base, kPointer), bytes);
  } else {
    sum = low_.compute("padd",
                       {low_.use(base, kPointer), low_.convert(scaled_count(advance), kModifier)},
                       kPointer);
  }
  low_.define(advance.result(), sum);
}

/// Such a pointer needs no register of its own.
bool Addressing::is_only_address(ir::Value pointer) {
  std::optional<bool>& known = is_only_address_[pointer];
  if (!known) {
    const auto& uses = function_[pointer].uses;
    known = std::all_of(uses.begin(), uses.end(), [&](ir::Use use) {
      const ir::OpData& user = function_[use.user];
      return user.opcode == Opcode::kLoad || (user.opcode == Opcode::kStore && use.operand == 1) ||
             (user.opcode == Opcode::kAdvance && function_.constant_bits(user.operands[1]));
    });
  }
  return *known;
}

Addressing::Displaced Addressing::absorb_offsets(const ir::OpData& access, unsigned bytes) {
  Displaced address{access.operands.back()};
  for (int depth = 0; depth < kMaxAbsorbed; ++depth) {
    const ir::OpData* advance = function_.defined_by(address.pointer, Opcode::kAdvance);
    const auto count = advance ? function_.constant_signed(advance->operands[1]) : std::nullopt;
    if (!count) break;
    const int64_t offset = sign_extend(address.offset + times_stride(*count, *advance), 32);
    // If a loop's accesses all use its pointer's old value, the new one can take the same register.
    const bool steps_argument = function_[advance->operands[0]].block == access.block;
    if (!is_only_address(address.pointer) && !(steps_argument && is_short_offset(offset, bytes))) {
      break;
    }
    address = {advance->operands[0], offset};
  }
  return address;
}

void Addressing::start_block(ir::Block block) {
  walks_.clear();
  for (const ir::Op op : function_.ops(block)) {
    const ir::OpData& access = function_[op];
    if (access.opcode != Opcode::kLoad && access.opcode != Opcode::kStore) continue;
    const unsigned bytes = access_bytes(function_, access);
    const Displaced address = absorb_offsets(access, bytes);
    const ir::Type type = transform::accessed_type(function_, access);
    for (unsigned piece = 0; piece < (type.is_vector() ? type.bytes() : 1); piece += bytes) {
      if (is_short_offset(address.offset + piece, bytes)) continue;
      ++walks_[{address.pointer, access.opcode}].accesses;
    }
  }
}

AddressOperands Addressing::reach_far(const ir::OpData& access, Displaced address, unsigned bytes) {
  Walk& walk = walks_[{address.pointer, access.opcode}];
  if (walk.accesses < kLeastWalk) {
    return {{low_.use(address.pointer, kPointer), low_.number(address.offset, kIndex)}};
  }
  Displaced& cursor = walk.cursor;
  if (!cursor.pointer) cursor.pointer = low_.use(address.pointer, kPointer);
  if (const int64_t distance = address.offset - cursor.offset; !is_short_offset(distance, bytes)) {
    cursor = {step(cursor.pointer, distance), address.offset};
  }
  return {{cursor.pointer}, address.offset - cursor.offset};
}

AddressOperands Addressing::select_address(const ir::OpData& access, unsigned bytes,
                                           int64_t displacement) {
  auto [pointer, offset] = absorb_offsets(access, bytes);
  offset += displacement;
  if (const std::optional<Constant> constant = low_.constant_of(pointer)) {
    // Neighbouring accesses round to the same pointer.
    const Constant address = constant->plus(offset);
    offset = sign_extend(address.value, std::countr_zero<uint64_t>(kOffsetSpan * bytes));
    if (!is_short_offset(offset, bytes)) offset = 0;
    return {{low_.make(address.plus(-offset), kPointer)}, offset};
  }
  const ir::OpData* advance = function_.defined_by(pointer, Opcode::kAdvance);
  // Several vectors, or the pieces of a long one, share a pointer.
  const ir::Type type = transform::accessed_type(function_, access);
  const bool shares = type.is_vector() &&
                      (type.bytes() > machine::kVectorBytes || function_[pointer].uses.size() > 1);
  if (advance && advance->block == access.block && is_only_address(pointer) && !shares) {
    const ir::Value base = advance->operands[0];
    if (const std::optional<Constant> constant = low_.constant_of(base)) {
      return {{low_.make(constant->plus(offset), kPointer),
               low_.convert(scaled_count(*advance), kIndex)}};
    }
    if (offset == 0 || function_[pointer].uses.size() == 1) {
      return {{low_.use(base, kPointer), low_.add(scaled_count(*advance), offset, kIndex)}};
    }
  }
  if (is_short_offset(offset, bytes)) return {{low_.use(pointer, kPointer)}, offset};
  return reach_far(access, {pointer, offset}, bytes);
}

}  // namespace heddle::xdna
