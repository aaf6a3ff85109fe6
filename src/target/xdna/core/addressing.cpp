#include "target/xdna/core/addressing.h"

#include "support/bits.h"

namespace heddle::xdna {
namespace {

using ir::Opcode;

/// The offsets of an access span this many times its size.
constexpr int64_t kOffsetSpan = 16;

int32_t times_stride(int32_t count, const ir::OpData& advance) {
  return static_cast<int32_t>(count * static_cast<uint64_t>(advance.immediates[0]));
}

}  // namespace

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
  } else if (count && is_short_pointer_step(bytes)) {
    sum = low_.compute("padd", {low_.use(base, kPointer)}, kPointer, bytes);
  } else {
    const ir::Value step =
        count ? low_.number(bytes, kModifier) : low_.convert(scaled_count(advance), kModifier);
    sum = low_.compute("padd", {low_.use(base, kPointer), step}, kPointer);
  }
  low_.define(advance.result(), sum);
}

const ir::OpData* Addressing::absorbable_advance(ir::Value pointer) {
  const ir::OpData* advance = function_.defined_by(pointer, Opcode::kAdvance);
  if (!advance || low_.constant_of(pointer)) return nullptr;
  std::optional<bool>& is_only_address = is_only_address_[pointer];
  if (!is_only_address) {
    const auto& uses = function_[pointer].uses;
    is_only_address = std::all_of(uses.begin(), uses.end(), [&](ir::Use use) {
      const ir::OpData& user = function_[use.user];
      return user.opcode == Opcode::kLoad || (user.opcode == Opcode::kStore && use.operand == 1) ||
             (user.opcode == Opcode::kAdvance && function_.constant_bits(user.operands[1]));
    });
  }
  return *is_only_address ? advance : nullptr;
}

AddressOperands Addressing::select_address(const ir::OpData& access, unsigned bytes) {
  ir::Value pointer = access.operands.back();
  int64_t offset = 0;
  const ir::OpData* advance = absorbable_advance(pointer);
  for (; advance && low_.number_of(advance->operands[1]); advance = absorbable_advance(pointer)) {
    offset =
        sign_extend(offset + times_stride(*low_.number_of(advance->operands[1]), *advance), 32);
    pointer = advance->operands[0];
  }

  if (const std::optional<Constant> constant = low_.constant_of(pointer)) {
    // Neighbouring accesses round to the same pointer.
    const Constant address = constant->plus(offset);
    offset = sign_extend(address.value, std::countr_zero<uint64_t>(kOffsetSpan * bytes));
    if (!is_short_offset(offset, bytes)) offset = 0;
    return {{low_.make(address.plus(-offset), kPointer)}, offset};
  }
  if (advance && advance->block == access.block) {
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
  return {{low_.use(pointer, kPointer), low_.number(offset, kIndex)}};
}

}  // namespace heddle::xdna
