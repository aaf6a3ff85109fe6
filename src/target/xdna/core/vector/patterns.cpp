#include "target/xdna/core/vector/patterns.h"

#include <algorithm>

#include "analysis/facts.h"
#include "support/bits.h"
#include "transform/operations.h"
#include "transform/rewrite.h"

namespace heddle::xdna {
namespace {

using namespace ir;
using enum Opcode;
using transform::match_lanes;
using transform::uniform_bits;

/// An x register holds as many lanes of 32 bits.
constexpr unsigned kFewLanes = 16;

LaneRange whole_range(unsigned bits, bool is_signed) {
  const auto most = static_cast<int64_t>(low_mask(bits - is_signed));
  return {is_signed ? -most - 1 : 0, most};
}

/// Before it wraps. None if nothing is known.
std::optional<LaneRange> range_of_lanes(const Function& function, const OpData& op,
                                        unsigned depth) {
  const Type from = function.type(op.operands[0]).element();
  if (!from.is_integer() || from == kI1 || from == kI64) return {};
  const LaneRange a = range_of(function, op.operands.front(), depth);
  const LaneRange b = op.operands.size() == 2 ? range_of(function, op.operands[1], depth) : a;
  const LaneRange as_unsigned = a.least >= 0 ? a : whole_range(from.bits(), false);
  const int64_t count = std::clamp<int64_t>(b.least, 0, from.bits());
  switch (op.scalar_opcode()) {
    case kExtSI:
    case kTruncI: return a;
    case kExtUI: return as_unsigned;
    case kAddI: return LaneRange{a.least + b.least, a.most + b.most};
    case kSubI: return LaneRange{a.least - b.most, a.most - b.least};
    case kMulI: {
      const auto [least, most] =
          std::minmax({a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most});
      return LaneRange{least, most};
    }
    case kAbsI: return LaneRange{0, std::max(-a.least, a.most)};
    case kMinSI: return LaneRange{std::min(a.least, b.least), std::min(a.most, b.most)};
    case kMaxSI: return LaneRange{std::max(a.least, b.least), std::max(a.most, b.most)};
    case kAndI:
    case kMinUI: return LaneRange{0, b.least >= 0 ? b.most : as_unsigned.most};
    case kShrUI: return LaneRange{0, as_unsigned.most >> count};
    case kShrSI:
      return LaneRange{std::min<int64_t>(a.least >> count, 0),
                       std::max<int64_t>(a.most >> count, 0)};
    default: return {};
  }
}

const OpData* match_uniform_shift(const Function& function, Value vector) {
  const OpData* shift = match_lanes(function, vector, kShrSI);
  if (!shift) shift = match_lanes(function, vector, kShrUI);
  return shift && is_uniform(function, shift->operands[1]) ? shift : nullptr;
}

/// The left operand of such an operation with `right` in every lane of its right one.
Value match_with(const Function& function, Value vector, Opcode opcode, int64_t right) {
  const OpData* op = match_lanes(function, vector, opcode);
  const uint64_t bits = right & low_mask(function.type(vector).element().bits());
  return op && uniform_bits(function, op->operands[1]) == bits ? op->operands[0] : Value();
}

}  // namespace

bool LaneRange::fits(unsigned bytes, bool is_signed) const {
  const LaneRange whole = whole_range(8 * bytes, is_signed);
  return least >= whole.least && most <= whole.most;
}

LaneRange range_of(const Function& function, Value vector, unsigned depth) {
  const Type element = function.type(vector).element();
  const Op maker = function[vector].op;
  std::optional<LaneRange> range;
  if (const OpData* constant = function.defined_by(vector, kVectorConstant)) {
    range = {INT64_MAX, INT64_MIN};
    for (const int64_t bits : constant->immediates) {
      const int64_t lane = sign_extend(bits, element.bits());
      range = {std::min(range->least, lane), std::max(range->most, lane)};
    }
  } else if (const OpData* splat = function.defined_by(vector, kSplat)) {
    const analysis::Facts facts = analysis::local_facts(function, splat->operands[0]);
    range = {facts.signed_min, facts.signed_max};
  } else if (depth > 0 && maker && function[maker].opcode == kLanes) {
    range = range_of_lanes(function, function[maker], depth - 1);
  }
  return range && range->fits(element.bytes(), true) ? *range : whole_range(element.bits(), true);
}

bool is_uniform(const Function& function, Value vector) {
  return function.defined_by(vector, kSplat) || uniform_bits(function, vector);
}

RightShift match_right_shift(const Function& function, Value vector) {
  const auto plain = [](const OpData& shift) {
    return RightShift{shift.operands[0], shift.operands[1], shift.scalar_opcode() == kShrSI};
  };
  if (const OpData* shift = match_uniform_shift(function, vector)) return plain(*shift);

  // (x >> n) + (((x << 1) >> n) & 1), as npu::round_shift has it.
  const OpData* sum = match_lanes(function, vector, kAddI);
  const OpData* whole = sum ? match_uniform_shift(function, sum->operands[0]) : nullptr;
  const Value bit = whole ? match_with(function, sum->operands[1], kAndI, 1) : Value();
  const OpData* half = bit ? match_uniform_shift(function, bit) : nullptr;
  if (!half || match_with(function, half->operands[0], kShlI, 1) != whole->operands[0]) {
    return {vector};
  }
  const auto count = uniform_bits(function, whole->operands[1]);
  if (half->operands[1] != whole->operands[1] &&
      (!count || count != uniform_bits(function, half->operands[1]))) {
    return {vector};
  }
  RightShift shift = plain(*whole);
  shift.rounds = true;
  return shift;
}

std::optional<Clamp> match_clamp(const Function& function, Value vector, unsigned bytes) {
  for (const bool is_signed : {true, false}) {
    const auto [least, most] = whole_range(8 * bytes, is_signed);
    if (const Value raised = match_with(function, vector, kMinSI, most)) {
      const Value source = match_with(function, raised, kMaxSI, least);
      if (source) return Clamp{source, true, is_signed};
      if (range_of(function, raised).least >= least) return Clamp{raised, true, is_signed};
    }
    if (const Value lowered = match_with(function, vector, kMaxSI, least)) {
      const Value source = match_with(function, lowered, kMinSI, most);
      if (source) return Clamp{source, true, is_signed};
    }
    if (const Value raised = match_with(function, vector, kMinUI, most)) {
      const Value source = is_signed ? Value() : match_with(function, raised, kMaxSI, 0);
      return source ? Clamp{source, true, false} : Clamp{raised, false, is_signed};
    }
  }
  return {};
}

bool holds_bfloats(const Function& function, Value vector) {
  if (const OpData* constant = function.defined_by(vector, kVectorConstant)) {
    return std::ranges::all_of(constant->immediates,
                               [](int64_t bits) { return bits % 65536 == 0; });
  }
  const OpData* widened = match_lanes(function, vector, kExtF);
  return widened && function.type(widened->operands[0]).element() == kBF16;
}

bool is_bfloat_product(const Function& function, const OpData& op) {
  return op.opcode == kFlushed && op.scalar_opcode() == kMulF &&
         holds_bfloats(function, op.operands[0]) && holds_bfloats(function, op.operands[1]);
}

Residence::Residence(const Function& function, const Dominance& dominance) : function_(function) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Block block : dominance.order()) {
      for (const Op op : function.ops(block)) {
        const OpData& data = function[op];
        if (data.results.size() == 1 && gives_accumulator(data)) {
          is_accumulated_[data.result()] = true;
        }
        if (data.opcode != kBranch) continue;
        for (size_t i = 0; i < data.operands.size(); ++i) {
          if (!is_accumulated(data.operands[i])) continue;
          changed |=
              !std::exchange(is_accumulated_[function[data.successors[0]].arguments[i]], true);
        }
      }
    }
  }
}

bool Residence::gives_accumulator(const OpData& op) const {
  const Type type = function_.type(op.result());
  if (!type.is_vector() || type.element().bits() != 32) return false;
  if (op.opcode != kLanes) return op.opcode == kMatrixProduct || op.opcode == kFlushed;
  const auto is_narrow = [&](Value factor) { return range_of(function_, factor).fits(2); };
  const auto is_there = [&](Value operand) { return is_accumulated(operand); };
  switch (op.scalar_opcode()) {
    case kExtF:
    case kExtSI:
    case kExtUI: return true;
    case kMulI: return std::ranges::all_of(op.operands, is_narrow);
    case kBitcast: return is_there(op.operands[0]);
    case kShlI:
      return is_uniform(function_, op.operands[1]) &&
             (match_lanes(function_, op.operands[0], kExtSI) ||
              match_lanes(function_, op.operands[0], kExtUI));
    case kAddI:
    case kSubI:
      return std::ranges::any_of(op.operands, [&](Value operand) {
        return is_there(operand) &&
               (type.lanes() > kFewLanes || match_lanes(function_, operand, kMulI));
      });
    default: return false;
  }
}

bool Residence::is_wanted_in_accumulator(Value vector) const {
  const auto wants_it = [&](Use use) {
    const OpData& user = function_[use.user];
    switch (user.opcode) {
      case kBranch: return is_accumulated(function_[user.successors[0]].arguments[use.operand]);
      case kMatrixProduct: return use.operand == 2;
      case kFlushed: return true;
      case kLanes:
        if (user.scalar_opcode() == kBitcast) return is_wanted_in_accumulator(user.result());
        return user.scalar_opcode() == kFPTrunc ||
               ((user.scalar_opcode() == kAddI || user.scalar_opcode() == kSubI) &&
                is_accumulated(user.result()));
      default: return false;
    }
  };
  return std::ranges::any_of(function_[vector].uses, wants_it);
}

}  // namespace heddle::xdna
