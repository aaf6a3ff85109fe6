// Which units hold a value that is still to be read, at the edges of each block.
//
// It walks back from each use to the definitions, one unit at a time, so the work is in proportion
// to the answer.
#pragma once

#include "codegen/code.h"

namespace heddle::codegen {

class Liveness {
 public:
  /// It leaves out the registers of other classes.
  explicit Liveness(const Function& function, ClassSet classes = kAllClasses);

  bool follows(const Function& function, Register reg) const {
    if (classes_ == kAllClasses) return true;
    const ClassIndex index = function.class_of(reg);
    return index != kNoClass && (classes_ >> index & 1) != 0;
  }

  /// Both in rising order.
  std::span<const Unit> live_in(BlockIndex block) const { return in_[block]; }
  std::span<const Unit> live_out(BlockIndex block) const { return out_[block]; }

  /// Whether any of the units is.
  bool is_live_in(BlockIndex block, Units units) const;
  bool is_live_out(BlockIndex block, Units units) const;

  /// For a pass that moves a definition out of `block`.
  void add_live_in(BlockIndex block, Units units);

 private:
  ClassSet classes_;
  std::vector<SmallVector<Unit, 12>> in_;
  std::vector<SmallVector<Unit, 12>> out_;
};

}  // namespace heddle::codegen
