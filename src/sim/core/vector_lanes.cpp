#include <algorithm>
#include <functional>
#include <span>

#include "sim/core/vector_functions.h"

namespace heddle::sim::vectors {
namespace {

using machine::kVectorBytes;

/// Calls `visit(lane, index)` for each lane of an x register. `lane` is only there for its type.
template <typename Lane>
void each_lane(auto visit) {
  for (unsigned index = 0; index < kVectorBytes / sizeof(Lane); ++index) visit(Lane{}, index);
}

void each_lane(const VectorCall& call, auto visit) {
  if (call.immediate == 1) return each_lane<uint8_t>(visit);
  return call.immediate == 2 ? each_lane<uint16_t>(visit) : each_lane<uint32_t>(visit);
}

template <typename Lane>
bool is_unset(const VectorCall& call, unsigned index) {
  return (call.a.garbage<Lane>(index) | call.b.garbage<Lane>(index)) != 0;
}

void combine(VectorCall& call, auto function) {
  each_lane(call, [&]<typename Lane>(Lane, unsigned index) {
    call.result.set<Lane>(index, function(call.a.lane<Lane>(index), call.b.lane<Lane>(index)),
                          is_unset<Lane>(call, index) ? -1 : 0);
  });
}

void compare(VectorCall& call, auto holds) {
  uint64_t mask = 0;
  uint64_t garbage = 0;
  each_lane(call, [&]<typename Lane>(Lane, unsigned index) {
    mask |= uint64_t{holds(call.a.lane<Lane>(index), call.b.lane<Lane>(index))} << index;
    garbage |= uint64_t{is_unset<Lane>(call, index)} << index;
  });
  call.result.set(0, mask, garbage);
}

void compare_integers(VectorCall& call, auto holds) {
  // With the sign bit flipped, signed numbers are in the order of unsigned ones.
  const uint32_t flip = call.control(call.c) == 0 ? 0 : 1U << (8 * call.immediate - 1);
  compare(call, [&](uint32_t a, uint32_t b) { return holds(a ^ flip, b ^ flip); });
}

void compare_bfloats(VectorCall& call, auto holds) {
  constexpr uint32_t kSign = 0x8000;
  constexpr uint32_t kInfinity = 0x7f80;
  const auto rank = [](uint32_t bits) { return bits ^ (bits < kSign ? kSign : 0xffff); };
  compare(call, [&](uint32_t a, uint32_t b) {
    return a % kSign <= kInfinity && b % kSign <= kInfinity && holds(rank(a), rank(b));
  });
}

/// A bit that is set, and equals `deciding`, decides the result whatever the other one is.
void bitwise(VectorCall& call, uint32_t deciding) {
  each_lane<uint32_t>([&](uint32_t, unsigned index) {
    const auto decides = [&](const Vector& operand) {
      return ~(operand.lane<uint32_t>(index) ^ deciding) & ~operand.garbage<uint32_t>(index);
    };
    const uint32_t decided = decides(call.a) | decides(call.b);
    const uint32_t garbage = call.a.garbage<uint32_t>(index) | call.b.garbage<uint32_t>(index);
    call.result.set(index, ~(decided ^ deciding), garbage & ~decided);
  });
}

/// Where lane c starts.
unsigned indexed_byte(VectorCall& call) {
  return call.control(call.c) * call.immediate % kVectorBytes;
}

/// That of the mode c. Null if the call fails.
const machine::ShufflePattern* shuffle_pattern(VectorCall& call) {
  const uint32_t mode = call.control(call.c);
  if (mode < static_cast<uint32_t>(machine::Shuffle::kEnd)) {
    return &pattern_of(static_cast<machine::Shuffle>(mode));
  }
  call.fail("there is no shuffle mode {}", static_cast<int32_t>(mode));
  return nullptr;
}

}  // namespace

void add(VectorCall& call) { combine(call, std::plus()); }
void subtract(VectorCall& call) { combine(call, std::minus()); }
void bitwise_and(VectorCall& call) { bitwise(call, 0); }
void bitwise_or(VectorCall& call) { bitwise(call, UINT32_MAX); }
void less(VectorCall& call) { compare_integers(call, std::less()); }
void at_least(VectorCall& call) { compare_integers(call, std::greater_equal()); }
void less_bfloat(VectorCall& call) { compare_bfloats(call, std::less()); }
void at_least_bfloat(VectorCall& call) { compare_bfloats(call, std::greater_equal()); }

void invert(VectorCall& call) {
  each_lane<uint32_t>([&](uint32_t, unsigned index) {
    call.result.set(index, ~call.a.lane<uint32_t>(index), call.a.garbage<uint32_t>(index));
  });
}

void select(VectorCall& call) {
  each_lane(call, [&]<typename Lane>(Lane, unsigned index) {
    const auto bit = [&](const auto& mask) { return (mask[index / 8] >> index % 8 & 1) != 0; };
    const Vector& chosen = bit(call.c.bytes) ? call.b : call.a;
    call.result.set<Lane>(index, chosen.lane<Lane>(index),
                          bit(call.c.marks) ? -1 : chosen.garbage<Lane>(index));
  });
}

void broadcast(VectorCall& call) {
  call.result.copy(0, call.a, indexed_byte(call), call.immediate);
  for (unsigned filled = call.immediate; filled < kVectorBytes; filled *= 2) {
    call.result.copy(filled, call.result, 0, filled);
  }
}

void extract(VectorCall& call) {
  Vector& result = call.result;
  result.set<uint64_t>(0, 0, 0);
  result.copy(0, call.a, indexed_byte(call), call.immediate);
  if (call.control(call.b) == 0) return;
  const unsigned bits = 8 * call.immediate;
  result.set(0, sign_extend(result.lane<uint64_t>(0), bits),
             sign_extend(result.garbage<uint64_t>(0), bits));
}

void insert(VectorCall& call) {
  call.result.copy(0, call.a, 0, kVectorBytes);
  call.result.copy(indexed_byte(call), call.b, 0, call.immediate);
}

void push_low(VectorCall& call) {
  call.result.copy(0, call.b, 0, call.immediate);
  call.result.copy(call.immediate, call.a, 0, kVectorBytes - call.immediate);
}

void push_high(VectorCall& call) {
  call.result.copy(0, call.a, call.immediate, kVectorBytes - call.immediate);
  call.result.copy(kVectorBytes - call.immediate, call.b, 0, call.immediate);
}

void concatenate(VectorCall& call) {
  call.result.copy(0, call.a, 0, call.a.size);
  call.result.copy(call.a.size, call.b, 0, call.b.size);
}

void shift(VectorCall& call) {
  const uint32_t count = call.control(call.c);
  if (count >= 2 * kVectorBytes) {
    return call.fail("a shift by {} bytes is not simulated", static_cast<int32_t>(count));
  }
  call.a.copy(kVectorBytes, call.b, 0, kVectorBytes);
  for (unsigned word = 0; word < kVectorCells; ++word) {
    call.a.set<uint32_t>(2 * kVectorCells + word, 0, 0);
  }
  call.result.copy(0, call.a, count, kVectorBytes);
}

void shuffle(VectorCall& call) {
  const machine::ShufflePattern* pattern = shuffle_pattern(call);
  if (pattern == nullptr) return;
  call.a.copy(kVectorBytes, call.b, 0, kVectorBytes);
  for (unsigned byte = 0; byte < kVectorBytes; ++byte) {
    call.result.copy(byte, call.a, (*pattern)[byte], 1);
  }
}

void shuffle_exponents(VectorCall& call) {
  const machine::ShufflePattern* pattern = shuffle_pattern(call);
  if (pattern == nullptr) return;
  call.a.copy(call.a.size, call.b, 0, call.b.size);
  for (unsigned block = 0; block < call.result.size; ++block) {
    const auto lanes = std::span(*pattern).subspan(block * kBlockLanes, kBlockLanes);
    const unsigned source = lanes[0] / kBlockLanes;
    call.result.copy(block, call.a, source, 1);
    if (std::ranges::any_of(lanes, [&](unsigned lane) { return lane / kBlockLanes != source; })) {
      call.result.set<uint8_t>(block, 0, UINT8_MAX);
    }
  }
}

}  // namespace heddle::sim::vectors
