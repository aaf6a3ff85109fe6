// What a target's vector unit does and at what cost, for passes that choose between scalars and
// vectors. Any vector operation is right on any target; this says whether it is worth having.
#pragma once

#include <optional>
#include <span>

#include "ir/ops.h"
#include "ir/type.h"

namespace heddle::transform {

struct VectorOperation {
  /// A scalar operation that is applied to each lane; `kSelect`, `kLoad` or `kStore`; or one of the
  /// vector dialect.
  ir::Opcode opcode;
  /// Vectors. `from` is the first operand that is no mask, pointer or scalar, or else `to`.
  ir::Type from;
  ir::Type to;
  /// For `kReduceLanes` and `kFlushed`: what they apply.
  ir::Opcode combiner = ir::Opcode::kAddI;
  /// Whether the last operand is the same in all lanes, and whether it is a constant too. A gather
  /// counts as constant if its table does.
  bool is_uniform = false;
  bool is_constant = false;
  /// The operands are known to fit so many bits, as signed or as unsigned numbers.
  unsigned operand_bits = 64;
  /// For a load or a store: what its address is known to be a multiple of.
  unsigned alignment = 1;
  /// For a shuffle: the lane that each of the result's is.
  std::span<const int64_t> picks = {};
};

struct VectorUnit {
  /// The size of a register. Vectors of several are split, and shorter ones cost as much as one.
  unsigned register_bytes;
  unsigned registers;
  /// Cycles in a loop that keeps the unit busy, where a simple scalar operation takes one. None if
  /// the target would do it lane by lane.
  std::optional<unsigned> (*cost)(const VectorOperation& operation);
  /// What a scalar sum or product of floats takes.
  unsigned scalar_float_cost = 1;
  /// Whether products of up to 16 bits, and their sums, are cheapest in lanes of 32.
  bool widens_products = false;
};

}  // namespace heddle::transform
