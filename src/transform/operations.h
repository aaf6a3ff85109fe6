// What passes ask about single operations: whether one may go, move or be copied, and its cost.
#pragma once

#include "ir/builder.h"
#include "transform/preferences.h"

namespace heddle::transform {

/// Whether it matters even if its results are unused. Regions are not looked into.
bool has_effects(const ir::OpData& op);

/// Whether it may run where the program would not have run it: it neither faults nor promises.
bool is_speculatable(const ir::Function& function, ir::Op op);

/// Whether two operations with one result each would agree, given the same operands.
bool same_computation(const ir::Function& function, const ir::OpData& left,
                      const ir::OpData& right);

/// Whether it usually costs no instruction of its own, as constants and constant offsets do.
bool is_free(const ir::Function& function, ir::Op op);

/// The load whose result this extends, if any. A machine does the two as one.
ir::Op extended_load(const ir::Function& function, const ir::OpData& op);

/// What a `buffer.load` or a `buffer.store` moves. None for any other operation.
ir::Type accessed_type(const ir::Function& function, const ir::OpData& op);

/// A guess at the number of instructions, regions included.
unsigned size_of(const ir::Function& function, ir::Op op);
unsigned size_of(const ir::Function& function, ir::Block block);
unsigned size_of(const ir::Function& function, std::span<const ir::Block> blocks);

unsigned size_of(const ir::Module& module);

/// A guess at the instructions of the block's vector operations, with registers of 64 bytes.
unsigned vector_work(const ir::Function& function, ir::Block block);

/// Whether two copies of the block would behave as the one does. A local is one slot, so it cannot
/// be copied.
bool can_copy(const ir::Function& function, ir::Block block);

inline ir::Type native_type(const Preferences& preferences) {
  return ir::integer_type(preferences.native_bits);
}

/// A new local, at the start of the function, aligned to its size. The builder is left after it.
ir::Value add_local(ir::Builder& builder, uint32_t bytes);

/// Stands for a number or a pointer that no valid program reads.
ir::Value any_value(ir::Builder& builder, ir::Type type);

/// `lanes` has the bits of each lane.
ir::Value vector_constant(ir::Builder& builder, ir::Type type, std::span<const int64_t> lanes);

/// The bits of a number that a few operations make of constants, as unoptimized code does.
std::optional<uint64_t> fold_constant(const ir::Function& function, ir::Value value,
                                      unsigned depth = 8);

/// The bits of a vector constant whose lanes are all the same.
std::optional<uint64_t> uniform_bits(const ir::Function& function, ir::Value value);

/// The right operand with which an integer operation gives its left.
std::optional<uint64_t> identity_of(ir::Opcode opcode, ir::Type type);

/// `value`, but made anew if it is a constant, which may lie where the builder cannot see it.
ir::Value within_reach(ir::Builder& builder, ir::Value value);

/// Erases `op` if it is unused and has no effects, and then likewise what it used.
void erase_if_unused(ir::Function& function, ir::Op op);

}  // namespace heddle::transform
