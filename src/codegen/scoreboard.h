// What the instructions issued so far demand of those that follow them in program order.
//
// A block does not wait for its last results. It hands its scoreboard to its successors, and they
// start with whatever is independent.
#pragma once

#include "codegen/code.h"
#include "codegen/reservations.h"

namespace heddle::codegen {

/// It follows only physical registers. Memory is one place.
class Scoreboard {
 public:
  /// The state after any instructions that have all settled by cycle 0.
  explicit Scoreboard(const Machine& machine);

  /// Uses the instruction's variant. `cycle` may be negative.
  void add(const Instruction& instruction, int cycle);
  /// Takes in the state of another path, whose `cycle` is cycle 0 here.
  void merge(const Scoreboard& other, int cycle);
  /// Promises that nothing more will issue before `cycle`.
  void forget_before(int cycle);

  /// The first cycle, from 0 on, in which the dependences of `instruction` let it issue.
  int earliest(const Instruction& instruction, const Variant& timing) const;
  /// The cycle by which everything has settled.
  int settled() const { return settled_; }
  const Reservations& reservations() const { return reservations_; }

 private:
  /// An instruction that issues in cycle c spends its own cycle n in c + n.
  struct Touch {
    uint16_t unit;
    bool is_write;
    Moment moment;
  };

  void note(const Touch& touch);

  const Machine* machine_;
  Reservations reservations_;
  /// For each unit, kind and bypass, the last; and the units that have any.
  std::vector<Touch> touches_;
  UnitSet touched_;
  // The last cycles in which these happen.
  int loaded_;
  int stored_;
  int settled_ = 0;
};

}  // namespace heddle::codegen
