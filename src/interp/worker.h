// One thread of High IR with its own memory and its own copy of the globals: a plain function's
// whole world, or one lane of a stage.
#pragma once

#include "interp/interpreter.h"
#include "interp/memory.h"

namespace heddle::interp {

/// Numbers, addresses and the lanes of vectors, as bits.
using Words = SmallVector<uint64_t, 4>;

class Worker {
 public:
  /// `steps` counts the operations of all workers of a run.
  Worker(const ir::Module& module, const Limits& limits, uint64_t& steps)
      : module_(module), limits_(limits), steps_(steps) {}

  /// Comes before all else.
  Status load_globals();
  Memory& memory() { return memory_; }
  Result<Words> call(const ir::Function& function, const Words& arguments);

 private:
  class Frame;

  const ir::Module& module_;
  const Limits& limits_;
  uint64_t& steps_;
  unsigned depth_ = 0;
  Memory memory_;
  SideTable<ir::Name, uint64_t> global_addresses_;
};

}  // namespace heddle::interp
