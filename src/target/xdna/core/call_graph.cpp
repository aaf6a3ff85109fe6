#include "target/xdna/core/call_graph.h"

namespace heddle::xdna {
namespace {

/// What Tarjan's search for circles knows of a function: its place among the open ones, from 1.
constexpr size_t kUnseen = 0;
constexpr size_t kDone = ~size_t{0};

struct Visit {
  const ir::Function* function;
  /// The operations with a symbol that are still to be followed, the first last.
  std::vector<ir::Op> pending;
  /// The first open function that it can reach.
  size_t lowest = kDone;
};

Visit start_visit(const ir::Function& function) {
  Visit visit{&function};
  function.walk([&](ir::Op op) {
    if (function[op].symbol) visit.pending.push_back(op);
  });
  std::reverse(visit.pending.begin(), visit.pending.end());
  return visit;
}

}  // namespace

Result<CallGraph> find_call_graph(const ir::Module& module, ir::Name entry) {
  const ir::Function* first = module.find_function(entry);
  if (!first || first->is_declaration() || first->kind == ir::FunctionKind::kPipeline) {
    return Error("no function '{}' is defined", module.text(entry));
  }
  CallGraph graph;
  SideTable<ir::Name, size_t> marks;
  const auto add_global = [&](ir::Name name) {
    const ir::Global* global = module.find_global(name);
    if (global && std::exchange(marks[name], kDone) == kUnseen) {
      graph.globals.push_back(global);
    }
  };

  std::vector<Visit> path = {start_visit(*first)};
  std::vector<const ir::Function*> open = {first};
  marks[entry] = open.size();
  // For each function, callees first: how many of its circle are still to come.
  std::vector<size_t> remaining;
  while (!path.empty()) {
    const ir::Function& function = *path.back().function;
    if (path.back().pending.empty()) {
      const size_t lowest = path.back().lowest;
      const size_t own = marks[function.name];
      path.pop_back();
      if (lowest < own) {
        path.back().lowest = std::min(path.back().lowest, lowest);
        continue;
      }
      for (; open.size() >= own; open.pop_back()) {
        marks[open.back()->name] = kDone;
        graph.functions.push_back(open.back());
        graph.is_recursive.push_back(lowest == own);
        remaining.push_back(open.size() - own);
      }
      continue;
    }
    const ir::Op op = path.back().pending.back();
    path.back().pending.pop_back();
    add_global(function[op].symbol);
    const ir::Function* callee = module.find_function(function[op].symbol);
    if (!callee) continue;
    if (marks[callee->name] != kUnseen) {
      path.back().lowest = std::min(path.back().lowest, marks[callee->name]);
      continue;
    }
    open.push_back(callee);
    marks[callee->name] = open.size();
    path.push_back(start_visit(*callee));
  }
  std::reverse(graph.functions.begin(), graph.functions.end());
  std::reverse(graph.is_recursive.begin(), graph.is_recursive.end());
  for (size_t index = 0; index < remaining.size(); ++index) {
    graph.circles.push_back(index - remaining[remaining.size() - 1 - index]);
  }

  for (size_t index = 0; index < graph.globals.size(); ++index) {
    for (const ir::Global::Pointer& pointer : graph.globals[index]->pointers) {
      add_global(pointer.symbol);
    }
  }
  return graph;
}

}  // namespace heddle::xdna
