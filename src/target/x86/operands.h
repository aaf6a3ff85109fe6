// Finds what can stand as an instruction's operand for a High IR value: an immediate, an address, a
// load that it does itself, or a register with as many good bits as it needs.
//
// A register that holds an `i1` holds 0 or 1. Above any other narrow value it holds zeros if the
// value *is clean*, and otherwise anything.
#pragma once

#include "target/x86/low_builder.h"

namespace heddle::x86 {

/// The size of the instructions that work on a type: 4 or 8.
inline unsigned working_bytes(ir::Type type) { return type.bits() > 32 ? 8 : 4; }

class Operands {
 public:
  explicit Operands(LowBuilder& low) : low_(low), function_(low.function) {}

  /// Says where a `buffer.alloca` lies in local memory.
  void place_local(ir::Value local, int64_t offset) { local_offsets_[local] = offset; }
  /// New instructions will stand before this operation, where those before it are still High IR.
  void move_before(ir::Op op);

  /// A constant that an instruction can hold, with its sign extended.
  std::optional<int64_t> immediate(ir::Value value) const;
  /// A register. Constants are made anew.
  ir::Value use(ir::Value value);
  /// A register in which `value` is extended to `bytes`, which are 4 or 8. Zeros always fill all 8.
  ir::Value extended(ir::Value value, bool is_signed, unsigned bytes);
  /// The same, but it may do the load that gives `value`, whose one use this must be.
  ir::Value load_extended(ir::Value value, bool is_signed, unsigned bytes);

  /// `use(value)`, or the address of the load that gives it, if it can be done here instead.
  Source source(ir::Value value);
  /// The load that gives `value`, if it has one use and nothing since has written memory.
  const ir::OpData* foldable_load(ir::Value value) const;
  /// The operation that gives `value`, if it has one use and costs no more here.
  const ir::OpData* foldable(ir::Value value, ir::Opcode opcode) const;

  Address address(ir::Value pointer);
  /// Likewise, but it always spells out the `buffer.advance` that gives `pointer`.
  Address address_of_advance(const ir::OpData& advance);
  /// Takes a shift or a product into `scale`, if the two make a scale.
  ir::Value absorb_scale(ir::Value index, int64_t& scale) const;

 private:
  bool is_clean(ir::Value value) const;
  ir::Value extend(const Source& source, unsigned bits, bool is_signed, unsigned bytes);
  std::optional<Address> fixed_address(ir::Value pointer) const;
  void absorb(const ir::OpData& advance, Address& address);
  Address finish(ir::Value pointer, Address address);

  LowBuilder& low_;
  ir::Function& function_;
  ir::Op current_;
  SideTable<ir::Value, int64_t> local_offsets_;
};

}  // namespace heddle::x86
