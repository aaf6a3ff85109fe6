// All that the optimizer knows of a target. Costs and sizes count simple operations. The defaults
// describe a small in-order core with a deep pipeline.
#pragma once

namespace heddle::transform {

struct VectorUnit;

struct Preferences {
  /// The width of a register, 32 or 64. Offsets within a buffer are taken to fit in it.
  unsigned native_bits = 32;
  /// How much work is worth doing needlessly to avoid one branch.
  unsigned branch_cost = 6;
  /// What a store of less than 32 bits costs. Above 1, such stores are gathered into words.
  unsigned narrow_store_cost = 8;
  /// How many pointers a loop may step through memory before registers run short.
  unsigned pointer_registers = 6;
  /// The largest that unrolling may make a loop, unless an `unroll` attribute asks for more.
  unsigned unroll_budget = 160;
  /// A function up to this size is inlined at every call.
  unsigned inline_budget = 40;
  /// Past this size, all functions together, a program grows no further by copying code.
  unsigned program_budget = 1500;
  /// Null if the target has none that is worth using unasked.
  const VectorUnit* vector_unit = nullptr;
  /// An access can add a counter times 1, 2, 4 or 8 for nothing, so one counter may serve all of a
  /// loop's addresses and its test.
  bool has_scaled_indexes = false;
  /// No other thread and no write protection can notice if what was just loaded is stored back.
  bool may_store_back = false;
};

}  // namespace heddle::transform
