// Writes Low IR from numbers and registers of any class, and moves each to where the instruction
// can read it.
//
// Arithmetic goes to the scalar unit if all its operands are scalars or numbers, and else to the
// vector unit. What is in a scalar register is the same in all lanes, so that is always right.
#pragma once

#include "ir/builder.h"
#include "target/amdgpu/machine.h"

namespace heddle::amdgpu {

/// A register of Low IR, or else a number.
struct Source {
  ir::Value reg;
  uint64_t number = 0;

  Source() = default;
  Source(ir::Value value) : reg(value) {}                                   // NOLINT(*-explicit-*)
  Source(std::integral auto bits) : number(static_cast<uint64_t>(bits)) {}  // NOLINT(*-explicit-*)

  /// For a word.
  bool is(uint32_t bits) const { return !reg && static_cast<uint32_t>(number) == bits; }
};

/// 64 bits: as a pair, as two words, or as both.
struct Wide {
  ir::Value pair;
  bool has_halves = true;
  Source low;
  Source high;

  Wide() = default;
  Wide(ir::Value whole) : pair(whole), has_halves(false) {}  // NOLINT(*-explicit-*)
  Wide(Source low_half, Source high_half) : low(low_half), high(high_half) {}

  bool is_number() const { return has_halves && !low.reg && !high.reg; }
};

class LowBuilder {
 public:
  explicit LowBuilder(ir::Function& function);

  ir::Builder& ir() { return builder_; }
  ir::Type type(RegisterClass register_class) const { return types_[register_class]; }

  bool is_vector(Source source) const;
  bool is_vector(const Wide& wide) const;

  /// `extra` is an offset, or the index of a part.
  ir::OpData& emit(const Form& form, std::initializer_list<Source> sources,
                   std::optional<int64_t> extra = {});
  ir::Value operator()(const Form& form, std::initializer_list<Source> sources) {
    return emit(form, sources).results[0];
  }
  /// A vector goes to a scalar class only if it is the same in all lanes.
  ir::Value in_class(Source source, RegisterClass register_class);

  ir::Value address_of(ir::Name global);

  Wide halves(const Wide& wide);
  Source pair(const Wide& wide);

  // On words.

  /// The opcode is of High IR: a sum, difference, product, extreme, shift or bitwise operation.
  Source binary(ir::Opcode opcode, Source left, Source right);
  Source multiply_high(Source left, Source right, bool is_signed);
  /// From the lowest `bits`, which are 8 or 16.
  Source extend(Source word, unsigned bits, bool is_signed);
  /// Gives a mask.
  Source compare(ir::Predicate predicate, Source left, Source right);
  /// Ends the block. Both are scalars or numbers.
  ir::OpData& compare_and_branch(ir::Predicate predicate, Source left, Source right);
  /// `is_uniform`: whether the mask is known to be the same in all lanes.
  Source select(Source mask, bool is_uniform, Source if_true, Source if_false);

  // On 64 bits.

  Wide add(const Wide& left, const Wide& right);
  Wide subtract(const Wide& left, const Wide& right);
  Wide shift(ir::Opcode opcode, const Wide& wide, Source amount);
  Source compare(ir::Predicate predicate, const Wide& left, const Wide& right);
  /// Whether the scalar unit can make the comparison, as `compare_and_branch` needs.
  bool is_scalar_test(ir::Predicate predicate, const Wide& left, const Wide& right) const;
  ir::OpData& compare_and_branch(ir::Predicate predicate, const Wide& left, const Wide& right);
  Wide select(Source mask, bool is_uniform, const Wide& if_true, const Wide& if_false);

 private:
  struct Join {
    Source high;
    ir::Value pair;
  };

  ir::Value place(Source source, char letter);
  ir::Value join(Source low, Source high, bool is_vector);

  ir::Function& function_;
  ir::Builder builder_;
  std::array<ir::Type, 4> types_;
  /// By low half, the last pair that was made of it.
  SideTable<ir::Value, Join> joins_;
};

}  // namespace heddle::amdgpu
