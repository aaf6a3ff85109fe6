#include "transform/scalarize.h"

#include <algorithm>
#include <map>

#include "transform/control_flow.h"
#include "transform/lane_loops.h"
#include "transform/operations.h"
#include "transform/passes.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

constexpr uint32_t kMostAlignment = 64;

class Scalarizer {
 public:
  Scalarizer(Function& function, const VectorSupport& support)
      : function_(function), support_(support), builder_(function) {}

  /// Returns whether the body changed.
  bool run() {
    if (function_.is_declaration()) {
      change_signature();
      return false;
    }
    if (!mentions_vectors(function_)) return false;
    remove_unreachable_blocks(function_);
    std::vector<Op> unsupported;
    const Dominance dominance(function_);
    for (const Block block : dominance.order()) {
      for (const Op op : function_.ops(block)) {
        if (!is_supported(op)) unsupported.push_back(op);
      }
    }
    change_signature();
    for (const Block block : function_.blocks) remove_arguments(block);
    for (const Op op : unsupported) rewrite(op);
    if (dead_.empty()) return false;

    for (const Op op : dead_) function_.erase(op);
    lower_structure(function_, {});
    promote_chosen_locals(function_, [&](Value local) { return is_loose_[local]; });
    return true;
  }

 private:
  bool is_lacking(Type type) const {
    return type.is_vector() && !(support_.has_type && support_.has_type(type));
  }

  bool goes_by_address(Type type) const {
    return type.is_vector() && (!support_.passes_vectors || is_lacking(type));
  }

  bool is_supported(Op op) const {
    const OpData& data = function_[op];
    Types types = function_.types(data.operands);
    types.append(function_.types(data.results));
    if (data.opcode == kCall || data.opcode == kReturn) {
      return std::ranges::none_of(types, [&](Type type) { return goes_by_address(type); });
    }
    if (std::ranges::any_of(types, [&](Type type) { return is_lacking(type); })) return false;
    if (data.opcode == kBranch || std::ranges::none_of(types, &Type::is_vector)) return true;
    if (!support_.knows_matrix_unit && (data.form() == Form::kGather || flushes(function_, data))) {
      return false;
    }
    // A target folds lanes pairwise, which a difference or a shift does not allow.
    if (data.opcode == kReduceLanes && info(data.scalar_opcode()).form == Form::kIntBinary &&
        !(info(data.scalar_opcode()).traits & kCommutative))
      return false;
    return !support_.has_operation || support_.has_operation(function_, op);
  }

  unsigned strip_lanes(Op op) const {
    const OpData& data = function_[op];
    const bool is_by_lanes = data.opcode == kSplat || data.opcode == kFlushed ||
                             (data.opcode == kLanes && data.scalar_opcode() != kBitcast);
    if (!support_.strip_lanes || !is_by_lanes || !function_.type(data.result()).is_storable() ||
        !function_.type(data.operands[0]).is_storable()) {
      return 1;
    }
    return support_.strip_lanes(function_, op);
  }

  // Memory.

  Type stored_type(Type type) const {
    if (type.element() != kI1) return type;
    for (const Type element : {kI8, kI16, kI32, kI64}) {
      const Type stored = vector_type(element, type.lanes());
      if (is_lacking(type) || !is_lacking(stored)) return stored;
    }
    unreachable("the target has a mask, but nothing that it selects");
  }

  StoredVector at(Value pointer, Type type) const { return {pointer, type, stored_type(type)}; }

  uint32_t alignment_of(Type type) const {
    return std::clamp(std::bit_ceil(stored_type(type).bytes()), kI32.bytes(), kMostAlignment);
  }

  StoredVector new_local(Type type) {
    Builder builder(function_);
    const Value local = add_local(builder, stored_type(type).bytes());
    function_[function_[local].op].immediates = {alignment_of(type)};
    is_loose_[local] = is_lacking(type) && type.lanes() <= kMostLooseLanes;
    return at(local, type);
  }

  /// Room for a vector that is not needed past the end of its block.
  StoredVector borrow(Type type) {
    Values& spare = spare_[stored_type(type).bytes()];
    if (spare.empty() || type.lanes() <= kMostLooseLanes) return new_local(type);
    const Value local = spare.back();
    spare.pop_back();
    return at(local, type);
  }

  void give_back(const StoredVector& vector) {
    if (!is_loose_[vector.pointer]) spare_[vector.stored.bytes()].push_back(vector.pointer);
  }

  /// Where an operand of the current operation lies. Empty for a scalar.
  StoredVector find(Value value) {
    const Type type = function_.type(value);
    if (!type.is_vector()) return {};
    if (is_lacking(type)) {
      const StoredVector vector = at(homes_[value], type);
      if (uses_left_[value] > 0 && --uses_left_[value] == 0) finished_.push_back(vector);
      return vector;
    }
    const StoredVector vector = borrow(type);
    if (vector.stored != type) {
      const Value ones = builder_.constant(vector.stored, 1);
      value = builder_.select(value, ones, builder_.constant(vector.stored, 0));
    }
    builder_.store(value, vector.pointer);
    finished_.push_back(vector);
    return vector;
  }

  /// Where a result of the current operation is to go. Empty for a scalar.
  StoredVector make_room(Value value) {
    const Type type = function_.type(value);
    if (!type.is_vector()) return {};
    const auto& uses = function_[value].uses;
    const auto is_near = [&](Use use) {
      return function_[use.user].block == function_.block_of(value);
    };
    if (is_lacking(type) && !std::ranges::all_of(uses, is_near)) return new_local(type);
    const StoredVector vector = borrow(type);
    uses_left_[value] = uses.size();
    if (!is_lacking(type) || uses.empty()) finished_.push_back(vector);
    return vector;
  }

  /// From here on, `value` is what lies in `vector`.
  void define(Value value, const StoredVector& vector) {
    homes_[value] = vector.pointer;
    if (is_lacking(vector.type)) return;
    Value loaded = builder_.load(vector.stored, vector.pointer);
    if (vector.stored != vector.type) {
      loaded = builder_.compare(Predicate::kNe, loaded, builder_.constant(vector.stored, 0));
    }
    function_.replace_uses(value, loaded);
  }

  // Parameters and block arguments.

  /// Gives the uses of an argument to a stand-in, for the caller to define.
  Value detach(Value argument) {
    builder_.move_before(function_[function_[argument].block].first);
    const Value stand_in = any_value(builder_, function_.type(argument));
    dead_.push_back(function_[stand_in].op);
    function_.replace_uses(argument, stand_in);
    return stand_in;
  }

  void change_signature() {
    for (const Value parameter : function_.parameters()) {
      const Type type = function_.type(parameter);
      if (!goes_by_address(type)) continue;
      if (!function_.is_declaration()) {
        const Value stand_in = detach(parameter);
        define(stand_in, at(builder_.assume_alignment(parameter, alignment_of(type)), type));
      }
      function_[parameter].type = kBuffer;
    }
    for (const Type type : std::exchange(function_.result_types, {})) {
      if (goes_by_address(type)) {
        returned_.push_back(at(function_.add_argument(function_.entry(), kBuffer), type));
      } else {
        function_.result_types.push_back(type);
      }
    }
  }

  void remove_arguments(Block block) {
    const Values& arguments = function_[block].arguments;
    for (size_t i = 0; i < arguments.size();) {
      if (!is_lacking(function_.type(arguments[i]))) {
        ++i;
        continue;
      }
      arguments_[block].push_back(new_local(function_.type(arguments[i])));
      define(detach(arguments[i]), arguments_[block].back());
      function_.erase_argument(block, i);
    }
  }

  // Operations.

  void rewrite(Op op) {
    const OpData& data = function_[op];
    builder_.move_before(op);
    if (data.opcode == kCall) {
      rewrite_call(data);
    } else if (data.opcode == kReturn) {
      rewrite_return(data);
    } else if (data.opcode == kBranch) {
      rewrite_branch(data);
    } else {
      SmallVector<StoredVector, 3> operands;
      for (const Value operand : data.operands) operands.push_back(find(operand));
      const StoredVector result = data.results.empty() ? StoredVector() : make_room(data.result());
      const Value scalar = expand_lanes(builder_, data, operands, result, strip_lanes(op));
      if (scalar) function_.replace_uses(data.result(), scalar);
      if (result.pointer) define(data.result(), result);
    }
    for (const StoredVector& vector : std::exchange(finished_, {})) give_back(vector);
    dead_.push_back(op);
  }

  void rewrite_call(const OpData& call) {
    Values arguments = call.operands;
    for (Value& argument : arguments) {
      if (goes_by_address(function_.type(argument))) argument = find(argument).pointer;
    }
    Values direct;
    std::vector<std::pair<Value, StoredVector>> indirect;
    for (const Value result : call.results) {
      if (goes_by_address(function_.type(result))) {
        arguments.push_back(indirect.emplace_back(result, make_room(result)).second.pointer);
      } else {
        direct.push_back(result);
      }
    }
    const Op op = builder_.call(call.symbol, arguments, function_.types(direct));
    for (size_t i = 0; i < direct.size(); ++i) {
      function_.replace_uses(direct[i], function_[op].results[i]);
    }
    for (const auto& [result, vector] : indirect) define(result, vector);
  }

  void rewrite_return(const OpData& op) {
    Values direct;
    auto target = returned_.begin();
    for (const Value value : op.operands) {
      if (goes_by_address(function_.type(value))) {
        copy_vector(builder_, *target++, find(value));
      } else {
        direct.push_back(value);
      }
    }
    builder_.return_values(direct);
  }

  void rewrite_branch(const OpData& op) {
    const std::vector<StoredVector>& targets = arguments_[op.successors[0]];
    Values direct;
    std::vector<StoredVector> sources;
    for (const Value value : op.operands) {
      if (is_lacking(function_.type(value))) {
        sources.push_back(find(value));
      } else {
        direct.push_back(value);
      }
    }
    // An argument that is passed on to another must be saved before it is overwritten.
    for (size_t i = 0; i < sources.size(); ++i) {
      const auto earlier = std::span(targets).first(i);
      if (std::ranges::count(earlier, sources[i].pointer, &StoredVector::pointer) == 0) continue;
      finished_.push_back(borrow(sources[i].type));
      copy_vector(builder_, finished_.back(), sources[i]);
      sources[i] = finished_.back();
    }
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i].pointer != targets[i].pointer) copy_vector(builder_, targets[i], sources[i]);
    }
    function_[builder_.branch(op.successors[0], direct)].attributes = op.attributes;
  }

  Function& function_;
  const VectorSupport& support_;
  Builder builder_;
  SideTable<Value, Value> homes_;
  /// For a value in borrowed room.
  SideTable<Value, size_t> uses_left_;
  /// The locals that are to become values.
  SideTable<Value, bool> is_loose_;
  SideTable<Block, std::vector<StoredVector>> arguments_;
  std::vector<StoredVector> returned_;
  /// Borrowed room that is free after the current operation, and room that is free now, by size.
  std::vector<StoredVector> finished_;
  std::map<uint32_t, Values> spare_;
  std::vector<Op> dead_;
};

}  // namespace

bool mentions_vectors(const Function& function) {
  for (uint32_t i = 0; i < function.value_count(); ++i) {
    if (function.type(Value{i}).is_vector()) return true;
  }
  return std::ranges::any_of(function.result_types, &Type::is_vector);
}

std::vector<Function*> scalarize(Module& module, const VectorSupport& support) {
  std::vector<Function*> functions;
  for (const auto& function : module.functions()) {
    if (function->kind != FunctionKind::kHigh) continue;
    if (!is_flat(*function)) return {};
    functions.push_back(function.get());
  }
  std::vector<Function*> changed;
  for (Function* function : functions) {
    if (Scalarizer(*function, support).run()) changed.push_back(function);
  }
  return changed;
}

Status scalarize_all(Module& module, const Preferences&) {
  scalarize(module);
  return {};
}

}  // namespace heddle::transform
