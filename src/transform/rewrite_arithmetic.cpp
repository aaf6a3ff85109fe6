// The algebra of integers. Constants go to the right and to the outside of an expression, where
// they meet other constants and end up in an address's offset.
#include "analysis/aliasing.h"
#include "ir/evaluate.h"
#include "transform/rewrite.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

class BinaryRules {
 public:
  BinaryRules(Builder& builder, Op op)
      : builder_(builder),
        function_(builder.function()),
        op_(function_[op]),
        type_(function_.type(op_.result())),
        all_ones_(low_mask(type_.bits())),
        left_(op_.operands[0]),
        right_(op_.operands[1]) {}

  Value apply() {
    if (const auto constant = function_.constant_bits(right_)) {
      if (const Value value = identity(*constant)) return value;
      if (const Value value = cheaper_form(*constant)) return value;
      if (const Value value = join_constants(*constant)) return value;
      return op_.opcode == kShlI || op_.opcode == kMulI ? distribute(*constant) : Value{};
    }
    if (left_ == right_) return with_itself();
    if (type_ == kI1) return join_bounds(builder_, op_);
    if (op_.opcode == kSubI) {
      if (const Value value = cancel()) return value;
    }
    return op_.opcode == kAddI || op_.opcode == kSubI ? lift_constant() : Value{};
  }

 private:
  Value number(uint64_t bits) { return builder_.constant(type_, bits); }

  Value identity(uint64_t constant) {
    switch (op_.opcode) {
      case kAddI:
      case kSubI:
      case kShlI:
      case kShrSI:
      case kShrUI: return constant == 0 ? left_ : Value{};
      case kXorI: return constant == 0 ? left_ : negate_comparison();
      case kOrI: return constant == 0 ? left_ : constant == all_ones_ ? right_ : Value{};
      case kAndI: return constant == 0 ? right_ : constant == all_ones_ ? left_ : Value{};
      case kMulI: return constant == 0 ? right_ : constant == 1 ? left_ : Value{};
      case kDivSI:
      case kDivUI: return constant == 1 ? left_ : Value{};
      case kRemSI:
      case kRemUI: return constant == 1 ? number(0) : Value{};
      default: return {};
    }
  }

  Value negate_comparison() {
    const OpData* compare = function_.defined_by(left_, kCmpI);
    if (!compare) return {};
    return builder_.compare(negated(compare->predicate), compare->operands[0],
                            compare->operands[1]);
  }

  Value cheaper_form(uint64_t constant) {
    const bool is_lowest = constant == (all_ones_ >> 1) + 1;
    if (op_.opcode == kSubI && type_ != kOffset) {
      return builder_.binary(kAddI, left_, -constant, is_lowest ? 0 : op_.flags & kNoSignedWrap);
    }
    if (op_.opcode == kMulI && constant == all_ones_)
      return builder_.binary(kSubI, number(0), left_);
    if (!std::has_single_bit(constant)) return {};
    const uint64_t exponent = std::countr_zero(constant);
    switch (op_.opcode) {
      case kMulI: return builder_.binary(kShlI, left_, exponent, is_lowest ? 0 : op_.flags);
      case kDivUI: return builder_.binary(kShrUI, left_, exponent);
      case kRemUI: return builder_.binary(kAndI, left_, constant - 1);
      default: return {};
    }
  }

  /// `(x op a) op b`, and the like.
  Value join_constants(uint64_t outer) {
    if (op_.opcode == kShlI || op_.opcode == kShrUI || op_.opcode == kShrSI)
      return join_shifts(outer);
    if (const auto shifted = match(function_, left_, kShlI); shifted && op_.opcode == kMulI) {
      if (shifted->constant >= type_.bits()) return {};
      return builder_.binary(kMulI, shifted->value, outer << shifted->constant);
    }
    if (const OpData* difference = function_.defined_by(left_, kSubI);
        difference && op_.opcode == kAddI && function_[left_].uses.size() == 1) {
      const auto minuend = function_.constant_bits(difference->operands[0]);
      if (minuend) return builder_.binary(kSubI, number(*minuend + outer), difference->operands[1]);
    }
    const auto inner = match(function_, left_, op_.opcode);
    if (!inner || !op_.is(kCommutative)) return {};
    const uint64_t joined =
        *evaluate({op_.opcode, Predicate::kNone, type_, type_}, inner->constant, outer);
    const auto is_negative = [&](uint64_t bits) { return bits > all_ones_ >> 1; };
    const bool is_exact =
        op_.opcode == kAddI && (is_negative(outer) != is_negative(inner->constant) ||
                                is_negative(outer) == is_negative(joined));
    const uint8_t flags = is_exact ? op_.flags & inner->flags & kNoSignedWrap : 0;
    return builder_.binary(op_.opcode, inner->value, joined, flags);
  }

  Value join_shifts(uint64_t outer) {
    const uint64_t bits = type_.bits();
    if (outer >= bits) return {};
    const auto shift_in_range = [&](Value value, Opcode opcode) {
      const auto shift = match(function_, value, opcode);
      return shift && shift->constant < bits ? shift : std::nullopt;
    };
    if (const auto inner = shift_in_range(left_, op_.opcode)) {
      const uint64_t total = inner->constant + outer;
      if (total >= bits && op_.opcode != kShrSI) return number(0);
      return builder_.binary(op_.opcode, inner->value, std::min(total, bits - 1));
    }
    if (op_.opcode == kShrUI) {
      const auto inner = shift_in_range(left_, kShlI);
      if (!inner || inner->constant != outer) return {};
      return builder_.binary(kAndI, inner->value, all_ones_ >> outer);
    }
    if (op_.opcode != kShlI) return {};

    // A field that is shifted down, perhaps masked, and then scaled: shift it less far.
    const auto masked =
        is_private_to(function_, left_, op_) ? match(function_, left_, kAndI) : std::nullopt;
    const Value field = masked ? masked->value : left_;
    for (const Opcode down : {kShrUI, kShrSI}) {
      const auto inner = shift_in_range(field, down);
      if (!inner || inner->constant < outer) continue;
      if (inner->constant != outer && (!masked || function_[field].uses.size() != 1)) continue;
      const Value moved = builder_.binary(down, inner->value, inner->constant - outer);
      return builder_.binary(kAndI, moved, (masked ? masked->constant : all_ones_) << outer);
    }
    return {};
  }

  /// `(x + a) * b` is `x * b + a * b`.
  Value distribute(uint64_t factor) {
    if (op_.opcode == kShlI && factor >= type_.bits()) return {};
    const auto scaled = [&](uint64_t bits) {
      return op_.opcode == kShlI ? bits << factor : bits * factor;
    };
    if (const auto product = match(function_, left_, kMulI);
        product && function_[left_].uses.size() == 1) {
      return builder_.binary(kMulI, product->value, scaled(product->constant));
    }
    const auto sum = match(function_, left_, kAddI);
    if (!sum || !is_private_to(function_, left_, op_)) return {};
    return builder_.binary(kAddI, builder_.binary(op_.opcode, sum->value, right_),
                           scaled(sum->constant));
  }

  Value with_itself() {
    switch (op_.opcode) {
      case kSubI:
      case kXorI: return number(0);
      case kAndI:
      case kOrI:
      case kMinSI:
      case kMaxSI:
      case kMinUI:
      case kMaxUI: return left_;
      default: return {};
    }
  }

  /// A difference whose sides share a term.
  Value cancel() {
    if (const OpData* sum = function_.defined_by(left_, kAddI)) {
      if (sum->operands[0] == right_) return sum->operands[1];
      if (sum->operands[1] == right_) return sum->operands[0];
    }
    if (const OpData* difference = function_.defined_by(right_, kSubI)) {
      if (difference->operands[0] == left_) return difference->operands[1];
    }
    if (const auto distance = analysis::address_distance(function_, right_, left_))
      return number(*distance);
    const OpData* end = function_.defined_by(left_, kAddress);
    const OpData* start = function_.defined_by(right_, kAddress);
    if (!end || !start) return {};

    const OpData* advance = function_.defined_by(end->operands[0], kAdvance);
    if (!advance || advance->operands[0] != start->operands[0]) return {};
    const uint64_t stride = advance->immediates[0];
    if (!std::has_single_bit(stride) || stride > all_ones_) return {};
    const Value count = builder_.resize(advance->operands[1], type_, true);
    return builder_.binary(kShlI, count, static_cast<uint64_t>(std::countr_zero(stride)));
  }

  /// `(x + a) + y` is `(x + y) + a`.
  Value lift_constant() {
    for (const bool on_right : {false, true}) {
      const Value side = on_right ? right_ : left_;
      const auto sum = match(function_, side, kAddI);
      if (!sum || !is_private_to(function_, side, op_)) continue;
      const Value rest = on_right ? builder_.binary(op_.opcode, left_, sum->value)
                                  : builder_.binary(op_.opcode, sum->value, right_);
      return builder_.binary(kAddI, rest,
                             on_right && op_.opcode == kSubI ? -sum->constant : sum->constant);
    }
    return {};
  }

  Builder& builder_;
  Function& function_;
  const OpData& op_;
  Type type_;
  uint64_t all_ones_;
  Value left_;
  Value right_;
};

Value change_opcode(OpData& op, Opcode opcode) {
  op.opcode = opcode;
  return op.result();
}

Value choose_side(const OpData& op, Predicate keeps_left,
                  std::span<const analysis::Facts> operands) {
  if (analysis::decide(keeps_left, operands[0], operands[1]) == true) return op.operands[0];
  if (analysis::decide(keeps_left, operands[1], operands[0]) == true) return op.operands[1];
  return {};
}

}  // namespace

Value simplify_arithmetic(Builder& builder, Op op) {
  Function& function = builder.function();
  const OpData& data = function[op];
  if (data.is(kCommutative) && function.constant_bits(data.operands[0]) &&
      !function.constant_bits(data.operands[1])) {
    function.set_operands(op, {data.operands[1], data.operands[0]});
    return data.result();
  }
  return BinaryRules(builder, op).apply();
}

Value simplify_by_facts(Builder& builder, Op op, std::span<const analysis::Facts> operands) {
  Function& function = builder.function();
  OpData& data = function[op];
  const Type type = function.type(data.result());
  if (const auto constant = analysis::result_facts(function, op, operands).constant()) {
    return builder.constant(type, *constant);
  }
  const bool are_non_negative =
      operands.front().is_non_negative() && operands.back().is_non_negative();
  switch (data.opcode) {
    case kAndI:
    case kOrI:
      for (size_t i = 0; i < 2; ++i) {
        // Whether side `i` has no bit that the other lacks.
        if ((operands[i].possible_ones() & ~operands[1 - i].ones) != 0) continue;
        return data.operands[data.opcode == kAndI ? i : 1 - i];
      }
      return {};
    case kDivSI: return are_non_negative ? change_opcode(data, kDivUI) : Value{};
    case kRemSI: return are_non_negative ? change_opcode(data, kRemUI) : Value{};
    case kShrSI: return operands[0].is_non_negative() ? change_opcode(data, kShrUI) : Value{};
    case kRemUI:
      return operands[0].unsigned_max < operands[1].unsigned_min ? data.operands[0] : Value{};
    case kAbsI: return are_non_negative ? data.operands[0] : Value{};
    case kMinSI: return choose_side(data, Predicate::kSle, operands);
    case kMaxSI: return choose_side(data, Predicate::kSge, operands);
    case kMinUI: return choose_side(data, Predicate::kUle, operands);
    case kMaxUI: return choose_side(data, Predicate::kUge, operands);
    default: return {};
  }
}

}  // namespace heddle::transform
