// Applies the rules of rewrite.h, and the few for control flow below, from a work list: a change
// puts the operations that it touches back on the list.
#include <algorithm>

#include "ir/evaluate.h"
#include "transform/control_flow.h"
#include "transform/operations.h"
#include "transform/passes.h"
#include "transform/rewrite.h"

namespace heddle::transform {
namespace {

using namespace ir;

constexpr unsigned kFactDepth = 3;

/// Facts cost more than patterns, so they are asked for only where they often tell.
bool profits_from_facts(const OpData& op) {
  const bool is_ring = op.opcode == Opcode::kAddI || op.opcode == Opcode::kSubI ||
                       op.opcode == Opcode::kMulI || op.opcode == Opcode::kXorI;
  return op.opcode == Opcode::kCmpI || op.opcode == Opcode::kAbsI ||
         (op.form() == Form::kIntBinary && !is_ring);
}

class Canonicalizer {
 public:
  Canonicalizer(Function& function, const Preferences& preferences)
      : function_(function), preferences_(preferences), builder_(function) {}

  bool run() {
    is_listed_.reserve(function_.op_count());
    work_.reserve(function_.op_count());
    function_.walk([&](Op op) {
      if (may_change(function_[op])) push(op);
    });
    bool changed = false;
    for (size_t i = 0; i < work_.size(); ++i) {
      const Op op = work_[i];
      is_listed_[op] = false;
      if (!function_[op].block) continue;
      const uint32_t first_new = function_.op_count();
      const Values operands = function_[op].operands;
      if (!visit(op)) continue;
      changed = true;
      for (uint32_t index = first_new; index < function_.op_count(); ++index) push(Op{index});
      for (const Value operand : operands) release(operand);
    }
    return changed;
  }

  bool has_folded_branch() const { return has_folded_branch_; }

 private:
  bool may_change(const OpData& op) const {
    if (op.opcode == Opcode::kConstant) return function_[op.result()].uses.empty();
    return op.opcode != Opcode::kBranch && op.opcode != Opcode::kStore;
  }

  void push(Op op) {
    if (op && !std::exchange(is_listed_[op], true)) work_.push_back(op);
  }

  void push_users(Value value) {
    for (const Use use : function_[value].uses) push(use.user);
  }

  /// With one use fewer, a value may be dead, or private to its last user.
  void release(Value value) {
    if (function_[value].uses.size() > 1) return;
    push_users(value);
    if (function_[value].uses.empty()) push(function_[value].op);
  }

  void replace(Op op, const Values& values) {
    for (const Value result : function_[op].results) push_users(result);
    function_.replace(op, Values(values.from(0)));
  }

  bool visit(Op op) {
    const OpData& data = function_[op];
    builder_.move_before(op);
    if (data.is(kHasRegions)) return simplify_structure(op);
    const auto is_unused = [&](Value result) { return function_[result].uses.empty(); };
    if (!has_effects(data) && std::all_of(data.results.begin(), data.results.end(), is_unused)) {
      function_.erase(op);
      return true;
    }
    if (data.opcode == Opcode::kCondBranch) return simplify_branch(op);
    if (data.opcode == Opcode::kAssumeNoAlias) return simplify_promise(op);
    if (data.opcode == Opcode::kCopy || data.opcode == Opcode::kFill) return simplify_bulk(op);
    if (data.results.size() != 1) return false;
    if (const Op load = extended_load(function_, data);
        load && function_[load].block != data.block) {
      function_.move_before(op, function_[load].next);
      return true;
    }

    const Value value = simplify(op);
    if (value == data.result()) {
      push(op);
      push_users(value);
    } else if (value) {
      replace(op, {value});
    }
    return static_cast<bool>(value);
  }

  Value simplify(Op op) {
    const OpData& data = function_[op];
    if (is_vector_form(data.form())) return simplify_vector(builder_, op);
    Value value = fold(op);
    if (value) return value;
    switch (data.form()) {
      case Form::kIntBinary: value = simplify_arithmetic(builder_, op); break;
      case Form::kIntCompare: value = simplify_comparison(builder_, op); break;
      case Form::kSelect: return simplify_selection(builder_, op);
      case Form::kCast: return simplify_cast(builder_, op);
      default: value = simplify_pointer(builder_, op, preferences_);
    }
    if (value || !profits_from_facts(data)) return value;
    SmallVector<analysis::Facts, 2> facts;
    for (const Value operand : data.operands) {
      facts.push_back(analysis::local_facts(function_, operand, kFactDepth));
    }
    return simplify_by_facts(builder_, op, facts);
  }

  Value fold(Op op) {
    const OpData& data = function_[op];
    if (!is_arithmetic(data.opcode)) return {};
    // The last bit of an exponential is for the run-time library to say.
    if (data.opcode == Opcode::kExpF || data.opcode == Opcode::kSiluF) return {};
    const auto left = function_.constant_bits(data.operands.front());
    const auto right = function_.constant_bits(data.operands.back());
    const auto bits =
        left && right ? evaluate(arithmetic_of(function_, op), *left, *right) : std::nullopt;
    return bits ? builder_.constant(function_.type(data.result()), *bits) : Value{};
  }

  bool simplify_branch(Op op) {
    if (fold_branch(function_, op)) return has_folded_branch_ = true;
    OpData& data = function_[op];
    const Value opposite = match_not(function_, data.operands[0]);
    if (!opposite) return false;
    function_.set_operand(op, 0, opposite);
    std::swap(data.successors[0], data.successors[1]);
    push(op);
    return true;
  }

  /// A promise about a pointer that no one uses, or about a lone one, says nothing.
  bool simplify_promise(Op op) {
    const OpData& data = function_[op];
    const size_t count = data.results.size();
    for (size_t i = count; i-- > 0;) {
      if (!function_[data.results[i]].uses.empty()) continue;
      function_.erase_operand(op, i);
      function_.erase_result(op, i);
    }
    if (data.results.size() == 1) replace(op, data.operands);
    return data.results.size() != count || !data.block;
  }

  /// A copy or a fill of nothing, or of one aligned word at most.
  bool simplify_bulk(Op op) {
    const OpData& data = function_[op];
    const auto bytes = function_.constant_bits(data.operands[2]);
    if (!bytes || data.has_flag(kVolatile)) return false;
    if (*bytes != 0) {
      if (*bytes > std::min<uint64_t>(data.immediates[0], kI32.bytes()) || *bytes == 3)
        return false;
      const Type type = integer_type(*bytes * 8);
      Value value;
      if (data.opcode == Opcode::kCopy) {
        value = builder_.load(type, data.operands[1]);
      } else if (const auto byte = function_.constant_bits(data.operands[1])) {
        value = builder_.constant(type, *byte * 0x01010101);
      } else {
        return false;
      }
      builder_.store(value, data.operands[0]);
    }
    function_.erase(op);
    return true;
  }

  bool simplify_structure(Op op) {
    const OpData& data = function_[op];
    if (data.opcode == Opcode::kScope) return simplify_scope(op);
    if (data.operands.empty()) return false;
    const auto selector = function_.constant_signed(data.operands[0]);
    switch (data.opcode) {
      case Opcode::kIf:
        return selector ? dissolve(op, data.regions[*selector ? 0 : 1]) : select_instead(op);
      case Opcode::kSwitch: {
        if (!selector) return false;
        const auto* key = std::find(data.immediates.begin(), data.immediates.end(), *selector);
        return dissolve(op, data.regions[key - data.immediates.begin()]);
      }
      case Opcode::kFor: {
        const auto upper = function_.constant_signed(data.operands[1]);
        if (!selector || !upper || *selector < *upper) return false;
        replace(op, data.operands.from(3));
        return true;
      }
      default: return false;
    }
  }

  /// Puts a region that runs exactly once in the place of its operation.
  bool dissolve(Op op, Block region) {
    const Op yield = function_.terminator(region);
    if (function_[yield].opcode != Opcode::kYield) return false;
    for (const Op inner : function_.ops(region)) {
      if (inner != yield) function_.move_before(inner, op);
    }
    replace(op, function_[yield].operands);
    return true;
  }

  bool select_instead(Op op) {
    const OpData& data = function_[op];
    const OpData& if_true = function_[function_[data.regions[0]].first];
    const OpData& if_false = function_[function_[data.regions[1]].first];
    if (if_true.opcode != Opcode::kYield || if_false.opcode != Opcode::kYield) return false;
    Values chosen;
    for (size_t i = 0; i < data.results.size(); ++i) {
      chosen.push_back(
          builder_.select(data.operands[0], if_true.operands[i], if_false.operands[i]));
    }
    replace(op, chosen);
    return true;
  }

  bool simplify_scope(Op op) {
    const Block body = function_[op].regions[0];
    const auto leaves = [&](const OpData& inner) {
      return inner.opcode == Opcode::kLeave && inner.successors[0] == body;
    };
    OpData& last = function_[function_.terminator(body)];
    const bool ended_in_leave = leaves(last);
    if (ended_in_leave) {
      last.opcode = Opcode::kYield;
      last.successors.clear();
    }
    bool is_left = false;
    function_.walk(body, [&](Op inner) { is_left |= leaves(function_[inner]); });
    return (!is_left && dissolve(op, body)) || ended_in_leave;
  }

  Function& function_;
  const Preferences& preferences_;
  Builder builder_;
  std::vector<Op> work_;
  SideTable<Op, bool> is_listed_;
  bool has_folded_branch_ = false;
};

}  // namespace

bool canonicalize(Function& function, const Preferences& preferences) {
  // An unreachable operation may use its own result.
  remove_unreachable_blocks(function);
  Canonicalizer canonicalizer(function, preferences);
  const bool changed = canonicalizer.run();
  if (canonicalizer.has_folded_branch()) remove_unreachable_blocks(function);
  return changed;
}

}  // namespace heddle::transform
