#include "target/llvm/spelling.h"

#include <fmt/core.h>

#include <algorithm>

namespace heddle::llvm_ir {
namespace {

using namespace ir;

std::string quoted(ByteSpan bytes) {
  std::string text = "\"";
  for (const uint8_t byte : bytes) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    text += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:02X}", byte);
  }
  return text + '"';
}

std::string spell(Type type, bool keeps_halves) {
  if (type.is_vector()) {
    return fmt::format("<{} x {}>", type.lanes(), spell(type.element(), keeps_halves));
  }
  if (type == kBuffer) return "ptr";
  if (type == kF32) return "float";
  if (type == kF64) return "double";
  if (type.is_float() && keeps_halves) return type == kF16 ? "half" : "bfloat";
  return fmt::format("i{}", type.bits());
}

}  // namespace

Type carrier_of(Type type) {
  if (type.element() != kF16 && type.element() != kBF16) return type;
  return type.is_vector() ? vector_type(kI16, type.lanes()) : kI16;
}

std::string type_name(Type type) { return spell(type, false); }

std::string passed_type_name(Type type) { return spell(type, true); }

std::string type_suffix(Type type) {
  const Type element = carrier_of(type).element();
  return fmt::format("{}{}{}", type.is_vector() ? fmt::format("v{}", type.lanes()) : "",
                     element.is_float() ? 'f' : 'i', element.bits());
}

std::string symbol_name(std::string_view name) {
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const bool is_plain = !name.empty() && (is_letter(name[0]) || name[0] == '_') &&
                        std::ranges::all_of(name, [&](char c) {
                          return is_letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '.';
                        });
  return '@' + (is_plain ? std::string(name) : quoted(bytes_of(name)));
}

std::string scalar_literal(Type type, uint64_t bits) {
  if (type == kI1) return (bits & 1) != 0 ? "true" : "false";
  if (type == kBuffer) return bits == 0 ? "null" : fmt::format("inttoptr (i64 {} to ptr)", bits);
  if (type == kF64) return fmt::format("0x{:016X}", bits);
  if (type != kF32) return std::to_string(sign_extend(bits, type.bits()));

  // A float is written as the double of the same value. A conversion would quiet a NaN.
  const auto narrow = static_cast<uint32_t>(bits);
  constexpr uint32_t kExponent = 0x7f800000;
  if ((narrow & kExponent) != kExponent) {
    return scalar_literal(kF64, std::bit_cast<uint64_t>(double{std::bit_cast<float>(narrow)}));
  }
  const uint64_t sign_and_exponent = uint64_t{narrow >> 31 << 11 | 0x7ff} << 52;
  return scalar_literal(kF64, sign_and_exponent | (narrow & low_mask(23)) << 29);
}

std::string vector_literal(Type type, std::span<const int64_t> lanes) {
  if (std::ranges::all_of(lanes, [](int64_t lane) { return lane == 0; })) return "zeroinitializer";
  const std::string element = type_name(type.element());
  std::string text;
  for (size_t lane = 0; lane < type.lanes(); ++lane) {
    text += fmt::format("{}{} {}", lane == 0 ? "<" : ", ", element,
                        scalar_literal(type.element(), lanes[lane % lanes.size()]));
  }
  return text + '>';
}

std::string bytes_literal(ByteSpan bytes) {
  const bool is_zero = std::ranges::all_of(bytes, [](uint8_t byte) { return byte == 0; });
  return is_zero ? "zeroinitializer" : 'c' + quoted(bytes);
}

}  // namespace heddle::llvm_ir
