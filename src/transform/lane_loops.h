// Spells out one vector operation, lane by lane, on vectors that lie in memory.
#pragma once

#include "ir/builder.h"

namespace heddle::transform {

/// Operations on vectors of up to so many lanes are written out. Others become `scf.while` loops.
constexpr unsigned kMostLooseLanes = 8;

/// A vector in memory, aligned to a word at least.
struct StoredVector {
  ir::Value pointer;
  ir::Type type;
  /// The same as `type`, except that a mask's lanes are integers, 0 or 1.
  ir::Type stored;
};

/// Whether its arithmetic is that of `ir::evaluate_flushed`.
bool flushes(const ir::Function& function, const ir::OpData& op);

void copy_vector(ir::Builder& builder, const StoredVector& to, const StoredVector& from);

/// `operands` has an entry for each operand of `op`, empty for a scalar. A vector result goes to
/// `result`, which overlaps no operand; a scalar result is returned. With a `strip` above 1, each
/// trip does so many lanes as a shorter vector.
ir::Value expand_lanes(ir::Builder& builder, const ir::OpData& op,
                       std::span<const StoredVector> operands, const StoredVector& result,
                       unsigned strip = 1);

}  // namespace heddle::transform
