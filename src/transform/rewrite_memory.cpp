// Rules for casts and pointers. An address takes the form `(base + variable parts) + constant`.
#include "analysis/aliasing.h"
#include "ir/module.h"
#include "transform/rewrite.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

/// A native count that is in bounds cannot have wrapped around by adding so little.
constexpr unsigned kSmallOffsetBits = 20;

Value simplify_advance(Builder& builder, const OpData& op, const Preferences& preferences) {
  const Function& function = builder.function();
  const Value base = op.operands[0];
  const Value count = op.operands[1];
  const int64_t stride = op.immediates[0];
  const auto bytes_for = [&](int64_t elements) { return static_cast<uint64_t>(elements) * stride; };
  if (stride == 0) return base;

  if (const auto elements = function.constant_signed(count)) {
    uint64_t bytes = bytes_for(*elements);
    const OpData* inner = function.defined_by(base, kAdvance);
    const auto more = inner ? function.constant_signed(inner->operands[1]) : std::nullopt;
    if (more) bytes += static_cast<uint64_t>(*more) * inner->immediates[0];
    const bool is_canonical = !more && stride == 1 && function.type(count) == kI32 && bytes != 0;
    if (is_canonical || !fits_signed(bytes, 32)) return {};
    return builder.advance(more ? inner->operands[0] : base, bytes);
  }

  if (const OpData* cast = function.defined_by(count, kExtSI)) {
    const Value narrow = cast->operands[0];
    if (function.type(narrow).bits() >= 32) return builder.advance(base, narrow, stride);
  }
  const unsigned bits = function.type(count).bits();
  if (const auto sum = match(function, count, kAddI)) {
    const int64_t elements = sign_extend(sum->constant, bits);
    const bool is_exact =
        (sum->flags & kNoSignedWrap) || bits == 64 ||
        (bits >= preferences.native_bits && fits_signed(elements, kSmallOffsetBits));
    if (is_exact && fits_signed(bytes_for(elements), 32)) {
      return builder.advance(builder.advance(base, sum->value, stride), bytes_for(elements));
    }
  }
  const OpData* inner = function.defined_by(base, kAdvance);
  if (inner && function.constant_bits(inner->operands[1]) && is_private_to(function, base, op)) {
    return builder.advance(builder.advance(inner->operands[0], count, stride), inner->operands[1],
                           inner->immediates[0]);
  }
  return {};
}

Value load_constant(Builder& builder, const OpData& load) {
  const Function& function = builder.function();
  const auto [base, offset] = analysis::split_address(function, load.operands[0]);
  const OpData* address = function.defined_by(base, kGlobal);
  const Global* global = address ? function.module().find_global(address->symbol) : nullptr;
  if (!global || global->is_writable || load.has_flag(kVolatile)) return {};
  const Type type = function.type(load.result());
  const uint64_t start = offset;
  if (type.is_vector()) return {};
  if (start > global->bytes.size() || global->bytes.size() - start < type.bytes()) return {};

  uint64_t bits = 0;
  std::memcpy(&bits, global->bytes.data() + start, type.bytes());
  for (const Global::Pointer& pointer : global->pointers) {
    if (pointer.offset >= start + type.bytes() || pointer.offset + kBuffer.bytes() <= start)
      continue;
    if (pointer.offset != start || type != kBuffer || !fits_signed(bits, 32)) return {};
    return builder.advance(builder.global(pointer.symbol), bits);
  }
  return type.is_number() ? builder.constant(type, bits) : Value{};
}

Value simplify_extension(Builder& builder, const OpData& op, const OpData& inner, Type to) {
  const Function& function = builder.function();
  const Value source = inner.operands[0];
  if (inner.opcode == kExtUI || inner.opcode == op.opcode)
    return builder.cast(inner.opcode, source, to);
  if (inner.opcode != kTruncI || function.type(source) != to) return {};
  const unsigned bits = function.type(inner.result()).bits();
  if (analysis::local_facts(function, source).fits(bits, op.opcode == kExtSI)) return source;
  // At 64 bits, the casts say more plainly which half is in use.
  if (op.opcode == kExtUI && to != kI64) return builder.binary(kAndI, source, low_mask(bits));
  return {};
}

}  // namespace

Value simplify_cast(Builder& builder, Op op) {
  const Function& function = builder.function();
  const OpData& data = function[op];
  const Type to = function.type(data.result());
  if (function.type(data.operands[0]) == to) return data.operands[0];
  const Op definition = function[data.operands[0]].op;
  if (!definition || function[definition].form() != Form::kCast) return {};
  const OpData& inner = function[definition];
  const Value source = inner.operands[0];
  const bool returns = function.type(source) == to;
  switch (data.opcode) {
    case kExtSI:
    case kExtUI: return simplify_extension(builder, data, inner, to);
    case kTruncI:
      if (inner.opcode == kAddress && to == kI32) return builder.cast(kAddress, source, to);
      if (inner.opcode != kExtSI && inner.opcode != kExtUI && inner.opcode != kTruncI) return {};
      return builder.resize(source, to, inner.opcode == kExtSI);
    case kBitcast: return inner.opcode == kBitcast && returns ? source : Value{};
    case kIndexCast: {
      const bool lost_nothing = function.type(inner.result()).bits() >= to.bits();
      return inner.opcode == kIndexCast && returns && lost_nothing ? source : Value{};
    }
    case kFromAddress: return inner.opcode == kAddress ? source : Value{};
    case kAddress: return inner.opcode == kFromAddress && returns ? source : Value{};
    default: return {};
  }
}

Value simplify_pointer(Builder& builder, Op op, const Preferences& preferences) {
  const OpData& data = builder.function()[op];
  switch (data.opcode) {
    case kAdvance: return simplify_advance(builder, data, preferences);
    case kLoad: return load_constant(builder, data);
    case kAssumeAlignment: {
      const auto known = analysis::local_facts(builder.function(), data.operands[0]).zeros;
      return (~known & (data.immediates[0] - 1)) == 0 ? data.operands[0] : Value{};
    }
    default: return {};
  }
}

}  // namespace heddle::transform
