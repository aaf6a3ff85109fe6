// What a worker can reach through its calls, as far as planning its tile needs to know.
#pragma once

#include <set>

#include "ir/module.h"

namespace heddle::xdna {

struct Reach {
  std::set<const ir::Global*> globals;
  /// Among them, printf's log: stages that share a tile can share that too.
  const ir::Global* log = nullptr;
  /// Globals and local buffers together: a guess at the data and stack, before compiling.
  uint64_t bytes = 0;

  bool shares_writable_global(const Reach& other) const;
};

Reach find_reach(const std::vector<const ir::Function*>& roots);

/// Whether `function` is sure not to write through its buffer `parameter`.
bool is_only_read(const ir::Function& function, ir::Value parameter);

}  // namespace heddle::xdna
