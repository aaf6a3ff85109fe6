// Bit fields, alignment, and little-endian bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace heddle {

static_assert(std::endian::native == std::endian::little, "heddle needs a little-endian host");

using Bytes = std::vector<uint8_t>;
using ByteSpan = std::span<const uint8_t>;

/// The lowest `bits` bits, for 0 to 64.
constexpr uint64_t low_mask(unsigned bits) {
  return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
}

/// Reads the lowest `bits` bits, 1 to 64, as two's complement.
constexpr int64_t sign_extend(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

constexpr bool fits_signed(int64_t value, unsigned bits) {
  return sign_extend(value, bits) == value;
}

constexpr bool fits_unsigned(uint64_t value, unsigned bits) { return value <= low_mask(bits); }

constexpr uint64_t divide_up(uint64_t value, uint64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr uint64_t align_up(uint64_t value, uint64_t alignment) {
  return divide_up(value, alignment) * alignment;
}

template <typename T>
T load_bytes(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <typename T>
void store_bytes(void* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

template <typename T>
void append_bytes(Bytes& bytes, T value) {
  bytes.resize(bytes.size() + sizeof value);
  store_bytes(bytes.data() + bytes.size() - sizeof value, value);
}

inline ByteSpan bytes_of(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

inline std::string_view text_of(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace heddle
