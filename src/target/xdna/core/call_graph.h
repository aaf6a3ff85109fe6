// The functions and globals that an entry function can reach.
#pragma once

#include "ir/module.h"

namespace heddle::xdna {

struct CallGraph {
  /// Each comes before those that it calls, so the entry is first.
  std::vector<const ir::Function*> functions;
  std::vector<const ir::Global*> globals;
};

/// Fails on recursion, at the call that closes the circle. Symbols that name nothing are skipped.
Result<CallGraph> find_call_graph(const ir::Module& module, ir::Name entry);

}  // namespace heddle::xdna
