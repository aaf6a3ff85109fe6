// Which registers of one class cannot be the same physical register (Chaitin, 1981).
//
// A definition interferes with all that is live after it, except with what it copies. In a
// pipelined loop iterations overlap, so values also interfere if they would hold a register in the
// same cycle of the steady state.
#pragma once

#include <functional>

#include "codegen/liveness.h"

namespace heddle::codegen {

struct Interference {
  Interference(const Function& function, const Liveness& liveness);

  /// For each virtual register, the virtual and the physical ones that it must differ from.
  std::vector<std::vector<Register>> neighbours;
  std::vector<RegisterSet> forbidden;
};

/// The cycles in which a value of a pipelined loop holds its register. A result takes the register
/// only when it lands, so a load in flight needs none.
struct Occupancy {
  Register reg;
  int first;
  /// At most the loop's interval.
  int cycles;
};

/// One entry for each register that the scheduled `loop` mentions. Those for which `is_shared`
/// holds have a life outside it, and are held throughout.
std::vector<Occupancy> find_occupancy(const Block& loop,
                                      const std::function<bool(Register)>& is_shared);

/// Gives one register to both ends of each copy that allows it, the most frequent first.
void coalesce(Function& function);

}  // namespace heddle::codegen
