// The one structure that holds both High and Low IR: SSA values, operations in blocks, and block
// arguments in place of phi nodes.
//
// A function's body is a list of blocks that branch to each other. A structured operation owns
// regions, and a region is exactly one block. Everything lives in the function's arenas until the
// function dies, so handles and references stay good, and erasing only unlinks.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ir/name_table.h"
#include "ir/ops.h"
#include "ir/type.h"
#include "support/arena.h"
#include "support/error.h"
#include "support/small_vector.h"

namespace heddle::ir {

class Module;
struct ValueData;
struct OpData;
struct BlockData;

using Value = Handle<ValueData>;
using Op = Handle<OpData>;
using Block = Handle<BlockData>;

using Values = SmallVector<Value, 4>;
using Types = SmallVector<Type, 4>;

/// A compact source location.
struct Place {
  Name file;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct Use {
  Op user;
  uint32_t operand;
};

struct ValueData {
  Type type;
  /// A hint for the printer; need not be unique.
  Name name;
  /// The operation that gives the value, or none for a block argument.
  Op op;
  /// The block whose argument it is, or none for a result.
  Block block;
  /// Which result or argument.
  uint32_t index = 0;
  /// In no particular order. Kept by Function.
  SmallVector<Use, 2> uses;
};

/// A named number written after an operation, `{unroll = 4}`: a hint, or a target's own note.
struct Attribute {
  Name name;
  int64_t value;

  bool operator==(const Attribute&) const = default;
};

struct OpData {
  Opcode opcode = Opcode::kConstant;
  Predicate predicate = Predicate::kNone;
  uint8_t flags = 0;

  // Change these only through Function. They come first because every walk reads them.
  /// None while the operation is detached, and after it is erased.
  Block block;
  Op previous;
  Op next;
  Values operands;
  Values results;
  SmallVector<Block, 2> regions;
  /// Where each operand's Use lies in its value's list, so that removing it takes constant time.
  SmallVector<uint32_t, 4> use_slots;

  SmallVector<int64_t, 1> immediates;
  SmallVector<Block, 2> successors;
  SmallVector<Attribute, 1> attributes;
  /// The function, global or configuration value that it refers to.
  Name symbol;
  /// Low IR: which instruction.
  Name mnemonic;
  Place place;

  Form form() const { return info(opcode).form; }
  /// Whether it has any of `traits`.
  bool is(unsigned traits) const { return (info(opcode).traits & traits) != 0; }
  bool has_flag(Flag flag) const { return (flags & flag) != 0; }
  bool is_terminator() const { return is(kTerminator) || !successors.empty(); }
  /// What a lane-wise operation, a reduction or a fold applies.
  Opcode scalar_opcode() const { return static_cast<Opcode>(immediates[0]); }
  Value result() const { return results[0]; }
};

struct BlockData {
  Name name;
  Values arguments;
  Op first;
  Op last;
  /// The operation whose region this is, or none for a block of the body.
  Op parent;
};

enum class FunctionKind : uint8_t { kHigh, kLow, kPipeline };
enum class Inlining : uint8_t { kAutomatic, kAlways, kNever };

class Function {
 public:
  /// Starts with an entry block that has no arguments and no operations.
  Function(Module& module, Name function_name);

  Name name;
  Place place;
  FunctionKind kind = FunctionKind::kHigh;
  Inlining inlining = Inlining::kAutomatic;
  bool is_public = false;
  /// Kept even if nothing refers to it.
  bool retain = false;
  /// A target's symbol, or none.
  Name target;
  Types result_types;
  /// The body. The first block is the entry: its arguments are the parameters, and nothing branches
  /// to it. Passes may reorder the others.
  std::vector<Block> blocks;

  Module& module() const { return module_; }
  std::string_view name_text() const;
  Block entry() const { return blocks.front(); }
  const Values& parameters() const { return blocks_[entry()].arguments; }
  bool is_declaration() const { return !blocks_[entry()].first; }

  ValueData& operator[](Value value) { return values_[value]; }
  const ValueData& operator[](Value value) const { return values_[value]; }
  OpData& operator[](Op op) { return ops_[op]; }
  const OpData& operator[](Op op) const { return ops_[op]; }
  BlockData& operator[](Block block) { return blocks_[block]; }
  const BlockData& operator[](Block block) const { return blocks_[block]; }

  /// Bounds on handle indexes. Erased things count too.
  uint32_t value_count() const { return values_.size(); }
  uint32_t op_count() const { return ops_.size(); }
  uint32_t block_count() const { return blocks_.size(); }

  // Queries.

  Type type(Value value) const { return values_[value].type; }
  Types types(std::span<const Value> values) const;
  /// The operation that gives `value`, if it has this opcode.
  const OpData* defined_by(Value value, Opcode opcode) const;
  /// The block that holds the definition.
  Block block_of(Value value) const;
  /// A constant's bits, extended with zeros or with its sign.
  std::optional<uint64_t> constant_bits(Value value) const;
  std::optional<int64_t> constant_signed(Value value) const;
  Op terminator(Block block) const { return blocks_[block].last; }
  std::span<const Block> successors(Block block) const {
    return ops_[terminator(block)].successors;
  }
  std::optional<int64_t> attribute(Op op, std::string_view attribute_name) const;
  Location location(Op op) const;
  Location location() const;

  /// A block's operations in order. The loop's body may erase or move the current one, but not the
  /// next.
  class OpRange;
  OpRange ops(Block block) const;

  /// Visits every operation, each before those in its regions, under the same rule as `ops`.
  template <typename Visit>
  void walk(Visit&& visit) const;
  template <typename Visit>
  void walk(Block block, Visit&& visit) const;

  // Blocks.

  /// Appends a block to the body.
  Block add_block(Name block_name = {});
  Block add_region(Op op);
  Value add_argument(Block block, Type argument_type, Name argument_name = {});
  /// The argument must be unused. Branches to the block are the caller's to mend.
  void erase_argument(Block block, size_t index);
  /// Erases the operations of a block whose values have no use outside blocks that are also going.
  /// The caller takes it out of `blocks`.
  void clear_block(Block block);

  // Operations. Builder is the usual way to make one.

  /// Makes a detached operation.
  Op create(Opcode opcode, Place op_place, std::span<const Value> operands = {},
            std::span<const Type> results = {});
  Value add_result(Op op, Type result_type);
  /// The result must be unused.
  void erase_result(Op op, size_t index);
  void add_operand(Op op, Value value);
  void set_operand(Op op, size_t index, Value value);
  /// `values` may be the operation's own operands.
  void set_operands(Op op, const Values& values);
  void erase_operand(Op op, size_t index);
  void set_attribute(Op op, std::string_view attribute_name, int64_t value);

  /// Puts `op`, detached or not, into `block` before `before`, or at the end if that is none.
  void insert(Op op, Block block, Op before = {});
  void move_before(Op op, Op before) { insert(op, ops_[before].block, before); }
  /// Moves `first` and all that follows it in its block to the end of `block`.
  void move_tail(Op first, Block block);
  /// Erases an operation and its regions. Whatever uses its results must go too.
  void erase(Op op);

  /// `to` inherits the name of `from` if it has none.
  void replace_uses(Value from, Value to);
  /// Replaces the uses of each result and erases the operation.
  void replace(Op op, const Values& values);

 private:
  Value add_value(Type value_type, size_t index);
  void link_use(Op op, size_t index);
  void unlink_use(Op op, size_t index);
  void erase_value(Values& list, size_t index);
  void drop_operands(Op op);
  void detach(Op op);

  Module& module_;
  Arena<ValueData> values_;
  Arena<OpData> ops_;
  Arena<BlockData> blocks_;
};

class Function::OpRange {
 public:
  OpRange(const Function& function, Op first) : function_(&function), next_(first) { ++*this; }

  OpRange begin() const { return *this; }
  Op end() const { return {}; }
  bool operator!=(Op op) const { return current_ != op; }
  Op operator*() const { return current_; }

  void operator++() {
    current_ = next_;
    if (current_) next_ = (*function_)[current_].next;
  }

 private:
  const Function* function_;
  Op current_;
  Op next_;
};

inline const OpData* Function::defined_by(Value value, Opcode opcode) const {
  const Op op = values_[value].op;
  return op && ops_[op].opcode == opcode ? &ops_[op] : nullptr;
}

inline Block Function::block_of(Value value) const {
  const ValueData& data = values_[value];
  return data.op ? ops_[data.op].block : data.block;
}

inline std::optional<uint64_t> Function::constant_bits(Value value) const {
  const OpData* constant = defined_by(value, Opcode::kConstant);
  if (!constant) return std::nullopt;
  return constant->immediates[0];
}

inline Function::OpRange Function::ops(Block block) const { return {*this, blocks_[block].first}; }

template <typename Visit>
void Function::walk(Block block, Visit&& visit) const {
  for (const Op op : ops(block)) {
    visit(op);
    for (size_t i = 0; i < ops_[op].regions.size(); ++i) walk(ops_[op].regions[i], visit);
  }
}

template <typename Visit>
void Function::walk(Visit&& visit) const {
  // By index: the visitor may add blocks.
  for (size_t i = 0; i < blocks.size(); ++i) walk(blocks[i], visit);
}

}  // namespace heddle::ir
