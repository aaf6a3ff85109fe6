#include "transform/vectorize/idioms.h"

#include "ir/evaluate.h"
#include "transform/operations.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

/// What each pointer has given since memory last changed.
using Loaded = std::vector<std::pair<Value, Value>>;

bool is_extreme(Opcode opcode) { return opcode >= kMinSI && opcode <= kMaxUI; }
bool is_minimum(Opcode opcode) { return opcode == kMinSI || opcode == kMinUI; }
bool is_signed_extreme(Opcode opcode) { return opcode == kMinSI || opcode == kMaxSI; }

Opcode extreme(bool is_least, bool as_signed) {
  if (as_signed) return is_least ? kMinSI : kMaxSI;
  return is_least ? kMinUI : kMaxUI;
}

/// What picks the left operand of a comparison where that holds, and else the right.
Opcode extreme_of(Predicate order) {
  return extreme(compare_integers(order, 8, 0, 1), is_signed(order));
}

/// `opcode` on the sources of two like extensions, or none if they are not such.
Value narrow_extreme(Builder& builder, Opcode opcode, const Values& wide, Type type) {
  const Function& function = builder.function();
  for (const Opcode extension : {kExtUI, kExtSI}) {
    const OpData* left = function.defined_by(wide[0], extension);
    const OpData* right = function.defined_by(wide[1], extension);
    if (!left || !right || type == kI1) continue;
    if (function.type(left->operands[0]) != type || function.type(right->operands[0]) != type)
      break;
    const bool as_signed = extension == kExtSI && is_signed_extreme(opcode);
    return builder.binary(extreme(is_minimum(opcode), as_signed), left->operands[0],
                          right->operands[0]);
  }
  return {};
}

/// What `wide` extends, if that has this type.
Value narrow_source(const Function& function, Value wide, Type type) {
  const OpData* cast = function.defined_by(wide, kExtUI);
  if (!cast) cast = function.defined_by(wide, kExtSI);
  return cast && function.type(cast->operands[0]) == type ? cast->operands[0] : Value{};
}

bool is_same_or_extends(const Function& function, Value wide, Value value) {
  return wide == value || narrow_source(function, wide, function.type(value)) == value;
}

/// Whether `other` is `value` held to a bound on the far side of `limit`: `x < 0 ? 0 : min(x, 9)`.
bool is_other_bound(const Function& function, Opcode opcode, Value other, Value value,
                    Value limit) {
  const bool as_signed = is_signed_extreme(opcode);
  const OpData* inner = function.defined_by(other, extreme(!is_minimum(opcode), as_signed));
  if (!inner || inner->operands[0] != value) return false;
  auto low = function.constant_bits(limit);
  auto high = function.constant_bits(inner->operands[1]);
  if (is_minimum(opcode)) std::swap(low, high);
  return low && high &&
         compare_integers(as_signed ? Predicate::kSle : Predicate::kUle,
                          function.type(value).bits(), *low, *high);
}

Value select_extreme(Builder& builder, const OpData& select) {
  const Function& function = builder.function();
  const OpData* test = function.defined_by(select.operands[0], kCmpI);
  const Type type = function.type(select.result());
  if (!test || test->predicate < Predicate::kSlt || !type.is_integer() || type == kI1) return {};
  const Value left = test->operands[0];
  const Value right = test->operands[1];
  for (const bool is_swapped : {false, true}) {
    const Opcode opcode = extreme_of(is_swapped ? negated(test->predicate) : test->predicate);
    const Value for_left = select.operands[is_swapped ? 2 : 1];
    const Value for_right = select.operands[is_swapped ? 1 : 2];
    if (for_right == right &&
        (for_left == left || is_other_bound(function, opcode, for_left, left, right))) {
      return builder.binary(opcode, for_left, right);
    }
    if (is_same_or_extends(function, left, for_left) &&
        is_same_or_extends(function, right, for_right)) {
      return narrow_extreme(builder, opcode, test->operands, type);
    }
  }
  return {};
}

/// A load through one of two pointers that were both just read, as std::min and std::max leave it.
Value select_loaded(Builder& builder, const OpData& load, const Loaded& known) {
  const Function& function = builder.function();
  const OpData* select = function.defined_by(load.operands[0], kSelect);
  if (!select || load.has_flag(kVolatile)) return {};
  Value loaded[2];
  for (const auto& [pointer, value] : known) {
    if (function.type(value) != function.type(load.result())) continue;
    for (const size_t side : {0, 1}) {
      if (pointer == select->operands[side + 1]) loaded[side] = value;
    }
  }
  if (!loaded[0] || !loaded[1]) return {};
  const Value chosen = builder.select(select->operands[0], loaded[0], loaded[1]);
  const Value simpler = select_extreme(builder, function[function[chosen].op]);
  if (simpler) builder.function().erase(function[chosen].op);
  return simpler ? simpler : chosen;
}

/// `phase += 3` on a byte or a short, which C++ does in `int`, as a step in the counter's own type.
Value narrow_step(Builder& builder, const OpData& sum, Type type, const analysis::Loop& loop) {
  Function& function = builder.function();
  const Value counter = narrow_source(function, sum.operands[0], type);
  if (!counter || function[counter].block != loop.header) return {};
  const Value step = sum.operands[1];
  if (const auto bits = function.constant_bits(step)) {
    return builder.binary(kAddI, counter, sum.opcode == kAddI ? *bits : -*bits);
  }
  if (function.block_of(step) == loop.header) return {};
  Builder before(function, function.terminator(loop.preheader));
  return builder.binary(sum.opcode, counter, before.cast(kTruncI, step, type));
}

/// `any |= test` on a `bool`, which C++ does in `int` and compares with zero.
Value narrow_logic(Builder& builder, const OpData& compare) {
  const Function& function = builder.function();
  const Op wide = function[compare.operands[0]].op;
  if (compare.predicate != Predicate::kNe || function.constant_bits(compare.operands[1]) != 0 ||
      !wide || (function[wide].opcode != kOrI && function[wide].opcode != kAndI)) {
    return {};
  }
  const Value left = narrow_source(function, function[wide].operands[0], kI1);
  const Value right = narrow_source(function, function[wide].operands[1], kI1);
  return left && right ? builder.binary(function[wide].opcode, left, right) : Value{};
}

Value substitute(Builder& builder, const OpData& op, const analysis::Loop& loop,
                 const Loaded& known) {
  const Function& function = builder.function();
  if (op.opcode == kCmpI) return narrow_logic(builder, op);
  if (op.opcode == kSelect) return select_extreme(builder, op);
  if (op.opcode == kLoad) return select_loaded(builder, op, known);
  if (op.opcode != kTruncI) return {};
  const Op wide = function[op.operands[0]].op;
  if (!wide) return {};
  const OpData& source = function[wide];
  const Type type = function.type(op.result());
  if (source.opcode == kAddI || source.opcode == kSubI)
    return narrow_step(builder, source, type, loop);
  return is_extreme(source.opcode) ? narrow_extreme(builder, source.opcode, source.operands, type)
                                   : Value{};
}

}  // namespace

bool recognize_idioms(Function& function, const analysis::Loop& loop) {
  bool changed = false;
  Loaded known;
  for (const Op op : function.ops(loop.header)) {
    const OpData& data = function[op];
    Builder builder(function, op);
    const Value simpler = substitute(builder, data, loop, known);
    if (has_effects(data)) {
      known.clear();
    } else if (data.opcode == kLoad) {
      known.emplace_back(data.operands[0], simpler ? simpler : data.result());
    }
    if (!simpler) continue;
    function.replace_uses(function[op].result(), simpler);
    erase_if_unused(function, op);
    changed = true;
  }
  return changed;
}

}  // namespace heddle::transform
