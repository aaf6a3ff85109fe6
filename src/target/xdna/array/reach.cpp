#include "target/xdna/array/reach.h"

#include <algorithm>

#include "support/log.h"

namespace heddle::xdna {
namespace {

using ir::Opcode;

/// Follows a pointer to everything that is computed from it.
class PointerTrail {
 public:
  bool is_only_read(const ir::Function& start, ir::Value pointer) {
    reach(start, pointer);
    while (!pending_.empty()) {
      const auto [function, value] = pending_.back();
      pending_.pop_back();
      for (const ir::Use use : (*function)[value].uses) {
        if (!follow(*function, (*function)[use.user], use.operand)) return false;
      }
    }
    return true;
  }

 private:
  void reach(const ir::Function& function, ir::Value value) {
    if (seen_.emplace(&function, value.index).second) pending_.emplace_back(&function, value);
  }

  void reach(const ir::Function& function, const ir::Values& values, size_t index) {
    if (index < values.size()) reach(function, values[index]);
  }

  /// Returns false if the operation may write through its operand, or lose track of it.
  bool follow(const ir::Function& function, const ir::OpData& op, size_t operand) {
    const auto enter = [&](ir::Block block, size_t index) {
      reach(function, function[block].arguments, index);
    };
    constexpr size_t kForBounds = 3;
    switch (op.opcode) {
      case Opcode::kLoad:
      case Opcode::kViewLoad:
      case Opcode::kCmpI: return true;
      case Opcode::kCopy: return operand != 0;
      case Opcode::kAssumeNoAlias: reach(function, op.results[operand]); return true;
      case Opcode::kBranch: enter(op.successors[0], operand); return true;
      case Opcode::kWhile: enter(op.regions[0], operand); return true;
      case Opcode::kFor:
        enter(op.regions[0], operand < kForBounds ? 0 : operand - kForBounds + 1);
        if (operand >= kForBounds) reach(function, op.results[operand - kForBounds]);
        return true;
      case Opcode::kLeave:
      case Opcode::kYield:
      case Opcode::kCondition: {
        const ir::Block left = op.opcode == Opcode::kLeave ? op.successors[0] : op.block;
        const ir::OpData& parent = function[function[left].parent];
        const bool is_condition = op.opcode == Opcode::kCondition;
        const size_t index = operand - (is_condition ? 1 : 0);
        if (parent.opcode == Opcode::kWhile) enter(parent.regions[is_condition ? 1 : 0], index);
        if (parent.opcode == Opcode::kFor) enter(parent.regions[0], index + 1);
        reach(function, parent.results, index);
        return true;
      }
      case Opcode::kCall: {
        const ir::Function* callee = function.module().find_function(op.symbol);
        if (callee == nullptr || callee->is_declaration()) return false;
        reach(*callee, callee->parameters(), operand);
        return true;
      }
      default:
        for (const ir::Value result : op.results) reach(function, result);
        return op.is(ir::kPure);
    }
  }

  std::set<std::pair<const ir::Function*, uint32_t>> seen_;
  std::vector<std::pair<const ir::Function*, ir::Value>> pending_;
};

}  // namespace

bool is_only_read(const ir::Function& function, ir::Value parameter) {
  return PointerTrail().is_only_read(function, parameter);
}

bool Reach::shares_writable_global(const Reach& other) const {
  return std::any_of(globals.begin(), globals.end(), [&](const ir::Global* global) {
    return global->is_writable && global != log && other.globals.contains(global);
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
      if (module.text(symbol) == kLogGlobal) reach.log = global;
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
