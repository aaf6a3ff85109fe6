#include "transform/vectorize/widths.h"

#include <algorithm>

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;
using analysis::Facts;

constexpr unsigned kByteBits = 8;
constexpr unsigned kFactorBits = 16;
constexpr unsigned kProductBits = 32;

unsigned lane_bits(uint64_t bits) {
  return std::max(kByteBits, std::bit_ceil(static_cast<unsigned>(std::min<uint64_t>(bits, 64))));
}

/// The low bits of the result depend only on those of the operands.
bool is_modular(Opcode opcode) {
  constexpr Opcode kModular[] = {kAddI, kSubI, kMulI,   kAndI,  kOrI,   kXorI,
                                 kNegI, kShlI, kSelect, kExtSI, kExtUI, kTruncI};
  return std::ranges::count(kModular, opcode) != 0;
}

bool is_right_shift(Opcode opcode) { return opcode == kShrSI || opcode == kShrUI; }

/// It gives the same in any width that holds its operands and its result.
bool is_exact(Opcode opcode) {
  return (opcode >= kDivSI && opcode <= kMaxUI) || is_right_shift(opcode) || opcode == kAbsI ||
         opcode == kCmpI;
}

bool reads_signs(const OpData& op) {
  if (op.opcode == kCmpI) return op.predicate < Predicate::kUlt;
  constexpr Opcode kSigned[] = {kDivSI, kRemSI, kMinSI, kMaxSI, kShrSI, kAbsI};
  return std::ranges::count(kSigned, op.opcode) != 0;
}

}  // namespace

Widths::Widths(const LoopBody& body, const analysis::Ranges& ranges, const VectorUnit& unit)
    : body_(body), function_(body.function), ranges_(ranges), unit_(unit) {
  facts_.reserve(body.values.size());
  widths_.reserve(body.values.size());
  for (const BodyValue& each : body.values) {
    facts_.push_back(find_facts(each.value));
    widths_.push_back(fit(each.value));
  }
  const auto demand_all = [&](Value value) { demand(value, function_.type(value).bits()); };
  for (const Reduction& reduction : body.reductions) demand_all(reduction.next);
  for (const Stream& stream : body.streams) {
    if (!stream.writes) continue;
    for (const Op store : stream.members) demand_all(function_[store].operands[0]);
  }
  for (size_t i = body.values.size(); i-- > 0;) settle(body.values[i].value);
}

Facts Widths::facts(Value value) const {
  return body_.defines(value) ? facts_[body_.number(value)] : ranges_.of(value);
}

/// A lane's share of a reduction can be what the whole never is.
Facts Widths::find_facts(Value value) const {
  const Type type = function_.type(value);
  if (!type.is_integer()) return Facts::unknown(type.bits());
  if (!body_[value].accumulator) return ranges_.of(value);
  const Op op = function_[value].op;
  if (!op || function_[op].form() != Form::kCast) return Facts::unknown(type.bits());
  const Facts source = facts(function_[op].operands[0]);
  return analysis::result_facts(function_, op, {&source, 1});
}

unsigned Widths::fitting_bits(Value value) const {
  const unsigned all = function_.type(value).bits();
  if (!function_.type(value).is_integer()) return all;
  const Facts known = facts(value);
  unsigned bits = kByteBits;
  while (bits < all && !known.fits(bits, true) && !known.fits(bits, false)) bits *= 2;
  return std::min(bits, all);
}

bool Widths::is_leaf(Value value) const {
  const BodyValue each = body_[value];
  return each.motion == Motion::kUniform || (each.motion == Motion::kLinear && !each.is_extended) ||
         body_.induction(value);
}

unsigned Widths::natural_bits(Value value) const {
  return is_leaf(value) ? fitting_bits(value) : (*this)[value].natural;
}

bool Widths::is_clamped(const OpData& compare, size_t operand) const {
  if (compare.opcode != kCmpI || !reads_signs(compare)) return false;
  const Value value = compare.operands[operand];
  return body_[value].motion == Motion::kUniform && fitting_bits(value) > kFactorBits &&
         natural_bits(compare.operands[1 - operand]) == kByteBits;
}

Widths::Width Widths::fit_exact(const OpData& op) const {
  const unsigned all = function_.type(op.operands[0]).bits();
  if (op.opcode == kCmpI && (is_clamped(op, 0) || is_clamped(op, 1))) return {.bits = kFactorBits};
  const bool shifts = is_right_shift(op.opcode);
  const auto inputs = std::span(op.operands.data(), shifts ? 1 : op.operands.size());
  unsigned bits = op.opcode == kCmpI ? kByteBits : fitting_bits(op.result());
  if (shifts)
    bits =
        std::max(bits, lane_bits(std::min<uint64_t>(facts(op.operands[1]).unsigned_max, 63) + 1));
  for (const Value input : inputs) bits = std::max(bits, natural_bits(input));
  for (; bits < all; bits *= 2) {
    const auto all_fit = [&](bool is_signed) {
      return std::ranges::all_of(inputs,
                                 [&](Value input) { return facts(input).fits(bits, is_signed); });
    };
    if (reads_signs(op) && all_fit(true)) return {.bits = bits};
    if (op.opcode != kAbsI && all_fit(false)) return {.bits = bits, .drops_sign = true};
  }
  return {.bits = all};
}

Widths::Width Widths::fit(Value value) const {
  const Type type = function_.type(value);
  const Width whole{.natural = type.bits(), .bits = type.bits()};
  if (is_leaf(value)) return {.natural = fitting_bits(value), .bits = fitting_bits(value)};
  if (!function_[value].op || !type.is_integer()) return whole;
  const OpData& op = function_[function_[value].op];
  const auto is_product = [&](Value operand) {
    return !is_leaf(operand) && (*this)[operand].is_product;
  };
  if (is_exact(op.opcode)) {
    Width width = fit_exact(op);
    width.natural = std::min(width.bits, type.bits());
    return width;
  }
  if (!is_modular(op.opcode) || type == kI1) return whole;

  unsigned bits = fitting_bits(value);
  if (op.opcode == kShlI) {
    bits =
        std::max(bits, lane_bits(std::min<uint64_t>(facts(op.operands[1]).unsigned_max, 63) + 1));
  }
  for (const Value operand : op.operands) bits = std::max(bits, natural_bits(operand));
  const auto is_factor = [&](Value operand) { return fitting_bits(operand) <= kFactorBits; };
  const bool widens = unit_.widens_products && type.bits() == kProductBits &&
                      (op.opcode == kMulI ? std::ranges::all_of(op.operands, is_factor)
                                          : (op.opcode == kAddI || op.opcode == kSubI) &&
                                                std::ranges::any_of(op.operands, is_product));
  bits = widens ? kProductBits : std::min(bits, type.bits());
  return {.natural = bits, .bits = bits, .is_product = widens};
}

unsigned Widths::operand_bits(const OpData& op, size_t operand) const {
  const Value value = op.operands[operand];
  const Type type = function_.type(value);
  const Width& width = (*this)[op.result()];
  if (!type.is_integer() || (!is_modular(op.opcode) && !is_exact(op.opcode))) return type.bits();
  if (op.opcode == kMulI && width.is_product) return fitting_bits(value);
  return std::min(type.bits(), std::max(width.bits, kByteBits));
}

void Widths::demand(Value value, unsigned bits) {
  if (!body_.defines(value)) return;
  unsigned& demanded = widths_[body_.number(value)].demanded;
  demanded = std::max(demanded, bits);
}

/// All that use the value have been settled.
void Widths::settle(Value value) {
  Width& width = widths_[body_.number(value)];
  if (width.demanded == 0) return;
  if (is_leaf(value)) {
    width.bits = std::min(width.bits, width.demanded);
    return;
  }
  if (!function_[value].op) return;
  const OpData& op = function_[function_[value].op];
  if (op.opcode == kLoad) {
    if (body_[op.operands[0]].motion != Motion::kVarying) return;
    const Value index = body_.match_look_up(op)->index;
    return demand(index, fitting_bits(index));
  }
  if (function_.type(value).is_integer() && !width.is_product) {
    const uint64_t count =
        op.opcode == kShlI || is_right_shift(op.opcode)
            ? std::min<uint64_t>(facts(op.operands[1]).unsigned_max, function_.type(value).bits())
            : 0;
    const Value source = op.operands[0];
    if (is_modular(op.opcode)) {
      width.bits = std::min(width.bits, std::max(width.demanded, lane_bits(count + 1)));
    } else if (is_right_shift(op.opcode) && (is_leaf(source) || !(*this)[source].is_product)) {
      width.bits = std::min(width.bits, lane_bits(width.demanded + count));
    }
  }
  for (size_t i = 0; i < op.operands.size(); ++i) demand(op.operands[i], operand_bits(op, i));
}

}  // namespace heddle::transform
