// Expressions whose value is a number or a pointer: conversions, operators and assignments.
#include "import/cxx/body.h"

namespace heddle::cxx {
namespace {

using namespace clang;
using ir::Opcode;
using ir::Predicate;
using ir::Value;

struct ArithmeticRule {
  BinaryOperatorKind kind;
  Opcode on_signed;
  Opcode on_unsigned;
  std::optional<Opcode> on_floats;
  bool signed_overflow_is_undefined;
};

constexpr ArithmeticRule kArithmetic[] = {
    {BO_Add, Opcode::kAddI, Opcode::kAddI, Opcode::kAddF, true},
    {BO_Sub, Opcode::kSubI, Opcode::kSubI, Opcode::kSubF, true},
    {BO_Mul, Opcode::kMulI, Opcode::kMulI, Opcode::kMulF, true},
    {BO_Div, Opcode::kDivSI, Opcode::kDivUI, Opcode::kDivF, false},
    {BO_Rem, Opcode::kRemSI, Opcode::kRemUI, {}, false},
    {BO_Shl, Opcode::kShlI, Opcode::kShlI, {}, false},
    {BO_Shr, Opcode::kShrSI, Opcode::kShrUI, {}, false},
    {BO_And, Opcode::kAndI, Opcode::kAndI, {}, false},
    {BO_Or, Opcode::kOrI, Opcode::kOrI, {}, false},
    {BO_Xor, Opcode::kXorI, Opcode::kXorI, {}, false},
};

struct ComparisonRule {
  BinaryOperatorKind kind;
  Predicate on_signed;
  Predicate on_unsigned;
  Predicate on_floats;
};

constexpr ComparisonRule kComparisons[] = {
    {BO_EQ, Predicate::kEq, Predicate::kEq, Predicate::kOeq},
    {BO_NE, Predicate::kNe, Predicate::kNe, Predicate::kUne},
    {BO_LT, Predicate::kSlt, Predicate::kUlt, Predicate::kOlt},
    {BO_LE, Predicate::kSle, Predicate::kUle, Predicate::kOle},
    {BO_GT, Predicate::kSgt, Predicate::kUgt, Predicate::kOgt},
    {BO_GE, Predicate::kSge, Predicate::kUge, Predicate::kOge},
};

template <typename Rule, size_t Count>
const Rule& rule_for(const Rule (&rules)[Count], BinaryOperatorKind kind) {
  return *llvm::find_if(rules, [&](const Rule& rule) { return rule.kind == kind; });
}

/// What one transparent node wraps, or null.
const Expr* wrapped(const Expr* expr) {
  if (const auto* node = dyn_cast<CastExpr>(expr)) {
    const CastKind kind = node->getCastKind();
    const bool is_transparent =
        kind == CK_NoOp || kind == CK_UserDefinedConversion || kind == CK_ConstructorConversion;
    return is_transparent ? node->getSubExpr() : nullptr;
  }
  if (const auto* node = dyn_cast<ConstantExpr>(expr)) {
    return node->isImmediateInvocation() ? nullptr : node->getSubExpr();
  }
  if (const auto* node = dyn_cast<InitListExpr>(expr)) {
    return node->isTransparent() ? node->getInit(0) : nullptr;
  }
  if (const auto* node = dyn_cast<SubstNonTypeTemplateParmExpr>(expr))
    return node->getReplacement();
  if (const auto* node = dyn_cast<CXXDefaultArgExpr>(expr)) return node->getExpr();
  if (const auto* node = dyn_cast<CXXDefaultInitExpr>(expr)) return node->getExpr();
  if (const auto* node = dyn_cast<CXXRewrittenBinaryOperator>(expr)) return node->getSemanticForm();
  // Whoever makes room for a temporary also destroys it.
  if (const auto* node = dyn_cast<CXXBindTemporaryExpr>(expr)) return node->getSubExpr();
  return nullptr;
}

}  // namespace

const Expr* unwrap(const Expr* expr) {
  expr = expr->IgnoreParens();
  while (const Expr* inner = wrapped(expr)) expr = inner->IgnoreParens();
  return expr;
}

std::optional<APValue> BodyImporter::constant_value(const Expr* expr) const {
  Expr::EvalResult result;
  if (!expr->EvaluateAsRValue(result, ast_) || result.HasSideEffects ||
      result.HasUndefinedBehavior) {
    return {};
  }
  // The evaluator does not run the destructors of temporaries that outlive the expression.
  const auto needs_destructor = [](const Stmt* node) { return isa<CXXBindTemporaryExpr>(node); };
  if (!isa<FullExpr>(expr) && contains(expr, needs_destructor)) return {};
  return std::move(result.Val);
}

std::optional<uint64_t> BodyImporter::constant_bits(const Expr* expr) const {
  const auto value = expr->getType()->isScalarType() ? constant_value(expr) : std::nullopt;
  return value ? number_bits(*value) : std::nullopt;
}

Value BodyImporter::try_constant(const Expr* expr) {
  if (expr->getType()->isVectorType()) return vector_constant(expr);
  if (is_wide(expr->getType())) return wide_constant(expr);
  const auto bits = constant_bits(expr);
  return bits ? builder_.constant(value_type(expr->getType()), *bits) : Value();
}

Value BodyImporter::scalar(const Expr* expr) {
  expr = unwrap(expr);
  const At at(*this, expr);
  const QualType type = expr->getType();
  if (expr->isGLValue()) return read(expr);
  if (const Value value = vector_expression(expr)) return value;
  if (const auto* node = dyn_cast<CastExpr>(expr)) return cast(node);
  if (const auto* node = dyn_cast<BinaryOperator>(expr)) return binary(node);
  if (const auto* node = dyn_cast<UnaryOperator>(expr)) return unary(node);
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expr)) {
    if (!type->isVoidType()) return chosen_value(node);
    discard(node);
    return {};
  }
  Value value;
  if (const auto* node = dyn_cast<ExprWithCleanups>(expr)) {
    with_cleanups([&] { value = scalar(node->getSubExpr()); });
    return value;
  }
  if (const auto* node = dyn_cast<StmtExpr>(expr)) {
    statement_expression(node, [&](const Expr* last) {
      if (type->isVoidType()) return discard(last);
      value = scalar(last);
    });
    return value;
  }
  // Literals, enumerators, `sizeof`, traits and calls to constexpr functions end here.
  if ((value = try_constant(expr))) return value;

  switch (expr->getStmtClass()) {
    case Stmt::CXXThisExprClass: return this_;
    case Stmt::ArrayInitIndexExprClass:
      return builder_.resize(array_index_, value_type(type), false);
    case Stmt::ConstantExprClass: return scalar(clang::cast<ConstantExpr>(expr)->getSubExpr());
    case Stmt::CXXNewExprClass: return new_object(clang::cast<CXXNewExpr>(expr));
    case Stmt::CXXDeleteExprClass: delete_object(clang::cast<CXXDeleteExpr>(expr)); return {};
    case Stmt::MemberExprClass:
      if (const auto* named =
              dyn_cast<EnumConstantDecl>(clang::cast<MemberExpr>(expr)->getMemberDecl())) {
        discard(clang::cast<MemberExpr>(expr)->getBase());
        return builder_.constant(value_type(type),
                                 named->getInitVal().extOrTrunc(64).getZExtValue());
      }
      [[fallthrough]];
    case Stmt::OpaqueValueExprClass:
    case Stmt::CompoundLiteralExprClass: return load(find_lvalue(expr));
    case Stmt::InitListExprClass:
    case Stmt::CXXScalarValueInitExprClass:
    case Stmt::ImplicitValueInitExprClass:
    case Stmt::CXXNullPtrLiteralExprClass:
    case Stmt::GNUNullExprClass:
      if (type->isVoidType()) return {};
      if (const auto* list = dyn_cast<InitListExpr>(expr); list && list->getNumInits() > 0) {
        return scalar(list->getInit(0));
      }
      return zero_value(builder_, value_type(type));
    case Stmt::CXXThrowExprClass:
      // The library throws at a broken precondition, which we treat as a failed assertion.
      if (!unit_.is_in_system_header(location_)) break;
      fail("the library threw an exception");
      return {};
    case Stmt::DeclRefExprClass:
      // C does not count a function's name as an lvalue.
      if (type->isFunctionType()) return find_lvalue(expr).address;
      break;
    default: break;
  }
  if (const auto* node = dyn_cast<CallExpr>(expr)) return call(node);
  refuse_node(expr);
}

Value BodyImporter::condition(const Expr* expr) {
  return convert(scalar(expr), expr->getType(), ast_.BoolTy);
}

void BodyImporter::discard(const Expr* expr) {
  expr = unwrap(expr);
  const At at(*this, expr);
  const auto* choice = dyn_cast<AbstractConditionalOperator>(expr);
  if (choice && !choice->getCond()->getType()->isVectorType()) {
    choose(choice, [&](const Expr* arm) { discard(arm); });
  } else if (expr->isGLValue() || expr->getType()->isFunctionType()) {
    lvalue(expr);
  } else if (is_aggregate(expr->getType())) {
    temporary(expr);
  } else {
    scalar(expr);
  }
}

Value BodyImporter::merged(QualType type, llvm::function_ref<void(const LValue&)> content) {
  const LValue result = allocate(type.getUnqualifiedType());
  content(result);
  return load(result);
}

Value BodyImporter::chosen_value(const AbstractConditionalOperator* expr) {
  return merged(expr->getType(), [&](const LValue& result) {
    choose(expr, [&](const Expr* arm) { store(result, scalar(arm)); });
  });
}

Value BodyImporter::read(const Expr* whole) {
  const Expr* expr = unwrap(whole);
  const At at(*this, expr);
  if (whole->getType().isVolatileQualified()) return load(lvalue(whole));

  // Reading through these takes no address, so the variables involved stay in SSA values.
  if (const auto* node = dyn_cast<ExtVectorElementExpr>(expr)) return swizzle(node);
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expr)) return chosen_value(node);
  if (const auto* node = dyn_cast<BinaryOperator>(expr); node && !node->isPtrMemOp()) {
    return binary(node);
  }
  if (const auto* node = dyn_cast<MaterializeTemporaryExpr>(expr);
      node && !node->getExtendingDecl()) {
    return scalar(node->getSubExpr());
  }
  if (expr->getType().isConstQualified() || isa<MemberExpr, CallExpr>(expr)) {
    if (const Value value = try_constant(expr)) {
      const auto* named = dyn_cast<DeclRefExpr>(expr);
      return named ? builder_.named(value, named->getDecl()->getName()) : value;
    }
  }
  if (const auto* node = dyn_cast<CallExpr>(expr)) {
    if (const Value value = try_min_max(node)) return value;
  }
  return load(lvalue(expr));
}

Value BodyImporter::address_bits(Value pointer) {
  if (const ir::OpData* source = function_.defined_by(pointer, Opcode::kFromAddress)) {
    return source->operands[0];
  }
  return builder_.cast(Opcode::kAddress, pointer, ir::kI64);
}

Value BodyImporter::convert(Value value, QualType from, QualType to) {
  const ir::Type target = value_type(to);
  if (function_.type(value) == target) return value;
  if (is_wide(from) != is_wide(to) && !from->isVectorType() && !to->isVectorType()) {
    return convert_wide(value, from, to);
  }
  if (target.is_vector() || function_.type(value).is_vector()) return reinterpret(value, target);
  if (target == ir::kI1) {
    // C widens every comparison to `int`.
    const ir::OpData* widening = function_.defined_by(value, Opcode::kExtUI);
    if (widening && function_.type(widening->operands[0]) == ir::kI1) return widening->operands[0];
    return compare(BO_NE, value, zero_value(builder_, function_.type(value)), from);
  }
  if (target == ir::kBuffer) {
    return builder_.cast(Opcode::kFromAddress, builder_.resize(value, ir::kI64, is_signed(from)),
                         target);
  }
  if (function_.type(value) == ir::kBuffer) value = address_bits(value);
  return convert_number(value, from, to);
}

Value BodyImporter::convert_number(Value value, QualType from, QualType to) {
  const ir::Type target = value_type(to);
  const ir::Type source = function_.type(value).element();
  if (source == target.element()) return value;
  if (source.is_integer() && target.element().is_integer()) {
    return builder_.resize(value, target, is_signed(from));
  }
  if (source.is_integer()) {
    if (source == ir::kI1) value = builder_.resize(value, ir::kI32, false);
    return builder_.cast(is_signed(from) ? Opcode::kSIToFP : Opcode::kUIToFP, value, target);
  }
  if (target.element().is_integer()) {
    return builder_.cast(is_signed(to) ? Opcode::kFPToSI : Opcode::kFPToUI, value, target);
  }
  const unsigned bits = target.element().bits();
  if (bits == source.bits()) {
    value =
        builder_.cast(Opcode::kExtF, value,
                      target.is_vector() ? ir::vector_type(ir::kF32, target.lanes()) : ir::kF32);
  }
  return builder_.cast(bits > source.bits() ? Opcode::kExtF : Opcode::kFPTrunc, value, target);
}

Value BodyImporter::cast(const CastExpr* expr) {
  const Expr* operand = expr->getSubExpr();
  const QualType type = expr->getType();
  switch (expr->getCastKind()) {
    case CK_LValueToRValue: return read(operand);
    case CK_ToVoid: discard(operand); return {};
    case CK_ArrayToPointerDecay:
    case CK_FunctionToPointerDecay: return address_of(operand);
    case CK_NullToPointer:
    case CK_NullToMemberPointer: discard(operand); return zero_value(builder_, value_type(type));
    case CK_BaseToDerivedMemberPointer:
    case CK_DerivedToBaseMemberPointer: return member_pointer_cast(expr);
    case CK_LValueToRValueBitCast: {
      const LValue source = lvalue(operand);
      return load({source.address, type, source.alignment});
    }
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived: {
      const Value pointer = scalar(operand);
      const Value moved = builder_.advance(pointer, class_cast_offset(expr));
      if (moved == pointer || pointer == this_ ||
          expr->getCastKind() == CK_UncheckedDerivedToBase) {
        return moved;
      }
      return builder_.select(convert(pointer, type, ast_.BoolTy), moved, pointer);
    }
    case CK_VectorSplat: {
      const QualType element = type->castAs<VectorType>()->getElementType();
      return builder_.splat(convert(scalar(operand), operand->getType(), element),
                            value_type(type).lanes());
    }
    case CK_BooleanToSignedIntegral:
      return builder_.resize(condition(operand), value_type(type), true);
    case CK_BitCast:
      // An address that is only used as one of bytes promises no alignment.
      if (type->isPointerType() && operand->getType()->isPointerType() &&
          unit_.alignment_of(type->getPointeeType()) == 1) {
        const auto* taken = dyn_cast<UnaryOperator>(unwrap(operand));
        const bool is_taken =
            taken && taken->getOpcode() == UO_AddrOf && taken->getSubExpr()->isGLValue();
        return (is_taken ? lvalue(taken->getSubExpr()) : pointee(operand)).address;
      }
      [[fallthrough]];
    case CK_ReinterpretMemberPointer:
    case CK_MemberPointerToBoolean:
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
    case CK_IntegralToFloating:
    case CK_IntegralToPointer:
    case CK_FloatingCast:
    case CK_FloatingToBoolean:
    case CK_FloatingToIntegral:
    case CK_PointerToBoolean:
    case CK_PointerToIntegral:
      // A constant may pass through a type that we lack, as in `float(1.0L / 3)`.
      if (ast_.getTypeSize(operand->getType()) > 64) {
        if (const Value value = try_constant(expr)) return value;
      }
      return convert(scalar(operand), operand->getType(), type);
    default: refuse_node(expr);
  }
}

Value BodyImporter::unary(const UnaryOperator* expr) {
  const Expr* operand = expr->getSubExpr();
  if (expr->isIncrementDecrementOp()) return increment(expr).value;
  switch (expr->getOpcode()) {
    case UO_AddrOf:
      if (!expr->getType()->isMemberPointerType()) return address_of(operand);
      return builder_.constant(
          ir::kI64,
          unit_.member_pointer(clang::cast<DeclRefExpr>(operand->IgnoreParens())->getDecl(), 0,
                               location_));
    case UO_Deref: {
      const Value pointer = scalar(operand);  // To a function or to void, in C.
      return expr->getType()->isVoidType() ? Value() : pointer;
    }
    case UO_Plus: return scalar(operand);
    case UO_Not: return builder_.binary(Opcode::kXorI, scalar(operand), ~uint64_t{0});
    case UO_LNot:
      return convert(builder_.binary(Opcode::kXorI, condition(operand), 1), ast_.BoolTy,
                     expr->getType());
    case UO_Minus: {
      const Value value = scalar(operand);
      if (is_wide(expr->getType())) return call_wide("negate", {value});
      return builder_.unary(
          function_.type(value).element().is_float() ? Opcode::kNegF : Opcode::kNegI, value);
    }
    default: refuse_node(expr);
  }
}

Value BodyImporter::binary(const BinaryOperator* expr) {
  const Expr* left = expr->getLHS();
  const Expr* right = expr->getRHS();
  if (expr->isPtrMemOp()) return load(through_member_pointer(expr));
  if (expr->isAssignmentOp()) return assign(expr).value;
  if (expr->isCommaOp()) {
    discard(left);
    return scalar(right);
  }
  if (expr->isLogicalOp()) {
    const bool is_and = expr->getOpcode() == BO_LAnd;
    const Value truth = merged(ast_.BoolTy, [&](const LValue& result) {
      const auto rest = [&] { store(result, condition(right)); };
      const auto decided = [&] { store(result, builder_.constant(ir::kI1, !is_and)); };
      branch(condition(left), is_and ? Action(rest) : decided, is_and ? Action(decided) : rest);
    });
    return convert(truth, ast_.BoolTy, expr->getType());
  }
  const Value left_value = scalar(left);
  const Value right_value = scalar(right);
  if (expr->isComparisonOp()) {
    const Value truth = compare(expr->getOpcode(), left_value, right_value, left->getType());
    // A lane that is true has all its bits set.
    if (function_.type(truth).is_vector())
      return builder_.resize(truth, value_type(expr->getType()), true);
    return convert(truth, ast_.BoolTy, expr->getType());
  }
  return arithmetic(expr->getOpcode(), left_value, left->getType(), right_value, right->getType());
}

Value BodyImporter::compare(BinaryOperatorKind kind, Value left, Value right, QualType type) {
  if (is_wide(type)) return wide_arithmetic(kind, left, right, type);
  const ComparisonRule& rule = rule_for(kComparisons, kind);
  if (function_.type(left).element().is_float())
    return builder_.compare(rule.on_floats, left, right);
  if (function_.type(left) == ir::kBuffer) {
    left = address_bits(left);
    right = address_bits(right);
  }
  return builder_.compare(is_signed(type) ? rule.on_signed : rule.on_unsigned, left, right);
}

Value BodyImporter::advance(Value pointer, QualType pointee, Value count, QualType count_type,
                            int direction) {
  if (is_wide(count_type)) count = builder_.extract(count, 0);
  const int64_t stride = direction * static_cast<int64_t>(size_of(pointee));
  const bool counts_signed = is_signed(count_type);
  if (const auto bits = function_.constant_bits(count)) {
    const uint64_t elements = counts_signed ? *function_.constant_signed(count) : *bits;
    return builder_.advance(pointer, static_cast<int64_t>(elements * stride));
  }
  // The IR reads a count as signed.
  const unsigned bits = function_.type(count).bits();
  if (!counts_signed) count = builder_.resize(count, bits < 32 ? ir::kI32 : ir::kI64, false);
  return builder_.advance(pointer, count, stride);
}

Value BodyImporter::arithmetic(BinaryOperatorKind kind, Value left, QualType left_type, Value right,
                               QualType right_type) {
  if (left_type->isPointerType() && right_type->isPointerType()) {
    const Value to = address_bits(left);
    const Value bytes = builder_.binary(Opcode::kSubI, to, address_bits(right));
    const uint64_t size = size_of(left_type->getPointeeType());
    if (size <= 1) return bytes;
    return std::has_single_bit(size)
               ? builder_.binary(Opcode::kShrSI, bytes, std::countr_zero(size))
               : builder_.binary(Opcode::kDivSI, bytes, size);
  }
  if (left_type->isPointerType()) {
    return advance(left, left_type->getPointeeType(), right, right_type, kind == BO_Sub ? -1 : 1);
  }
  if (right_type->isPointerType()) return arithmetic(kind, right, right_type, left, left_type);

  if (is_wide(left_type) || is_wide(right_type)) {
    right = convert(right, right_type, left_type);
    if (is_wide(left_type)) return wide_arithmetic(kind, left, right, left_type);
  }
  const ArithmeticRule& rule = rule_for(kArithmetic, kind);
  const ir::Type type = function_.type(left);
  if (type.is_vector() && !function_.type(right).is_vector())
    right = builder_.splat(right, type.lanes());
  if (type.is_vector() && kind != BO_Shl && kind != BO_Shr)
    right = convert(right, right_type, left_type);
  if (type.element().is_float()) return builder_.binary(*rule.on_floats, left, right);
  right = builder_.resize(right, type, is_signed(right_type));  // A shift's count has its own type.
  if (!is_signed(left_type)) return builder_.binary(rule.on_unsigned, left, right);
  return builder_.binary(
      rule.on_signed, left, right,
      rule.signed_overflow_is_undefined && !type.is_vector() ? ir::kNoSignedWrap : 0);
}

BodyImporter::Update BodyImporter::assign(const BinaryOperator* expr) {
  Value value = scalar(expr->getRHS());
  const LValue object = lvalue(expr->getLHS());
  if (const auto* compound = dyn_cast<CompoundAssignOperator>(expr)) {
    const QualType working_type = compound->getComputationLHSType();
    value = arithmetic(BinaryOperator::getOpForCompoundAssignment(expr->getOpcode()),
                       convert(load(object), object.type, working_type), working_type, value,
                       expr->getRHS()->getType());
    value = convert(value, compound->getComputationResultType(), object.type);
  }
  store(object, value);
  return {object, as_stored(object, value)};
}

BodyImporter::Update BodyImporter::increment(const UnaryOperator* expr) {
  const LValue object = lvalue(expr->getSubExpr());
  const BinaryOperatorKind kind = expr->isIncrementOp() ? BO_Add : BO_Sub;
  const Value before = load(object);
  const ir::Type type = function_.type(before);
  Value after;
  if (type.element().is_integer() && type != ir::kI1 && !is_wide(object.type) && type.bits() < 32) {
    // The sum is made in `int` and converted back, so it wraps. So do lanes.
    after = builder_.binary(kind == BO_Add ? Opcode::kAddI : Opcode::kSubI, before, 1);
  } else {
    const QualType working_type = type == ir::kI1 ? QualType(ast_.IntTy) : object.type;
    const QualType step_type = type == ir::kBuffer ? QualType(ast_.IntTy) : working_type;
    const Value one = convert(builder_.constant(ir::kI32, 1), ast_.IntTy, step_type);
    after =
        arithmetic(kind, convert(before, object.type, working_type), working_type, one, step_type);
    after = convert(after, working_type, object.type);
  }
  store(object, after);
  return {object, expr->isPostfix() ? before : as_stored(object, after)};
}

}  // namespace heddle::cxx
