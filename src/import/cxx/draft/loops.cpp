// Finds the loops of the form `for (i = lower; i < upper; i += step)`, however they were written.
// An `scf.for` counts in a signed 64-bit `index`, so a loop qualifies only if its own counter can
// neither wrap nor exceed that.
#include <string>

#include "import/cxx/draft/draft.h"
#include "ir/module.h"

namespace heddle::cxx {
namespace {

using namespace ir;

struct CountedLoop {
  /// Which of the carried values is the counter.
  size_t counter;
  bool is_signed;
  Value upper;
  /// Only with a constant bound.
  bool includes_upper;
  int64_t step;
};

/// Whether the head only compares a carried value with a bound that could be computed before the
/// loop.
bool only_compares(const Function& function, Block head) {
  const OpData& condition = function[function.terminator(head)];
  const Values& arguments = function[head].arguments;
  const OpData* compare = function.defined_by(condition.operands[0], Opcode::kCmpI);
  if (!compare || Values(condition.operands.from(1)) != arguments) return false;
  if (function[compare->operands[0]].block != head) return false;
  if (function[compare->result()].uses.size() != 1) return false;
  for (const Value argument : arguments) {
    const size_t expected_uses = argument == compare->operands[0] ? 2 : 1;
    if (function[argument].uses.size() != expected_uses) return false;
  }
  for (const Op op : function.ops(head)) {
    if (!function[op].is(kPure | kTerminator)) return false;
  }
  return true;
}

std::optional<CountedLoop> match(const Function& function, const OpData& loop) {
  const Block head = loop.regions[0];
  const Block body = loop.regions[1];
  const OpData& yield = function[function.terminator(body)];
  if (yield.opcode != Opcode::kYield || !only_compares(function, head)) return {};

  const Value condition = function[function.terminator(head)].operands[0];
  const OpData& compare = function[function[condition].op];
  const Predicate predicate = compare.predicate;
  const bool includes_upper = predicate == Predicate::kSle || predicate == Predicate::kUle;
  if (!includes_upper && predicate != Predicate::kSlt && predicate != Predicate::kUlt) return {};

  const size_t counter = function[compare.operands[0]].index;
  const OpData* increment = function.defined_by(yield.operands[counter], Opcode::kAddI);
  if (!increment || increment->operands[0] != function[body].arguments[counter]) return {};
  const int64_t step = function.constant_signed(increment->operands[1]).value_or(0);
  if (step <= 0 || step > INT32_MAX || !function[loop.results[counter]].uses.empty()) return {};

  const Value upper = compare.operands[1];
  const unsigned bits = function.type(upper).bits();
  const bool counts_signed = is_signed(predicate);
  const auto largest =
      static_cast<int64_t>(low_mask(counts_signed || bits == 64 ? bits - 1 : bits));
  const auto bound = [&](Value value) -> std::optional<int64_t> {
    if (counts_signed) return function.constant_signed(value);
    const auto known = function.constant_bits(value);
    return known && *known <= INT64_MAX ? std::optional<int64_t>(*known) : std::nullopt;
  };
  if (!counts_signed && bits == 64 && !(bound(upper) && bound(loop.operands[counter]))) return {};
  const bool stops_in_time = bound(upper) && *bound(upper) <= largest - step;
  const bool cannot_wrap = step == 1 || (counts_signed && increment->has_flag(kNoSignedWrap));
  if (!stops_in_time && (includes_upper || !cannot_wrap)) return {};
  return CountedLoop{counter, counts_signed, upper, includes_upper, step};
}

Value to_index(Builder& builder, Value value, bool is_signed, int64_t addend = 0) {
  const Function& function = builder.function();
  if (const auto bits = function.constant_bits(value)) {
    return builder.constant(kIndex,
                            (is_signed ? *function.constant_signed(value) : *bits) + addend);
  }
  if (!is_signed) value = builder.resize(value, kI64, false);
  return builder.cast(Opcode::kIndexCast, value, kIndex);
}

void raise(Function& function, Op op, const CountedLoop& counted) {
  const OpData& loop = function[op];
  const Block head = loop.regions[0];
  const Block body = loop.regions[1];
  const Op compare = function[function[function.terminator(head)].operands[0]].op;
  for (const Op inner : function.ops(head)) {
    if (inner != compare && inner != function.terminator(head)) function.move_before(inner, op);
  }

  Builder builder(function, op);
  const Value lower = to_index(builder, loop.operands[counted.counter], counted.is_signed);
  const Value upper = to_index(builder, counted.upper, counted.is_signed, counted.includes_upper);
  const Value step = builder.constant(kIndex, counted.step);
  Values initial = loop.operands;
  initial.erase_at(counted.counter);
  const Op raised = builder.for_loop(lower, upper, step, initial);
  function[raised].attributes = loop.attributes;

  const Block new_body = function[raised].regions[0];
  const Values& arguments = function[new_body].arguments;
  const Value counter = function[body].arguments[counted.counter];
  const std::string name(function.module().text(function[counter].name));
  builder.move_to_end(new_body);
  builder.named(arguments[0], name.empty() ? "index" : name + "_index");
  function.replace_uses(counter,
                        builder.cast(Opcode::kIndexCast, arguments[0], function.type(counter)));
  for (size_t from = 0, to = 0; from < loop.results.size(); ++from) {
    if (from == counted.counter) continue;
    function.replace_uses(function[body].arguments[from], arguments[to + 1]);
    function.replace_uses(loop.results[from], function[raised].results[to++]);
  }
  function.erase_operand(function.terminator(body), counted.counter);
  function.move_tail(function[body].first, new_body);
  function.erase(op);
}

}  // namespace

void raise_counted_loops(Function& function) {
  std::vector<Op> loops;
  function.walk([&](Op op) {
    if (function[op].opcode == Opcode::kWhile) loops.push_back(op);
  });
  for (const Op loop : loops) {
    if (const auto counted = match(function, function[loop])) raise(function, loop, *counted);
  }
}

}  // namespace heddle::cxx
