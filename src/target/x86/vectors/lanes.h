// Arithmetic on each lane of a vector, with AVX2. What it lacks for a narrow lane is done in a
// wider one, which for floats rounds to the same result.
#pragma once

#include "ir/evaluate.h"
#include "target/x86/vectors/shuffles.h"

namespace heddle::x86 {

class Lanes {
 public:
  explicit Lanes(Graph& graph) : graph_(graph) {}

  /// `bits` has one number for each lane, or one for all.
  Vector constant(unsigned lanes, unsigned lane_bytes, std::span<const int64_t> bits);
  /// Every lane is the lowest of `node`.
  Vector broadcast(Node node, unsigned lanes, unsigned lane_bytes);
  /// Extends or truncates integers. With `is_signed`, it gives a mask lanes of another size.
  Vector resize(const Vector& from, unsigned lane_bytes, bool is_signed = true);
  Vector select(const Vector& mask, const Vector& if_true, const Vector& if_false);

  /// A unary operation ignores `right`.
  Vector apply(const ir::Arithmetic& operation, const Vector& left, const Vector& right);
  /// Makes each subnormal `f32` zero. Where the sign of a zero cannot matter, this is quicker.
  Vector flush(const Vector& floats, bool keeps_sign);
  /// `vector.ftz`, of operands that are flushed already.
  Vector apply_flushed(ir::Opcode opcode, const Vector& left, const Vector& right);
  /// One instruction for each register.
  Vector each(Form form, const Vector& left, const Vector& right,
              std::optional<uint8_t> immediate = {});

 private:
  Vector each(Form form, const Vector& operand, std::optional<uint8_t> immediate = {});
  Vector like(const Vector& shape, int64_t bits) {
    return constant(shape.lanes, shape.lane_bytes, {&bits, 1});
  }
  std::optional<uint64_t> uniform_value(const Vector& vector) const;
  Vector widen(Form form, const Vector& from, unsigned lane_bytes);
  Vector halve(Form form, const Vector& from, std::optional<uint8_t> immediate = {});

  Vector integers(ir::Opcode opcode, const Vector& left, const Vector& right);
  Vector in_wider_lanes(ir::Opcode opcode, const Vector& left, const Vector& right, unsigned bytes);
  Vector multiply(const Vector& left, const Vector& right);
  Vector shift(ir::Opcode opcode, const Vector& value, const Vector& count);
  Vector extreme(ir::Opcode opcode, const Vector& left, const Vector& right);
  Vector compare(ir::Predicate predicate, const Vector& left, const Vector& right);
  Vector floats(const ir::Arithmetic& operation, const Vector& left, const Vector& right);
  Vector cast(const ir::Arithmetic& operation, const Vector& operand);
  Vector to_single(ir::Type type, const Vector& operand);
  Vector from_single(ir::Type type, const Vector& operand);

  Graph& graph_;
};

}  // namespace heddle::x86
