// The registers of an AIE2P core.
//
// Registers come in numbered families: r5 is `Register::kR0 + 5`. A register with no number is a
// family of one. Wide registers overlap narrow ones: r1:r0 is r0 and r1; d0 is m0, dn0, dj0, dc0.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace heddle::machine {

enum class Register : uint16_t {
#define HEDDLE_REGISTERS(first, name, count, bits) first, first##Last = first + (count) - 1,
#include "machine/core/registers.inc"
#undef HEDDLE_REGISTERS
  kEnd
};

constexpr unsigned kRegisterCount = static_cast<unsigned>(Register::kEnd);

constexpr Register operator+(Register reg, unsigned offset) {
  return static_cast<Register>(static_cast<unsigned>(reg) + offset);
}

/// The first register of `reg`'s family: kR0 for r5.
Register family_of(Register reg);

/// The number within the family: 5 for r5.
inline unsigned number_of(Register reg) {
  return static_cast<unsigned>(reg) - static_cast<unsigned>(family_of(reg));
}

unsigned width_in_bits(Register reg);

enum class RegisterFile : uint8_t { kScalar, kVector, kAccumulator, kFifo };

/// Exponents and masks lie with the vectors.
RegisterFile file_of(Register reg);

/// The registers that `reg` is made of, one level down and the lowest bits first: wl2 and wh2 for
/// x2, x2 and x3 for y1, cml0 and cmh0 for dm0, x0, el0 and eh0 for ex0. None if it has no parts.
std::span<const Register> parts_of(Register reg);

/// The registers without parts that `reg` covers, in the same order: just `reg` if it has none.
/// Liveness and dependences that are kept for each unit come out right for all that overlap.
std::span<const Register> units_of(Register reg);

/// Whether the two have a unit in common.
bool overlap(Register first, Register second);

/// What a control register holds after reset. All other registers hold garbage.
std::optional<uint32_t> reset_value(Register reg);

/// The vendor's name, in lower case.
std::string name_of(Register reg);
std::optional<Register> find_register(std::string_view name);

}  // namespace heddle::machine
