// Where each value of High IR lives in Low IR.
//
// A value of up to 32 bits is a word, whose upper bits hold anything until they would show. An `i1`
// is a mask, except where lanes must keep their own while others run: a mask is written for all
// lanes at once, so there it is a 0 or a 1 in a vector register.
#pragma once

#include "analysis/divergence.h"
#include "target/amdgpu/low_builder.h"

namespace heddle::amdgpu {

/// What lies above a narrow value in its word.
enum class Upper : uint8_t { kAnything, kZeros, kSign };

constexpr Upper extension(bool is_signed) { return is_signed ? Upper::kSign : Upper::kZeros; }
constexpr bool is_wide(ir::Type type) { return type.bits() == 64; }

class Homes {
 public:
  Homes(ir::Function& function, const analysis::Divergence& divergence, LowBuilder& low)
      : function_(function), divergence_(divergence), low_(low) {}

  bool is_uniform(ir::Value value) const { return !divergence_.is_divergent(value); }

  /// Of an `i1`, the word's lowest bit counts.
  void define_word(ir::Value value, Source word, Upper upper = Upper::kAnything);
  void define_wide(ir::Value value, Wide wide);
  void define_mask(ir::Value value, Source mask);
  /// For a cast that keeps all the bits.
  void define_same(ir::Value value, ir::Value original);

  /// Of a wide value, the low half.
  Source word(ir::Value value, Upper upper = Upper::kAnything);
  /// A narrower value is extended.
  Wide wide(ir::Value value, bool is_signed = false);
  Source mask(ir::Value value);
  /// A word or a pair, as the type has it.
  Source whole(ir::Value value) {
    return is_wide(function_.type(value)) ? low_.pair(wide(value)) : word(value);
  }

  /// Gives a block of Low IR the counterpart of an argument.
  void add_argument(ir::Block block, ir::Value argument);
  /// What a branch passes to `argument` for `value`.
  ir::Value pass(ir::Value value, ir::Value argument);

 private:
  struct Home {
    Wide bits;
    Upper upper = Upper::kAnything;
  };

  RegisterClass class_of_argument(ir::Value argument) const;
  /// Each lane needs its own copy of an overtaken value.
  Source keep(ir::Value value, Source word);
  void name(ir::Value low, ir::Value value);

  ir::Function& function_;
  const analysis::Divergence& divergence_;
  LowBuilder& low_;
  SideTable<ir::Value, Home> homes_;
};

}  // namespace heddle::amdgpu
