// Makes room when a register class is full, by the cheapest means that a value allows.
//
// A constant is made again at each use. Any other value moves to its class's refuge: a class of
// idle registers, or the stack. Either way it is copied through a short-lived register at each use.
// A hardware loop gets a copy of its own, made outside it, so that the body stays as it is.
#pragma once

#include "codegen/liveness.h"

namespace heddle::codegen {

class Spiller {
 public:
  explicit Spiller(Function& function);

  /// What spilling `reg` costs at each use, against a value that goes to the stack.
  float cost_factor(Register reg) const;

  /// After this, allocation is nearer to success.
  void spill(const std::vector<Register>& registers, const Liveness& liveness);

 private:
  struct Info {
    /// It serves one instruction, so spilling it would gain nothing.
    bool is_temporary = false;
    /// It stands for another register within one hardware loop.
    bool is_stand_in = false;
    /// Its one definition, if that can be repeated.
    std::optional<Instruction> constant;
  };

  Register add_register(ClassIndex register_class, Info info);
  void protect_loop(BlockIndex loop, BlockIndex preheader, const Liveness& liveness);
  void rewrite(Instruction instruction, std::vector<Instruction>& output);
  bool is_spilled(Register reg) const { return reg < spilled_from_.size() && spilled_from_[reg]; }

  Function& function_;
  std::vector<Info> info_;
  /// For the registers that are being spilled, the class that they had.
  std::vector<std::optional<ClassIndex>> spilled_from_;
};

}  // namespace heddle::codegen
