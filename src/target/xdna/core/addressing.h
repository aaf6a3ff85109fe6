// Selects pointer arithmetic, and the addressing of loads and stores.
//
// An access adds one thing to its pointer: an immediate of four bits, scaled by its size, or a dj
// register. A pointer itself moves only in place, by an m register, unless it is built by the move
// unit from two r registers. Increments are joined to accesses later, in refine.cpp.
#pragma once

#include "analysis/loops.h"
#include "target/xdna/core/low_builder.h"

namespace heddle::xdna {

/// Of each instruction for a High IR load or store. Only the low word of a pointer is accessed.
unsigned access_bytes(const ir::Function& function, const ir::OpData& access);

struct AddressOperands {
  /// The pointer, then the index if there is no offset.
  ir::Values registers;
  std::optional<int64_t> offset;
};

class Addressing {
 public:
  Addressing(const ir::Function& function, const analysis::Loops& loops, LowBuilder& low)
      : function_(function), loops_(loops), low_(low) {}

  void start_block(ir::Block block);

  /// Defines the result of a `buffer.advance`. It is dead code if every access absorbs it.
  void select_advance(const ir::OpData& advance);

  /// For `bytes` that lie `displacement` past the address of `access`.
  AddressOperands select_address(const ir::OpData& access, unsigned bytes,
                                 int64_t displacement = 0);

  /// A pointer, and a constant number of bytes from it.
  struct Displaced {
    ir::Value pointer;
    int64_t offset = 0;
  };

  Displaced absorb_offsets(const ir::OpData& access, unsigned bytes);

 private:
  bool is_only_address(ir::Value pointer);
  ir::Value step(ir::Value pointer, int64_t bytes);
  ir::Value scaled_count(const ir::OpData& advance);
  AddressOperands reach_far(const ir::OpData& access, Displaced address, unsigned bytes);

  const ir::Function& function_;
  const analysis::Loops& loops_;
  LowBuilder& low_;
  SideTable<ir::Value, std::optional<bool>> is_only_address_;

  /// The loads, or the stores, that lie far from one High IR pointer in the current block.
  struct Walk {
    size_t accesses = 0;
    /// A Low IR pointer that steps from each to the next.
    Displaced cursor;
  };
  std::map<std::pair<ir::Value, ir::Opcode>, Walk> walks_;
};

}  // namespace heddle::xdna
