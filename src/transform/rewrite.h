// The local rules that `canonicalize` applies until none fits.
//
// No rule brings in an integer width that was not there, nor a minimum, maximum, negation,
// multiplication or division, so they are all safe to run after a target's legalization.
#pragma once

#include "analysis/facts.h"
#include "ir/builder.h"
#include "transform/operations.h"

namespace heddle::transform {

/// For an operation with one result: a value that can replace it, made by `builder` if need be; the
/// result itself, if the operation was changed in place; or none.
ir::Value simplify_arithmetic(ir::Builder& builder, ir::Op op);
ir::Value simplify_comparison(ir::Builder& builder, ir::Op op);
ir::Value simplify_selection(ir::Builder& builder, ir::Op op);
ir::Value simplify_cast(ir::Builder& builder, ir::Op op);
ir::Value simplify_vector(ir::Builder& builder, ir::Op op);
ir::Value simplify_pointer(ir::Builder& builder, ir::Op op, const Preferences& preferences);

/// `low <= x && x <= high`, or its negation, as one comparison.
ir::Value join_bounds(ir::Builder& builder, const ir::OpData& op);

/// Likewise, by what is known of each operand.
ir::Value simplify_by_facts(ir::Builder& builder, ir::Op op,
                            std::span<const analysis::Facts> operands);

/// `%value opcode constant`.
struct WithConstant {
  ir::Value value;
  uint64_t constant;
  uint8_t flags;
};

inline std::optional<WithConstant> match(const ir::Function& function, ir::Value value,
                                         ir::Opcode opcode) {
  const ir::OpData* op = function.defined_by(value, opcode);
  const auto constant = op ? function.constant_bits(op->operands[1]) : std::nullopt;
  if (!constant) return {};
  return WithConstant{op->operands[0], *constant, op->flags};
}

/// The operation that gives `value`, if it applies this scalar opcode to each lane.
inline const ir::OpData* match_lanes(const ir::Function& function, ir::Value value,
                                     ir::Opcode scalar) {
  const ir::OpData* op = function.defined_by(value, ir::lanes_opcode(scalar));
  return op && op->scalar_opcode() == scalar ? op : nullptr;
}

/// What `condition` is the negation of, if it is one.
inline ir::Value match_not(const ir::Function& function, ir::Value condition) {
  const auto flipped = match(function, condition, ir::Opcode::kXorI);
  return flipped && flipped->constant == 1 ? flipped->value : ir::Value{};
}

/// Whether `user` is the only use of `value`, and in the same block. Then regrouping the two
/// neither adds work nor pulls any into a loop.
inline bool is_private_to(const ir::Function& function, ir::Value value, const ir::OpData& user) {
  return function[value].uses.size() == 1 && function.block_of(value) == user.block;
}

}  // namespace heddle::transform
