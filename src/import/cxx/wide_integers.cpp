// `__int128`, as a vector of its two halves, the lower first. The arithmetic is in library.inc.
#include "import/cxx/body.h"

namespace heddle::cxx {

using namespace clang;
using ir::Opcode;
using ir::Value;

Value BodyImporter::call_wide(StringRef name, const ir::Values& arguments) {
  return call_function(unit_.find_library_function("wide_" + name.str()), arguments);
}

Value BodyImporter::join_halves(Value low, Value high) {
  return builder_.insert(high, builder_.splat(low, 2), 1);
}

Value BodyImporter::wide_constant(const Expr* expr) {
  const auto value = constant_value(expr);
  if (!value || !value->isInt()) return {};
  const auto half = [&](unsigned first) {
    return builder_.constant(ir::kI64, value->getInt().extractBitsAsZExtValue(64, first));
  };
  const Value low = half(0);
  return join_halves(low, half(64));
}

Value BodyImporter::convert_wide(Value value, QualType from, QualType to) {
  if (is_wide(to)) {
    if (from->isFloatingType())
      return call_wide("from_double", {convert(value, from, ast_.DoubleTy)});
    const Value low = convert(value, from, ast_.LongTy);
    return join_halves(low, is_signed(from) ? builder_.binary(Opcode::kShrSI, low, 63)
                                            : builder_.constant(ir::kI64, 0));
  }
  if (to->isFloatingType()) {
    const bool is_double = value_type(to) == ir::kF64;
    const Value number = call_wide(is_double ? "to_double" : "to_float",
                                   {value, builder_.constant(ir::kI32, is_signed(from))});
    return convert(number, is_double ? ast_.DoubleTy : ast_.FloatTy, to);
  }
  Value low = builder_.extract(value, 0);
  if (to->isBooleanType()) low = builder_.binary(Opcode::kOrI, low, builder_.extract(value, 1));
  return convert(low, ast_.LongTy, to);
}

Value BodyImporter::wide_arithmetic(BinaryOperatorKind kind, Value left, Value right,
                                    QualType type) {
  const auto flag = [&](bool truth) { return builder_.constant(ir::kI32, truth); };
  switch (kind) {
    case BO_And: return builder_.binary(Opcode::kAndI, left, right);
    case BO_Or: return builder_.binary(Opcode::kOrI, left, right);
    case BO_Xor: return builder_.binary(Opcode::kXorI, left, right);
    case BO_Add: return call_wide("add", {left, right});
    case BO_Sub: return call_wide("subtract", {left, right});
    case BO_Mul: return call_wide("multiply", {left, right});
    case BO_Shl: return call_wide("shift_left", {left, builder_.extract(right, 0)});
    case BO_Shr:
      return call_wide("shift_right", {left, builder_.extract(right, 0), flag(is_signed(type))});
    case BO_Div:
    case BO_Rem:
      return call_wide("divide", {left, right, flag(is_signed(type)), flag(kind == BO_Rem)});
    default:
      const Value order = call_wide("compare", {left, right, flag(is_signed(type))});
      return compare(kind, order, flag(false), ast_.IntTy);
  }
}

}  // namespace heddle::cxx
