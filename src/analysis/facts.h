// What is known of one integer or address: some of its bits, and its range read as signed and as
// unsigned. Each of the three sharpens the others.
#pragma once

#include <optional>

#include "ir/function.h"
#include "support/bits.h"

namespace heddle::analysis {

struct Facts {
  unsigned bits = 0;
  /// The bits known to be 0, and known to be 1.
  uint64_t zeros = 0;
  uint64_t ones = 0;
  /// Both ranges include their ends.
  uint64_t unsigned_min = 0;
  uint64_t unsigned_max = 0;
  int64_t signed_min = 0;
  int64_t signed_max = 0;

  static Facts unknown(unsigned bits) {
    const auto largest = static_cast<int64_t>(low_mask(bits - 1));
    return {bits, 0, 0, 0, low_mask(bits), -largest - 1, largest};
  }

  static Facts exactly(unsigned bits, uint64_t value) {
    value &= low_mask(bits);
    const int64_t as_signed = sign_extend(value, bits);
    return {bits, ~value & low_mask(bits), value, value, value, as_signed, as_signed};
  }

  bool operator==(const Facts&) const = default;

  std::optional<uint64_t> constant() const {
    return unsigned_min == unsigned_max ? std::optional(unsigned_min) : std::nullopt;
  }
  uint64_t possible_ones() const { return ~zeros & low_mask(bits); }
  bool is_non_negative() const { return signed_min >= 0; }
  /// Whether truncating to `width` and extending again gives the value back.
  bool fits(unsigned width, bool is_signed) const;
  /// For an address, the logarithm of its alignment.
  unsigned trailing_zeros() const { return std::countr_one(zeros); }
  /// How many of the lowest bits are known.
  unsigned trailing_known() const { return std::countr_one(zeros | ones); }

  /// Lets the bits and the ranges sharpen each other.
  Facts sharpened() const;
};

/// What holds of a value that is one or the other.
Facts either(const Facts& left, const Facts& right);
/// What holds of a value that is both. If they contradict each other, `left`.
Facts both(const Facts& left, const Facts& right);

/// What holds of any value that stands in the relation `predicate` to `right`, given `left`.
Facts assuming(const Facts& left, ir::Predicate predicate, const Facts& right);
/// The comparison's answer, if the facts settle it.
std::optional<bool> decide(ir::Predicate predicate, const Facts& left, const Facts& right);

/// The facts of a binary integer operation's result.
Facts binary_facts(ir::Opcode opcode, const Facts& left, const Facts& right, uint8_t flags = 0);

constexpr bool has_facts(ir::Type type) { return type.is_integer() || type == ir::kBuffer; }
/// Whether `result_facts` has anything to say of the operation.
inline bool passes_facts_on(const ir::OpData& op) {
  return op.is(ir::kPure) ? op.results.size() == 1 : op.opcode == ir::Opcode::kAlloca;
}
/// The facts of the first result of `op`, from those of its operands.
Facts result_facts(const ir::Function& function, ir::Op op, std::span<const Facts> operands);

/// What the few operations nearest to `value` show. Needs no analysis, and works on any High IR.
Facts local_facts(const ir::Function& function, ir::Value value, unsigned depth = 4);

}  // namespace heddle::analysis
