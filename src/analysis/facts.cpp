#include "analysis/facts.h"

#include <algorithm>

namespace heddle::analysis {

using ir::Predicate;

namespace {

void exchange_ranges(Facts& facts) {
  const uint64_t mask = low_mask(facts.bits);
  const uint64_t low = facts.signed_min & mask;
  const uint64_t high = facts.signed_max & mask;
  // A signed range that crosses zero is two unsigned ones: up to `high`, and from `low`.
  const bool is_one_piece = facts.signed_min >= 0 || facts.signed_max < 0;
  if (is_one_piece || facts.unsigned_min > high) {
    facts.unsigned_min = std::max(facts.unsigned_min, low);
  }
  if (is_one_piece || facts.unsigned_max < low) {
    facts.unsigned_max = std::min(facts.unsigned_max, high);
  }
  const int64_t first = sign_extend(facts.unsigned_min, facts.bits);
  const int64_t last = sign_extend(facts.unsigned_max, facts.bits);
  if (first <= last || facts.signed_min > last)
    facts.signed_min = std::max(facts.signed_min, first);
  if (first <= last || facts.signed_max < first)
    facts.signed_max = std::min(facts.signed_max, last);
}

/// Returns false if no value fits the facts.
bool sharpen(Facts& facts) {
  const uint64_t sign = uint64_t{1} << (facts.bits - 1);
  const uint64_t possible = facts.possible_ones();
  const uint64_t unknown_sign = sign & possible & ~facts.ones;
  const uint64_t multiples = ~low_mask(facts.trailing_zeros());
  facts.unsigned_min = std::max(facts.unsigned_min, facts.ones);
  facts.unsigned_max = std::min(facts.unsigned_max & multiples, possible);
  facts.signed_min = std::max(facts.signed_min, sign_extend(facts.ones | unknown_sign, facts.bits));
  facts.signed_max = std::min<int64_t>(facts.signed_max & multiples,
                                       sign_extend(possible & ~unknown_sign, facts.bits));
  const auto is_empty = [&] {
    return facts.unsigned_min > facts.unsigned_max || facts.signed_min > facts.signed_max;
  };
  if (is_empty()) return false;
  exchange_ranges(facts);

  const uint64_t prefix =
      low_mask(facts.bits) & ~low_mask(std::bit_width(facts.unsigned_min ^ facts.unsigned_max));
  facts.ones |= facts.unsigned_min & prefix;
  facts.zeros |= ~facts.unsigned_min & prefix;
  return !is_empty() && (facts.zeros & facts.ones) == 0;
}

/// Takes `value` off the ends of a range.
template <typename Number>
void exclude(Number value, Number& min, Number& max) {
  if (min == max) return;
  if (min == value) ++min;
  if (max == value) --max;
}

bool always_holds(Predicate predicate, const Facts& left, const Facts& right) {
  switch (predicate) {
    case Predicate::kEq: return left.constant() && left.constant() == right.constant();
    case Predicate::kNe:
      return ((left.ones & right.zeros) | (left.zeros & right.ones)) != 0 ||
             left.unsigned_max < right.unsigned_min || right.unsigned_max < left.unsigned_min ||
             left.signed_max < right.signed_min || right.signed_max < left.signed_min;
    case Predicate::kSlt: return left.signed_max < right.signed_min;
    case Predicate::kSle: return left.signed_max <= right.signed_min;
    case Predicate::kUlt: return left.unsigned_max < right.unsigned_min;
    case Predicate::kUle: return left.unsigned_max <= right.unsigned_min;
    default: return always_holds(ir::swapped(predicate), right, left);
  }
}

}  // namespace

bool Facts::fits(unsigned width, bool is_signed) const {
  if (!is_signed) return fits_unsigned(unsigned_max, width);
  return fits_signed(signed_min, width) && fits_signed(signed_max, width);
}

Facts Facts::sharpened() const {
  Facts facts = *this;
  return sharpen(facts) ? facts : unknown(bits);
}

Facts either(const Facts& left, const Facts& right) {
  return {left.bits,
          left.zeros & right.zeros,
          left.ones & right.ones,
          std::min(left.unsigned_min, right.unsigned_min),
          std::max(left.unsigned_max, right.unsigned_max),
          std::min(left.signed_min, right.signed_min),
          std::max(left.signed_max, right.signed_max)};
}

Facts both(const Facts& left, const Facts& right) {
  Facts facts{left.bits,
              left.zeros | right.zeros,
              left.ones | right.ones,
              std::max(left.unsigned_min, right.unsigned_min),
              std::min(left.unsigned_max, right.unsigned_max),
              std::max(left.signed_min, right.signed_min),
              std::min(left.signed_max, right.signed_max)};
  return sharpen(facts) ? facts : left;
}

Facts assuming(const Facts& left, Predicate predicate, const Facts& right) {
  // Where the relation cannot hold, the code that assumes it never runs.
  if (always_holds(ir::negated(predicate), left, right)) return left;
  Facts bound = Facts::unknown(left.bits);
  switch (predicate) {
    case Predicate::kEq: bound = right; break;
    case Predicate::kSlt: bound.signed_max = right.signed_max - 1; break;
    case Predicate::kSle: bound.signed_max = right.signed_max; break;
    case Predicate::kSgt: bound.signed_min = right.signed_min + 1; break;
    case Predicate::kSge: bound.signed_min = right.signed_min; break;
    case Predicate::kUlt: bound.unsigned_max = right.unsigned_max - 1; break;
    case Predicate::kUle: bound.unsigned_max = right.unsigned_max; break;
    case Predicate::kUgt: bound.unsigned_min = right.unsigned_min + 1; break;
    case Predicate::kUge: bound.unsigned_min = right.unsigned_min; break;
    default:
      if (!right.constant()) return left;
      bound = left;
      exclude(right.unsigned_min, bound.unsigned_min, bound.unsigned_max);
      exclude(sign_extend(right.unsigned_min, left.bits), bound.signed_min, bound.signed_max);
  }
  // Most relations say nothing new.
  if (predicate != Predicate::kEq && bound.unsigned_min <= left.unsigned_min &&
      bound.unsigned_max >= left.unsigned_max && bound.signed_min <= left.signed_min &&
      bound.signed_max >= left.signed_max) {
    return left;
  }
  return both(left, bound);
}

std::optional<bool> decide(Predicate predicate, const Facts& left, const Facts& right) {
  if (always_holds(predicate, left, right)) return true;
  if (always_holds(ir::negated(predicate), left, right)) return false;
  return {};
}

}  // namespace heddle::analysis
