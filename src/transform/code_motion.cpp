// Moves operations to where they run least often: up out of loops, and down into branches.
//
// Every value hoisted holds a register for the whole loop. So an outer loop gives up only what each
// of its trips computes, and keeps its constants.
#include <algorithm>

#include "analysis/aliasing.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"
#include "transform/rewrite.h"

namespace heddle::transform {
namespace {

using namespace ir;
using analysis::Loop;

/// Past this many writes in a loop, no load leaves it.
constexpr size_t kMostWrites = 64;

class Hoister {
 public:
  Hoister(Function& function, const LoopNest& nest, std::optional<analysis::Aliasing>& aliasing,
          const Loop& loop)
      : function_(function),
        nest_(nest),
        aliasing_(aliasing),
        loop_(loop),
        end_(function.terminator(loop.preheader)) {}

  bool run() {
    bool changed = false;
    for (const Block block : loop_.blocks) {
      if (nest_.loops.loop_of(block) != &loop_) continue;
      if (!loop_.is_innermost && !nest_.dominance.dominates(block, loop_.latch)) continue;
      const bool always_runs = runs_in_every_trip(nest_.dominance, loop_, block);
      for (const Op op : function_.ops(block)) {
        if (!loop_.is_innermost && is_free(function_, op)) continue;
        if (can_hoist(op, always_runs)) {
          hoist(op);
          changed = true;
        } else {
          changed |= regroup(op);
        }
      }
    }
    return changed;
  }

 private:
  bool is_inside(Value value) const {
    return nest_.loops.contains(loop_, function_.block_of(value));
  }

  /// Free operations that were left behind count, and come along.
  bool is_invariant(Value value, unsigned depth = 3) const {
    if (!is_inside(value)) return true;
    const Op op = function_[value].op;
    if (!op || depth == 0 || !is_free(function_, op) || !is_speculatable(function_, op))
      return false;
    const Values& operands = function_[op].operands;
    return std::all_of(operands.begin(), operands.end(),
                       [&](Value operand) { return is_invariant(operand, depth - 1); });
  }

  bool can_hoist(Op op, bool always_runs) {
    const OpData& data = function_[op];
    const bool is_load = data.opcode == Opcode::kLoad && !data.has_flag(kVolatile);
    if ((!data.is(kPure) && !is_load) || data.opcode == Opcode::kAssumeNoAlias) return false;
    for (const Value operand : data.operands) {
      if (!is_invariant(operand)) return false;
    }
    if (!always_runs && !is_speculatable(function_, op)) return false;
    return !is_load || (!may_be_written(op) && reserve_vector(function_.type(data.result())));
  }

  /// Vector registers are few, and a load is cheaper than a spill.
  bool reserve_vector(Type type) {
    constexpr unsigned kMostVectorBytes = 384;
    if (!type.is_vector()) return true;
    if (!vector_bytes_) {
      vector_bytes_ = 0;
      for (const Op op : function_.ops(loop_.preheader)) {
        const Type loaded = accessed_type(function_, function_[op]);
        if (function_[op].opcode == Opcode::kLoad && loaded.is_vector())
          *vector_bytes_ += loaded.bytes();
      }
    }
    *vector_bytes_ += type.bytes();
    return loop_.is_innermost && *vector_bytes_ <= kMostVectorBytes;
  }

  bool may_be_written(Op load) {
    if (!writes_) writes_ = find_writes();
    if (writes_->size() > kMostWrites) return true;
    if (!aliasing_ && !writes_->empty()) aliasing_.emplace(function_);
    return std::ranges::any_of(*writes_,
                               [&](Op write) { return aliasing_->may_conflict(write, load); });
  }

  std::vector<Op> find_writes() const {
    std::vector<Op> writes;
    for (const Block block : loop_.blocks) {
      for (const Op op : function_.ops(block)) {
        if (function_[op].is(kWrites) || function_[op].has_flag(kVolatile)) writes.push_back(op);
      }
      if (writes.size() > kMostWrites) break;
    }
    return writes;
  }

  void hoist(Op op) {
    for (const Value operand : function_[op].operands) {
      if (is_inside(operand)) hoist(function_[operand].op);
    }
    function_.move_before(op, end_);
  }

  /// `(varying op a) op b` becomes `varying op (a op b)`, and `(a + varying) + b`, of pointers,
  /// `(a + b) + varying`.
  bool regroup(Op op) {
    OpData& outer = function_[op];
    const bool is_advance = outer.opcode == Opcode::kAdvance;
    if (!is_advance && !(outer.form() == Form::kIntBinary && outer.is(kCommutative))) return false;
    const size_t nested = is_advance || is_invariant(outer.operands[1]) ? 0 : 1;
    const Value middle = outer.operands[nested];
    if (!function_.defined_by(middle, outer.opcode) || !is_private_to(function_, middle, outer))
      return false;
    const Op inner_op = function_[middle].op;
    OpData& inner = function_[inner_op];
    const size_t varying = is_advance || is_invariant(inner.operands[0]) ? 1 : 0;
    const Value fixed = outer.operands[1 - nested];
    if (!is_invariant(fixed) || !is_invariant(inner.operands[1 - varying])) return false;

    const Value moved = inner.operands[varying];
    function_.set_operand(inner_op, varying, fixed);
    function_.set_operand(op, 1 - nested, moved);
    std::swap(inner.immediates, outer.immediates);
    inner.flags = outer.flags = 0;
    hoist(inner_op);
    return true;
  }

  Function& function_;
  const LoopNest& nest_;
  /// Made for the first load that needs it.
  std::optional<analysis::Aliasing>& aliasing_;
  const Loop& loop_;
  Op end_;
  std::optional<std::vector<Op>> writes_;
  /// Of the vectors that are loaded before the loop.
  std::optional<unsigned> vector_bytes_;
};

/// Inner loops first, so that what leaves one may leave the next.
bool hoist_from_regions(Function& function, Block block) {
  bool changed = false;
  for (const Op loop : function.ops(block)) {
    const OpData& data = function[loop];
    for (const Block region : data.regions) {
      changed |= hoist_from_regions(function, region);
      if (data.opcode != Opcode::kFor && data.opcode != Opcode::kWhile) continue;
      for (const Op op : function.ops(region)) {
        const Values& operands = function[op].operands;
        const auto varies = [&](Value value) { return function.block_of(value) == region; };
        if (!function[op].is(kPure) || !is_speculatable(function, op)) continue;
        if (std::any_of(operands.begin(), operands.end(), varies)) continue;
        function.move_before(op, loop);
        changed = true;
      }
    }
  }
  return changed;
}

/// The deepest block that is above every use, and in no further loop.
Block find_sink(const Function& function, const LoopNest& nest, const OpData& op) {
  Block target;
  for (const Use use : function[op.result()].uses) {
    const Block block = function[use.user].block;
    target = target ? nest.dominance.common_dominator(target, block) : block;
    if (target == op.block) return target;
  }
  if (!target) return op.block;
  // An empty block is only an edge, and filling it would cost a jump.
  while (target != op.block) {
    const Loop* loop = nest.loops.loop_of(target);
    if (loop == nest.loops.loop_of(op.block) && !only_branches(function, target) &&
        !is_cycle_header(nest.dominance, target)) {
      break;
    }
    if (loop && !nest.loops.contains(*loop, op.block)) target = loop->header;
    target = nest.dominance.immediate_dominator(target);
  }
  return target;
}

/// Puts each pointer's step after the accesses through its old value, so that the two values need
/// only one register, and the last access can do the step.
void delay_steps(Function& function, const Loop& loop) {
  constexpr unsigned kFurthest = 256;
  for (const Value next : function[function.terminator(loop.latch)].operands) {
    const OpData* step = function.defined_by(next, Opcode::kAdvance);
    if (!step || function[step->operands[0]].block != loop.header) continue;
    Op place = step->next;
    for (unsigned i = 0; i < kFurthest && !function[place].is_terminator(); ++i) {
      const Values& operands = function[place].operands;
      if (std::count(operands.begin(), operands.end(), next) > 0) break;
      place = function[place].next;
    }
    function.move_before(function[next].op, place);
  }
}

}  // namespace

bool hoist_invariants(Function& function, const Preferences&) {
  bool changed = false;
  const auto nest = prepare_loops(function);
  if (!nest) {
    for (const Block block : function.blocks) changed |= hoist_from_regions(function, block);
    return changed;
  }
  std::optional<analysis::Aliasing> aliasing;
  for (const Loop& loop : nest->loops.all())
    changed |= Hoister(function, *nest, aliasing, loop).run();
  return changed;
}

bool sink_operations(Function& function, const Preferences&) {
  if (function.blocks.size() == 1) return false;
  remove_unreachable_blocks(function);
  const LoopNest nest(function);
  bool changed = false;
  const std::vector<Block>& order = nest.dominance.order();
  for (size_t i = order.size(); i-- > 0;) {
    for (Op op = function.terminator(order[i]); op;) {
      const OpData& data = function[op];
      const Op previous = data.previous;
      if (data.is(kPure) && data.results.size() == 1 && !extended_load(function, data)) {
        const Block target = find_sink(function, nest, data);
        changed |= target != data.block;
        if (target != data.block) function.move_before(op, function[target].first);
      }
      op = previous;
    }
  }
  for (const Loop& loop : nest.loops.all()) {
    if (loop.is_innermost && loop.latch) delay_steps(function, loop);
  }
  return changed;
}

}  // namespace heddle::transform
