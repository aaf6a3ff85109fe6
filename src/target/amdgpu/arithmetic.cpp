#include "target/amdgpu/arithmetic.h"

#include "analysis/facts.h"
#include "target/amdgpu/sequences.h"

namespace heddle::amdgpu {
namespace {

using enum Opcode;
using enum ir::Opcode;
using ir::Predicate;

bool is_bitwise(ir::Opcode opcode) { return opcode == kAndI || opcode == kOrI || opcode == kXorI; }

/// What the operands of an operation need above their bits.
Upper upper_for(ir::Opcode opcode) {
  switch (opcode) {
    case kDivSI:
    case kRemSI:
    case kMinSI:
    case kMaxSI:
    case kShrSI:
    case kAbsI:
    case kExtSI:
    case kSIToFP: return Upper::kSign;
    case kDivUI:
    case kRemUI:
    case kMinUI:
    case kMaxUI:
    case kShrUI:
    case kCtpopI:
    case kExtUI:
    case kUIToFP: return Upper::kZeros;
    default: return Upper::kAnything;
  }
}

/// Selects one operation.
class Arithmetic {
 public:
  Arithmetic(const ir::Function& function, ir::Op op, Homes& homes, LowBuilder& low)
      : function_(function),
        op_(function[op]),
        homes_(homes),
        low_(low),
        result_(op_.result()),
        first_(op_.operands.front()),
        last_(op_.operands.back()),
        from_(function.type(first_)),
        to_(function.type(result_)) {}

  void run() {
    if (op_.opcode == kSelect) return select();
    if (op_.opcode == kCmpI) return homes_.define_mask(result_, compare_integers());
    if (op_.form() == ir::Form::kCast) return cast();
    if (from_.is_float()) return on_floats();
    if (is_wide(from_)) return homes_.define_wide(result_, on_wides());
    if (from_ == ir::kI1 && is_bitwise(op_.opcode)) {
      const Source left = homes_.mask(first_);
      return homes_.define_mask(result_, low_.binary(op_.opcode, left, homes_.mask(last_)));
    }
    homes_.define_word(result_, on_words(),
                       op_.opcode == kShrUI ? Upper::kZeros : Upper::kAnything);
  }

 private:
  void select() { choose(homes_.mask(first_), homes_.is_uniform(first_), op_.operands[1], last_); }

  void choose(Source mask, bool is_uniform, ir::Value if_true, ir::Value if_false) {
    if (to_ == ir::kI1) {
      const Source yes = low_.binary(kAndI, mask, homes_.mask(if_true));
      const Source inverse = low_.binary(kXorI, mask, -1);
      const Source no = low_.binary(kAndI, inverse, homes_.mask(if_false));
      homes_.define_mask(result_, low_.binary(kOrI, yes, no));
    } else if (is_wide(to_)) {
      homes_.define_wide(
          result_, low_.select(mask, is_uniform, homes_.wide(if_true), homes_.wide(if_false)));
    } else {
      homes_.define_word(
          result_, low_.select(mask, is_uniform, homes_.word(if_true), homes_.word(if_false)));
    }
  }

  Source compare_integers() {
    if (is_wide(from_)) return low_.compare(op_.predicate, homes_.wide(first_), homes_.wide(last_));
    const Upper upper = extension(is_signed(op_.predicate));
    const Source left = homes_.word(first_, upper);
    return low_.compare(op_.predicate, left, homes_.word(last_, upper));
  }

  bool both_fit_signed(unsigned bits) const {
    return analysis::local_facts(function_, first_, 2).fits(bits, true) &&
           analysis::local_facts(function_, last_, 2).fits(bits, true);
  }

  Source on_words() {
    const Upper upper = upper_for(op_.opcode);
    const Source left = homes_.word(first_, upper);
    switch (op_.opcode) {
      case kNegI: return low_.binary(kSubI, 0, left);
      case kAbsI: return low_.binary(kMaxSI, left, low_.binary(kSubI, 0, left));
      case kCtlzI:
      case kCttzI:
      case kCtpopI: return count_bits(low_, op_.opcode, left, from_.bits());
      // The hardware reads five bits of the amount.
      case kShlI:
      case kShrSI:
      case kShrUI: return low_.binary(op_.opcode, left, homes_.word(last_));
      default: break;
    }
    const Source right = homes_.word(last_, upper);
    if (op_.is(ir::kMayFault)) return divide_words(low_, op_.opcode, left, right);
    // This multiplier is four times as fast.
    if (op_.opcode == kMulI && low_.is_vector(left) && (from_.bits() < 32 || both_fit_signed(24))) {
      return low_(kVMulI32I24, {right, left});
    }
    return low_.binary(op_.opcode, left, right);
  }

  Wide by_halves(ir::Opcode opcode, const Wide& left, const Wide& right) {
    const Wide first = low_.halves(left);
    const Wide second = low_.halves(right);
    return {low_.binary(opcode, first.low, second.low),
            low_.binary(opcode, first.high, second.high)};
  }

  Wide on_wides() {
    const Wide left = homes_.wide(first_);
    const Wide right = homes_.wide(last_);
    const auto extreme = [&](Predicate prefers_left) {
      return low_.select(low_.compare(prefers_left, left, right), homes_.is_uniform(result_), left,
                         right);
    };
    switch (op_.opcode) {
      case kAddI: return low_.add(left, right);
      case kSubI: return low_.subtract(left, right);
      case kNegI: return low_.subtract({0, 0}, left);
      case kMulI: {
        if (!both_fit_signed(32)) return multiply(low_, left, right);
        const Source first = homes_.word(first_);
        const Source second = homes_.word(last_);
        return {low_.binary(kMulI, first, second), low_.multiply_high(first, second, true)};
      }
      case kAbsI: {
        const Source sign = low_.binary(kShrSI, low_.halves(left).high, 31);
        return low_.subtract(by_halves(kXorI, left, {sign, sign}), {sign, sign});
      }
      case kMinSI: return extreme(Predicate::kSlt);
      case kMaxSI: return extreme(Predicate::kSgt);
      case kMinUI: return extreme(Predicate::kUlt);
      case kMaxUI: return extreme(Predicate::kUgt);
      case kShlI:
      case kShrSI:
      case kShrUI: return low_.shift(op_.opcode, left, homes_.word(last_));
      case kCtlzI:
      case kCttzI:
      case kCtpopI: return {count_bits(low_, op_.opcode, left), 0};
      default: return by_halves(op_.opcode, left, right);
    }
  }

  /// A word or a pair.
  void define(ir::Value whole) {
    is_wide(to_) ? homes_.define_wide(result_, whole) : homes_.define_word(result_, whole);
  }

  Source compare_floats(Predicate predicate, Source left, Source right) {
    const int row = static_cast<int>(predicate) - static_cast<int>(Predicate::kUlt);
    return low_((is_wide(from_) ? kVCmpNgeF64 : kVCmpNgeF32) + row, {left, right});
  }

  void change_sign() {
    const uint32_t sign = 1u << (from_.bits() - 1) % 32;
    const auto change = [&](Source word) {
      return op_.opcode == kNegF ? low_.binary(kXorI, word, sign) : low_.binary(kAndI, word, ~sign);
    };
    if (!is_wide(from_)) return homes_.define_word(result_, change(homes_.word(first_)));
    const Wide both = low_.halves(homes_.wide(first_));
    homes_.define_wide(result_, {both.low, change(both.high)});
  }

  void on_floats() {
    if (op_.opcode == kNegF || op_.opcode == kAbsF) return change_sign();
    const bool is_double = is_wide(from_);
    if (op_.opcode == kSqrtF) {
      if (is_double) return homes_.define_wide(result_, square_root(low_, homes_.wide(first_)));
      return homes_.define_word(result_, square_root(low_, homes_.word(first_)));
    }
    Source left = homes_.whole(first_);
    Source right = homes_.whole(last_);
    if (op_.is(ir::kCommutative) && !low_.is_vector(right)) std::swap(left, right);
    switch (op_.opcode) {
      case kAddF: return define(low_(is_double ? kVAddF64 : kVAddF32, {left, right}));
      case kSubF: return define(low_(is_double ? kSubF64 : kVSubF32, {left, right}));
      case kMulF: return define(low_(is_double ? kVMulF64 : kVMulF32, {left, right}));
      case kDivF: return define(divide_floats(low_, is_double, left, right));
      case kCmpF: return homes_.define_mask(result_, compare_floats(op_.predicate, left, right));
      default: break;
    }
    // The hardware's own minimum and maximum treat zeros and signalling NaNs differently.
    const Source is_nan = compare_floats(Predicate::kUno, left, left);
    const Source is_beyond =
        compare_floats(op_.opcode == kMinNumF ? Predicate::kOlt : Predicate::kOgt, right, left);
    choose(low_.binary(kOrI, is_nan, is_beyond), false, last_, first_);
  }

  void cast() {
    const Upper upper = upper_for(op_.opcode);
    const auto convert = [&](Opcode opcode) {
      define(low_(opcode, {is_wide(from_) ? homes_.whole(first_) : homes_.word(first_, upper)}));
    };
    switch (op_.opcode) {
      case kExtSI:
      case kExtUI:
        if (!is_wide(to_)) return homes_.define_word(result_, homes_.word(first_, upper), upper);
        return homes_.define_wide(result_, homes_.wide(first_, op_.opcode == kExtSI));
      case kSIToFP: return convert(is_wide(to_) ? kVCvtF64I32 : kVCvtF32I32);
      case kUIToFP: return convert(is_wide(to_) ? kVCvtF64U32 : kVCvtF32U32);
      case kFPToSI: return convert(is_wide(from_) ? kVCvtI32F64 : kVCvtI32F32);
      case kFPToUI: return convert(is_wide(from_) ? kVCvtU32F64 : kVCvtU32F32);
      case kExtF:
        if (from_ != ir::kBF16) return convert(from_ == ir::kF16 ? kVCvtF32F16 : kVCvtF64F32);
        return homes_.define_word(result_, low_.binary(kShlI, homes_.word(first_), 16));
      case kFPTrunc:
        if (to_ != ir::kBF16) return convert(to_ == ir::kF16 ? kVCvtF16F32 : kVCvtF32F64);
        return homes_.define_word(result_, round_to_bf16(low_, homes_.word(first_)));
      default: return homes_.define_same(result_, first_);
    }
  }

  const ir::Function& function_;
  const ir::OpData& op_;
  Homes& homes_;
  LowBuilder& low_;
  const ir::Value result_;
  const ir::Value first_;
  const ir::Value last_;
  const ir::Type from_;
  const ir::Type to_;
};

}  // namespace

bool lacks_operation(const ir::Arithmetic& operation) {
  const ir::Opcode opcode = operation.opcode;
  const auto involves = [&](ir::Type type) {
    return operation.operand_type == type || operation.result_type == type;
  };
  if (opcode == kBitcast || opcode == kNegF || opcode == kAbsF) return false;
  if (opcode == kExpF || opcode == kSiluF) return true;
  if (involves(ir::kF16) || involves(ir::kBF16)) return !involves(ir::kF32);
  return involves(ir::kI64) && (involves(ir::kF32) || involves(ir::kF64) ||
                                (ir::info(opcode).traits & ir::kMayFault) != 0);
}

bool select_arithmetic(const ir::Function& function, ir::Op op, Homes& homes, LowBuilder& low) {
  if (function[op].opcode != kSelect && lacks_operation(ir::arithmetic_of(function, op))) {
    return false;
  }
  Arithmetic(function, op, homes, low).run();
  return true;
}

Wide multiply(LowBuilder& low, const Wide& left, const Wide& right) {
  const Wide first = low.halves(left);
  const Wide second = low.halves(right);
  Source high = low.multiply_high(first.low, second.low, false);
  high = low.binary(kAddI, high, low.binary(kMulI, first.low, second.high));
  high = low.binary(kAddI, high, low.binary(kMulI, first.high, second.low));
  return {low.binary(kMulI, first.low, second.low), high};
}

}  // namespace heddle::amdgpu
