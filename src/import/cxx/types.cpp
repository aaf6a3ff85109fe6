// C++ types as the IR has them: values, sizes, alignments and signatures.
#include <clang/AST/RecordLayout.h>

#include "import/cxx/unit.h"
#include "ir/text.h"

namespace heddle::cxx {
namespace {

using namespace clang;

constexpr uint32_t kMaxUsefulAlignment = 64;

}  // namespace

bool is_wide(QualType type) {
  const auto* enumeration = dyn_cast_or_null<EnumDecl>(type->getAsTagDecl());
  if (enumeration && enumeration->isComplete()) type = enumeration->getIntegerType();
  return type->isSpecificBuiltinType(BuiltinType::Int128) ||
         type->isSpecificBuiltinType(BuiltinType::UInt128);
}

unsigned bit_field_width(const ASTContext& ast, const FieldDecl* field) {
  return std::min<uint64_t>(field->getBitWidth()->EvaluateKnownConstInt(ast).getZExtValue(),
                            ast.getIntWidth(field->getType()));
}

ir::Type Unit::value_type(QualType type, SourceLocation location) const {
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType() ||
      is_aggregate(type)) {
    return ir::kBuffer;
  }
  if (type->isIntegralOrEnumerationType() && !type->isBitIntType()) {
    if (const ir::Type integer = ir::integer_type(ast.getIntWidth(type))) return integer;
  }
  if (type->isSpecificBuiltinType(BuiltinType::Float)) return ir::kF32;
  if (type->isSpecificBuiltinType(BuiltinType::Double)) return ir::kF64;
  if (type->isBFloat16Type()) return ir::kBF16;
  if (type->isFloat16Type()) return ir::kF16;
  if (const auto* vector = type->getAs<VectorType>(); vector && !type->isExtVectorBoolType()) {
    const ir::Type element = value_type(vector->getElementType(), location);
    if (const ir::Type lanes = ir::vector_type(element, vector->getNumElements())) return lanes;
    refuse(location, fmt::format("this vector has {} lanes, and the limit is {}",
                                 vector->getNumElements(), ir::kMaxLanes));
  }
  if (type->isMemberPointerType()) return ir::kI64;
  if (is_wide(type)) return ir::vector_type(ir::kI64, 2);
  refuse(location, fmt::format("the type '{}' is not supported",
                               type.getCanonicalType().getUnqualifiedType().getAsString(
                                   ast.getPrintingPolicy())));
}

uint64_t Unit::size_of(QualType type, SourceLocation location) const {
  if (type->isVariablyModifiedType()) {
    refuse(location, "arrays of variable length are not supported", "give it a constant size");
  }
  // Arithmetic on `void*` counts bytes, as in GCC.
  if (type->isVoidType() || type->isFunctionType()) return 1;
  return ast.getTypeSizeInChars(type).getQuantity();
}

uint64_t Unit::object_size(QualType type, SourceLocation location) const {
  const uint64_t bytes = size_of(type, location);
  if (bytes > ir::kMaxObjectBytes) {
    refuse(location, fmt::format("this object has {} bytes, and the limit is {}", bytes,
                                 ir::kMaxObjectBytes));
  }
  return std::max<uint64_t>(bytes, 1);
}

uint32_t Unit::alignment_of(QualType type) const {
  if (type->isFunctionType()) return 1;
  return std::clamp(ast.getTypeAlignIfKnown(type) / 8, 1U, kMaxUsefulAlignment);
}

uint32_t Unit::object_alignment(QualType type) const {
  // Copies can then move whole words, and the host's habit of reading a byte array as words works.
  constexpr uint32_t kWordBytes = 4;
  const bool holds_word =
      is_aggregate(type) && !type->isIncompleteType() && ast.getTypeSize(type) >= kWordBytes * 8;
  const bool is_plain = type->isFunctionType() || ast.getBaseElementType(type)->isVectorType();
  const uint32_t asked = is_plain ? 1 : ast.getTypeAlignIfKnown(type) / 8;
  return std::max({alignment_of(type), asked, holds_word ? kWordBytes : 1});
}

uint64_t Unit::base_offset(const CXXRecordDecl* derived, const CXXBaseSpecifier& base,
                           SourceLocation location) const {
  if (base.isVirtual()) refuse(location, "virtual base classes are not supported");
  return ast.getASTRecordLayout(derived)
      .getBaseClassOffset(base.getType()->getAsCXXRecordDecl())
      .getQuantity();
}

void Unit::note_pointer(QualType type, uint64_t alignment) {
  const uint32_t natural = alignment_of(type);
  if (alignment >= natural) return;
  // A struct may hold members of each smaller size.
  const bool is_record = ast.getBaseElementType(type)->isRecordType();
  misaligned_sizes_ |= is_record ? 2 * (natural - alignment) : std::min(natural, 8U);
}

std::pair<ir::Types, ir::Types> Unit::signature(QualType type, bool has_this,
                                                SourceLocation location) const {
  ir::Types parameters;
  ir::Types results;
  const QualType result = type->castAs<FunctionType>()->getReturnType();
  if (!result->isVoidType()) {
    (is_aggregate(result) ? parameters : results).push_back(value_type(result, location));
  }
  if (has_this) parameters.push_back(ir::kBuffer);
  if (const auto* prototype = type->getAs<FunctionProtoType>()) {
    for (const QualType parameter : prototype->param_types()) {
      parameters.push_back(value_type(parameter, location));
    }
  }
  return {parameters, results};
}

void Unit::list_pointees(Pointees& pointees) const {
  const auto name_of = [&](QualType pointer) -> std::string {
    if (pointer->getPointeeType().isNull()) return "";
    QualType type = ast.getBaseElementType(pointer->getPointeeType());
    if (const auto* vector = type->getAs<VectorType>()) type = vector->getElementType();
    const bool is_number = type->isBuiltinType() && type->isArithmeticType() &&
                           !type->isBooleanType() &&
                           !ast.hasSameUnqualifiedType(type, ast.CharTy) &&
                           ast.getTypeSize(type) <= 64 && !type->isHalfType();
    return is_number ? ir::print(module, value_type(type, {})) : "";
  };
  for (const Import& import : imports_) {
    if (!import.function->is_public) continue;
    std::vector<std::string>& names = pointees[std::string(import.function->name_text())];
    names.resize(import.function->parameters().size() - import.decl->getNumParams());
    for (const ParmVarDecl* parameter : import.decl->parameters())
      names.push_back(name_of(parameter->getType()));
  }
}

}  // namespace heddle::cxx
