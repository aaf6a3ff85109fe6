// Marks what effects depend on and sweeps the rest, so that dead cycles go too: through block
// arguments, and through the values that structured operations carry.
#include "analysis/forwarding.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;

class DeadCode {
 public:
  explicit DeadCode(Function& function)
      : function_(function),
        is_live_op_(function.op_count()),
        is_live_value_(function.value_count()) {
    all_.reserve(function.op_count());
    last_source_.reserve(function.value_count());
  }

  bool run() {
    function_.walk([&](Op op) { survey(op); });
    for (const Value parameter : function_.parameters()) keep(parameter);
    while (!ops_.empty() || !values_.empty()) {
      if (!ops_.empty()) follow(pop(ops_));
      if (!values_.empty()) follow(pop(values_));
    }
    for (const Op op : all_) sweep_operands(op);
    for (const Op op : structured_) sweep_carried(op);
    for (const Block block : function_.blocks) sweep_arguments(block);
    return changed_;
  }

 private:
  struct Source {
    Value value;
    uint32_t earlier;
  };

  template <typename T>
  static T pop(SmallVector<T, 128>& stack) {
    const T top = stack.back();
    stack.pop_back();
    return top;
  }

  void survey(Op op) {
    const OpData& data = function_[op];
    all_.push_back(op);
    if (data.is(kHasRegions)) structured_.push_back(op);
    const bool ends_region = data.opcode == Opcode::kYield || data.opcode == Opcode::kCondition;
    // A `while` loop may never end.
    if ((has_effects(data) && !ends_region) || data.opcode == Opcode::kWhile) keep(op);
    if (!data.is(kTerminator | kHasRegions)) return;
    for (uint32_t i = 0; i < data.operands.size(); ++i) {
      const auto targets = analysis::receivers(function_, {op, i});
      if (!targets.empty()) add_source(targets.front(), data.operands[i]);
    }
    if (data.opcode != Opcode::kFor && data.opcode != Opcode::kWhile) return;
    // A loop's results and its body's arguments stay or go together.
    const Values& arguments = function_[data.regions.back()].arguments;
    const size_t first = arguments.size() - data.results.size();
    for (size_t i = 0; i < data.results.size(); ++i) {
      add_source(data.results[i], arguments[first + i]);
      add_source(arguments[first + i], data.results[i]);
    }
  }

  void add_source(Value receiver, Value source) {
    sources_.push_back({source, last_source_[receiver]});
    last_source_[receiver] = sources_.size();
  }

  void keep(Op op) {
    if (!op || is_live_op_[op.index]) return;
    is_live_op_[op.index] = true;
    ops_.push_back(op);
  }

  void keep(Value value) {
    if (is_live_value_[value.index]) return;
    is_live_value_[value.index] = true;
    keep(function_[value].op);
    if (last_source_[value] != 0) values_.push_back(value);
  }

  void follow(Op op) {
    const OpData& data = function_[op];
    keep(function_[data.block].parent);
    for (const Block region : data.regions) keep(function_.terminator(region));
    if (data.opcode == Opcode::kFor) keep(function_[data.regions[0]].arguments[0]);
    const bool may_forward = data.is(kTerminator | kHasRegions);
    for (uint32_t i = 0; i < data.operands.size(); ++i) {
      if (!may_forward || analysis::receivers(function_, {op, i}).empty()) keep(data.operands[i]);
    }
  }

  void follow(Value value) {
    for (uint32_t i = last_source_[value]; i != 0; i = sources_[i - 1].earlier) {
      keep(sources_[i - 1].value);
    }
  }

  void sweep_operands(Op op) {
    const OpData& data = function_[op];
    if (!data.block) return;
    if (!is_live_op_[op.index]) {
      function_.erase(op);
      changed_ = true;
    } else if (data.is(kTerminator | kHasRegions)) {
      for (uint32_t i = data.operands.size(); i-- > 0;) {
        const auto targets = analysis::receivers(function_, {op, i});
        if (!targets.empty() && !is_live_value_[targets.front().index])
          function_.erase_operand(op, i);
      }
    }
  }

  void sweep_carried(Op op) {
    const OpData& data = function_[op];
    if (!data.block) return;
    for (const Block region : data.regions) sweep_arguments(region);
    for (size_t i = data.results.size(); i-- > 0;) {
      if (is_live_value_[data.results[i].index]) continue;
      function_.erase_result(op, i);
      changed_ = true;
    }
  }

  void sweep_arguments(Block block) {
    const Values& arguments = function_[block].arguments;
    for (size_t i = arguments.size(); i-- > 0;) {
      if (is_live_value_[arguments[i].index]) continue;
      function_.erase_argument(block, i);
      changed_ = true;
    }
  }

  Function& function_;
  std::vector<uint8_t> is_live_op_;
  std::vector<uint8_t> is_live_value_;
  /// What a live argument or result keeps alive, as lists whose links count from 1.
  SmallVector<Source, 64> sources_;
  SideTable<Value, uint32_t> last_source_;
  std::vector<Op> all_;
  std::vector<Op> structured_;
  SmallVector<Op, 128> ops_;
  SmallVector<Value, 128> values_;
  bool changed_ = false;
};

}  // namespace

bool eliminate_dead_code(Function& function, const Preferences&) {
  const bool removed_blocks = remove_unreachable_blocks(function);
  return DeadCode(function).run() || removed_blocks;
}

}  // namespace heddle::transform
