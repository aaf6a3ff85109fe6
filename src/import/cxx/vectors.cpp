// Expressions on Clang's vector types, `vector_size` and `ext_vector_type` alike. Arithmetic is in
// scalars.cpp, since the builder works lane by lane; here is all that differs.
#include "import/cxx/body.h"
#include "ir/evaluate.h"

namespace heddle::cxx {
namespace {

using namespace clang;
using ir::Opcode;
using ir::Predicate;
using ir::Value;

struct LaneBuiltin {
  StringRef name;
  Opcode on_signed;
  Opcode on_unsigned;
  Opcode on_floats;
};

/// Each follows `elementwise_` or `reduce_`. Clang has checked that the type suits it.
constexpr LaneBuiltin kLaneBuiltins[] = {
    {"add", Opcode::kAddI, Opcode::kAddI, Opcode::kAddF},
    {"mul", Opcode::kMulI, Opcode::kMulI, Opcode::kMulF},
    {"and", Opcode::kAndI, Opcode::kAndI, {}},
    {"or", Opcode::kOrI, Opcode::kOrI, {}},
    {"xor", Opcode::kXorI, Opcode::kXorI, {}},
    {"min", Opcode::kMinSI, Opcode::kMinUI, Opcode::kMinNumF},
    {"max", Opcode::kMaxSI, Opcode::kMaxUI, Opcode::kMaxNumF},
    {"abs", Opcode::kAbsI, Opcode::kAbsI, Opcode::kAbsF},
    {"popcount", Opcode::kCtpopI, Opcode::kCtpopI, {}},
    {"sqrt", {}, {}, Opcode::kSqrtF},
    {"exp", {}, {}, Opcode::kExpF},
};

Value reduce(ir::Builder& builder, Opcode opcode, Value vector) {
  const ir::Type type = builder.function().type(vector).element();
  Value start;
  switch (opcode) {
    case Opcode::kAddI:
    case Opcode::kXorI: start = builder.constant(type, 0); break;
    case Opcode::kMulI: start = builder.constant(type, 1); break;
    case Opcode::kAddF: start = builder.constant(type, ir::from_double(type, -0.0)); break;
    case Opcode::kMulF: start = builder.constant(type, ir::from_double(type, 1)); break;
    default: start = builder.extract(vector, 0);  // Taking it in twice changes nothing.
  }
  return builder.reduce(opcode, vector, start);
}

/// Limits the right operand to what the left has room for, so that no wider type is needed.
Value saturating(ir::Builder& builder, Opcode opcode, Value left, Value right, bool is_signed) {
  const ir::Type type = builder.function().type(left);
  const bool adds = opcode == Opcode::kAddI;
  if (!is_signed) {
    const Value room = adds ? builder.binary(Opcode::kXorI, left, ~uint64_t{0}) : left;
    return builder.binary(opcode, left, builder.binary(Opcode::kMinUI, right, room));
  }
  const uint64_t most = low_mask(type.element().bits() - 1);
  const auto bound = [&](Opcode side, uint64_t limit) {
    const Value part = builder.binary(side, left, adds ? uint64_t{0} : ~uint64_t{0});
    const Value end = builder.constant(type, limit);
    return builder.binary(Opcode::kSubI, adds ? end : part, adds ? part : end);
  };
  const Value upper = bound(Opcode::kMaxSI, most);
  const Value lower = bound(Opcode::kMinSI, ~most);
  right = builder.binary(Opcode::kMaxSI, right, adds ? lower : upper);
  return builder.binary(opcode, left, builder.binary(Opcode::kMinSI, right, adds ? upper : lower));
}

}  // namespace

Value BodyImporter::vector_constant(const Expr* expr) {
  const auto value = constant_value(expr);
  if (!value || !value->isVector()) return {};
  const Value constant = builder_.constant(value_type(expr->getType()), 0);
  auto& lanes = function_[function_[constant].op].immediates;
  lanes.clear();
  for (unsigned i = 0; i < value->getVectorLength(); ++i) {
    lanes.push_back(static_cast<int64_t>(number_bits(value->getVectorElt(i)).value_or(0)));
  }
  if (llvm::all_equal(lanes)) lanes = {lanes[0]};
  return constant;
}

Value BodyImporter::vector_expression(const Expr* expr) {
  if (const auto* node = dyn_cast<ConvertVectorExpr>(expr)) {
    const Expr* source = node->getSrcExpr();
    return convert_number(scalar(source), source->getType(), expr->getType());
  }
  if (const auto* node = dyn_cast<ShuffleVectorExpr>(expr)) return shuffle(node);
  if (const auto* node = dyn_cast<ExtVectorElementExpr>(expr)) return swizzle(node);
  if (const auto* node = dyn_cast<ArraySubscriptExpr>(expr)) {
    if (!node->getBase()->getType()->isVectorType() || expr->isGLValue()) return {};
    return load(subscript(node));
  }
  if (!expr->getType()->isVectorType()) return {};
  if (const auto* node = dyn_cast<InitListExpr>(expr)) return vector_list(node);
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expr)) {
    if (!node->getCond()->getType()->isVectorType()) return {};
    if (!isa<ConditionalOperator>(node)) refuse("'?:' on vectors needs its middle operand");
    // As in OpenCL, an `ext_vector_type` chooses by its sign.
    const Value test = scalar(node->getCond());
    const Value mask = builder_.compare(
        node->getCond()->getType()->isExtVectorType() ? Predicate::kSlt : Predicate::kNe, test,
        zero_value(builder_, function_.type(test)));
    const Value if_true = scalar(node->getTrueExpr());
    return builder_.select(mask, if_true, scalar(node->getFalseExpr()));
  }
  const auto* operation = dyn_cast<BinaryOperator>(expr);
  if (operation && operation->isLogicalOp()) {
    const Value left = lane_test(BO_NE, operation->getLHS());
    const Opcode opcode = operation->getOpcode() == BO_LAnd ? Opcode::kAndI : Opcode::kOrI;
    const Value mask = builder_.binary(opcode, left, lane_test(BO_NE, operation->getRHS()));
    return builder_.resize(mask, value_type(expr->getType()), true);
  }
  if (const auto* node = dyn_cast<UnaryOperator>(expr); node && node->getOpcode() == UO_LNot) {
    return builder_.resize(lane_test(BO_EQ, node->getSubExpr()), value_type(expr->getType()), true);
  }
  return {};
}

Value BodyImporter::lane_test(BinaryOperatorKind kind, const Expr* expr) {
  const Value value = scalar(expr);
  return compare(kind, value, zero_value(builder_, function_.type(value)), expr->getType());
}

Value BodyImporter::vector_list(const InitListExpr* list) {
  if (const Value constant = vector_constant(list)) return constant;
  const ir::Type type = value_type(list->getType());
  Value vector = zero_value(builder_, type);
  int64_t next = 0;
  for (const Expr* init : list->inits()) {
    const Value part = scalar(init);
    const ir::Type part_type = function_.type(part);
    if (part_type == type) return part;
    for (int64_t i = 0; i < part_type.lanes() && next < type.lanes(); ++i) {
      vector =
          builder_.insert(part_type.is_vector() ? builder_.extract(part, i) : part, vector, next++);
    }
  }
  return vector;
}

Value BodyImporter::shuffle(const ShuffleVectorExpr* expr) {
  if (expr->getNumSubExprs() == 2) refuse("the lanes of a shuffle must be constants");
  value_type(expr->getType());  // Refuses too many lanes.
  const Value first = scalar(expr->getExpr(0));
  ir::Values sources{first, scalar(expr->getExpr(1))};
  std::vector<int64_t> lanes;
  for (unsigned i = 2; i < expr->getNumSubExprs(); ++i) {
    // -1 leaves the choice to us.
    lanes.push_back(
        std::max<int64_t>(expr->getExpr(i)->EvaluateKnownConstInt(ast_).getExtValue(), 0));
  }
  if (*llvm::max_element(lanes) < function_.type(first).lanes()) sources.pop_back();
  return builder_.shuffle(sources, lanes);
}

Value BodyImporter::swizzle(const ExtVectorElementExpr* expr) {
  const Value vector = expr->isArrow() ? load(pointee(expr->getBase())) : scalar(expr->getBase());
  llvm::SmallVector<uint32_t> named;
  expr->getEncodedElementAccess(named);
  std::vector<int64_t> lanes;
  // The upper half of three lanes includes the padding.
  for (const uint32_t lane : named)
    lanes.push_back(std::min(lane, function_.type(vector).lanes() - 1));
  return lanes.size() == 1 ? builder_.extract(vector, lanes[0]) : builder_.shuffle({vector}, lanes);
}

LValue BodyImporter::named_lane(const ExtVectorElementExpr* expr) {
  llvm::SmallVector<uint32_t> lanes;
  expr->getEncodedElementAccess(lanes);
  if (lanes.size() > 1 || isa<ExtVectorElementExpr>(unwrap(expr->getBase()))) {
    refuse("assigning to several lanes by name is not supported",
           "assign them one at a time, or use __builtin_shufflevector");
  }
  const LValue vector = expr->isArrow() ? pointee(expr->getBase()) : lvalue(expr->getBase());
  return part(vector, expr->getType(), lanes[0] * size_of(expr->getType()));
}

Value BodyImporter::reinterpret(Value value, ir::Type to) {
  const ir::Type from = function_.type(value);
  if (from.bytes() != to.bytes() || !from.element().is_number() || !to.element().is_number()) {
    refuse("this conversion of a vector is not supported", "use __builtin_convertvector");
  }
  if (!from.is_vector()) value = builder_.splat(value, 1);
  if (to.is_vector()) return builder_.cast(Opcode::kBitcast, value, to);
  return builder_.extract(builder_.cast(Opcode::kBitcast, value, ir::vector_type(to, 1)), 0);
}

Value BodyImporter::vector_builtin(const CallExpr* expr, StringRef name) {
  const bool is_own = name.consume_front("__heddle_vector_");
  if (!is_own && !name.consume_front("__builtin_")) return {};
  const bool reduces = name.consume_front("reduce_");
  if (!is_own && !reduces && !name.consume_front("elementwise_")) return {};

  ir::Values operands;
  for (const Expr* operand : expr->arguments()) operands.push_back(scalar(operand));
  if (name == "mma" && operands.size() == 3) {
    return builder_.matrix_product(operands[0], operands[1], operands[2]);
  }
  if ((name == "gather" || name == "lookup") && operands.size() == 3) {
    // The last argument is only there for its type.
    const Opcode opcode = name == "gather" ? Opcode::kGather : Opcode::kLookUp;
    const ir::Type type = function_.type(operands[2]);
    return function_[builder_.create(opcode, {operands[0], operands[1]}, {type})].result();
  }
  if (name.consume_front("flushed_") && operands.size() == 2) {
    const Opcode opcode = name == "add"        ? Opcode::kAddF
                          : name == "subtract" ? Opcode::kSubF
                                               : Opcode::kMulF;
    return builder_.flushed(opcode, operands[0], operands[1]);
  }
  const bool has_sign = !operands.empty() && is_signed(expr->getArg(0)->getType());
  if (name == "add_sat" || name == "sub_sat") {
    return saturating(builder_, name == "add_sat" ? Opcode::kAddI : Opcode::kSubI, operands.front(),
                      operands.back(), has_sign);
  }
  for (const LaneBuiltin& known : kLaneBuiltins) {
    if (known.name != name || operands.empty()) continue;
    const Opcode opcode = function_.type(operands[0]).element().is_float() ? known.on_floats
                          : has_sign                                       ? known.on_signed
                                                                           : known.on_unsigned;
    if (reduces) return reduce(builder_, opcode, operands[0]);
    return operands.size() == 1 ? builder_.unary(opcode, operands[0])
                                : builder_.binary(opcode, operands[0], operands[1]);
  }
  refuse(
      fmt::format("'{}' is not available in a kernel", expr->getDirectCallee()->getNameAsString()));
}

}  // namespace heddle::cxx
