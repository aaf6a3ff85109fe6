// Which registers hold a value that is still to be read, at the edges of each block.
//
// It walks back from each use to the definitions, one register at a time, so the work is in
// proportion to the answer.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

class Liveness {
 public:
  explicit Liveness(const Function& function);

  /// Both in rising order.
  const std::vector<Register>& live_in(BlockIndex block) const { return in_[block]; }
  const std::vector<Register>& live_out(BlockIndex block) const { return out_[block]; }

  bool is_live_in(BlockIndex block, Register reg) const;
  bool is_live_out(BlockIndex block, Register reg) const;
  /// Whether a value in `reg` enters or leaves `block`.
  bool crosses_edge(BlockIndex block, Register reg) const {
    return is_live_in(block, reg) || is_live_out(block, reg);
  }

  /// For a pass that moves a definition out of `block`.
  void add_live_in(BlockIndex block, Register reg);

 private:
  std::vector<std::vector<Register>> in_;
  std::vector<std::vector<Register>> out_;
};

}  // namespace heddle::codegen
