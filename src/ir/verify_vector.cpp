#include "ir/verify_vector.h"

#include "ir/evaluate.h"
#include "ir/verify_operation.h"

namespace heddle::ir {
namespace {

bool has_valid_lanes(const OpData& op, const Types& operands, Type result) {
  const Opcode scalar = op.scalar_opcode();
  const Form form = info(scalar).form;
  const Type from = operands.front();
  if (!has_lane_form(scalar) || lanes_opcode(scalar) != op.opcode || !from.is_vector())
    return false;
  if (form == Form::kCast && operands.size() != 1) return false;
  if (scalar == Opcode::kBitcast) {
    return from.is_storable() && result.is_storable() && from.bytes() == result.bytes();
  }
  if (from.lanes() != result.lanes()) return false;
  if (form == Form::kCast) return is_valid_cast(scalar, from.element(), result.element());

  const bool on_floats = form >= Form::kFloatUnary;
  const bool is_unary = form == Form::kIntUnary || form == Form::kFloatUnary;
  if (on_floats != from.element().is_float()) return false;
  if (operands != (is_unary ? Types{from} : Types{from, from})) return false;
  if (form != Form::kIntCompare && form != Form::kFloatCompare) return result == from;
  return result.element() == kI1 && is_valid_predicate(op.predicate, on_floats);
}

/// `lists` is how many operands come before the index.
bool has_valid_index(const OpData& op, const Types& operands, size_t lists, Type vector) {
  if (op.immediates.size() != 1 || !vector.is_vector()) return false;
  if (op.immediates[0] == kDynamic)
    return operands.size() == lists + 1 && operands.back().is_integer();
  return operands.size() == lists && static_cast<uint64_t>(op.immediates[0]) < vector.lanes();
}

bool has_valid_shuffle(const OpData& op, const Types& operands, Type result) {
  const Type from = operands.front();
  const auto is_lane = [&](uint64_t lane) { return lane < operands.size() * from.lanes(); };
  return from.is_vector() && operands.size() <= 2 && operands.back() == from &&
         result == vector_type(from.element(), op.immediates.size()) &&
         std::ranges::all_of(op.immediates, is_lane);
}

bool has_valid_product(const Function& function, const OpData& op, const Types& operands) {
  if (operands.size() != 3 || !std::ranges::all_of(operands, &Type::is_vector)) return false;
  const Type factor = operands[0].element();
  const Type sum = operands[2].element();
  const auto shape = matrix_shape(operands[0], operands[1], operands[2]);
  if (!shape || operands[1].element() != factor || factor.is_float() != sum.is_float() ||
      (factor != sum && factor.bits() >= sum.bits())) {
    return false;
  }
  const unsigned rows[] = {shape->rows, shape->depth, shape->rows};
  for (size_t role = 0; role < 3; ++role) {
    const OpData* fragment = function.defined_by(op.operands[role], Opcode::kFragment);
    if (!fragment || fragment->operands.size() != 3) continue;
    if (fragment->immediates[0] != static_cast<int64_t>(role) ||
        function.constant_bits(fragment->operands[1]).value_or(rows[role]) != rows[role]) {
      return false;
    }
  }
  return true;
}

/// If the lanes make no shape: the one that suits the left factor and the sums, and is most square.
std::string fitting_shape(const Types& operands) {
  if (operands.size() != 3 || matrix_shape(operands[0], operands[1], operands[2])) return {};
  const unsigned left = operands[0].lanes();
  const unsigned sums = operands[2].lanes();
  unsigned rows = 1;
  for (unsigned count = 2; count * count <= sums; ++count) {
    if (left % count == 0 && sums % count == 0) rows = count;
  }
  const unsigned depth = left / rows;
  const unsigned columns = sums / rows;
  return fmt::format(
      "; with {}x{} on the left and {}x{} sums, the right would fit with {} lanes, not {}", rows,
      depth, rows, columns, depth * columns, operands[1].lanes());
}

bool has_valid_fragment(const Function& function, const OpData& op, const Types& operands) {
  if (operands.size() != 3 || !operands[1].is_integer() || !operands[2].is_integer()) return false;
  const auto rows = function.constant_bits(op.operands[1]);
  const auto columns = function.constant_bits(op.operands[2]);
  return !rows || !columns || *rows * *columns == operands[0].lanes();
}

}  // namespace

std::string vector_problem(const Function& function, const OpData& op) {
  const Types operands = function.types(op.operands);
  const bool is_constant = op.form() == Form::kVectorConstant;
  if (op.results.size() != 1 || operands.empty() != is_constant) return "is malformed";
  const Type result = function.type(op.result());
  const auto unless = [](bool holds, std::string_view problem) {
    return std::string(holds ? "" : problem);
  };

  if (op.form() == Form::kExtract) {
    return unless(has_valid_index(op, operands, 1, operands[0]) && result == operands[0].element(),
                  "needs a vector, one of its lanes, and its element type");
  }
  if (op.form() == Form::kReduceLanes) {
    return unless(operands[0].is_vector() && operands == Types{operands[0], result} &&
                      result == operands[0].element() && can_combine(op.scalar_opcode(), result),
                  "needs a vector, a start of its element type, and an operation on that type");
  }
  if (!result.is_vector()) return "must give a vector";
  switch (op.form()) {
    case Form::kVectorConstant: {
      const auto fits = [&](int64_t bits) { return fits_unsigned(bits, result.element().bits()); };
      return unless((op.immediates.size() == 1 || op.immediates.size() == result.lanes()) &&
                        std::ranges::all_of(op.immediates, fits),
                    "needs one number, or one for each lane");
    }
    case Form::kSplat:
      return unless(operands == Types{result.element()}, "needs a value of the element type");
    case Form::kLanes:
      return unless(has_valid_lanes(op, operands, result), "cannot work on vectors of these types");
    case Form::kLaneSelect:
      return unless(operands == Types{vector_type(kI1, result.lanes()), result, result},
                    "needs an i1 for each lane, and two vectors of the result's type");
    case Form::kShuffle:
      return unless(has_valid_shuffle(op, operands, result),
                    "needs, for each lane of the result, a lane of its operands");
    case Form::kInsert:
      return unless(has_valid_index(op, operands, 2, result) && operands[0] == result.element() &&
                        operands[1] == result,
                    "needs an element, a vector of that type, and one of its lanes");
    case Form::kFlushed:
      return unless(result.element() == kF32 && operands == Types{result, result} &&
                        op.scalar_opcode() >= Opcode::kAddF && op.scalar_opcode() <= Opcode::kMulF,
                    "needs addf, subf or mulf, and two vectors of f32");
    case Form::kGather:
      if (op.opcode == Opcode::kLookUp && result.element().bits() != 16 &&
          result.element().bits() != 32) {
        return "needs elements of 16 or 32 bits";
      }
      return unless(operands.size() == 2 && operands[0] == kBuffer && operands[1].is_vector() &&
                        operands[1].element().is_integer() && operands[1].is_storable() &&
                        operands[1].lanes() == result.lanes() && result.is_storable(),
                    "needs a buffer, and an integer index for each lane");
    case Form::kFragment:
      return unless(operands[0] == result && has_valid_fragment(function, op, operands),
                    "needs rows and columns whose product is the number of lanes");
    default:
      if (has_valid_product(function, op, operands) && operands[2] == result) return {};
      return "needs MxK and KxN factors of one type, and MxN sums of that or a wider one" +
             fitting_shape(operands);
  }
}

}  // namespace heddle::ir
