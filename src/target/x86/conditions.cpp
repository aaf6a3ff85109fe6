#include "target/x86/conditions.h"

#include <algorithm>
#include <utility>

namespace heddle::x86 {
namespace {

using enum Form;
using ir::Predicate;
using ir::Value;
using High = ir::Opcode;

Condition condition_of(Predicate predicate) {
  using enum Condition;
  // In the order of Predicate, from kEq to kUge.
  constexpr Condition kConditions[] = {kE, kNe, kL, kLe, kG, kGe, kB, kBe, kA, kAe};
  return kConditions[static_cast<size_t>(predicate) - static_cast<size_t>(Predicate::kEq)];
}

/// The float predicate that gives the same answer with the operands exchanged.
Predicate mirrored(Predicate predicate) {
  using enum Predicate;
  constexpr std::pair<Predicate, Predicate> kPairs[] = {
      {kOlt, kOgt}, {kOle, kOge}, {kUlt, kUgt}, {kUle, kUge}};
  for (const auto& [less, greater] : kPairs) {
    if (predicate == less || predicate == greater) return predicate == less ? greater : less;
  }
  return predicate;
}

constexpr int64_t kMostSseCode = 7;

}  // namespace

int64_t float_predicate_code(Predicate predicate) {
  using enum Predicate;
  constexpr Predicate kByCode[] = {kOeq, kOlt, kOle, kUno,  kUne, kUge, kUgt, kOrd,
                                   kUeq, kUlt, kUle, kNone, kOne, kOge, kOgt};
  return std::ranges::find(kByCode, predicate) - std::begin(kByCode);
}

ir::OpData& Conditions::emit(Test test, FlagsUse use, ir::Values inputs) {
  inputs.append(test.inputs);
  return low_.emit({test.opcode, use, test.condition}, inputs, test.source, test.immediate);
}

Conditions::Test Conditions::test(Value truth) {
  const ir::OpData* negation = function_.defined_by(truth, High::kXorI);
  const bool is_negated = negation && operands_.immediate(negation->operands[1]) == 1;
  bool is_only_use = function_[truth].uses.size() == 1;
  if (is_negated) truth = negation->operands[0];
  is_only_use &= function_[truth].uses.size() == 1;

  std::optional<Test> found;
  if (const ir::OpData* integers = function_.defined_by(truth, High::kCmpI)) {
    if (low_.is_in_same_loop(truth) || operands_.immediate(integers->operands[1])) {
      found = compare_integers(*integers, is_only_use);
    }
  } else if (const ir::OpData* floats = function_.defined_by(truth, High::kCmpF)) {
    if (low_.is_in_same_loop(truth)) found = compare_floats(*floats);
  }
  if (!found) found = compare_with_zero(truth, Condition::kNe, /*may_fold=*/false);
  if (is_negated) found->condition = opposite(found->condition);
  return *found;
}

Conditions::Test Conditions::compare_with_zero(Value value, Condition condition, bool may_fold) {
  const unsigned bytes = function_.type(value).bytes();
  const ir::OpData* masked = may_fold ? operands_.foldable(value, High::kAndI) : nullptr;
  const Value left = operands_.use(masked ? masked->operands[0] : value);
  if (const auto mask = masked ? operands_.immediate(masked->operands[1]) : std::nullopt) {
    return {{kTestImmediate, bytes}, {}, left, mask, condition};
  }
  return {
      {kTest, bytes}, {left}, masked ? operands_.use(masked->operands[1]) : left, {}, condition};
}

Conditions::Test Conditions::compare_integers(const ir::OpData& comparison, bool may_load) {
  Value left = comparison.operands[0];
  Value right = comparison.operands[1];
  Predicate predicate = comparison.predicate;
  const ir::Type type = function_.type(left);
  if (type == ir::kI1 && is_signed(predicate)) {
    // True is -1, so the order is that of unsigned numbers, reversed.
    predicate = swapped(as_unsigned(predicate));
  }
  const auto is_load = [&](Value value) { return may_load && operands_.foldable_load(value); };
  if (!operands_.immediate(right) && (operands_.immediate(left) || is_load(left))) {
    std::swap(left, right);
    predicate = swapped(predicate);
  }
  const auto source = [&](Value value) {
    return is_load(value) ? operands_.source(value) : Source(operands_.use(value));
  };
  const Condition condition = condition_of(predicate);
  const std::optional<int64_t> number = operands_.immediate(right);
  // `test` leaves the flags as a comparison with zero would.
  if (number == 0 && !is_load(left)) return compare_with_zero(left, condition, may_load);
  if (number) return {{kCmpImmediate, type.bytes()}, {}, source(left), number, condition};
  return {{kCmp, type.bytes()}, {operands_.use(left)}, source(right), {}, condition};
}

std::optional<Conditions::Test> Conditions::compare_floats(const ir::OpData& comparison) {
  // Unordered operands set the zero, parity and carry flags, so equality would take two tests.
  constexpr std::pair<Predicate, Condition> kConditions[] = {
      {Predicate::kOgt, Condition::kA},  {Predicate::kOge, Condition::kAe},
      {Predicate::kUlt, Condition::kB},  {Predicate::kUle, Condition::kBe},
      {Predicate::kOne, Condition::kNe}, {Predicate::kUeq, Condition::kE},
      {Predicate::kOrd, Condition::kNp}, {Predicate::kUno, Condition::kP}};
  for (const auto& [predicate, condition] : kConditions) {
    if (comparison.predicate != predicate && comparison.predicate != mirrored(predicate)) continue;
    const size_t first = comparison.predicate == predicate ? 0 : 1;
    const Value left = comparison.operands[first];
    return Test{function_.type(left) == ir::kF32 ? kUcomiss : kUcomisd,
                {operands_.use(left)},
                operands_.use(comparison.operands[1 - first]),
                {},
                condition};
  }
  return std::nullopt;
}

/// None if SSE has no such comparison.
Value Conditions::compare_to_mask(const ir::OpData& comparison) {
  const size_t first = float_predicate_code(comparison.predicate) <= kMostSseCode ? 0 : 1;
  const int64_t code =
      float_predicate_code(first == 0 ? comparison.predicate : mirrored(comparison.predicate));
  if (code > kMostSseCode) return {};
  const Value left = operands_.use(comparison.operands[first]);
  const unsigned bytes = function_.type(comparison.operands[0]).bytes();
  return low_.binary(float_form(kCmpss, bytes, false), left,
                     operands_.use(comparison.operands[1 - first]), code);
}

Value Conditions::select_comparison(const ir::OpData& comparison) {
  const std::optional<Test> found = comparison.opcode == High::kCmpI
                                        ? compare_integers(comparison, /*may_load=*/true)
                                        : compare_floats(comparison);
  if (found) return emit(*found, FlagsUse::kSet).result();
  return low_.unary({kAndImmediate, 4}, low_.unary(kMovdOut, compare_to_mask(comparison)), 1);
}

Value Conditions::select_choice(const ir::OpData& choice) {
  const ir::Type type = function_.type(choice.result());
  if (type == ir::kF32 || type == ir::kF64) return choose_float(choice);
  Test found = test(choice.operands[0]);
  Value kept = choice.operands[2];
  Value moved = choice.operands[1];
  // The first is overwritten, which costs a copy unless this is its last use.
  if (function_[kept].uses.size() > function_[moved].uses.size()) {
    std::swap(kept, moved);
    found.condition = opposite(found.condition);
  }
  const FlagsUse use = working_bytes(type) == 8 ? FlagsUse::kMove64 : FlagsUse::kMove32;
  return emit(found, use, {operands_.use(kept), operands_.use(moved)}).result();
}

Value Conditions::choose_float(const ir::OpData& choice) {
  const ir::Type type = function_.type(choice.result());
  const Value if_true = choice.operands[1];
  const Value if_false = choice.operands[2];
  const ir::OpData* comparison = function_.defined_by(choice.operands[0], High::kCmpF);
  Value mask;
  if (comparison && function_.type(comparison->operands[0]).bits() >= type.bits()) {
    // `minss` is `a < b ? a : b` exactly, whatever NaNs and zeros it meets.
    const bool is_in_order = comparison->operands == ir::Values{if_true, if_false};
    const Predicate predicate =
        is_in_order ? comparison->predicate : mirrored(comparison->predicate);
    if ((is_in_order || comparison->operands == ir::Values{if_false, if_true}) &&
        (predicate == Predicate::kOlt || predicate == Predicate::kOgt)) {
      const Form form = predicate == Predicate::kOlt ? kMinss : kMaxss;
      const Value left = operands_.use(if_true);
      return low_.binary(float_form(form, type.bytes(), false), left, operands_.use(if_false));
    }
    mask = compare_to_mask(*comparison);
  }
  if (!mask) mask = low_.unary(kMovqIn, operands_.extended(choice.operands[0], true, 8));
  const Value if_set = operands_.use(if_true);
  return blend(mask, if_set, operands_.use(if_false));
}

Value Conditions::blend(Value mask, Value if_set, Value if_clear) {
  const Value chosen = low_.binary(kAndps, if_set, mask);
  return low_.binary(kOrps, chosen, low_.binary(kAndnps, mask, if_clear));
}

void Conditions::select_branch(const ir::OpData& branch) {
  emit(test(branch.operands[0]), FlagsUse::kJump).successors = branch.successors;
}

}  // namespace heddle::x86
