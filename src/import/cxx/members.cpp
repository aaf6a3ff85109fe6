// Pointers to members. Each is an `i64`, and zero if null. For data it is the offset plus one. For
// a function, the lower half is the function's number, and the upper half is added to `this`.
#include "import/cxx/body.h"

namespace heddle::cxx {

using namespace clang;
using ir::Opcode;
using ir::Value;

uint64_t Unit::member_pointer(const ValueDecl* member, int64_t shift, SourceLocation use) {
  if (!member) return 0;
  const auto* method = dyn_cast<CXXMethodDecl>(member);
  if (method) return indirect.number_of(method, use) | static_cast<uint64_t>(shift) << 32;
  return ast.getFieldOffset(member) / 8 + shift + 1;
}

Value BodyImporter::member_pointer_cast(const CastExpr* expr) {
  const bool is_downward = expr->getCastKind() == CK_BaseToDerivedMemberPointer;
  const QualType type = is_downward ? expr->getType() : expr->getSubExpr()->getType();
  const int64_t offset =
      path_offset(type->castAs<MemberPointerType>()->getMostRecentCXXRecordDecl(), expr);
  const uint64_t shift = is_downward ? offset : -offset;
  const Value pointer = scalar(expr->getSubExpr());
  if (shift == 0) return pointer;
  const Value moved = builder_.binary(Opcode::kAddI, pointer,
                                      type->isMemberFunctionPointerType() ? shift << 32 : shift);
  return builder_.select(convert(pointer, type, ast_.BoolTy), moved, pointer);
}

Value BodyImporter::member_pointer_object(const BinaryOperator* expr) {
  return expr->getOpcode() == BO_PtrMemI ? scalar(expr->getLHS()) : lvalue(expr->getLHS()).address;
}

LValue BodyImporter::through_member_pointer(const BinaryOperator* expr) {
  const Value object = member_pointer_object(expr);
  const Value offset = builder_.binary(Opcode::kSubI, scalar(expr->getRHS()), 1);
  return object_at(builder_.advance(object, offset, 1), expr->getType());
}

Value BodyImporter::call_member_pointer(const CallExpr* expr, const BinaryOperator* callee,
                                        ir::Values arguments) {
  const Value object = member_pointer_object(callee);
  const Value pointer = scalar(callee->getRHS());
  arguments.push_back(builder_.advance(object, builder_.binary(Opcode::kShrSI, pointer, 32), 1));
  append_arguments(arguments, expr->arguments());
  const Value number = builder_.resize(pointer, ir::kI32, false);
  return call_pointer(builder_.cast(Opcode::kFromAddress, number, ir::kBuffer),
                      callee->getRHS()->getType()->getPointeeType(), true, arguments);
}

}  // namespace heddle::cxx
