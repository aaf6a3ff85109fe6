#include "transform/vectorize/dependences.h"

#include <algorithm>

#include "analysis/facts.h"

namespace heddle::transform {
namespace {

using namespace ir;
using enum Opcode;

/// Whether the value stays within its type for `repeats` more trips.
Value emit_no_wrap(Builder& builder, Value start, int64_t stride, bool is_signed, Value repeats) {
  const Type type = builder.function().type(repeats);
  const auto range = analysis::Facts::unknown(builder.function().type(start).bits());
  const Value wide = builder.resize(start, type, is_signed);
  const Value room =
      stride > 0
          ? builder.binary(
                kSubI,
                builder.constant(
                    type, is_signed ? static_cast<uint64_t>(range.signed_max) : range.unsigned_max),
                wide)
          : builder.binary(kSubI, wide, static_cast<uint64_t>(is_signed ? range.signed_min : 0));
  // Rounding the stride up to a power of two errs on the safe side, and saves a division.
  const auto shift = std::bit_width(static_cast<uint64_t>(std::abs(stride)) - 1);
  return builder.compare(Predicate::kUle, repeats,
                         builder.binary(kShrUI, room, static_cast<uint64_t>(shift)));
}

}  // namespace

Dependences::Dependences(const LoopBody& body, const analysis::Loops& loops,
                         const analysis::Aliasing& aliasing, unsigned most_lanes)
    : body_(body), most_lanes_(most_lanes) {
  for (size_t i = 0; i < body.streams.size(); ++i) {
    const Stream& earlier = body.streams[i];
    for (const Stream& later : std::span(body.streams).subspan(i + 1)) {
      if (!earlier.writes && !later.writes) continue;
      if (aliasing.are_separate({earlier.base, 0, earlier.writes}, {later.base, 0, later.writes},
                                &loops, &body.loop)) {
        continue;
      }
      const int64_t distance = earlier.offset - later.offset;
      add({earlier.base, later.base, earlier.last < later.first, distance - later.bytes(),
           distance + earlier.bytes()},
          later.members[0]);
    }
  }
}

void Dependences::add(const Hazard& hazard, Op access) {
  if (hazard.from == hazard.to) {
    const int64_t stride = body_[hazard.from].stride;
    const auto meets = [&](int64_t trips) {
      return hazard.least + stride * trips < 0 && hazard.most + stride * trips > 0;
    };
    for (int64_t trips = hazard.is_ordered ? 1 : 0; trips < most_lanes_; ++trips) {
      if (!meets(trips) && (hazard.is_ordered || !meets(-trips))) continue;
      most_lanes_ = static_cast<unsigned>(trips);
      culprit_ = access;
    }
    return;
  }
  for (Hazard& known : hazards_) {
    if (known.from == hazard.from && known.to == hazard.to &&
        known.is_ordered == hazard.is_ordered) {
      known.least = std::min(known.least, hazard.least);
      known.most = std::max(known.most, hazard.most);
      return;
    }
  }
  hazards_.push_back(hazard);
}

Value Dependences::emit_check(Builder& builder, TripValues& first, const Hazard& hazard,
                              Value repeats, unsigned lanes) const {
  const Type type = builder.function().type(repeats);
  const int64_t from_stride = body_[hazard.from].stride;
  const int64_t to_stride = body_[hazard.to].stride;
  const auto bound = [&](int64_t bytes, int64_t per_trip) {
    return builder.binary(kAddI, builder.binary(kMulI, repeats, static_cast<uint64_t>(per_trip)),
                          static_cast<uint64_t>(bytes));
  };
  Value least;
  Value most;
  if (from_stride == to_stride) {
    // They keep their distance, so only trips that share a vector matter.
    const int64_t furthest = from_stride * (lanes - 1);
    const int64_t nearest = hazard.is_ordered ? from_stride : -furthest;
    least = bound(hazard.least + 1 + std::min(nearest, furthest), 0);
    most = bound(hazard.most + std::max(nearest, furthest), 0);
  } else {
    least = bound(hazard.least + 1,
                  std::min<int64_t>(from_stride, 0) - std::max<int64_t>(to_stride, 0));
    most = bound(hazard.most, std::max<int64_t>(from_stride, 0) - std::min<int64_t>(to_stride, 0));
  }
  const Value from = builder.cast(kAddress, first(hazard.from), type);
  const Value to = builder.cast(kAddress, first(hazard.to), type);
  const Value beyond = builder.binary(kSubI, builder.binary(kSubI, to, from), least);
  return builder.compare(Predicate::kUge, beyond, builder.binary(kSubI, most, least));
}

Value Dependences::emit_checks(Builder& builder, Value trips, unsigned lanes) const {
  TripValues first(body_, builder);
  const Value repeats = builder.binary(kAddI, trips, ~uint64_t{0});
  Value is_safe = builder.constant(kI1, 1);
  for (const Hazard& hazard : hazards_) {
    is_safe = builder.binary(kAndI, emit_check(builder, first, hazard, repeats, lanes), is_safe);
  }
  for (const auto [value, is_signed] : body_.extensions) {
    const Value stays =
        emit_no_wrap(builder, first(value), body_[value].stride, is_signed, repeats);
    is_safe = builder.binary(kAndI, stays, is_safe);
  }
  return is_safe;
}

}  // namespace heddle::transform
