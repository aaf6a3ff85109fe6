#include "analysis/trip_count.h"

#include "ir/evaluate.h"

namespace heddle::analysis {

using namespace ir;

namespace {

bool is_less(Predicate predicate) {
  return predicate == Predicate::kSlt || predicate == Predicate::kSle ||
         predicate == Predicate::kUlt || predicate == Predicate::kUle;
}

bool next_has_flag(const Function& function, const Induction& induction, Flag flag) {
  const OpData* sum = function.defined_by(induction.next, Opcode::kAddI);
  return sum && sum->operands[0] == induction.current && sum->has_flag(flag);
}

/// Fills in the left side of the comparison.
bool match_tested(const Function& function, const Loops& loops, const Loop& loop, Value tested,
                  TripCount& count) {
  for (const Opcode conversion : {Opcode::kExtSI, Opcode::kExtUI, Opcode::kAddress}) {
    if (const OpData* cast = function.defined_by(tested, conversion)) {
      count.conversion = conversion;
      tested = cast->operands[0];
      break;
    }
  }
  const Address position = split_constant(function, tested);
  const auto induction = find_induction(function, loops, loop, position.base);
  if (!induction || induction->amount || induction->scale == 0) return false;
  count.induction = *induction;
  count.offset = position.offset;
  if (!count.conversion || count.conversion == Opcode::kAddress) return true;
  const Flag flag = count.conversion == Opcode::kExtSI ? kNoSignedWrap : kNoUnsignedWrap;
  return (tested == induction->current || tested == induction->next) &&
         next_has_flag(function, *induction, flag) &&
         (flag == kNoSignedWrap || induction->scale > 0);
}

bool walks_memory(const Function& function, const Loops& loops, const Loop& loop, Block block) {
  for (const Op op : function.ops(block)) {
    for (const Access& access : accesses_of(function, op)) {
      if (access.bytes == 0) continue;
      const Value base = split_address(function, access.pointer).base;
      const auto pointer = find_induction(function, loops, loop, base);
      if (pointer && !pointer->amount && pointer->scale != 0) return true;
    }
  }
  return false;
}

/// How far the limit is sure to be from the end of its type, in the direction of travel.
uint64_t headroom(const TripCount& count, const Facts& limit) {
  const Facts type = Facts::unknown(limit.bits);
  const bool rises = count.induction.scale > 0;
  if (!is_signed(count.predicate)) {
    return rises ? type.unsigned_max - limit.unsigned_max : limit.unsigned_min;
  }
  return rises ? static_cast<uint64_t>(type.signed_max) - limit.signed_max
               : static_cast<uint64_t>(limit.signed_min) - type.signed_min;
}

bool stops_before_wrapping(const Function& function, const TripCount& count, const Facts& initial,
                           const Facts& limit) {
  const uint64_t step = count.distance_per_trip();
  // With such a step, a counter that misses the limit once misses it for ever.
  const bool cannot_miss =
      std::has_single_bit(step) && (count.walks_memory || count.conversion == Opcode::kAddress);
  if (count.predicate == Predicate::kNe) {
    if (step == 1 || cannot_miss || count.conversion == Opcode::kAddress) return true;
    const unsigned shared_zeros = std::min(initial.trailing_zeros(), limit.trailing_zeros());
    return std::has_single_bit(step) && count.offset % static_cast<int64_t>(step) == 0 &&
           shared_zeros >= static_cast<unsigned>(std::countr_zero(step));
  }
  if (is_less(count.predicate) != (count.induction.scale > 0)) return false;
  if (cannot_miss || count.conversion == Opcode::kAddress) return true;
  if (headroom(count, limit) >= step - (count.includes_limit() ? 0 : 1)) return true;
  if (count.conversion || (count.offset != 0 && count.offset != count.induction.scale))
    return false;
  if (is_signed(count.predicate)) return next_has_flag(function, count.induction, kNoSignedWrap);
  return count.induction.scale > 0 && next_has_flag(function, count.induction, kNoUnsignedWrap);
}

/// The first value tested and the limit. Addresses are measured from the middle of their range.
std::optional<std::pair<uint64_t, uint64_t>> constant_ends(const Function& function,
                                                           const TripCount& count) {
  const uint64_t mask = low_mask(function.type(count.limit).bits());
  if (count.conversion == Opcode::kAddress) {
    const OpData* limit = function.defined_by(count.limit, Opcode::kAddress);
    if (!limit) return {};
    const Address start = split_address(function, count.induction.initial);
    const Address end = split_address(function, limit->operands[0]);
    if (start.base != end.base) return {};
    const uint64_t middle = mask / 4;
    return std::pair((middle + start.offset + count.offset) & mask, (middle + end.offset) & mask);
  }
  const auto initial = function.constant_bits(count.induction.initial);
  const auto limit = function.constant_bits(count.limit);
  if (!initial || !limit) return {};
  const unsigned bits = function.type(count.induction.current).bits();
  const uint64_t first = (*initial + count.offset) & low_mask(bits);
  return std::pair(count.conversion == Opcode::kExtSI ? sign_extend(first, bits) & mask : first,
                   *limit);
}

std::optional<uint64_t> constant_trips(const Function& function, const TripCount& count) {
  const auto ends = constant_ends(function, count);
  if (!ends) return {};
  const auto [first, limit] = *ends;
  const unsigned bits = function.type(count.limit).bits();
  if (!compare_integers(count.predicate, bits, first, limit)) return 1;

  const uint64_t distance =
      (count.induction.scale > 0 ? limit - first : first - limit) & low_mask(bits);
  const uint64_t repeats =
      (distance - (count.includes_limit() ? 0 : 1)) / count.distance_per_trip();
  if (repeats >= low_mask(63)) return {};
  return repeats + 2;
}

}  // namespace

uint64_t TripCount::distance_per_trip() const {
  const uint64_t step = induction.scale;
  return induction.scale > 0 ? step : -step;
}

bool TripCount::includes_limit() const { return compare_integers(predicate, 64, 0, 0); }

Ranges ranges_of_bounds(const Function& function, const Dominance& dominance, const Loops& loops) {
  SmallVector<Value, 32> bounds;
  for (const Loop& loop : loops.all()) {
    const auto test = find_bottom_test(function, loop);
    if (!test) continue;
    const OpData* compare = function.defined_by(function[test->branch].operands[0], Opcode::kCmpI);
    if (!compare) continue;
    bounds.append(function[function.terminator(loop.preheader)].operands);
    for (const Value side : compare->operands) {
      if (loops.is_invariant(loop, side)) bounds.push_back(side);
    }
  }
  return {function, dominance, bounds};
}

std::optional<TripCount> find_trip_count(const Function& function, const Loops& loops,
                                         const Loop& loop, const Ranges& ranges) {
  const auto test = find_bottom_test(function, loop);
  if (!test) return {};
  const OpData* compare = function.defined_by(function[test->branch].operands[0], Opcode::kCmpI);
  if (!compare || function.type(compare->operands[0]) == kI1) return {};

  TripCount count{.test = *test};
  const bool is_swapped = loops.is_invariant(loop, compare->operands[0]);
  count.limit = compare->operands[is_swapped ? 0 : 1];
  count.predicate = is_swapped ? swapped(compare->predicate) : compare->predicate;
  if (!test->repeats_if_true) count.predicate = negated(count.predicate);
  if (count.predicate == Predicate::kEq || !loops.is_invariant(loop, count.limit)) return {};
  if (!function.type(count.limit).is_integer()) return {};
  if (!match_tested(function, loops, loop, compare->operands[is_swapped ? 1 : 0], count)) return {};

  count.walks_memory = walks_memory(function, loops, loop, loop.header) ||
                       walks_memory(function, loops, loop, function[test->branch].block);
  const Value initial = count.induction.initial;
  if (!stops_before_wrapping(function, count, ranges.at(initial, loop.preheader),
                             ranges.at(count.limit, loop.preheader))) {
    return {};
  }
  count.is_guarded = !count.conversion && count.offset == count.induction.scale &&
                     ranges.decide(count.predicate, initial, count.limit, loop.preheader) == true;
  count.constant = constant_trips(function, count);
  return count;
}

}  // namespace heddle::analysis
