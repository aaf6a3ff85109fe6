#include "machine/core/register.h"

#include <fmt/core.h>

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

}  // namespace

Register family_of(Register reg) { return family(reg).first; }

unsigned width_in_bits(Register reg) { return family(reg).bits; }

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
