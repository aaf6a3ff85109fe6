// Removes the High functions and the globals that nothing public, retained, Low or a pipeline
// needs.
#include "transform/passes.h"

namespace heddle::transform {

using namespace ir;

Status remove_unused_symbols(Module& module, const Preferences&) {
  SideTable<Name, bool> is_needed;
  std::vector<Name> work;
  const auto need = [&](Name symbol) {
    if (symbol && !std::exchange(is_needed[symbol], true)) work.push_back(symbol);
  };
  for (const auto& function : module.functions()) {
    if (function->is_public || function->retain || function->kind != FunctionKind::kHigh) {
      need(function->name);
    }
  }
  for (const auto& global : module.globals()) {
    if (global->is_public) need(global->name);
  }
  while (!work.empty()) {
    const Name symbol = work.back();
    work.pop_back();
    if (const Function* function = module.find_function(symbol)) {
      function->walk([&](Op op) { need((*function)[op].symbol); });
    } else if (const Global* global = module.find_global(symbol)) {
      for (const Global::Pointer& pointer : global->pointers) need(pointer.symbol);
    }
  }
  module.erase_functions_if([&](const Function& function) { return !is_needed[function.name]; });
  module.erase_globals_if([&](const Global& global) { return !is_needed[global.name]; });
  return {};
}

}  // namespace heddle::transform
