// Rewrites, in High IR, the vector operations that the core lacks in terms of those that it has.
// What has no such form stays, for `scalarize`.
#pragma once

#include "ir/builder.h"

namespace heddle::xdna {

void expand_vectors(ir::Function& function);

/// IEEE arithmetic takes dozens of instructions a register, so longer vectors go through a loop.
constexpr unsigned kMostIeeeLanes = 32;

// The parts. Each builds what stands for `op`, or builds nothing and returns none.

ir::Value expand_float_lanes(ir::Builder& builder, const ir::OpData& op);
ir::Value expand_ieee_arithmetic(ir::Builder& builder, const ir::OpData& op);
ir::Value expand_integer_product(ir::Builder& builder, const ir::OpData& op);

/// Copies and fills of aligned memory become vector accesses. Returns whether there were any.
bool widen_block_moves(ir::Function& function);

/// Expands the bf16 product `first`, together with the independent ones that follow it, a step of
/// each in turn, so that what they share need not wait in registers.
void expand_bfloat_products(ir::Function& function, ir::Op first);

/// The vector type with as many lanes as `vector`.
inline ir::Type lanes_like(const ir::Builder& builder, ir::Value vector, ir::Type element) {
  return vector_type(element, builder.function().type(vector).lanes());
}

/// The same bits, as lanes of `element`.
inline ir::Value reinterpret(ir::Builder& builder, ir::Value vector, ir::Type element) {
  const ir::Type from = builder.function().type(vector);
  const ir::Type to = vector_type(element, from.bytes() / element.bytes());
  return from == to ? vector : builder.cast(ir::Opcode::kBitcast, vector, to);
}

/// Lane n of the result is lane `pick(n)` of the sources.
ir::Value pick_lanes(ir::Builder& builder, const ir::Values& sources, unsigned count, auto pick) {
  std::vector<int64_t> lanes;
  for (unsigned lane = 0; lane < count; ++lane) lanes.push_back(pick(lane));
  return builder.shuffle(sources, lanes);
}

}  // namespace heddle::xdna
