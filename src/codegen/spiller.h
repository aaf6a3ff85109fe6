// Makes room when a register class is full, by the cheapest means that a value allows.
//
// A constant is made again at each use. Any other value moves to its class's refuge: a class of
// idle registers, or the stack. Either way it is copied through a short-lived register at each use,
// and only the part that is used. An innermost loop gets a stand-in, which is filled before the
// loop and emptied after it, so that a value can have a register just where it matters.
#pragma once

#include "codegen/liveness.h"

namespace heddle::codegen {

class Spiller {
 public:
  explicit Spiller(Function& function);

  /// What spilling the whole register `reg` costs, if its mentions run `frequency` times in all.
  float cost(Register reg, float frequency) const;

  /// Takes whole registers. After this, allocation is nearer to success.
  void spill(const std::vector<Register>& registers, const Liveness& liveness);

 private:
  static constexpr uint32_t kNotConstant = ~uint32_t{0};

  /// Of a whole register.
  struct Info {
    /// The register that it stands in for within one loop.
    Register original = kNoRegister;
    /// It found no place either, and is to become its original again.
    bool is_returning = false;
    /// While it is being spilled, the class that it had.
    ClassIndex spilled_from = kNoClass;
    /// Where `constants_` has its one definition, if that can be repeated.
    uint32_t constant = kNotConstant;
  };

  /// What takes the place of a spilled register within one loop.
  struct StandIn {
    Register reg = kNoRegister;
    bool is_written = false;
  };

  Info info(Register reg) const;
  bool is_spilled(Register reg) const { return info(reg).spilled_from != kNoClass; }
  /// What `reg`, which may be a part, had before this round of spilling.
  ClassIndex former_class(Register reg) const;
  Register add_register(ClassIndex register_class, Info facts);
  /// Appends what gives `to` the value of the spilled `from`.
  void fetch(Register to, Register from, ir::Place place, std::vector<Instruction>& output);
  void find_innermost_loops();
  void protect_loop(const NaturalLoop& loop, const Liveness& liveness);
  void fill_and_empty(const NaturalLoop& loop, Register reg, StandIn stand_in,
                      const Liveness& liveness);
  void retire(Register reg);
  bool copies_directly(const Instruction& copy) const;
  void rewrite(Instruction instruction, std::vector<Instruction>& output);

  Function& function_;
  std::vector<Info> infos_;
  std::vector<Instruction> constants_;
  /// Found at the first spill. The loops are those without calls or other loops.
  Predecessors predecessors_;
  std::vector<NaturalLoop> loops_;
};

}  // namespace heddle::codegen
