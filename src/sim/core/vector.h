// What the functions of the vector unit work on: an operand's bytes, apart from its cells.
//
// Real programs fill half a register and compute on all of it. So garbage stops nothing here. It
// spreads to the lanes that depend on it, and is an error only where it would steer an instruction.
#pragma once

#include <fmt/core.h>

#include <array>
#include <string>

#include "sim/core/cells.h"
#include "support/bits.h"

namespace heddle::sim {

/// A register of any width, a scalar included. Only the first `size` bytes mean anything.
struct Vector {
  template <typename Lane>
  Lane lane(unsigned index) const {
    return load_bytes<Lane>(&bytes[index * sizeof(Lane)]);
  }

  /// The bits of that lane that are garbage.
  template <typename Lane>
  Lane garbage(unsigned index) const {
    return load_bytes<Lane>(&marks[index * sizeof(Lane)]);
  }

  template <typename Lane>
  void set(unsigned index, Lane value, Lane garbage_bits) {
    store_bytes(&bytes[index * sizeof(Lane)], value);
    store_bytes(&marks[index * sizeof(Lane)], garbage_bits);
  }

  void copy(unsigned to, const Vector& source, unsigned from, unsigned count) {
    std::memcpy(&bytes[to], &source.bytes[from], count);
    std::memcpy(&marks[to], &source.marks[from], count);
  }

  // Most operands fill a small part, so clearing these would cost more than the instruction.
  std::array<uint8_t, machine::kAccumulatorBytes> bytes;
  std::array<uint8_t, machine::kAccumulatorBytes> marks;
  unsigned size;
  Cell first_cell;
};

/// A vector's lanes as numbers, for the functions that change their width.
struct Lanes {
  static constexpr unsigned kMost = 128;

  /// `bits` is 4, 8, 16, 32 or 64.
  Lanes(const Vector& vector, unsigned bits, bool is_signed);
  explicit Lanes(unsigned lane_count) : count(lane_count) {}

  /// Keeps the low `bits` of each.
  void store(Vector& vector, unsigned bits) const;

  unsigned count;
  std::array<int64_t, kMost> values;
  std::array<bool, kMost> unset;
};

/// One use of a vector function, which fills all `result.size` bytes or fails.
struct VectorCall {
  /// A scalar operand that steers the function. Garbage in it stops the core.
  uint32_t control(const Vector& operand) {
    if (operand.garbage<uint32_t>(0) != 0) unset_control = operand.first_cell;
    return operand.lane<uint32_t>(0);
  }

  template <typename... Args>
  void fail(fmt::format_string<Args...> format, Args... args) {
    fault = fmt::vformat(format, fmt::make_format_args(args...));
  }

  Vector a;
  Vector b;
  Vector c;
  Vector result;
  uint32_t immediate = 0;
  Cell unset_control = kNoCell;
  std::string fault;
};

using VectorFunction = void (*)(VectorCall& call);

}  // namespace heddle::sim
