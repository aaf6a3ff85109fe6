// The functions and globals that an entry function can reach.
#pragma once

#include "ir/module.h"

namespace heddle::xdna {

struct CallGraph {
  /// Each comes before those that it calls, so the entry is first. Those that can call each other
  /// lie together.
  std::vector<const ir::Function*> functions;
  /// For each of those, the index of the first that it can reach and be reached from.
  std::vector<size_t> circles;
  /// Whether each can be active more than once.
  std::vector<bool> is_recursive;
  std::vector<const ir::Global*> globals;
};

/// Symbols that name nothing are skipped.
Result<CallGraph> find_call_graph(const ir::Module& module, ir::Name entry);

}  // namespace heddle::xdna
