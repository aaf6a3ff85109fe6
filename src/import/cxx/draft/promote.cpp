// SSA construction on regions. A structured operation carries each variable that it assigns and
// that may be read afterwards: as a result, and in a loop as an argument too. Those that nobody
// reads after all go with the rest of the dead code.
#include <algorithm>

#include "import/cxx/draft/draft.h"

namespace heddle::cxx {
namespace {

using namespace ir;

class Promoter {
 public:
  explicit Promoter(Function& function) : function_(function) {}

  void run() {
    survey(function_.entry());
    rewrite(function_.entry());
  }

 private:
  struct Variable {
    /// None unless the allocation can be promoted.
    Type type;
    uint32_t position = 0;
    /// The last access, or the outermost loop that may run it again.
    Op last_use;
    /// None before the first store.
    Value current;
  };

  /// Operations are numbered in the order of the text, and so are the stores to variables.
  struct Extent {
    uint32_t begin = 0;
    uint32_t end = 0;
    size_t first_store = 0;
    size_t end_store = 0;
  };

  /// The one type as which the whole allocation is accessed, if there is one.
  Type promoted_type(const OpData& allocation) const {
    Type type;
    for (const Use use : function_[allocation.result()].uses) {
      const OpData& user = function_[use.user];
      const bool is_store = user.opcode == Opcode::kStore && use.operand == 1;
      if ((!is_store && user.opcode != Opcode::kLoad) || user.has_flag(kVolatile)) return {};
      const Type accessed = function_.type(is_store ? user.operands[0] : user.result());
      if (type && type != accessed) return {};
      type = accessed;
    }
    return function_.constant_bits(allocation.operands[0]) == type.bytes() ? type : Type();
  }

  /// The variable that the operation loads or stores, if any.
  Value accessed_variable(const OpData& data) {
    if (data.opcode != Opcode::kLoad && data.opcode != Opcode::kStore) return {};
    return variables_[data.operands.back()].type ? data.operands.back() : Value();
  }

  void survey(Block block) {
    for (const Op op : function_.ops(block)) {
      const OpData& data = function_[op];
      extents_[op] = {.begin = position_++, .first_store = stores_.size()};
      if (data.opcode == Opcode::kAlloca) {
        variables_[data.result()] = {.type = promoted_type(data), .position = position_};
      } else if (const Value slot = accessed_variable(data)) {
        Variable& variable = variables_[slot];
        const auto loop = std::find_if(loops_.begin(), loops_.end(), [&](Op candidate) {
          return extents_[candidate].begin >= variable.position;
        });
        variable.last_use = loop == loops_.end() ? op : *loop;
        if (data.opcode == Opcode::kStore) stores_.push_back(slot);
      }
      if (data.opcode == Opcode::kWhile) loops_.push_back(op);
      for (const Block region : data.regions) survey(region);
      if (data.opcode == Opcode::kWhile) loops_.pop_back();
      extents_[op].end = position_;
      extents_[op].end_store = stores_.size();
    }
  }

  /// The variables from outside `op` that it assigns, in the order of their declarations.
  std::vector<Value> assigned_in(Op op) {
    const Extent extent = extents_[op];
    std::vector<Value> slots(stores_.begin() + extent.first_store,
                             stores_.begin() + extent.end_store);
    std::erase_if(slots, [&](Value slot) { return variables_[slot].position > extent.begin; });
    std::sort(slots.begin(), slots.end());
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    return slots;
  }

  /// A variable that nothing has set reads as zero.
  Value read(Value slot, Op user) {
    if (variables_[slot].current) return variables_[slot].current;
    Builder builder(function_, user);
    return zero_value(builder, variables_[slot].type);
  }

  void pass_on(const std::vector<Value>& slots, Op op) {
    for (const Value slot : slots) function_.add_operand(op, read(slot, op));
  }

  void assign(Value slot, Value value) {
    if (!function_[value].name) function_[value].name = function_[slot].name;
    variables_[slot].current = value;
  }

  void rewrite(Block block) {
    for (const Op op : function_.ops(block)) {
      const OpData& data = function_[op];
      if (const Value slot = accessed_variable(data)) {
        if (data.opcode == Opcode::kLoad) {
          function_.replace(op, {read(slot, op)});
        } else {
          assign(slot, data.operands[0]);
          function_.erase(op);
        }
      } else if (data.opcode == Opcode::kYield || data.opcode == Opcode::kCondition) {
        pass_on(carried_[function_[block].parent], op);
      } else if (data.opcode == Opcode::kLeave) {
        pass_on(carried_[function_[data.successors[0]].parent], op);
      } else if (!data.regions.empty()) {
        rewrite_regions(op);
      }
    }
  }

  void rewrite_regions(Op op) {
    const bool is_loop = function_[op].opcode == Opcode::kWhile;
    const std::vector<Value> assigned = assigned_in(op);
    std::vector<Value> before;
    std::vector<Value> carried;
    for (const Value slot : assigned) {
      before.push_back(variables_[slot].current);
      const bool is_used_later = extents_[variables_[slot].last_use].end > extents_[op].end;
      if (is_loop || is_used_later) carried.push_back(slot);
    }
    carried_[op] = carried;
    if (is_loop) pass_on(carried, op);
    for (const Block region : function_[op].regions) {
      for (size_t i = 0; i < assigned.size(); ++i) {
        const Value slot = assigned[i];
        if (is_loop) assign(slot, function_.add_argument(region, variables_[slot].type));
        if (!is_loop) variables_[slot].current = before[i];
      }
      rewrite(region);
    }
    for (size_t i = 0; i < assigned.size(); ++i) variables_[assigned[i]].current = before[i];
    for (const Value slot : carried) assign(slot, function_.add_result(op, variables_[slot].type));
  }

  Function& function_;
  /// By the allocation's result.
  SideTable<Value, Variable> variables_;
  SideTable<Op, Extent> extents_;
  SideTable<Op, std::vector<Value>> carried_;
  std::vector<Value> stores_;
  /// Those that `survey` is in, outermost first.
  std::vector<Op> loops_;
  uint32_t position_ = 0;
};

}  // namespace

void promote_variables(Function& function) { Promoter(function).run(); }

}  // namespace heddle::cxx
