#include "ir/verifier.h"

#include "ir/dominance.h"
#include "ir/text/syntax.h"
#include "ir/verify_operation.h"

namespace heddle::ir {
namespace {

bool belongs_in(FunctionKind kind, const OpData& op) {
  switch (kind) {
    case FunctionKind::kHigh: return !op.is(kPipelineOnly) && op.opcode != Opcode::kInstruction;
    case FunctionKind::kLow:
      return op.opcode == Opcode::kInstruction || !low_name(op.opcode).empty();
    case FunctionKind::kPipeline: return op.is(kPipelineOnly | kPure);
  }
  return false;
}

/// The rules that span operations: the shape of blocks, and where a value may be used.
class FunctionVerifier {
 public:
  explicit FunctionVerifier(const Function& function) : function_(function) {}

  Status run() {
    HEDDLE_TRY(check_header());
    if (function_.is_declaration()) return {};
    for (const Block block : function_.blocks) in_body_[block] = true;
    for (const Block block : function_.blocks) HEDDLE_TRY(check_structure(block, 0));
    dominance_.emplace(function_);
    for (const Block block : function_.blocks) {
      outer_block_ = block;
      HEDDLE_TRY(check_operations(block));
    }
    return {};
  }

 private:
  Status check_header() const {
    const Module& module = function_.module();
    const bool is_pipeline = function_.kind == FunctionKind::kPipeline;
    if (is_pipeline && (!function_.result_types.empty() || function_.blocks.size() > 1)) {
      return Error(function_.location(), "a pipeline has one block and no results");
    }
    if (!function_.target) return {};
    const Target* target = module.find_target(function_.target);
    if (!target) {
      return Error(function_.location(), "no target is called '@{}'",
                   module.text(function_.target));
    }
    if (is_pipeline != (target->kind == TargetKind::kArray)) {
      return Error(function_.location(), "a {} needs an 'aie2p.target<{}>'",
                   is_pipeline ? "pipeline" : "function", is_pipeline ? "array" : "core");
    }
    return {};
  }

  Status check_structure(Block block, unsigned depth) const {
    const Op last = function_.terminator(block);
    if (!last || !function_[last].is_terminator()) {
      return Error(last ? function_.location(last) : function_.location(),
                   "the block must end with a terminator, such as '{}'",
                   function_.kind == FunctionKind::kPipeline ? "pipeline.return" : "func.return");
    }
    for (const Op op : function_.ops(block)) {
      const OpData& data = function_[op];
      if (!belongs_in(function_.kind, data)) {
        return Error(function_.location(op), "'{}' cannot stand in this kind of definition",
                     info(data.opcode).name);
      }
      if (data.is_terminator() && op != last) {
        return Error(function_.location(data.next), "nothing may follow a terminator in its block");
      }
      if (data.opcode != Opcode::kLeave) HEDDLE_TRY(check_successors(op, depth));
      if (!data.regions.empty() && depth == kMaxNesting) {
        return Error(function_.location(op), "regions may nest at most {} deep", kMaxNesting);
      }
      for (const Block region : data.regions) HEDDLE_TRY(check_structure(region, depth + 1));
    }
    return {};
  }

  Status check_successors(Op op, unsigned depth) const {
    for (const Block target : function_[op].successors) {
      if (depth > 0) return Error(function_.location(op), "a branch cannot leave a region");
      if (!in_body_[target] || target == function_.entry()) {
        return Error(function_.location(op), "a branch needs a block of the body, not the entry");
      }
    }
    return {};
  }

  bool is_available(Value value) const {
    const Block home = function_.block_of(value);
    if (!home) return false;
    if (home == outer_block_ || function_[home].parent) return in_scope_[value];
    if (!in_body_[home]) return false;
    if (!dominance_->is_reachable(outer_block_)) return true;
    return dominance_->is_reachable(home) && dominance_->dominates(home, outer_block_);
  }

  void set_in_scope(const Values& values, bool in_scope) {
    for (const Value value : values) in_scope_[value] = in_scope;
  }

  Status check_operations(Block block) {
    set_in_scope(function_[block].arguments, true);
    for (const Op op : function_.ops(block)) {
      const OpData& data = function_[op];
      for (const Value operand : data.operands) {
        if (is_available(operand)) continue;
        return Error(function_.location(op), "'%{}' is not defined on every path to this '{}'",
                     function_.module().text(function_[operand].name), info(data.opcode).name);
      }
      HEDDLE_TRY(verify_operation(function_, op));
      for (const Block region : data.regions) HEDDLE_TRY(check_operations(region));
      set_in_scope(data.results, true);
    }
    set_in_scope(function_[block].arguments, false);
    for (const Op op : function_.ops(block)) set_in_scope(function_[op].results, false);
    return {};
  }

  const Function& function_;
  std::optional<Dominance> dominance_;
  /// The block of the body that holds, at some depth, the operation being checked.
  Block outer_block_;
  SideTable<Block, bool> in_body_;
  SideTable<Value, bool> in_scope_;
};

Status verify_global(const Module& module, const Global& global) {
  const Location location = module.location(global.place);
  if (!is_valid_alignment(global.alignment)) {
    return Error(location, "a global needs an alignment that is a power of two, at most 65536");
  }
  for (const auto& [offset, symbol] : global.pointers) {
    if (offset > global.bytes.size() || global.bytes.size() - offset < kBuffer.bytes()) {
      return Error(location, "the pointer at offset {} lies outside the global", offset);
    }
    if (!module.find_global(symbol)) {
      return Error(location, "no global is called '@{}'", module.text(symbol));
    }
  }
  return {};
}

}  // namespace

Status verify(const Function& function) { return FunctionVerifier(function).run(); }

Status verify(const Module& module) {
  for (const auto& global : module.globals()) HEDDLE_TRY(verify_global(module, *global));
  for (const auto& function : module.functions()) HEDDLE_TRY(verify(*function));
  return {};
}

}  // namespace heddle::ir
