#include "transform/vectorize/loop_body.h"

#include <algorithm>
#include <tuple>

#include "analysis/facts.h"
#include "ir/module.h"
#include "transform/operations.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

/// Strides and offsets are kept so small that no arithmetic on them overflows.
constexpr unsigned kStrideBits = 24;
constexpr int64_t kMostFields = 4;
constexpr unsigned kLongestFold = 12;
constexpr size_t kMostTableEntries = 512;

}  // namespace

LoopBody::LoopBody(const Function& body_function, const analysis::Loops& loops,
                   const analysis::Loop& body_loop, SideTable<Value, uint32_t>& numbers)
    : function(body_function), loop(body_loop), loops_(loops), numbers_(numbers) {}

const analysis::Induction* LoopBody::induction(Value argument) const {
  const auto found = std::ranges::find(inductions, argument, &analysis::Induction::current);
  return found == inductions.end() ? nullptr : &*found;
}

void LoopBody::add(const BodyValue& value) {
  numbers_[value.value] = static_cast<uint32_t>(values.size());
  values.push_back(value);
}

BodyValue LoopBody::classify_argument(Value argument) {
  const auto found = analysis::find_induction(function, loops_, loop, argument);
  if (!found || function.type(argument) == kI1) {
    const Value next = function[function.terminator(loop.latch)].operands[function[argument].index];
    reductions.push_back({argument, next, kConstant});
    return {.value = argument, .motion = Motion::kVarying, .accumulator = argument};
  }
  inductions.push_back(*found);
  if (found->amount || !fits_signed(found->scale, kStrideBits)) return {argument, Motion::kVarying};
  const OpData* step = function.defined_by(found->next, kAddI);
  return {argument, Motion::kLinear, found->scale,
          step && step->operands[0] == argument && step->has_flag(kNoSignedWrap)};
}

/// For an operation whose operands are uniform or linear.
std::optional<int64_t> LoopBody::stride_of(const OpData& op) const {
  const int64_t left = (*this)[op.operands.front()].stride;
  const int64_t right = (*this)[op.operands.back()].stride;
  const auto constant = function.constant_signed(op.operands.back());
  const auto times = [](int64_t stride, int64_t factor) {
    return fits_signed(factor, kStrideBits) ? std::optional(stride * factor) : std::nullopt;
  };
  switch (op.opcode) {
    case kAddI: return left + right;
    case kSubI: return left - right;
    case kNegI: return -left;
    case kTruncI:
    case kExtSI:
    case kExtUI: return left;
    case kMulI: return constant ? times(left, *constant) : std::nullopt;
    case kShlI:
      if (!constant || *constant < 0 || *constant >= kStrideBits) return {};
      return times(left, int64_t{1} << *constant);
    case kOrI: {
      if (!constant) return {};
      const uint64_t bits = *function.constant_bits(op.operands[1]);
      const bool adds =
          (analysis::local_facts(function, op.operands[0]).possible_ones() & bits) == 0;
      return adds ? std::optional(left) : std::nullopt;
    }
    case kAdvance: {
      const auto bytes = times(right, op.immediates[0]);
      return bytes ? std::optional(left + *bytes) : std::nullopt;
    }
    default: return {};
  }
}

std::optional<Refusal> LoopBody::classify(Op op) {
  const OpData& data = function[op];
  if (data.opcode == kLoad || data.opcode == kStore) return add_access(op);
  if (data.results.size() != 1 || !data.is(kPure)) return Refusal{Obstacle::kOperation, op};
  const Type type = function.type(data.result());
  BodyValue result{data.result()};
  for (const Value operand : data.operands) {
    const BodyValue source = (*this)[operand];
    if (source.accumulator && result.accumulator && source.accumulator != result.accumulator) {
      return Refusal{Obstacle::kCarriedValue, op};
    }
    if (source.accumulator) result.accumulator = source.accumulator;
    result.motion = std::max(result.motion, source.motion);
    result.never_wraps &= source.never_wraps;
    result.is_extended |= source.is_extended;
    result.draws_on_load |= source.draws_on_load;
  }
  if (!is_speculatable(function, op)) result.motion = Motion::kVarying;
  if (result.motion == Motion::kLinear) {
    const auto stride = type == kI1 ? std::nullopt : stride_of(data);
    const bool extends = data.opcode == kExtSI || data.opcode == kExtUI;
    // A stride that the type cannot hold would not be the one that an extension sees.
    if (stride && fits_signed(*stride, std::min(kStrideBits, type.bits()))) {
      result.stride = *stride;
      result.never_wraps = extends || (result.never_wraps && data.has_flag(kNoSignedWrap));
      result.is_extended |= extends;
    } else {
      result.motion = Motion::kVarying;
    }
  }
  add(result);
  return {};
}

std::optional<LookUp> LoopBody::match_look_up(const OpData& load) const {
  const auto [entry, more] = analysis::split_address(function, load.operands[0]);
  const OpData* advance = function.defined_by(entry, kAdvance);
  const int64_t bytes = function.type(load.result()).bytes();
  if (!advance || advance->immediates[0] != bytes || load.flags != 0) return {};
  const auto [table, offset] = analysis::split_address(function, advance->operands[0]);
  const OpData* address = function.defined_by(table, kGlobal);
  const Global* global = address ? function.module().find_global(address->symbol) : nullptr;
  if (!global || global->is_writable || global->bytes.size() > kMostTableEntries * bytes) return {};
  const Value index = advance->operands[1];
  if (offset + more != 0 && !analysis::local_facts(function, index).is_non_negative()) return {};
  return LookUp{table, offset + more, index};
}

std::optional<Refusal> LoopBody::add_access(Op op) {
  const OpData& data = function[op];
  const bool writes = data.opcode == kStore;
  const Type type = accessed_type(function, data);
  const BodyValue pointer = (*this)[data.operands.back()];
  if (pointer.accumulator || (*this)[data.operands.front()].accumulator) {
    return Refusal{Obstacle::kCarriedValue, op};
  }
  const bool is_uniform = pointer.motion == Motion::kUniform;
  if (!is_uniform && !type.is_number()) return Refusal{Obstacle::kOperation, op};
  if (!writes) {
    add({.value = data.result(),
         .motion = is_uniform ? Motion::kUniform : Motion::kVarying,
         .draws_on_load = true});
  }
  if (pointer.motion == Motion::kVarying) {
    if (!writes && match_look_up(data)) return {};
    return Refusal{pointer.draws_on_load ? Obstacle::kIndirect : Obstacle::kStride, op};
  }
  // The checks before the loop may load a pointer, but must not follow it.
  if (is_uniform && pointer.draws_on_load) return Refusal{Obstacle::kIndirect, op};
  const auto [base, offset] = analysis::split_address(function, pointer.value);
  if ((pointer.stride == 0 && (writes || !is_uniform)) || !fits_signed(offset, kStrideBits)) {
    return Refusal{Obstacle::kStride, op};
  }
  const auto position = static_cast<unsigned>(streams.size());
  streams.push_back({{op}, base, offset, pointer.stride, type, writes, position, position});
  return {};
}

/// Stores that skip elements must together leave none out. Loads may take more than they need.
std::optional<Refusal> LoopBody::join_fields() {
  const auto kind = [](const Stream& stream) {
    return std::tuple(stream.base.index, stream.writes, stream.element.key());
  };
  std::ranges::sort(streams, {}, [&](const Stream& stream) {
    return std::tuple(kind(stream), stream.offset, stream.first);
  });
  size_t kept = 0;
  for (size_t next = 0; next < streams.size();) {
    Stream record = streams[next++];
    while (record.bytes() < record.stride && std::ssize(record.members) < kMostFields) {
      if (next < streams.size() && kind(streams[next]) == kind(record) &&
          streams[next].offset == record.offset + record.bytes()) {
        const Stream& field = streams[next++];
        record.members.push_back(field.members[0]);
        record.first = std::min(record.first, field.first);
        record.last = std::max(record.last, field.last);
      } else if (!record.writes) {
        record.members.push_back({});
      } else {
        break;
      }
    }
    needs_last_trip |= !record.members.back();
    if (record.stride != 0 && std::abs(record.stride) != record.bytes()) {
      return Refusal{Obstacle::kStride, record.members[0]};
    }
    streams[kept++] = std::move(record);
  }
  streams.resize(kept);
  std::ranges::sort(streams, {}, &Stream::first);
  return {};
}

/// Whether `value` is the accumulator combined, always in one way, with values that do not depend
/// on it. Lanes can then each fold a share of the trips.
bool LoopBody::is_fold(Value value, Reduction& reduction, unsigned depth) const {
  if (value == reduction.argument) return true;
  if ((*this)[value].accumulator != reduction.argument || depth == 0) return false;
  const OpData& op = function[function[value].op];
  const auto depends = [&](size_t index) { return bool((*this)[op.operands[index]].accumulator); };
  const auto folds = [&](size_t index) {
    return is_fold(op.operands[index], reduction, depth - 1);
  };
  const unsigned bits = function.type(value).bits();
  const unsigned own_bits = function.type(reduction.argument).bits();
  switch (op.opcode) {
    case kSelect: return !depends(0) && folds(1) && folds(2);
    case kExtSI:
    case kExtUI:
    case kTruncI: return bits >= own_bits && folds(0);
    case kMinSI:
    case kMaxSI:
    case kMinUI:
    case kMaxUI:
      if (bits != own_bits) return false;
      break;
    case kSubI:
      if (depends(1)) return false;
      break;
    case kAddI:
    case kMulI:
    case kAndI:
    case kOrI:
    case kXorI: break;
    default: return false;
  }
  const Opcode combiner = op.opcode == kSubI ? kAddI : op.opcode;
  if (reduction.combiner != kConstant && reduction.combiner != combiner) return false;
  reduction.combiner = combiner;
  if (depends(0) == depends(1)) return false;
  // A long sum does not branch, so it need not count against the depth.
  return is_fold(op.operands[depends(0) ? 0 : 1], reduction, depth);
}

std::optional<Refusal> LoopBody::match_reductions() {
  for (Reduction& reduction : reductions) {
    if (is_fold(reduction.next, reduction, kLongestFold) && reduction.combiner != kConstant)
      continue;
    const bool is_float_fold =
        function.type(reduction.argument).is_float() && (*this)[reduction.next].accumulator;
    return Refusal{is_float_fold ? Obstacle::kFloatReduction : Obstacle::kCarriedValue,
                   function[reduction.next].op};
  }
  return {};
}

std::optional<Extension> LoopBody::extension_in(const OpData& op) const {
  if (op.opcode != kExtSI && op.opcode != kExtUI && op.opcode != kAdvance) return {};
  const BodyValue narrow = (*this)[op.operands.back()];
  const bool is_signed = op.opcode != kExtUI;
  if (narrow.stride == 0 || function.type(narrow.value).bits() >= native_bits_) return {};
  if (is_signed && narrow.never_wraps) return {};
  return Extension{narrow.value, is_signed};
}

void LoopBody::find_extensions() {
  const auto mark = [&](Value value) {
    if (defines(value)) values[number(value)].is_in_address = true;
  };
  for (const Stream& stream : streams) mark(stream.base);
  for (size_t i = values.size(); i-- > 0;) {
    const Op op = function[values[i].value].op;
    if (!op || !values[i].is_in_address || values[i].motion != Motion::kLinear) continue;
    for (const Value operand : function[op].operands) mark(operand);
    const auto extension = extension_in(function[op]);
    const auto is_same = [&](Extension other) {
      return other.value == extension->value && other.is_signed == extension->is_signed;
    };
    if (extension && std::ranges::none_of(extensions, is_same)) extensions.push_back(*extension);
  }
}

void LoopBody::find_results() {
  const auto is_outside = [&](Use use) { return !loops_.contains(loop, function[use.user].block); };
  for (const BodyValue& each : values) {
    if (std::ranges::none_of(function[each.value].uses, is_outside)) continue;
    results.push_back(each.value);
    const bool is_total = std::ranges::count(reductions, each.value, &Reduction::next) != 0;
    needs_last_trip |= !is_total && (each.motion == Motion::kVarying || each.draws_on_load);
  }
}

std::optional<Refusal> LoopBody::study(unsigned native_bits) {
  native_bits_ = native_bits;
  for (const Value argument : function[loop.header].arguments) add(classify_argument(argument));
  for (const Op op : function.ops(loop.header)) {
    if (function[op].is_terminator()) break;
    if (const auto refusal = classify(op)) return refusal;
  }
  if (const auto refusal = match_reductions()) return refusal;
  if (const auto refusal = join_fields()) return refusal;
  find_extensions();
  find_results();
  return {};
}

Value TripValues::advanced(const analysis::Induction& induction) {
  if (!trip_) return induction.initial;
  const Function& function = body_.function;
  const Type type = function.type(induction.current);
  Value steps = type == kBuffer ? trip_ : builder_.resize(trip_, type, false);
  if (induction.amount) {
    const Value amount = within_reach(builder_, induction.amount);
    steps = builder_.binary(kMulI, steps, builder_.resize(amount, function.type(steps), true));
  }
  if (type == kBuffer) return builder_.advance(induction.initial, steps, induction.scale);
  return builder_.binary(kAddI, induction.initial,
                         builder_.binary(kMulI, steps, static_cast<uint64_t>(induction.scale)));
}

Value TripValues::operator()(Value value) {
  if (!body_.defines(value)) return value;
  Value& made = made_[body_.number(value)];
  if (made) return made;
  Function& function = builder_.function();
  if (!function[value].op) return made = advanced(*body_.induction(value));
  const OpData& op = function[function[value].op];
  Values operands;
  for (const Value operand : op.operands) operands.push_back((*this)(operand));
  OpData& copy = function[builder_.create(op.opcode, operands, {function.type(value)})];
  copy.predicate = op.predicate;
  copy.flags = op.flags;
  copy.immediates = op.immediates;
  copy.symbol = op.symbol;
  copy.place = op.place;
  return made = copy.result();
}

}  // namespace heddle::transform
