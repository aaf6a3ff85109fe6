#include "target/amdgpu/homes.h"

namespace heddle::amdgpu {

using enum ir::Opcode;

void Homes::name(ir::Value low, ir::Value value) {
  if (low && !function_[low].name) function_[low].name = function_[value].name;
}

Source Homes::keep(ir::Value value, Source word) {
  return word.reg && divergence_.is_overtaken(value) ? low_.in_class(word, kVector) : word;
}

void Homes::define_word(ir::Value value, Source word, Upper upper) {
  const unsigned bits = function_.type(value).bits();
  if (bits == 1) {
    return define_mask(
        value, word.reg ? low_.compare(ir::Predicate::kNe, low_.binary(kAndI, word, 1), Source(0))
                        : -(word.number & 1));
  }
  // A small negative number is inline, whatever its type.
  homes_[value] = word.reg ? Home{{keep(value, word), 0}, upper}
                           : Home{{sign_extend(word.number, bits), 0}, Upper::kSign};
  name(homes_[value].bits.low.reg, value);
}

void Homes::define_wide(ir::Value value, Wide wide) {
  if (divergence_.is_overtaken(value) && !(wide.pair && low_.is_vector(wide))) {
    wide = low_.halves(wide);
    wide = {keep(value, wide.low), keep(value, wide.high)};
  }
  // An address is nearly always needed as a pair, and often more than once.
  if (function_.type(value) == ir::kBuffer) wide.pair = low_.pair(wide).reg;
  homes_[value] = {wide};
  name(wide.pair, value);
}

void Homes::define_mask(ir::Value value, Source mask) {
  if (mask.reg && divergence_.is_overtaken(value)) mask = low_.select(mask, false, 1, 0);
  homes_[value] = {{mask, 0}};
  name(mask.reg, value);
}

void Homes::define_same(ir::Value value, ir::Value original) {
  if (is_wide(function_.type(value))) return define_wide(value, wide(original));
  define_word(value, word(original));
}

Source Homes::word(ir::Value value, Upper upper) {
  const Home home = homes_[value];
  const unsigned bits = function_.type(value).bits();
  if (bits == 1) {
    if (upper != Upper::kSign && low_.is_vector(home.bits.low)) return home.bits.low;
    return low_.select(mask(value), is_uniform(value), upper == Upper::kSign ? -1 : 1, 0);
  }
  if (bits >= 32 || upper == Upper::kAnything || upper == home.upper) {
    return low_.halves(home.bits).low;
  }
  return low_.extend(home.bits.low, bits, upper == Upper::kSign);
}

Wide Homes::wide(ir::Value value, bool is_signed) {
  if (is_wide(function_.type(value))) return homes_[value].bits;
  const Source low = word(value, extension(is_signed));
  return {low, is_signed ? low_.binary(kShrSI, low, 31) : 0};
}

Source Homes::mask(ir::Value value) {
  const Source home = homes_[value].bits.low;
  return low_.is_vector(home) ? low_.compare(ir::Predicate::kNe, home, Source(0)) : home;
}

RegisterClass Homes::class_of_argument(ir::Value argument) const {
  const ir::Type type = function_.type(argument);
  // All float arithmetic is the vector unit's.
  if (is_uniform(argument) && !type.is_float()) return is_wide(type) ? kScalarPair : kScalar;
  return is_wide(type) ? kVectorPair : kVector;
}

void Homes::add_argument(ir::Block block, ir::Value argument) {
  const ir::Value low = function_.add_argument(block, low_.type(class_of_argument(argument)),
                                               function_[argument].name);
  homes_[argument] = {is_wide(function_.type(argument)) ? Wide(low) : Wide(low, 0)};
}

ir::Value Homes::pass(ir::Value value, ir::Value argument) {
  const RegisterClass wanted = class_of_argument(argument);
  const ir::Type type = function_.type(value);
  if (type == ir::kI1) {
    return low_.in_class(wanted == kScalar ? mask(value) : word(value, Upper::kZeros), wanted);
  }
  return low_.in_class(whole(value), wanted);
}

}  // namespace heddle::amdgpu
