// The order of the steps from a draft to High IR, and the small ones.
#include <algorithm>

#include "import/cxx/draft/draft.h"
#include "ir/evaluate.h"

namespace heddle::cxx {
namespace {

using namespace ir;

std::vector<Op> all_ops(const Function& function) {
  std::vector<Op> ops;
  function.walk([&](Op op) { ops.push_back(op); });
  return ops;
}

/// Runs while variables are still in memory, so it folds only what the source wrote as constants.
void fold_literals(Function& function) {
  for (const Op op : all_ops(function)) {
    const OpData& data = function[op];
    if (!is_arithmetic(data.opcode)) continue;
    const auto left = function.constant_bits(data.operands.front());
    const auto right = function.constant_bits(data.operands.back());
    if (!left || !right) continue;
    if (const auto bits = evaluate(arithmetic_of(function, op), *left, *right)) {
      function.replace(op, {Builder(function, op).constant(function.type(data.result()), *bits)});
    }
  }
}

/// Moves the allocations to the start of the function, in the order of their declarations.
void gather_allocations(Function& function) {
  std::vector<Op> ops = all_ops(function);
  std::erase_if(ops, [&](Op op) { return function[op].opcode != Opcode::kAlloca; });
  std::sort(ops.rbegin(), ops.rend());
  for (const Op allocation : ops) {
    for (const Op op : {allocation, function[function[allocation].operands[0]].op}) {
      const Op first = function[function.entry()].first;
      if (op != first) function.move_before(op, first);
    }
  }
}

void store_booleans_as_bytes(Function& function) {
  for (const Op op : all_ops(function)) {
    const OpData& data = function[op];
    Builder builder(function, op);
    if (data.opcode == Opcode::kStore && function.type(data.operands[0]) == kI1) {
      function.set_operand(op, 0, builder.resize(data.operands[0], kI8, false));
    } else if (data.opcode == Opcode::kLoad && function.type(data.result()) == kI1) {
      const Value byte = builder.load(kI8, data.operands[0], data.flags);
      function.replace(op, {builder.compare(Predicate::kNe, byte, builder.constant(kI8, 0))});
    }
  }
}

/// Mark and sweep. A value that a structured operation carries is one column: its result, its
/// arguments, and the operands that feed them live and die together.
class DeadValueEraser {
 public:
  explicit DeadValueEraser(Function& function) : function_(function) {}

  void run() {
    const std::vector<Op> ops = all_ops(function_);
    for (const Op op : ops) {
      if (const Op owner = owner_of_operands(op)) feeders_[owner].push_back(op);
    }
    for (const Op op : ops) {
      if (is_removable(op)) continue;
      const Values& operands = function_[op].operands;
      for (size_t i = 0; i < first_column(op); ++i) mark(operands[i]);
    }
    while (!pending_.empty()) {
      const ValueData& value = function_[pending_.back()];
      pending_.pop_back();
      mark_sources(value);
    }
    for (const Op op : ops) erase_dead_operands(op);
    for (auto op = ops.rbegin(); op != ops.rend(); ++op) {
      if (is_removable(*op) && !live_[function_[*op].result()]) function_.erase(*op);
    }
    for (const Op op : all_ops(function_)) erase_dead_columns(op);
  }

 private:
  bool is_removable(Op op) const {
    const OpData& data = function_[op];
    return (data.is(kPure) && data.results.size() == 1) || data.opcode == Opcode::kAlloca ||
           (data.opcode == Opcode::kLoad && !data.has_flag(kVolatile));
  }

  /// The structured operation whose columns the last operands of `op` feed.
  Op owner_of_operands(Op op) const {
    const OpData& data = function_[op];
    switch (data.opcode) {
      case Opcode::kYield:
      case Opcode::kCondition: return function_[data.block].parent;
      case Opcode::kLeave: return function_[data.successors[0]].parent;
      case Opcode::kFor:
      case Opcode::kWhile: return op;
      default: return {};
    }
  }

  size_t first_column(Op op) const {
    const Op owner = owner_of_operands(op);
    return function_[op].operands.size() - (owner ? function_[owner].results.size() : 0);
  }

  void mark(Value value) {
    if (!std::exchange(live_[value], true)) pending_.push_back(value);
  }

  void mark_sources(const ValueData& value) {
    if (!value.op) {
      const Op owner = function_[value.block].parent;
      if (!owner) return;
      const Values& results = function_[owner].results;
      const size_t first = function_[value.block].arguments.size() - results.size();
      if (value.index >= first) mark(results[value.index - first]);
    } else if (function_[value.op].regions.empty()) {
      for (const Value operand : function_[value.op].operands) mark(operand);
    } else {
      for (const Op feeder : feeders_[value.op]) {
        mark(function_[feeder].operands[first_column(feeder) + value.index]);
      }
    }
  }

  void erase_dead_operands(Op op) {
    const Op owner = owner_of_operands(op);
    if (!owner) return;
    const size_t first = first_column(op);
    Values kept;
    for (size_t i = 0; i < function_[op].operands.size(); ++i) {
      if (i < first || live_[function_[owner].results[i - first]]) {
        kept.push_back(function_[op].operands[i]);
      }
    }
    function_.set_operands(op, kept);
  }

  void erase_dead_columns(Op op) {
    const OpData& data = function_[op];
    if (data.regions.empty()) return;
    for (size_t column = data.results.size(); column-- > 0;) {
      if (live_[data.results[column]]) continue;
      for (const Block region : data.regions) {
        const size_t count = function_[region].arguments.size();
        if (count > 0) function_.erase_argument(region, count - data.results.size() + column);
      }
      function_.erase_result(op, column);
    }
  }

  Function& function_;
  SideTable<Op, std::vector<Op>> feeders_;
  SideTable<Value, bool> live_;
  std::vector<Value> pending_;
};

}  // namespace

Value zero_value(Builder& builder, Type type) {
  if (type != kBuffer) return builder.constant(type, 0);
  return builder.named(builder.cast(Opcode::kFromAddress, builder.constant(kI64, 0), kBuffer),
                       "null");
}

void finish_draft(Function& function) {
  fold_literals(function);
  if (structure_jumps(function)) {
    promote_variables(function);
    gather_allocations(function);
    DeadValueEraser(function).run();
    raise_counted_loops(function);
  } else {
    gather_allocations(function);
    flatten_regions(function);
  }
  store_booleans_as_bytes(function);
  DeadValueEraser(function).run();
}

}  // namespace heddle::cxx
