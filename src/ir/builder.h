// Makes operations at an insertion point. It builds exactly what it is asked for: folding is the
// optimizer's job.
#pragma once

#include "ir/function.h"

namespace heddle::ir {

class Builder {
 public:
  /// Starts at the end of the entry block.
  explicit Builder(Function& function) : function_(function), block_(function.entry()) {}
  /// Starts before `op`, with its place.
  Builder(Function& function, Op op) : function_(function) { move_before(op); }

  /// The source location that new operations get.
  Place place;

  Function& function() const { return function_; }
  Block block() const { return block_; }
  void move_to_end(Block block);
  void move_to_start(Block block);
  /// Also takes the place of `op`.
  void move_before(Op op);

  Op create(Opcode opcode, const Values& operands = {}, const Types& results = {});
  /// Gives `value` a name for the printer, and returns it.
  Value named(Value value, std::string_view name);

  /// Keeps as many low bits as the type has.
  Value constant(Type type, uint64_t bits);
  Value unary(Opcode opcode, Value operand);
  Value binary(Opcode opcode, Value left, Value right, uint8_t flags = 0);
  /// With a constant on the right.
  Value binary(Opcode opcode, Value left, uint64_t right, uint8_t flags = 0);
  /// Integers or floats, by the operands' type.
  Value compare(Predicate predicate, Value left, Value right);
  Value cast(Opcode opcode, Value operand, Type to);
  /// Converts between any two integer types. Makes nothing if they are the same.
  Value resize(Value operand, Type to, bool is_signed);
  Value select(Value condition, Value if_true, Value if_false);

  // With vectors, `constant`, `unary`, `binary`, `compare`, `cast` and `select` work lane by lane.
  Value splat(Value element, size_t lanes);
  /// `vectors` are one or two of a type.
  Value shuffle(const Values& vectors, std::span<const int64_t> lanes);
  Value extract(Value vector, int64_t lane);
  Value extract(Value vector, Value lane);
  Value insert(Value element, Value vector, int64_t lane);
  Value insert(Value element, Value vector, Value lane);
  Value reduce(Opcode combiner, Value vector, Value start);
  Value flushed(Opcode opcode, Value left, Value right);
  Value matrix_product(Value left, Value right, Value sums);

  Value local_buffer(uint64_t bytes, uint32_t alignment);
  Value advance(Value buffer, Value count, int64_t stride);
  /// By a constant number of bytes. Makes nothing for 0.
  Value advance(Value buffer, int64_t bytes);
  Value load(Type type, Value buffer, uint8_t flags = 0);
  Op store(Value value, Value buffer, uint8_t flags = 0);
  Op copy(Value to, Value from, Value bytes, uint32_t alignment, uint8_t flags = 0);
  Op fill(Value to, Value byte, Value bytes, uint32_t alignment);
  Value assume_alignment(Value buffer, uint32_t alignment);
  Values assume_no_alias(const Values& buffers);
  Value global(Name symbol);
  Op call(Name callee, const Values& arguments, const Types& results = {});

  Op branch(Block target, const Values& arguments = {});
  Op cond_branch(Value condition, Block if_true, Block if_false);
  Op return_values(const Values& values = {});

  // These make the regions, with their arguments, and leave them empty.
  Op if_else(Value condition, const Types& results = {});
  Op for_loop(Value lower, Value upper, Value step, const Values& initial = {});
  Op while_loop(const Values& initial, const Types& results);
  Op scope(std::string_view label, const Types& results = {});
  Op yield(const Values& values = {});
  Op leave(Op scope_op, const Values& values = {});

  Op instruction(Name mnemonic, const Values& operands, const Types& results,
                 std::span<const int64_t> immediates = {});

 private:
  OpData& emit(Opcode opcode, const Values& operands, const Types& results);
  OpData& emit_arithmetic(Opcode opcode, const Values& operands, Type result);
  Op with_immediate(Op op, int64_t immediate);

  Function& function_;
  Block block_;
  Op before_;
};

}  // namespace heddle::ir
