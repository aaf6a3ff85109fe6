#include "transform/vectorize/widener.h"

#include <algorithm>
#include <numeric>

#include "transform/operations.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

size_t slot_for(unsigned bits) { return std::countr_zero(std::max(bits, 8U) / 8); }

Opcode without_sign(Opcode opcode) {
  switch (opcode) {
    case kDivSI: return kDivUI;
    case kRemSI: return kRemUI;
    case kMinSI: return kMinUI;
    case kMaxSI: return kMaxUI;
    case kShrSI: return kShrUI;
    default: return opcode;
  }
}

/// Lane n of the result is lane `pick(n)` of the sources.
Value pick_lanes(Builder& builder, const Values& sources, size_t count, auto pick) {
  std::vector<int64_t> lanes;
  bool moves = count != builder.function().type(sources[0]).lanes();
  for (unsigned lane = 0; lane < count; ++lane) moves |= lanes.emplace_back(pick(lane)) != lane;
  return moves ? builder.shuffle(sources, lanes) : sources[0];
}

}  // namespace

Widener::Widener(const LoopBody& body, const Widths& widths, Builder& builder, Value trip,
                 unsigned lanes)
    : body_(body),
      function_(body.function),
      widths_(widths),
      builder_(builder),
      trip_(trip),
      lanes_(lanes),
      descends_(std::ranges::all_of(body.streams, [](const Stream& s) { return s.stride <= 0; })),
      first_(body, builder),
      current_(body, builder, trip),
      vectors_(body.values.size()),
      accesses_(body.streams.size()) {}

Type Widener::lanes_of(Value value, unsigned bits) const {
  const Type type = function_.type(value);
  return vector_type(type.is_integer() ? integer_type(bits) : type, lanes_);
}

void Widener::define(Value value, Value vector) {
  vectors_[body_.number(value)][slot_for(function_.type(vector).element().bits())] = vector;
}

/// The low `bits` of the value in each trip.
Value Widener::vector_of(Value value, unsigned bits) {
  const Type type = lanes_of(value, bits);
  if (body_[value].motion == Motion::kUniform) {
    if (const auto constant = function_.constant_bits(value)) {
      return builder_.constant(type, *constant);
    }
    return builder_.splat(builder_.resize(first_(value), type.element(), false), lanes_);
  }
  Vectors& known = vectors_[body_.number(value)];
  Value& wanted = known[slot_for(bits)];
  if (wanted) return wanted;
  const unsigned own = widths_[value].bits;
  return wanted =
             builder_.resize(known[slot_for(own)], type, !widths_.facts(value).fits(own, false));
}

Value Widener::whole_vector_of(Value value) {
  return vector_of(value, function_.type(value).bits());
}

/// A counter, or a value that is linear in the counters.
Value Widener::spread(Value leaf) {
  const Type type = lanes_of(leaf, widths_[leaf].bits);
  const analysis::Induction* induction = body_.induction(leaf);
  const auto stride = static_cast<uint64_t>(induction ? induction->scale : body_[leaf].stride);
  const auto splat = [&](Value scalar) {
    return builder_.splat(builder_.resize(scalar, type.element(), true), lanes_);
  };
  std::vector<int64_t> gains;
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    const uint64_t gain = stride * (descends_ ? lanes_ - 1 - lane : lane);
    gains.push_back(static_cast<int64_t>(gain & low_mask(type.element().bits())));
  }
  Value ramp = vector_constant(builder_, type, gains);
  if (induction && induction->amount) {
    ramp = builder_.binary(kMulI, splat(within_reach(builder_, induction->amount)), ramp);
  }
  return builder_.binary(kAddI, splat(current_(leaf)), ramp);
}

Value Widener::operand_of(const OpData& op, size_t index) {
  const Value value = op.operands[index];
  if (op.opcode == kSelect && index == 0 && body_[value].motion == Motion::kUniform) {
    return first_(value);
  }
  if (widths_.is_clamped(op, index)) {
    const Value raised = builder_.binary(kMaxSI, first_(value), static_cast<uint64_t>(INT16_MIN));
    const Value bound = builder_.binary(kMinSI, raised, uint64_t{INT16_MAX});
    return builder_.splat(builder_.cast(kTruncI, bound, kI16), lanes_);
  }
  const unsigned bits = widths_.operand_bits(op, index);
  const Value vector = vector_of(value, bits);
  if (op.opcode != kMulI) return vector;
  return builder_.resize(vector, lanes_of(value, widths_[op.result()].bits),
                         !widths_.facts(value).fits(bits, false));
}

/// None if it has no vector form.
Value Widener::widen(const OpData& op) {
  if (op.opcode != kSelect && !has_lane_form(op.opcode)) return {};
  const Widths::Width& width = widths_[op.result()];
  const bool is_logic = op.opcode >= kAndI && op.opcode <= kXorI;
  const bool extends = op.opcode == kExtSI || op.opcode == kExtUI;
  if (function_.type(op.operands[0]) == kI1 && !is_logic && !extends && op.opcode != kSelect) {
    return {};
  }
  Values operands;
  for (size_t i = 0; i < op.operands.size(); ++i) operands.push_back(operand_of(op, i));
  const Opcode opcode = width.drops_sign ? without_sign(op.opcode) : op.opcode;
  if (opcode == kSelect) return builder_.select(operands[0], operands[1], operands[2]);
  if (opcode == kCmpI || opcode == kCmpF) {
    return builder_.compare(width.drops_sign ? as_unsigned(op.predicate) : op.predicate,
                            operands[0], operands[1]);
  }
  if (operands.size() == 2) return builder_.binary(opcode, operands[0], operands[1]);
  const Type type = lanes_of(op.result(), width.bits);
  if (extends || opcode == kTruncI) return builder_.resize(operands[0], type, opcode == kExtSI);
  return builder_.cast(opcode, operands[0], type);
}

Value Widener::look_up(const OpData& load) {
  const auto [table, offset, index] = *body_.match_look_up(load);
  const Values operands = {builder_.advance(first_(table), offset),
                           vector_of(index, widths_.fitting_bits(index))};
  const Type type = vector_type(function_.type(load.result()), lanes_);
  return function_[builder_.create(kGather, operands, {type})].result();
}

/// Which record, by rising address, belongs to the lane; and likewise the other way round.
unsigned Widener::element_in(const Stream& stream, unsigned lane) const {
  return (stream.stride < 0) == descends_ ? lane : lanes_ - 1 - lane;
}

Value Widener::address_of(const Stream& stream) {
  const int64_t back = std::min<int64_t>(stream.stride, 0) * (lanes_ - 1);
  return builder_.advance(builder_.advance(first_(stream.base), trip_, stream.stride),
                          stream.offset + back);
}

uint8_t Widener::flags_of(const Stream& stream) const {
  uint8_t flags = 0;
  for (const Op member : stream.members) flags |= member ? function_[member].flags : 0;
  return flags;
}

Op Widener::load(const Stream& stream) {
  const size_t fields = stream.members.size();
  const Value records = builder_.load(vector_type(stream.element, lanes_ * fields),
                                      address_of(stream), flags_of(stream));
  for (size_t field = 0; field < fields; ++field) {
    if (!stream.members[field]) continue;
    define(function_[stream.members[field]].result(),
           pick_lanes(builder_, {records}, lanes_,
                      [&](unsigned lane) { return element_in(stream, lane) * fields + field; }));
  }
  return function_[records].op;
}

Op Widener::store(const Stream& stream) {
  Values sources;
  for (const Op member : stream.members) {
    sources.push_back(whole_vector_of(function_[member].operands[0]));
  }
  const size_t fields = sources.size();
  if (fields > 2) {
    const auto join = [&](Value low, Value high) {
      return pick_lanes(builder_, {low, high}, 2 * lanes_, [](unsigned lane) { return lane; });
    };
    const Value low = join(sources[0], sources[1]);
    sources = {low, join(sources[2], sources.back())};
  }
  const Value records = pick_lanes(builder_, sources, lanes_ * fields, [&](unsigned lane) {
    return lane % fields * lanes_ + element_in(stream, lane / fields);
  });
  return builder_.store(records, address_of(stream), flags_of(stream));
}

Values Widener::emit(const Values& accumulators) {
  const Place place = builder_.place;
  for (size_t i = 0; i < accumulators.size(); ++i) {
    define(body_.reductions[i].argument, accumulators[i]);
  }
  const auto is_needed = [&](Value value) {
    return widths_[value].demanded != 0 && body_[value].motion != Motion::kUniform;
  };
  for (const analysis::Induction& induction : body_.inductions) {
    if (is_needed(induction.current)) define(induction.current, spread(induction.current));
  }
  // A record is loaded with its first field, and stored with its last.
  SmallVector<const Stream*, 32> due;
  for (const Stream& stream : body_.streams) {
    while (due.size() <= stream.last) due.push_back(nullptr);
    if (stream.stride != 0) due[stream.writes ? stream.last : stream.first] = &stream;
  }
  size_t position = 0;
  for (const Op handle : function_.ops(body_.loop.header)) {
    const OpData& op = function_[handle];
    builder_.place = op.place;
    if (op.is(kReads | kWrites) && body_[op.operands.back()].motion != Motion::kVarying) {
      if (const Stream* stream = due[position++]) {
        accesses_[stream - body_.streams.data()] = stream->writes ? store(*stream) : load(*stream);
      }
    } else if (!op.results.empty() && is_needed(op.result())) {
      const Value value = op.result();
      const Value vector = widths_.is_leaf(value) ? spread(value)
                           : op.opcode == kLoad   ? look_up(op)
                                                  : widen(op);
      if (!vector) {
        unsupported_ = handle;
        return {};
      }
      define(value, vector);
    }
  }
  builder_.place = place;
  Values next;
  for (const Reduction& reduction : body_.reductions) {
    next.push_back(whole_vector_of(reduction.next));
  }
  return next;
}

}  // namespace heddle::transform
