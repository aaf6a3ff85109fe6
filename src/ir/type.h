// Types are 32-bit values. A number or vector type says everything about itself; a view, flow or
// register type points into its module's tables for the rest.
#pragma once

#include <cstdint>
#include <vector>

namespace heddle::ir {

enum class TypeKind : uint8_t {
  kNone,
  kI1,
  kI8,
  kI16,
  kI32,
  kI64,
  kIndex,   ///< An element count: 64 bits until narrowed.
  kOffset,  ///< A byte count, never negative.
  kF16,
  kBF16,
  kF32,
  kF64,
  kBuffer,  ///< An address in untyped storage. Eight bytes when stored, as on the host.
  kGroup,
  kView,
  kFlow,
  kVector,
  kRegister,  ///< Low IR: a register of some class.
};

class Type {
 public:
  constexpr Type() = default;
  constexpr explicit Type(TypeKind kind, uint32_t detail = 0)
      : word_(detail << 8 | static_cast<uint32_t>(kind)) {}

  constexpr TypeKind kind() const { return static_cast<TypeKind>(word_ & 0xff); }
  /// The index of the shape, or of the register class's name, in the module.
  constexpr uint32_t detail() const { return word_ >> 8; }
  /// Distinct for distinct types of one module.
  constexpr uint32_t key() const { return word_; }

  /// `index` and `offset` count as integers.
  constexpr bool is_integer() const { return between(TypeKind::kI1, TypeKind::kOffset); }
  constexpr bool is_index_or_offset() const { return between(TypeKind::kIndex, TypeKind::kOffset); }
  constexpr bool is_float() const { return between(TypeKind::kF16, TypeKind::kF64); }
  constexpr bool is_number() const { return is_integer() || is_float(); }
  constexpr bool is_vector() const { return kind() == TypeKind::kVector; }
  /// Whether memory can hold it: a buffer, any number but `i1`, or a vector of those.
  constexpr bool is_storable() const { return element().between(TypeKind::kI8, TypeKind::kBuffer); }
  constexpr bool has_shape() const { return between(TypeKind::kView, TypeKind::kFlow); }

  /// Any other type is one lane of itself.
  constexpr Type element() const {
    return is_vector() ? Type(static_cast<TypeKind>(detail() & 0xff)) : *this;
  }
  constexpr unsigned lanes() const { return is_vector() ? detail() >> 8 : 1; }

  /// The width of a number or a buffer; 0 for other types.
  constexpr unsigned bits() const {
    constexpr uint8_t kBits[] = {0, 1, 8, 16, 32, 64, 64, 64, 16, 16, 32, 64, 64};
    return kind() <= TypeKind::kBuffer ? kBits[word_ & 0xff] : 0;
  }
  /// The size in memory, of a vector too.
  constexpr unsigned bytes() const { return lanes() * ((element().bits() + 7) / 8); }

  constexpr explicit operator bool() const { return word_ != 0; }
  constexpr bool operator==(const Type&) const = default;

 private:
  constexpr bool between(TypeKind first, TypeKind last) const {
    return kind() >= first && kind() <= last;
  }

  uint32_t word_ = 0;
};

constexpr Type kI1{TypeKind::kI1};
constexpr Type kI8{TypeKind::kI8};
constexpr Type kI16{TypeKind::kI16};
constexpr Type kI32{TypeKind::kI32};
constexpr Type kI64{TypeKind::kI64};
constexpr Type kIndex{TypeKind::kIndex};
constexpr Type kOffset{TypeKind::kOffset};
constexpr Type kF16{TypeKind::kF16};
constexpr Type kBF16{TypeKind::kBF16};
constexpr Type kF32{TypeKind::kF32};
constexpr Type kF64{TypeKind::kF64};
constexpr Type kBuffer{TypeKind::kBuffer};
constexpr Type kGroup{TypeKind::kGroup};

/// The integer type of that width, or no type.
constexpr Type integer_type(unsigned bits) {
  for (const Type type : {kI1, kI8, kI16, kI32, kI64}) {
    if (type.bits() == bits) return type;
  }
  return {};
}

constexpr size_t kMaxLanes = 4096;

/// No type unless there are 1 to kMaxLanes lanes of a number with a fixed width.
constexpr Type vector_type(Type element, size_t lanes) {
  if (!element.is_number() || element.is_index_or_offset() || lanes - 1 >= kMaxLanes) return {};
  return Type(TypeKind::kVector, lanes << 8 | static_cast<uint32_t>(element.kind()));
}

/// Stands for an extent or an index that an operand gives.
constexpr int64_t kDynamic = INT64_MIN;

/// The elements of a view, or of a flow's record.
struct Shape {
  Type element;
  std::vector<int64_t> extents;
  /// In elements. Empty means row-major.
  std::vector<int64_t> strides;

  bool operator==(const Shape&) const = default;

  size_t rank() const { return extents.size(); }
  size_t dynamic_extents() const;
};

}  // namespace heddle::ir
