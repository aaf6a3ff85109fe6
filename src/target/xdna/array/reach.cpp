#include "target/xdna/array/reach.h"

#include <algorithm>

namespace heddle::xdna {

bool Reach::shares_writable_global(const Reach& other) const {
  return std::any_of(globals.begin(), globals.end(), [&](const ir::Global* global) {
    return global->is_writable && other.globals.contains(global);
  });
}

Reach find_reach(const std::vector<const ir::Function*>& roots) {
  Reach reach;
  std::vector<ir::Name> pending;
  for (const ir::Function* root : roots) pending.push_back(root->name);
  std::set<const ir::Function*> visited;
  while (!pending.empty()) {
    const ir::Module& module = roots.front()->module();
    const ir::Name symbol = pending.back();
    pending.pop_back();
    const ir::Global* global = module.find_global(symbol);
    if (global != nullptr && reach.globals.insert(global).second) {
      reach.bytes += global->bytes.size();
      for (const ir::Global::Pointer& pointer : global->pointers) pending.push_back(pointer.symbol);
    }
    const ir::Function* function = module.find_function(symbol);
    if (function == nullptr || !visited.insert(function).second) continue;
    function->walk([&](ir::Op op) {
      const ir::OpData& data = (*function)[op];
      if (data.symbol) pending.push_back(data.symbol);
      if (data.opcode == ir::Opcode::kAlloca) {
        reach.bytes += function->constant_bits(data.operands[0]).value_or(0);
      }
    });
  }
  return reach;
}

}  // namespace heddle::xdna
