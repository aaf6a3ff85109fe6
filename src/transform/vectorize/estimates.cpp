#include "transform/vectorize/estimates.h"

#include <algorithm>

#include "transform/operations.h"
#include "transform/vectorize/widener.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;
using analysis::Facts;

constexpr unsigned kAddressDepth = 6;
/// What a narrow store costs once `merge-stores` has gathered it into a word.
constexpr unsigned kGatheredStoreCost = 3;

bool is_uniform(const Function& function, Value vector) {
  return function.defined_by(vector, kSplat) || uniform_bits(function, vector);
}

/// How many bits the lanes are seen to fit.
unsigned visible_bits(const Function& function, Value vector) {
  const unsigned all = function.type(vector).element().bits();
  if (const auto bits = uniform_bits(function, vector)) {
    const int64_t value = sign_extend(*bits, all);
    return std::bit_width(static_cast<uint64_t>(value < 0 ? ~value : value)) + (value < 0);
  }
  const OpData* op = function.defined_by(vector, kLanes);
  const bool extends = op && (op->scalar_opcode() == kExtSI || op->scalar_opcode() == kExtUI);
  return extends ? function.type(op->operands[0]).element().bits() : all;
}

/// None for a scalar operation.
std::optional<VectorOperation> describe(const Function& function, const OpData& op) {
  const Type to = function.type(op.opcode == kStore ? op.operands[0] : op.result());
  if (!to.is_vector()) return {};
  VectorOperation operation{.opcode = op.opcode, .from = to, .to = to};
  if (op.opcode == kShuffle) {
    operation.from = function.type(op.operands[0]);
    operation.picks = op.immediates;
  }
  operation.is_constant = op.opcode == kGather;
  if (op.form() != Form::kLanes) return operation;
  operation.opcode = op.scalar_opcode();
  operation.from = function.type(op.operands[0]);
  operation.is_uniform = is_uniform(function, op.operands.back());
  operation.is_constant = uniform_bits(function, op.operands.back()).has_value();
  operation.operand_bits = std::max(visible_bits(function, op.operands.front()),
                                    visible_bits(function, op.operands.back()));
  return operation;
}

}  // namespace

Estimates::Estimates(Function& function, const LoopBody& body, const Widths& widths,
                     const analysis::Ranges& ranges, const Preferences& preferences)
    : function_(function),
      body_(body),
      widths_(widths),
      ranges_(ranges),
      preferences_(preferences),
      unit_(*preferences.vector_unit) {}

/// Counters and addresses are left out, as they mostly vanish.
unsigned Estimates::scalar_trip() const {
  unsigned cost = 0;
  for (const Op op : function_.ops(body_.loop.header)) {
    const OpData& data = function_[op];
    if (data.opcode == kStore) {
      const bool is_narrow = function_.type(data.operands[0]).bits() < kI32.bits();
      cost += is_narrow ? std::min(preferences_.narrow_store_cost, kGatheredStoreCost) : 1;
    }
    if (data.results.empty() || body_[data.result()].motion != Motion::kVarying ||
        widths_[data.result()].demanded == 0) {
      continue;
    }
    if (data.opcode >= kAddF && data.opcode <= kDivF) {
      cost += unit_.scalar_float_cost;
    } else if (data.opcode >= kMinNumF && data.opcode <= kFPTrunc &&
               (data.opcode < kExtSI || data.opcode > kTruncI)) {
      cost += 1 + unit_.scalar_float_cost / 8;
    } else {
      cost += size_of(function_, op);
    }
  }
  return std::max(cost, 1U);
}

Facts Estimates::first_facts(Value value, unsigned depth) const {
  if (!body_.defines(value)) return ranges_.of(value);
  if (const auto* induction = body_.induction(value)) return ranges_.of(induction->initial);
  const OpData& op = function_[function_[value].op];
  const auto is_plain = [&](Value operand) { return analysis::has_facts(function_.type(operand)); };
  if (depth == 0 || !op.is(kPure) || !std::ranges::all_of(op.operands, is_plain)) {
    return Facts::unknown(function_.type(value).bits());
  }
  SmallVector<Facts, 3> operands;
  for (const Value operand : op.operands) operands.push_back(first_facts(operand, depth - 1));
  return analysis::result_facts(function_, function_[value].op, operands);
}

unsigned Estimates::alignment_of(const Stream& stream, unsigned lanes) const {
  const Facts base = first_facts(stream.base, kAddressDepth);
  const uint64_t start = base.ones + stream.offset + (stream.stride < 0 ? stream.bytes() : 0);
  const unsigned zeros =
      std::countr_zero(start | stream.bytes() * std::bit_ceil(lanes) | unit_.register_bytes);
  return 1U << std::min(zeros, base.trailing_known());
}

unsigned Estimates::registers_for(Type type) const {
  if (!type.is_vector() || type.element() == kI1) return 0;
  return static_cast<unsigned>(divide_up(type.bytes(), unit_.register_bytes));
}

/// A store and a load for each register too many.
unsigned Estimates::spill_cost(Block block) const {
  const uint32_t first = function_[block].arguments[0].index;
  std::vector<uint32_t> uses_seen(function_.value_count() - first);
  unsigned live = 0;
  for (const Value argument : function_[block].arguments) {
    live += registers_for(function_.type(argument));
  }
  const auto registers = [&](Value value) {
    return is_uniform(function_, value) ? 0 : registers_for(function_.type(value));
  };
  unsigned most = live;
  for (const Op op : function_.ops(block)) {
    for (const Value operand : function_[op].operands) {
      if (operand.index < first) continue;
      if (++uses_seen[operand.index - first] == function_[operand].uses.size()) {
        live -= registers(operand);
      }
    }
    for (const Value result : function_[op].results) live += registers(result);
    most = std::max(most, live);
  }
  // Constants and the steps within an operation need some too.
  const unsigned free = unit_.registers * 2 / 3;
  return most > free ? 2 * (most - free) : 0;
}

std::variant<unsigned, Refusal> Estimates::price(Block block, std::span<const Op> accesses,
                                                 unsigned lanes) const {
  unsigned total = spill_cost(block);
  for (const Op op : function_.ops(block)) {
    auto operation = describe(function_, function_[op]);
    if (!operation) continue;
    if (const auto found = std::ranges::find(accesses, op); found != accesses.end()) {
      operation->alignment = alignment_of(body_.streams[found - accesses.begin()], lanes);
    }
    const auto cost = unit_.cost(*operation);
    if (!cost) {
      const bool is_wide =
          std::max(operation->from.element().bits(), operation->to.element().bits()) == 64;
      return Refusal{is_wide ? Obstacle::kWideNumbers : Obstacle::kOperation, op};
    }
    // These leave the loop.
    if (operation->opcode != kVectorConstant && operation->opcode != kSplat) total += *cost;
  }
  return total;
}

std::variant<unsigned, Refusal> Estimates::vector_trip(unsigned lanes) const {
  const Block block = function_.add_block();
  const Value trip = function_.add_argument(block, native_type(preferences_));
  Values accumulators;
  for (const Reduction& reduction : body_.reductions) {
    accumulators.push_back(
        function_.add_argument(block, vector_type(function_.type(reduction.argument), lanes)));
  }
  Builder builder(function_);
  builder.move_to_end(block);
  Widener widener(body_, widths_, builder, trip, lanes);
  widener.emit(accumulators);
  const auto cost = widener.unsupported() ? Refusal{Obstacle::kOperation, widener.unsupported()}
                                          : price(block, widener.accesses(), lanes);
  function_.clear_block(block);
  function_.blocks.pop_back();
  return cost;
}

std::optional<unsigned> Estimates::totals(unsigned lanes) const {
  unsigned total = 0;
  for (const Reduction& reduction : body_.reductions) {
    const Type type = vector_type(function_.type(reduction.argument), lanes);
    const auto cost = unit_.cost(
        {.opcode = kReduceLanes, .from = type, .to = type, .combiner = reduction.combiner});
    if (!cost) return {};
    total += *cost;
  }
  return total;
}

}  // namespace heddle::transform
