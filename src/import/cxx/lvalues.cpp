// Expressions that name an object, and the loads and stores that reach it.
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

#include "import/cxx/body.h"

namespace heddle::cxx {
namespace {

using namespace clang;
using ir::Opcode;
using ir::Value;

uint8_t access_flags(const LValue& object, ir::Type type) {
  return (object.type.isVolatileQualified() ? ir::kVolatile : 0) |
         (object.alignment < type.element().bytes() ? ir::kUnaligned : 0);
}

/// An aligned integer in a struct that holds some or all of a bit-field.
struct BitFieldPiece {
  uint64_t byte_offset;
  ir::Type type;
  /// Where the shared bits start in the integer and in the field.
  unsigned piece_shift;
  unsigned field_shift;
  unsigned width;
};

/// The smallest aligned integer that holds the whole field, or else a byte at a time.
std::vector<BitFieldPiece> pieces_of(const ASTContext& ast, const LValue& object) {
  const uint64_t first = ast.getFieldOffset(object.bit_field);
  const uint64_t end = first + bit_field_width(ast, object.bit_field);
  const uint64_t record_bits =
      ast.toBits(ast.getASTRecordLayout(object.bit_field->getParent()).getSize());
  unsigned bits = 8;
  while (bits <= 64 && first / bits != (end - 1) / bits) bits *= 2;
  if (bits > std::min(object.alignment * 8, 64U) || align_up(end, bits) > record_bits) bits = 8;

  std::vector<BitFieldPiece> pieces;
  for (uint64_t start = first / bits * bits; start < end; start += bits) {
    const uint64_t low = std::max(start, first);
    pieces.push_back({start / 8, ir::integer_type(bits), static_cast<unsigned>(low - start),
                      static_cast<unsigned>(low - first),
                      static_cast<unsigned>(std::min(start + bits, end) - low)});
  }
  return pieces;
}

Value shift(ir::Builder& builder, Opcode opcode, Value value, unsigned count) {
  return count == 0 ? value : builder.binary(opcode, value, count);
}

Value low_bits(ir::Builder& builder, Value value, unsigned count) {
  if (count >= builder.function().type(value).bits()) return value;
  return builder.binary(Opcode::kAndI, value, low_mask(count));
}

}  // namespace

LValue BodyImporter::object_at(Value address, QualType type) const {
  return {address, type, unit_.alignment_of(type)};
}

LValue BodyImporter::pointee(const Expr* pointer) {
  // An array in a packed struct is no better aligned for having become a pointer.
  const QualType type = pointer->getType()->getPointeeType();
  const auto* decay = dyn_cast<CastExpr>(unwrap(pointer));
  if (decay && decay->getCastKind() == CK_ArrayToPointerDecay) {
    return part(lvalue(decay->getSubExpr()), type, 0);
  }
  const auto* sum = dyn_cast<BinaryOperator>(unwrap(pointer));
  if (sum && sum->getOpcode() == BO_Add && sum->getLHS()->getType()->isPointerType()) {
    const LValue first = pointee(sum->getLHS());
    return step(first, scalar(sum->getRHS()), sum->getRHS()->getType());
  }
  return object_at(scalar(pointer), type);
}

LValue BodyImporter::part(const LValue& object, QualType type, int64_t offset) {
  if (object.type.isVolatileQualified()) type.addVolatile();
  return {builder_.advance(object.address, offset), type,
          static_cast<uint32_t>(llvm::MinAlign(object.alignment, offset))};
}

LValue BodyImporter::field(const LValue& record, const FieldDecl* decl) {
  LValue object =
      part(record, decl->getType(), decl->isBitField() ? 0 : ast_.getFieldOffset(decl) / 8);
  if (decl->isBitField() && is_wide(object.type))
    refuse("a bit-field of '__int128' is not supported");
  if (decl->isBitField()) object.bit_field = decl;
  return object;
}

LValue BodyImporter::step(const LValue& first, Value count, QualType count_type) {
  const uint64_t distance = size_of(first.type) * function_.constant_bits(count).value_or(1);
  return {advance(first.address, first.type, count, count_type, 1), first.type,
          static_cast<uint32_t>(llvm::MinAlign(first.alignment, distance))};
}

LValue BodyImporter::element(const LValue& array, Value index) {
  return step(part(array, ast_.getAsArrayType(array.type)->getElementType(), 0), index, ast_.IntTy);
}

LValue BodyImporter::through_reference(const LValue& object) {
  if (!object.type->isReferenceType()) return object;
  return object_at(load(object), object.type.getNonReferenceType());
}

Value BodyImporter::address_of(const Expr* expr) {
  const LValue object = lvalue(expr);
  unit_.note_pointer(object.type, object.alignment);
  return object.address;
}

LValue BodyImporter::lvalue(const Expr* expr) {
  const Expr* inner = unwrap(expr);
  const At at(*this, inner);
  // C reaches into a returned struct without a node that makes it an object.
  const bool needs_object = inner->isPRValue() && !inner->getType()->isFunctionType() &&
                            !isa<MemberExpr, OpaqueValueExpr>(inner);
  LValue object = needs_object ? temporary(inner) : find_lvalue(inner);
  object.type = expr->getType();
  return object;
}

LValue BodyImporter::find_lvalue(const Expr* expr) {
  const QualType type = expr->getType();
  if (const auto* node = dyn_cast<DeclRefExpr>(expr)) return variable(node->getDecl());
  if (const auto* node = dyn_cast<MemberExpr>(expr)) return member(node);
  if (const auto* node = dyn_cast<ArraySubscriptExpr>(expr)) return subscript(node);
  if (const auto* node = dyn_cast<ExtVectorElementExpr>(expr)) return named_lane(node);
  if (const auto* node = dyn_cast<CastExpr>(expr)) return lvalue_cast(node);
  if (const auto* node = dyn_cast<CallExpr>(expr)) return object_at(call(node), type);
  if (const auto* node = dyn_cast<MaterializeTemporaryExpr>(expr)) return materialize(node);
  if (const auto* node = dyn_cast<ConstantExpr>(expr)) return lvalue(node->getSubExpr());
  if (const auto* node = dyn_cast<PredefinedExpr>(expr)) return lvalue(node->getFunctionName());
  if (const auto* node = dyn_cast<OpaqueValueExpr>(expr); node && opaque_values_.contains(node)) {
    return opaque_values_.lookup(node);
  }
  if (const auto* node = dyn_cast<StringLiteral>(expr)) {
    return object_at(builder_.global(unit_.statics.string(node)), type);
  }
  if (const auto* node = dyn_cast<CompoundLiteralExpr>(expr)) {
    if (node->isFileScope()) return object_at(builder_.global(unit_.statics.temporary(node)), type);
    return temporary(node->getInitializer());
  }
  if (const auto* node = dyn_cast<ExprWithCleanups>(expr)) {
    LValue object;
    with_cleanups([&] { object = lvalue(node->getSubExpr()); });
    return object;
  }
  if (const auto* node = dyn_cast<UnaryOperator>(expr)) {
    if (node->getOpcode() == UO_Deref) return pointee(node->getSubExpr());
    if (node->isIncrementDecrementOp()) return increment(node).object;
  }
  if (const auto* node = dyn_cast<BinaryOperator>(expr)) {
    if (node->isPtrMemOp()) return through_member_pointer(node);
    if (node->isAssignmentOp()) return assign(node).object;
    if (node->isCommaOp()) {
      discard(node->getLHS());
      return lvalue(node->getRHS());
    }
  }
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expr)) {
    uint32_t alignment = unit_.alignment_of(type);
    const Value address = merged(ast_.VoidPtrTy, [&](const LValue& result) {
      choose(node, [&](const Expr* arm) {
        const LValue chosen = lvalue(arm);
        if (chosen.bit_field) refuse("assigning to a choice of bit-fields is not supported");
        alignment = std::min(alignment, chosen.alignment);
        store(result, chosen.address);
      });
    });
    return {address, type, alignment};
  }
  refuse_node(expr);
}

LValue BodyImporter::variable(const ValueDecl* decl) {
  if (const auto local = locals_.find(decl); local != locals_.end()) {
    return through_reference(local->second);
  }
  if (const auto* binding = dyn_cast<BindingDecl>(decl)) return lvalue(binding->getBinding());
  if (const auto* callee = dyn_cast<FunctionDecl>(decl)) {
    const Value number = builder_.constant(ir::kI64, unit_.indirect.number_of(callee, location_));
    return {builder_.cast(Opcode::kFromAddress, number, ir::kBuffer), decl->getType()};
  }
  const Value address = builder_.global(unit_.statics.variable(decl, location_));
  if (decl->getIdentifier()) builder_.named(address, decl->getName());
  return through_reference({address, decl->getType(), unit_.object_alignment(decl->getType())});
}

LValue BodyImporter::member(const MemberExpr* expr) {
  const auto* decl = dyn_cast<FieldDecl>(expr->getMemberDecl());
  if (!decl) {
    discard(expr->getBase());
    return variable(expr->getMemberDecl());
  }
  const LValue record = expr->isArrow() ? pointee(expr->getBase()) : lvalue(expr->getBase());
  return through_reference(field(record, decl));
}

LValue BodyImporter::subscript(const ArraySubscriptExpr* expr) {
  const Expr* index = expr->getIdx();
  if (expr->getBase()->getType()->isVectorType()) {
    const LValue first = part(lvalue(expr->getBase()), expr->getType(), 0);
    return step(first, scalar(index), index->getType());
  }
  if (!expr->getBase()->getType()->isPointerType()) refuse_node(expr->getBase());
  Value count = index == expr->getLHS() ? scalar(index) : Value();
  const LValue first = pointee(expr->getBase());
  if (!count) count = scalar(index);
  return step(first, count, index->getType());
}

int64_t BodyImporter::class_cast_offset(const CastExpr* expr) const {
  const bool is_downward = expr->getCastKind() == CK_BaseToDerived;
  QualType derived = is_downward ? expr->getType() : expr->getSubExpr()->getType();
  if (derived->isPointerType()) derived = derived->getPointeeType();
  const int64_t offset = path_offset(derived->getAsCXXRecordDecl(), expr);
  return is_downward ? -offset : offset;
}

int64_t BodyImporter::path_offset(const CXXRecordDecl* derived, const CastExpr* expr) const {
  int64_t offset = 0;
  for (const CXXBaseSpecifier* base : expr->path()) {
    offset += unit_.base_offset(derived, *base, location_);
    derived = base->getType()->getAsCXXRecordDecl();
  }
  return offset;
}

LValue BodyImporter::lvalue_cast(const CastExpr* expr) {
  switch (expr->getCastKind()) {
    case CK_LValueBitCast: return part(lvalue(expr->getSubExpr()), expr->getType(), 0);
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
      return part(lvalue(expr->getSubExpr()), expr->getType(), class_cast_offset(expr));
    case CK_BaseToDerived:
      return object_at(builder_.advance(address_of(expr->getSubExpr()), class_cast_offset(expr)),
                       expr->getType());
    default: refuse_node(expr);
  }
}

Value BodyImporter::aligned_address(const LValue& object, ir::Type type) {
  const bool says_more = type.is_vector() && object.alignment > type.element().bytes() &&
                         !function_.defined_by(object.address, Opcode::kAlloca);
  return says_more ? builder_.assume_alignment(object.address, object.alignment) : object.address;
}

Value BodyImporter::load(const LValue& object) {
  if (object.bit_field) return load_bit_field(object);
  const ir::Type type = value_type(object.type);
  if (object.type->isNullPtrType()) return zero_value(builder_, type);
  return builder_.load(type, aligned_address(object, type), access_flags(object, type));
}

void BodyImporter::store(const LValue& object, Value value) {
  if (object.bit_field) return store_bit_field(object, value);
  const ir::Type type = value_type(object.type);
  builder_.store(value, aligned_address(object, type), access_flags(object, type));
}

Value BodyImporter::as_stored(const LValue& object, Value value) {
  if (!object.bit_field) return value;
  const unsigned width = bit_field_width(ast_, object.bit_field);
  if (!is_signed(object.type)) return low_bits(builder_, value, width);
  const unsigned spare = function_.type(value).bits() - width;
  return shift(builder_, Opcode::kShrSI, shift(builder_, Opcode::kShlI, value, spare), spare);
}

Value BodyImporter::load_bit_field(const LValue& object) {
  const ir::Type type = value_type(object.type);
  Value value;
  for (const BitFieldPiece& piece : pieces_of(ast_, object)) {
    Value bits = builder_.load(piece.type, builder_.advance(object.address, piece.byte_offset),
                               access_flags(object, piece.type));
    bits = builder_.resize(shift(builder_, Opcode::kShrUI, bits, piece.piece_shift), type, false);
    bits = shift(builder_, Opcode::kShlI, bits, piece.field_shift);
    value = value ? builder_.binary(Opcode::kOrI, value, bits) : bits;
  }
  return as_stored(object, value);
}

void BodyImporter::store_bit_field(const LValue& object, Value value) {
  for (const BitFieldPiece& piece : pieces_of(ast_, object)) {
    const Value address = builder_.advance(object.address, piece.byte_offset);
    const uint8_t flags = access_flags(object, piece.type);
    Value bits = shift(builder_, Opcode::kShrUI, value, piece.field_shift);
    bits = low_bits(builder_, builder_.resize(bits, piece.type, false), piece.width);
    bits = shift(builder_, Opcode::kShlI, bits, piece.piece_shift);
    if (piece.width < piece.type.bits()) {
      const Value others = builder_.binary(Opcode::kAndI, builder_.load(piece.type, address, flags),
                                           ~(low_mask(piece.width) << piece.piece_shift));
      bits = builder_.binary(Opcode::kOrI, others, bits);
    }
    builder_.store(bits, address, flags);
  }
}

}  // namespace heddle::cxx
