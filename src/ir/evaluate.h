// The arithmetic of scalar operations. The interpreter and the constant folder both use it, so they
// cannot disagree. A number is its bits, extended with zeros.
#pragma once

#include <optional>

#include "ir/function.h"

namespace heddle::ir {

/// Whether `evaluate` knows the operation: unary and binary arithmetic, comparisons, casts between
/// numbers, and `index.scale`.
bool is_arithmetic(Opcode opcode);

struct Arithmetic {
  Opcode opcode;
  Predicate predicate;
  Type operand_type;
  Type result_type;
};

Arithmetic arithmetic_of(const Function& function, Op op);

/// Gives nothing for a division by zero. `right` is ignored where there is one operand.
std::optional<uint64_t> evaluate(const Arithmetic& operation, uint64_t left, uint64_t right = 0);

bool compare_integers(Predicate predicate, unsigned bits, uint64_t left, uint64_t right);

/// A product of `rows` x `depth` and `depth` x `columns`.
struct MatrixShape {
  unsigned rows;
  unsigned depth;
  unsigned columns;
};

/// The three numbers of lanes allow at most one shape.
std::optional<MatrixShape> matrix_shape(Type left, Type right, Type sums);

/// `addf`, `subf` or `mulf` of f32 as a matrix unit does it: a subnormal operand counts as zero, a
/// result that is exactly zero is +0, and one below the least normal number is a zero of its sign.
uint64_t evaluate_flushed(Opcode opcode, uint64_t left, uint64_t right);

/// Whether a `vector.mma` of these elements multiplies and adds in that way.
constexpr bool is_flushed_product(Type factor, Type sum) { return factor == kBF16 && sum == kF32; }

/// A table of `vector.lookup` is aligned to two runs, and each run is followed by a copy of itself.
constexpr uint64_t kTableRunBytes = 32;
/// Where the entry lies that a plain table has at `offset`.
constexpr uint64_t table_offset(uint64_t offset) {
  return offset + offset / kTableRunBytes * kTableRunBytes;
}

/// Exact.
double to_double(Type type, uint64_t bits);
/// Rounds to nearest, ties to even.
uint64_t from_double(Type type, double value);

/// Reads a literal as the IR writes it. An integer may be given as signed or as unsigned.
std::optional<uint64_t> parse_number(Type type, std::string_view text);
/// The shortest text that `parse_number` reads back to the same bits.
std::string format_number(Type type, uint64_t bits);

}  // namespace heddle::ir
