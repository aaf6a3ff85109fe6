#include "transform/counted_loops.h"

#include "transform/operations.h"

namespace heddle::transform {

using namespace ir;
using enum Opcode;

namespace {

/// The trips after the first, in the type of the comparison.
Value emit_repeats(Builder& builder, const analysis::TripCount& count) {
  const Function& function = builder.function();
  const Value limit = within_reach(builder, count.limit);
  const uint64_t step = count.distance_per_trip();
  const auto distance_from = [&](Value start) {
    return count.induction.scale > 0 ? builder.binary(kSubI, limit, start)
                                     : builder.binary(kSubI, start, limit);
  };
  // How many of `start`, `start + step` and so on pass the test, less one.
  const auto further_passes = [&](Value start) {
    const Value distance = distance_from(start);
    return builder.binary(kDivUI,
                          builder.binary(kSubI, distance, uint64_t{!count.includes_limit()}), step);
  };
  Value first = count.induction.initial;
  if (count.is_guarded) return further_passes(first);

  if (count.conversion == kAddress && count.predicate == Predicate::kNe) {
    // From one step earlier, which is usually where the pointer starts.
    const Value before = builder.advance(first, count.offset - count.induction.scale);
    const Value distance = distance_from(builder.cast(kAddress, before, function.type(limit)));
    return builder.binary(kSubI, builder.binary(kDivUI, distance, step), uint64_t{1});
  }
  first = function.type(first) == kBuffer
              ? builder.advance(first, count.offset)
              : builder.binary(kAddI, first, static_cast<uint64_t>(count.offset));
  if (count.conversion) first = builder.cast(*count.conversion, first, function.type(limit));
  if (count.predicate == Predicate::kNe) return builder.binary(kDivUI, distance_from(first), step);
  const Value passes = builder.binary(kAddI, further_passes(first), uint64_t{1});
  const Value repeats = builder.compare(count.predicate, first, limit);
  return builder.select(repeats, passes, builder.constant(function.type(limit), 0));
}

}  // namespace

bool trips_fit(const Function& function, const analysis::TripCount& count, Type type) {
  if (count.constant) return fits_unsigned(*count.constant, type.bits());
  return count.walks_memory || count.conversion == kAddress ||
         function.type(count.induction.current).bits() <= type.bits();
}

Value emit_trips(Builder& builder, const analysis::TripCount& count, Type type) {
  if (count.constant) return builder.constant(type, *count.constant);
  return builder.binary(kAddI, builder.resize(emit_repeats(builder, count), type, false),
                        uint64_t{1});
}

CountdownStep emit_countdown(Builder& builder, Value counter) {
  const Value next = builder.binary(kAddI, counter, ~uint64_t{0});
  const Value zero = builder.constant(builder.function().type(counter), 0);
  return {next, builder.compare(Predicate::kNe, next, zero)};
}

}  // namespace heddle::transform
