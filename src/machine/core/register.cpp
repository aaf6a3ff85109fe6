#include "machine/core/register.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace heddle::machine {
namespace {

using enum Register;

struct Family {
  Register first;
  std::string_view name;
  unsigned count;
  unsigned bits;
};

constexpr Family kFamilies[] = {
#define HEDDLE_REGISTERS(first, name, count, bits) {first, name, count, bits},
#include "machine/core/registers.inc"
#undef HEDDLE_REGISTERS
};

constexpr auto kFamilyIndexes = [] {
  std::array<uint8_t, kRegisterCount> indexes{};
  for (size_t index = 0; index < std::size(kFamilies); ++index) {
    for (unsigned number = 0; number < kFamilies[index].count; ++number) {
      indexes[static_cast<size_t>(kFamilies[index].first + number)] = static_cast<uint8_t>(index);
    }
  }
  return indexes;
}();

const Family& family(Register reg) { return kFamilies[kFamilyIndexes[static_cast<size_t>(reg)]]; }

struct RegisterList {
  constexpr void add(Register reg) { members[size++] = reg; }

  /// qey0 has the most units.
  std::array<Register, 10> members{};
  uint8_t size = 0;
};

constexpr RegisterList list_parts(Register first, unsigned number) {
  const auto list = [](auto... parts) { return RegisterList{{parts...}, sizeof...(parts)}; };
  const auto two = [&](Register part) { return list(part + 2 * number, part + (2 * number + 1)); };
  const auto each = [&](auto... parts) { return list((parts + number)...); };
  switch (first) {
    case kPair0: return two(kR0);
    case kD0: return each(kM0, kDn0, kDj0, kDc0);
    case kX0: return each(kWl0, kWh0);
    case kY0: return two(kX0);
    case kEx0: return each(kX0, kEl0, kEh0);
    case kEy0: return two(kEx0);
    case kQx0: return each(kX0, kQ0);
    case kQy0: return two(kQx0);
    case kQex0: return each(kEx0, kQ0);
    case kQey0: return two(kQex0);
    case kCml0: return each(kBmll0, kBmlh0);
    case kCmh0: return each(kBmhl0, kBmhh0);
    case kDm0: return each(kCml0, kCmh0);
    case kLf0: return each(kLfl0, kLfh0);
    case kSf: return each(kSfl, kSfh);
    default: return {};
  }
}

struct Makeup {
  RegisterList parts;
  RegisterList units;
};

// Registers are numbered so that parts come before their groups.
constexpr auto kMakeups = [] {
  std::array<Makeup, kRegisterCount> makeups{};
  for (const Family& own : kFamilies) {
    for (unsigned number = 0; number < own.count; ++number) {
      auto& [parts, units] = makeups[static_cast<size_t>(own.first + number)];
      parts = list_parts(own.first, number);
      if (parts.size == 0) units.add(own.first + number);
      for (unsigned part = 0; part < parts.size; ++part) {
        const RegisterList& inner = makeups[static_cast<size_t>(parts.members[part])].units;
        for (unsigned unit = 0; unit < inner.size; ++unit) units.add(inner.members[unit]);
      }
    }
  }
  return makeups;
}();

}  // namespace

Register family_of(Register reg) { return family(reg).first; }

unsigned width_in_bits(Register reg) { return family(reg).bits; }

RegisterFile file_of(Register reg) {
  if (reg >= kLfl0) return RegisterFile::kFifo;
  if (reg >= kBmll0) return RegisterFile::kAccumulator;
  const bool is_exponent = reg >= kEl0 && reg <= kEh0Last;
  return is_exponent || reg >= kQ0 ? RegisterFile::kVector : RegisterFile::kScalar;
}

std::span<const Register> parts_of(Register reg) {
  const RegisterList& parts = kMakeups[static_cast<size_t>(reg)].parts;
  return {parts.members.data(), parts.size};
}

std::span<const Register> units_of(Register reg) {
  const RegisterList& units = kMakeups[static_cast<size_t>(reg)].units;
  return {units.members.data(), units.size};
}

bool overlap(Register first, Register second) {
  const auto units = units_of(first);
  return std::ranges::find_first_of(units, units_of(second)) != units.end();
}

// From the registers CORE_CR1 and CORE_CR2 in aie-rt.
std::optional<uint32_t> reset_value(Register reg) {
  if (reg == kCrScdEnable || reg == kCrMcdEnable) return 1;
  if (reg >= kCrSat && reg < kSrsSign0) return 0;
  if (reg >= kSrsSign0 && reg <= kVaddSign0Last) return number_of(reg);
  return std::nullopt;
}

std::string name_of(Register reg) {
  const Family& own = family(reg);
  const unsigned number = number_of(reg);
  if (own.first == kPair0) return fmt::format("r{}:r{}", 2 * number + 1, 2 * number);
  return own.count == 1 ? std::string(own.name) : fmt::format("{}{}", own.name, number);
}

std::optional<Register> find_register(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const bool is_pair = name.find(':') != std::string_view::npos;
  for (const Family& candidate : kFamilies) {
    if (candidate.count == 1) {
      if (candidate.name == name) return candidate.first;
    } else if (is_pair ? candidate.first == kPair0 : candidate.name == stem) {
      for (unsigned number = 0; number < candidate.count; ++number) {
        if (name_of(candidate.first + number) == name) return candidate.first + number;
      }
    }
  }
  return std::nullopt;
}

}  // namespace heddle::machine
