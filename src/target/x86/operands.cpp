#include "target/x86/operands.h"

#include <algorithm>

#include "analysis/facts.h"

namespace heddle::x86 {
namespace {

using ir::Value;
using High = ir::Opcode;

/// How many operations a load may move down to join its user.
constexpr int kFoldingReach = 24;
/// How many steps of a pointer one address takes in.
constexpr int kMostAdvances = 8;
/// Offsets stay within this, so that the position of a local can still be added.
constexpr int64_t kMostOffset = kMaxLocalBytes / 2;

/// `offset + count * stride`, if that is small enough.
std::optional<int64_t> displace(int64_t offset, int64_t count, int64_t stride) {
  if (!fits_signed(count, 32) || !fits_signed(stride, 32)) return std::nullopt;
  const int64_t sum = offset + count * stride;
  return std::abs(sum) <= kMostOffset ? std::optional(sum) : std::nullopt;
}

}  // namespace

void Operands::move_before(ir::Op op) {
  current_ = op;
  low_.builder.move_before(op);
}

std::optional<int64_t> Operands::immediate(Value value) const {
  const ir::OpData* constant = function_.defined_by(value, High::kConstant);
  if (!constant) return std::nullopt;
  const unsigned bits = function_.type(value).bits();
  const int64_t number = sign_extend(constant->immediates[0], bits == 1 ? 2 : bits);
  return fits_signed(number, 32) ? std::optional(number) : std::nullopt;
}

Value Operands::use(Value value) {
  if (const auto bits = function_.constant_bits(value)) {
    const ir::Type type = function_.type(value);
    return low_.constant(*bits, type == ir::kF32 || type == ir::kF64 ? kFloat : kGeneral);
  }
  const std::optional<Address> fixed = fixed_address(value);
  return fixed ? low_.address_constant(*fixed) : value;
}

bool Operands::is_clean(Value value) const {
  const unsigned bits = function_.type(value).bits();
  if (bits == 1 || bits == 64) return true;
  const ir::ValueData& data = function_[value];
  // Branches clean their `i32` arguments.
  if (!data.op) return bits == 32 && data.block != function_.entry();
  switch (function_[data.op].opcode) {
    case High::kConstant:
    case High::kLoad:
    case High::kExtUI:
    case High::kShrUI: return true;
    case High::kTruncI:
    case High::kAddress:
    case High::kBitcast:
    case High::kFPToUI:
    case High::kCall:
    case High::kInstruction: return false;
    default: return bits == 32;
  }
}

Value Operands::extend(const Source& source, unsigned bits, bool is_signed, unsigned bytes) {
  if (bits == 1) return low_.unary({Form::kNeg, bytes}, source);
  if (bits == 32)
    return low_.unary(is_signed ? Opcode(Form::kMovslq) : Opcode(Form::kMov, 4), source);
  const Form form = is_signed ? Form::kMovsb : Form::kMovzb;
  return low_.unary({form + (bits == 16 ? 1 : 0), is_signed ? bytes : 4}, source);
}

Value Operands::extended(Value value, bool is_signed, unsigned bytes) {
  const unsigned bits = function_.type(value).bits();
  if (bits >= 8 * bytes) return use(value);
  if (const auto number = function_.constant_signed(value); number && is_signed) {
    return low_.constant(*number & low_mask(8 * bytes));
  }
  if (is_clean(value) &&
      (!is_signed || analysis::local_facts(function_, value, 2).is_non_negative())) {
    return use(value);
  }
  return extend(value, bits, is_signed, bytes);
}

Value Operands::load_extended(Value value, bool is_signed, unsigned bytes) {
  const ir::OpData* load = is_signed ? foldable_load(value) : nullptr;
  if (!load) return extended(value, is_signed, bytes);
  return extend(address(load->operands[0]), function_.type(value).bits(), is_signed, bytes);
}

const ir::OpData* Operands::foldable(Value value, High opcode) const {
  const ir::OpData* op = function_.defined_by(value, opcode);
  return op && function_[value].uses.size() == 1 && low_.is_in_same_loop(value) ? op : nullptr;
}

const ir::OpData* Operands::foldable_load(Value value) const {
  const ir::OpData* load = foldable(value, High::kLoad);
  if (!load || load->has_flag(ir::kVolatile)) return nullptr;
  ir::Op op = load->next;
  for (int steps = 0; op != current_; op = function_[op].next) {
    if (!op || ++steps > kFoldingReach) return nullptr;
    // Low IR counts as writing. What gives a result here is part of the current operation.
    const ir::OpData& between = function_[op];
    if (between.is(ir::kWrites) &&
        (between.opcode != High::kInstruction || between.results.empty())) {
      return nullptr;
    }
  }
  return load;
}

Source Operands::source(Value value) {
  const ir::OpData* load = foldable_load(value);
  return load ? Source(address(load->operands[0])) : Source(use(value));
}

std::optional<Address> Operands::fixed_address(Value pointer) const {
  if (function_.type(pointer) != ir::kBuffer) return std::nullopt;
  int64_t offset = 0;
  for (int steps = 0; steps < kMostAdvances && function_[pointer].op; ++steps) {
    const ir::OpData& op = function_[function_[pointer].op];
    if (op.opcode == High::kGlobal) {
      return Address{.base = Base::kGlobal, .symbol = op.symbol, .offset = offset};
    }
    if (op.opcode == High::kAlloca) {
      offset += local_offsets_[pointer];
      if (offset > kMaxLocalBytes) break;
      return Address{.base = Base::kLocal, .offset = offset};
    }
    if (op.opcode != High::kAdvance) break;
    const auto count = function_.constant_signed(op.operands[1]);
    const auto sum = count ? displace(offset, *count, op.immediates[0]) : std::nullopt;
    if (!sum) break;
    offset = *sum;
    pointer = op.operands[0];
  }
  return std::nullopt;
}

Value Operands::absorb_scale(Value index, int64_t& scale) const {
  const ir::Op op = function_[index].op;
  if (!op || !low_.is_in_same_loop(index)) return index;
  const ir::OpData& data = function_[op];
  if (data.opcode != High::kShlI && data.opcode != High::kMulI) return index;
  const uint64_t amount = function_.constant_bits(data.operands[1]).value_or(UINT64_MAX);
  if (amount > 8) return index;
  const int64_t product = data.opcode == High::kShlI ? scale << amount : scale * amount;
  if (!is_scale(product)) return index;
  scale = product;
  return data.operands[0];
}

void Operands::absorb(const ir::OpData& advance, Address& address) {
  Value count = advance.operands[1];
  int64_t stride = advance.immediates[0];
  const auto add_offset = [&](Value addend) {
    const auto number = function_.constant_signed(addend);
    const auto sum = number ? displace(address.offset, *number, stride) : std::nullopt;
    address.offset = sum.value_or(address.offset);
    return sum.has_value();
  };
  if (add_offset(count)) return;
  if (function_.type(count) == ir::kI64 && is_scale(stride)) {
    count = absorb_scale(count, stride);
    const ir::OpData* sum = foldable(count, High::kAddI);
    if (sum && add_offset(sum->operands[1])) count = sum->operands[0];
  }
  address.index = extended(count, /*is_signed=*/true, 8);
  address.scale = is_scale(stride) ? stride : 1;
  if (!is_scale(stride)) {
    address.index = fits_signed(stride, 32)
                        ? low_.unary({Form::kImulImmediate, 8}, address.index, stride)
                        : low_.binary({Form::kImul, 8}, address.index, low_.constant(stride));
  }
}

Address Operands::finish(Value pointer, Address address) {
  const auto is_passed_on = [&](ir::Use use) {
    return function_[use.user].opcode == High::kBranch;
  };
  for (int steps = 0; steps < kMostAdvances && function_[pointer].op; ++steps) {
    const ir::OpData& op = function_[function_[pointer].op];
    if (op.opcode == High::kAssumeAlignment || op.opcode == High::kAssumeNoAlias) {
      pointer = op.operands[function_[pointer].index];
      continue;
    }
    if (op.opcode != High::kAdvance) break;
    // A pointer that steps through a loop would be live twice over.
    const auto& uses = function_[pointer].uses;
    if (uses.size() <= kMostAdvances && std::ranges::any_of(uses, is_passed_on)) break;
    const auto count = function_.constant_signed(op.operands[1]);
    if (count ? !displace(address.offset, *count, op.immediates[0])
              : address.index || !is_scale(op.immediates[0]) || !low_.is_in_same_loop(pointer)) {
      break;
    }
    absorb(op, address);
    pointer = op.operands[0];
  }

  const std::optional<Address> fixed = fixed_address(pointer);
  const auto offset = fixed ? displace(address.offset, fixed->offset, 1) : std::nullopt;
  // The address of a public global comes from a table, and no address adds an index to a symbol.
  if (!offset || (fixed->base == Base::kGlobal &&
                  (address.index || function_.module().find_global(fixed->symbol)->is_public))) {
    address.pointer = use(pointer);
    return address;
  }
  return {fixed->base, {}, fixed->symbol, address.index, address.scale, *offset};
}

Address Operands::address(Value pointer) { return finish(pointer, {}); }

Address Operands::address_of_advance(const ir::OpData& advance) {
  Address address;
  absorb(advance, address);
  return finish(advance.operands[0], address);
}

}  // namespace heddle::x86
