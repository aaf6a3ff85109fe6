// Selects the vector operations that support.h admits, whatever their number of lanes.
//
// Like scalar selection it takes one operation at a time, and may absorb those that feed it.
// Constants and splats have no register of their own: each block makes them at the width it wants.
// selector.cpp has the operations that move lanes, and arithmetic.cpp those that compute.
#pragma once

#include "target/xdna/core/vector/masks.h"
#include "target/xdna/core/vector/memory.h"

namespace heddle::xdna {

class VectorSelector {
 public:
  VectorSelector(const ir::Function& function, const ir::Dominance& dominance,
                 const analysis::Loops& loops, LowBuilder& low, Addressing& addressing);

  void start_block(ir::Block block);
  /// For every operation in order. Returns false for one that is scalar, or a branch.
  bool select(ir::Op op);

  /// Gives `block` the arguments that stand for the High IR argument `vector`.
  void add_arguments(ir::Value vector, ir::Block block);
  /// Appends what a branch passes to `argument`.
  void pass(ir::Value vector, ir::Value argument, ir::Values& passed);

 private:
  /// The multiplier's operands for one accumulator's worth of lanes.
  struct Factors {
    ir::Value a;
    ir::Value b;
    uint32_t control;
  };

  ir::Type type(ir::Value value) const { return function_.type(value); }
  unsigned lane_bytes(ir::Value value) const { return type(value).element().bytes(); }
  unsigned chunk_count(ir::Value value) const { return chunks_for(type(value).bytes()); }

  Chunks chunks_of(ir::Value vector);
  Mask mask_of(ir::Value vector);
  /// A constant or a splat, in lanes of `bytes`; of floats, those are the upper ones.
  Chunks remake(ir::Value vector, unsigned bytes);
  RegisterClass passing_class(ir::Value argument) const;

  Chunks select_vector(ir::Op op);
  Mask select_mask(const ir::OpData& op);
  Chunks select_choice(const ir::OpData& op);
  Chunks select_shuffle(const ir::OpData& op);
  ir::Value select_extract(const ir::OpData& op);
  Chunks select_insert(const ir::OpData& op);
  Chunks select_look_up(ir::Op op);

  Chunks select_lanes(const ir::OpData& op);
  Mask select_comparison(const ir::OpData& op);
  Chunks by_chunk(ir::Opcode opcode, ChunkSpan left, ChunkSpan right, unsigned bytes);
  Chunks extend(ChunkSpan chunks, unsigned lanes, unsigned from, unsigned to, bool is_signed);
  Chunks drop_upper_bytes(ChunkSpan chunks, unsigned lanes, unsigned from, unsigned to,
                          unsigned skipped = 0);
  bool narrows_freely(ir::Value vector, unsigned depth = 3) const;
  /// The low `bytes` of each lane.
  Chunks narrowed(ir::Value vector, unsigned bytes);
  Chunks select_truncation(ir::Value vector, unsigned bytes);
  ir::Value shift_count(ir::Value uniform);
  Chunks shift_right(const RightShift& shift, unsigned bytes, Rounder rounder);
  Chunks shift_left(const ir::OpData& op);
  std::vector<Factors> factors_of(const ir::OpData& product);
  Chunks multiply(const ir::OpData& product, ir::Value addend = {}, bool subtracts = false);
  Chunks multiply_words(const ir::OpData& product);
  Chunks accumulate(const ir::OpData& sum);

  const ir::Function& function_;
  LowBuilder& low_;
  const Residence residence_;
  VectorEmitter emitter_;
  VectorMemory memory_;
  SideTable<ir::Value, Chunks> chunks_;
  SideTable<ir::Value, Mask> masks_;
};

}  // namespace heddle::xdna
