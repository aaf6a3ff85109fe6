#include "target/xdna/core/call_graph.h"

namespace heddle::xdna {
namespace {

enum class Mark : uint8_t { kUnseen, kOpen, kDone };

struct Visit {
  const ir::Function* function;
  /// The operations with a symbol that are still to be followed, the first last.
  std::vector<ir::Op> pending;
};

Visit start_visit(const ir::Function& function) {
  Visit visit{&function};
  function.walk([&](ir::Op op) {
    if (function[op].symbol) visit.pending.push_back(op);
  });
  std::reverse(visit.pending.begin(), visit.pending.end());
  return visit;
}

Error recursion(std::span<const Visit> path, const ir::Function& callee, ir::Op call) {
  const ir::Function& caller = *path.back().function;
  const std::string through =
      &caller == &callee ? "" : fmt::format(", through '{}'", caller.name_text());
  return Error(caller.location(call),
               "'{}' calls itself{}, but code for an NPU tile cannot recurse", callee.name_text(),
               through)
      .hint("write it as a loop, with an array for a stack if it needs one");
}

}  // namespace

Result<CallGraph> find_call_graph(const ir::Module& module, ir::Name entry) {
  const ir::Function* first = module.find_function(entry);
  if (!first || first->is_declaration() || first->kind == ir::FunctionKind::kPipeline) {
    return Error("no function '{}' is defined", module.text(entry));
  }
  CallGraph graph;
  SideTable<ir::Name, Mark> marks;
  const auto add_global = [&](ir::Name name) {
    const ir::Global* global = module.find_global(name);
    if (global && std::exchange(marks[name], Mark::kDone) == Mark::kUnseen) {
      graph.globals.push_back(global);
    }
  };

  std::vector<Visit> path = {start_visit(*first)};
  marks[entry] = Mark::kOpen;
  while (!path.empty()) {
    const ir::Function& function = *path.back().function;
    if (path.back().pending.empty()) {
      marks[function.name] = Mark::kDone;
      graph.functions.push_back(&function);
      path.pop_back();
      continue;
    }
    const ir::Op op = path.back().pending.back();
    path.back().pending.pop_back();
    add_global(function[op].symbol);
    const ir::Function* callee = module.find_function(function[op].symbol);
    if (!callee || marks[callee->name] == Mark::kDone) continue;
    if (marks[callee->name] == Mark::kOpen) return recursion(path, *callee, op);
    marks[callee->name] = Mark::kOpen;
    path.push_back(start_visit(*callee));
  }
  std::reverse(graph.functions.begin(), graph.functions.end());

  for (size_t index = 0; index < graph.globals.size(); ++index) {
    for (const ir::Global::Pointer& pointer : graph.globals[index]->pointers) {
      add_global(pointer.symbol);
    }
  }
  return graph;
}

}  // namespace heddle::xdna
