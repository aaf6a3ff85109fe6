// Selects pointer arithmetic, and the addressing of loads and stores.
//
// An access adds one thing to its pointer: an immediate of four bits, scaled by its size, or a dj
// register. A pointer itself moves only in place, by an m register, unless it is built by the move
// unit from two r registers. Increments are joined to accesses later, in refine.cpp.
#pragma once

#include "analysis/loops.h"
#include "target/xdna/core/low_builder.h"

namespace heddle::xdna {

struct AddressOperands {
  /// The pointer, then the index if there is no offset.
  ir::Values registers;
  std::optional<int64_t> offset;
};

class Addressing {
 public:
  Addressing(const ir::Function& function, const analysis::Loops& loops, LowBuilder& low)
      : function_(function), loops_(loops), low_(low) {}

  /// Defines the result of a `buffer.advance`. It is dead code if every access absorbs it.
  void select_advance(const ir::OpData& advance);

  /// For a High IR load or store of `bytes`.
  AddressOperands select_address(const ir::OpData& access, unsigned bytes);

 private:
  const ir::OpData* absorbable_advance(ir::Value pointer);
  ir::Value scaled_count(const ir::OpData& advance);

  const ir::Function& function_;
  const analysis::Loops& loops_;
  LowBuilder& low_;
  /// Whether a pointer serves only as an address, so that it needs no register.
  SideTable<ir::Value, std::optional<bool>> is_only_address_;
};

}  // namespace heddle::xdna
