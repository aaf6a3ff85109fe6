#include "analysis/demanded_bits.h"

#include <utility>

#include "analysis/forwarding.h"
#include "support/bits.h"

namespace heddle::analysis {

using namespace ir;

namespace {

constexpr uint64_t kAll = ~uint64_t{0};

/// Carries only travel upward.
uint64_t and_below(uint64_t bits) { return low_mask(std::bit_width(bits)); }

}  // namespace

DemandedBits::DemandedBits(const Function& function, unsigned address_bits, bool whole_words)
    : function_(function), address_bits_(address_bits) {
  SmallVector<Use, 256> work;
  demanded_.reserve(function.value_count());
  SideTable<Value, SmallVector<Use, 2>> sources;
  function.walk([&](Op op) {
    for (uint32_t i = 0; i < function[op].operands.size(); ++i) {
      if (!function.type(function[op].operands[i]).is_integer()) continue;
      work.push_back({op, i});
      if (!function[op].is(kTerminator | kHasRegions)) continue;
      for (const Value receiver : receivers(function, {op, i}))
        sources[receiver].push_back({op, i});
    }
  });
  while (!work.empty()) {
    const Use use = work.back();
    work.pop_back();
    const Value value = function[use.user].operands[use.operand];
    uint64_t bits = demanded_by(use);
    if (whole_words) bits = low_mask(align_up(std::bit_width(bits), address_bits));
    bits &= low_mask(function.type(value).bits());
    if ((bits & ~demanded_[value]) == 0) continue;
    demanded_[value] |= bits;

    work.append(std::as_const(sources)[value]);
    const Op op = function[value].op;
    for (uint32_t i = 0; op && i < function[op].operands.size(); ++i) {
      if (function[op].is(kPure) && function.type(function[op].operands[i]).is_integer()) {
        work.push_back({op, i});
      }
    }
  }
}

uint64_t DemandedBits::demanded_by(Use use) const {
  const OpData& op = function_[use.user];
  if (op.is(kTerminator | kHasRegions)) {
    const auto targets = receivers(function_, use);
    return targets.empty() ? kAll : of(targets.front()) | of(targets.back());
  }
  if (op.opcode == Opcode::kAdvance) return low_mask(address_bits_);
  if (!op.is(kPure) || !function_.type(op.result()).is_integer()) return kAll;

  const uint64_t wanted = of(op.result());
  const unsigned bits = function_.type(op.operands[use.operand]).bits();
  const uint64_t sign = uint64_t{1} << (bits - 1);
  std::optional<uint64_t> other;
  if (op.operands.size() == 2) other = function_.constant_bits(op.operands[1 - use.operand]);
  switch (op.opcode) {
    case Opcode::kAddI:
    case Opcode::kSubI:
    case Opcode::kMulI:
    case Opcode::kNegI: return and_below(wanted);
    case Opcode::kAndI: return wanted & other.value_or(kAll);
    case Opcode::kOrI: return wanted & ~other.value_or(0);
    case Opcode::kXorI:
    case Opcode::kTruncI:
    case Opcode::kExtUI: return wanted;
    case Opcode::kExtSI: return wanted >= sign ? wanted | sign : wanted;
    case Opcode::kSelect: return use.operand == 0 ? kAll : wanted;
    case Opcode::kShlI:
      if (use.operand == 1) return kAll;
      return other && *other < bits ? wanted >> *other : and_below(wanted);
    case Opcode::kShrUI:
    case Opcode::kShrSI: {
      if (use.operand == 1 || !other || *other >= bits) return kAll;
      const bool copies_sign = op.opcode == Opcode::kShrSI && wanted > low_mask(bits - *other);
      return wanted << *other | (copies_sign ? sign : 0);
    }
    default: return kAll;
  }
}

}  // namespace heddle::analysis
