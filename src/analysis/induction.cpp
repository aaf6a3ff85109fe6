#include "analysis/induction.h"

#include "support/bits.h"

namespace heddle::analysis {

using namespace ir;

Address split_constant(const Function& function, Value value) {
  const Type type = function.type(value);
  if (type == kBuffer) return split_address(function, value);
  uint64_t offset = 0;
  while (const OpData* sum = function.defined_by(value, Opcode::kAddI)) {
    const auto addend = function.constant_bits(sum->operands[1]);
    if (!addend) break;
    offset += *addend;
    value = sum->operands[0];
  }
  return {value, sign_extend(offset, type.bits())};
}

std::optional<Induction> find_induction(const Function& function, const Loops& loops,
                                        const Loop& loop, Value argument) {
  const ValueData& data = function[argument];
  if (!loop.preheader || !loop.latch || data.op || data.block != loop.header) return {};
  if (!data.type.is_integer() && data.type != kBuffer) return {};
  Induction induction{.current = argument,
                      .initial = function[function.terminator(loop.preheader)].operands[data.index],
                      .next = function[function.terminator(loop.latch)].operands[data.index]};

  if (const Address next = split_constant(function, induction.next); next.base == argument) {
    induction.scale = next.offset;
    return induction;
  }
  if (!function[induction.next].op) return {};
  const OpData& step = function[function[induction.next].op];
  switch (step.opcode) {
    case Opcode::kAddI: induction.scale = 1; break;
    case Opcode::kSubI: induction.scale = -1; break;
    case Opcode::kAdvance: induction.scale = step.immediates[0]; break;
    default: return {};
  }
  const bool is_swapped = step.opcode == Opcode::kAddI && step.operands[1] == argument;
  induction.amount = step.operands[is_swapped ? 0 : 1];
  if (step.operands[is_swapped ? 1 : 0] != argument) return {};
  if (!loops.is_invariant(loop, induction.amount)) return {};
  return induction;
}

std::optional<BottomTest> find_bottom_test(const Function& function, const Loop& loop) {
  if (!loop.preheader || !loop.latch || loop.exits.size() != 1) return {};
  const auto [bottom, exit] = loop.exits[0];
  const Op branch = function.terminator(bottom);
  if (function[branch].opcode != Opcode::kCondBranch) return {};
  const bool repeats_if_true = function[branch].successors[1] == exit;
  if (bottom != loop.latch) {
    const BlockData& latch = function[loop.latch];
    if (function[branch].successors[repeats_if_true ? 0 : 1] != loop.latch) return {};
    if (latch.first != latch.last || function[latch.last].opcode != Opcode::kBranch) return {};
    // Every trip must pass the test.
    if (!loop.latch_has_one_source) return {};
  }
  return BottomTest{branch, exit, repeats_if_true};
}

std::optional<Countdown> find_countdown(const Function& function, const Loops& loops,
                                        const Loop& loop) {
  const auto test = find_bottom_test(function, loop);
  if (!test) return {};
  const Value condition = function[test->branch].operands[0];
  const OpData* compare = function.defined_by(condition, Opcode::kCmpI);
  if (!compare || function.constant_bits(compare->operands[1]) != 0) return {};
  if (compare->predicate != (test->repeats_if_true ? Predicate::kNe : Predicate::kEq)) return {};

  const Value next = compare->operands[0];
  const auto counter = find_induction(function, loops, loop, split_constant(function, next).base);
  if (!counter || counter->next != next || counter->amount || counter->scale != -1) return {};
  const bool only_counts = function[counter->current].uses.size() == 1 &&
                           function[next].uses.size() == 2 && function[condition].uses.size() == 1;
  return Countdown{*test, *counter, function[condition].op, only_counts};
}

}  // namespace heddle::analysis
