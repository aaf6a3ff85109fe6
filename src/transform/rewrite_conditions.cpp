// Rules for comparisons and selections.
#include "analysis/aliasing.h"
#include "ir/evaluate.h"
#include "transform/rewrite.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

/// A value that is one of two constants.
struct Choice {
  Value condition;
  uint64_t if_true;
  uint64_t if_false;
};

std::optional<Choice> match_choice(const Function& function, Value value) {
  const Type type = function.type(value);
  if (type == kI1) return Choice{value, 1, 0};
  for (const Opcode extension : {kExtUI, kExtSI}) {
    const OpData* cast = function.defined_by(value, extension);
    if (!cast || function.type(cast->operands[0]) != kI1) continue;
    return Choice{cast->operands[0], extension == kExtUI ? 1 : low_mask(type.bits()), 0};
  }
  const OpData* select = function.defined_by(value, kSelect);
  if (!select) return {};
  const auto if_true = function.constant_bits(select->operands[1]);
  const auto if_false = function.constant_bits(select->operands[2]);
  if (!if_true || !if_false) return {};
  return Choice{select->operands[0], *if_true, *if_false};
}

Value negate(Builder& builder, Value condition) {
  return builder.binary(kXorI, condition, uint64_t{1});
}

Value compare_with_constant(Builder& builder, const OpData& op, uint64_t constant) {
  const Function& function = builder.function();
  const Value left = op.operands[0];
  const Type type = function.type(left);
  if (const auto choice = match_choice(function, left)) {
    const bool if_true = compare_integers(op.predicate, type.bits(), choice->if_true, constant);
    const bool if_false = compare_integers(op.predicate, type.bits(), choice->if_false, constant);
    if (if_true == if_false) return builder.constant(kI1, if_true);
    return if_true ? choice->condition : negate(builder, choice->condition);
  }
  if (constant == 0 && (op.predicate == Predicate::kUgt || op.predicate == Predicate::kUle)) {
    const Predicate predicate = op.predicate == Predicate::kUgt ? Predicate::kNe : Predicate::kEq;
    return builder.compare(predicate, left, op.operands[1]);
  }
  const bool is_equality = op.predicate == Predicate::kEq || op.predicate == Predicate::kNe;
  if (!is_equality || function[left].uses.size() != 1) return {};
  if (const auto sum = match(function, left, kAddI)) {
    return builder.compare(op.predicate, sum->value,
                           builder.constant(type, constant - sum->constant));
  }
  for (const Opcode opcode : {kSubI, kXorI}) {
    const OpData* difference = constant == 0 ? function.defined_by(left, opcode) : nullptr;
    if (!difference) continue;
    return builder.compare(op.predicate, difference->operands[0], difference->operands[1]);
  }
  return {};
}

/// Settles `x + a` against `x + b`.
std::optional<bool> compare_offsets(const Function& function, const OpData& op) {
  const bool is_equality = op.predicate == Predicate::kEq || op.predicate == Predicate::kNe;
  const auto split = [&](Value value) {
    const auto sum = match(function, value, kAddI);
    const bool is_exact =
        sum && (is_equality || (is_signed(op.predicate) && (sum->flags & kNoSignedWrap)));
    return is_exact ? *sum : WithConstant{value, 0, 0};
  };
  if (op.operands[0] == op.operands[1]) return compare_integers(op.predicate, 64, 0, 0);
  const auto distance = analysis::address_distance(function, op.operands[1], op.operands[0]);
  if (distance && fits_signed(*distance, 31)) {
    constexpr uint64_t kBase = uint64_t{1} << 32;
    return compare_integers(op.predicate, 64, kBase + *distance, kBase);
  }
  const WithConstant left = split(op.operands[0]);
  const WithConstant right = split(op.operands[1]);
  if (left.value != right.value) return {};
  return compare_integers(op.predicate, function.type(left.value).bits(), left.constant,
                          right.constant);
}

/// `x < 0 ? -x : x`, however it is put.
bool is_magnitude(const Function& function, const OpData& select, size_t plain_side) {
  const Value value = select.operands[plain_side];
  const OpData* negation = function.defined_by(select.operands[3 - plain_side], kNegI);
  const OpData* test = function.defined_by(select.operands[0], kCmpI);
  if (!negation || !test || negation->operands[0] != value || test->operands[0] != value)
    return false;
  const Predicate keeps = plain_side == 1 ? test->predicate : negated(test->predicate);
  return function.constant_bits(test->operands[1]) == 0 &&
         (keeps == Predicate::kSgt || keeps == Predicate::kSge);
}

}  // namespace

Value join_bounds(Builder& builder, const OpData& op) {
  const Function& function = builder.function();
  if (op.opcode != kAndI && op.opcode != kOrI) return {};
  const OpData* tests[2];
  for (size_t i = 0; i < 2; ++i) {
    tests[i] = function.defined_by(op.operands[i], kCmpI);
    if (!tests[i] || function[op.operands[i]].uses.size() != 1) return {};
    if (!function.constant_bits(tests[i]->operands[1]) || tests[i]->predicate < Predicate::kSlt)
      return {};
  }
  const Value value = tests[0]->operands[0];
  const bool as_signed = is_signed(tests[0]->predicate);
  if (tests[1]->operands[0] != value || is_signed(tests[1]->predicate) != as_signed) return {};

  const Type type = function.type(value);
  analysis::Facts inside = analysis::Facts::unknown(type.bits());
  for (const OpData* test : tests) {
    const Predicate predicate = op.opcode == kAndI ? test->predicate : negated(test->predicate);
    const analysis::Facts bound = analysis::local_facts(function, test->operands[1]);
    if (analysis::decide(predicate, inside, bound).has_value()) return {};
    inside = analysis::assuming(inside, predicate, bound);
  }
  const uint64_t low = as_signed ? inside.signed_min : inside.unsigned_min;
  const uint64_t high = as_signed ? inside.signed_max : inside.unsigned_max;
  const Value offset = builder.binary(kAddI, value, -low);
  return builder.compare(op.opcode == kAndI ? Predicate::kUle : Predicate::kUgt, offset,
                         builder.constant(type, high - low));
}

Value simplify_comparison(Builder& builder, Op op) {
  Function& function = builder.function();
  OpData& data = function[op];
  if (const auto answer = compare_offsets(function, data)) return builder.constant(kI1, *answer);
  if (const auto constant = function.constant_bits(data.operands[1])) {
    return compare_with_constant(builder, data, *constant);
  }
  if (!function.constant_bits(data.operands[0])) return {};
  data.predicate = swapped(data.predicate);
  function.set_operands(op, {data.operands[1], data.operands[0]});
  return data.result();
}

Value simplify_selection(Builder& builder, Op op) {
  Function& function = builder.function();
  const OpData& data = function[op];
  const Value condition = data.operands[0];
  const Value if_true = data.operands[1];
  const Value if_false = data.operands[2];
  if (const auto known = function.constant_bits(condition)) return *known ? if_true : if_false;
  if (if_true == if_false) return if_true;
  if (const Value opposite = match_not(function, condition)) {
    return builder.select(opposite, if_false, if_true);
  }
  for (const size_t side : {1, 2}) {
    const OpData* inner = function.defined_by(data.operands[side], kSelect);
    if (!inner || inner->operands[0] != condition) continue;
    function.set_operand(op, side, inner->operands[side]);
    return data.result();
  }
  for (const size_t side : {1, 2}) {
    if (is_magnitude(function, data, side)) return builder.unary(kAbsI, data.operands[side]);
  }

  const Type type = function.type(if_true);
  const auto true_bits = function.constant_bits(if_true);
  const auto false_bits = function.constant_bits(if_false);
  if (true_bits && true_bits == false_bits) return if_true;
  if (type == kI1) {
    if (false_bits == 0) return builder.binary(kAndI, condition, if_true);
    if (true_bits == 1) return builder.binary(kOrI, condition, if_false);
    if (true_bits == 0) return builder.binary(kAndI, negate(builder, condition), if_false);
    if (false_bits == 1) return builder.binary(kOrI, negate(builder, condition), if_true);
  }
  if (type != kI32) return {};
  if (true_bits == 1 && false_bits == 0) return builder.cast(kExtUI, condition, type);
  if (true_bits == 0 && false_bits == 1)
    return builder.cast(kExtUI, negate(builder, condition), type);
  // Counting: `c ? x + 1 : x`.
  const auto sum = match(function, if_true, kAddI);
  if (sum && sum->value == if_false && sum->constant == 1 && function[if_true].uses.size() == 1) {
    return builder.binary(kAddI, if_false, builder.cast(kExtUI, condition, type), sum->flags);
  }
  return {};
}

}  // namespace heddle::transform
