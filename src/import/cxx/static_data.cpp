#include "import/cxx/static_data.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

#include "import/cxx/unit.h"

namespace heddle::cxx {
namespace {

using namespace clang;

/// Null where the variable only starts as zeros.
const Expr* initializer_of(const VarDecl* definition) {
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(definition->getInit());
  if (construction && construction->getNumArgs() == 0 &&
      construction->getConstructor()->isTrivial()) {
    return nullptr;
  }
  return definition->getInit();
}

/// Also accepts a constant member that has a value and no definition, and C's tentative one.
const VarDecl* definition_of(const VarDecl* decl) {
  const VarDecl* initialized = decl->getInitializingDeclaration();
  if (initialized && initialized->hasInit()) return initialized;
  if (const VarDecl* definition = decl->getDefinition()) return definition;
  for (const VarDecl* other : decl->redecls()) {
    if (const VarDecl* tentative = other->getActingDefinition()) return tentative;
  }
  return nullptr;
}

void write_bits(Bytes& bytes, uint64_t first_bit, const llvm::APInt& bits) {
  if (first_bit % 8 == 0 && bits.getBitWidth() % 8 == 0) {
    llvm::StoreIntToMemory(bits, &bytes[first_bit / 8], bits.getBitWidth() / 8);
    return;
  }
  for (unsigned i = 0; i < bits.getBitWidth(); ++i) {
    bytes[(first_bit + i) / 8] |= bits[i] << (first_bit + i) % 8;
  }
}

}  // namespace

std::optional<uint64_t> number_bits(const APValue& value) {
  if (!value.isInt() && !value.isFloat()) return {};
  const llvm::APInt bits =
      value.isInt() ? llvm::APInt(value.getInt()) : value.getFloat().bitcastToAPInt();
  if (bits.getBitWidth() > 64) return {};
  return bits.getZExtValue();
}

bool StaticData::needs_initialization(const VarDecl* definition) const {
  return initializer_of(definition) && !definition->evaluateValue();
}

bool StaticData::is_exported(const VarDecl* definition) const {
  // Nothing would run the initializer for a reader in another compiler's code.
  const GVALinkage linkage = unit_.ast.GetGVALinkageForVariable(definition);
  return (linkage == GVA_StrongExternal || linkage == GVA_StrongODR) &&
         definition->isFileVarDecl() && !needs_initialization(definition) &&
         (definition->getDefinition() || !unit_.ast.getLangOpts().CPlusPlus);
}

bool StaticData::is_read_only(QualType type) const {
  if (type->isReferenceType()) return true;
  const QualType element = unit_.ast.getBaseElementType(type);
  const CXXRecordDecl* record = element->getAsCXXRecordDecl();
  return element.isConstQualified() && !(record && record->hasMutableFields());
}

ir::Global& StaticData::add_global(ir::Name name, QualType type, SourceLocation location) {
  const uint64_t bytes = unit_.object_size(type, location);
  total_bytes_ += bytes;
  if (total_bytes_ > ir::kMaxObjectBytes) {
    unit_.refuse(location, fmt::format("the static data of a source may have at most {} bytes",
                                       ir::kMaxObjectBytes));
  }
  ir::Global& global = unit_.module.add_global(name);
  global.place = unit_.place(location);
  global.is_writable = !is_read_only(type);
  global.alignment = unit_.object_alignment(type);
  global.bytes.resize(bytes);
  return global;
}

ir::Name StaticData::variable(const ValueDecl* decl, SourceLocation use) {
  if (const ir::Name known = names_.lookup(decl->getCanonicalDecl())) return known;
  if (const auto* argument = dyn_cast<TemplateParamObjectDecl>(decl)) {
    ir::Global& global = add_global(unit_.module.unique_symbol("argument"), decl->getType(), use);
    names_[decl->getCanonicalDecl()] = global.name;
    write(global, 0, argument->getValue(), decl->getType(), use);
    return global.name;
  }
  const auto* var = dyn_cast<VarDecl>(decl);
  if (!var) unit_.refuse(use, "this kind of object is not supported");
  const VarDecl* definition = definition_of(var);
  if (!definition) {
    // Such as `std::nothrow` and `std::placeholders::_1`, of which only the type matters.
    const CXXRecordDecl* record = var->getType()->getAsCXXRecordDecl();
    if (record && record->hasDefinition() && record->isEmpty() &&
        unit_.is_in_system_header(var->getLocation())) {
      return names_[decl->getCanonicalDecl()] =
                 add_global(unit_.private_name(var), var->getType(), use).name;
    }
    unit_.require_linkable(var, use);
    return names_[decl->getCanonicalDecl()] = unit_.linked_name(var);
  }
  if (needs_initialization(definition) && !definition->isStaticLocal() &&
      !llvm::is_contained(unit_.startup_variables(), definition)) {
    unit_.refuse(use, fmt::format("'{}' needs a constant initializer", var->getNameAsString()));
  }
  return define(definition);
}

ir::Name StaticData::define(const VarDecl* definition) {
  const QualType type = definition->getType();
  const bool is_dynamic = needs_initialization(definition);
  const bool is_writable = is_dynamic || !is_read_only(type);
  // Each source defines an inline variable, and all must see the same changes to it.
  const bool is_shared = is_writable && definition->hasGlobalStorage() &&
                         unit_.ast.GetGVALinkageForVariable(definition) == GVA_DiscardableODR;
  const bool is_public = is_shared || is_exported(definition);
  // One that needs its initializer stays private, out of reach of other compilers' code. Our linker
  // still gives it to another source's `extern`.
  const bool is_linked =
      is_public || (is_dynamic && definition->isFileVarDecl() && definition->isExternallyVisible());
  const ir::Name name = is_linked ? unit_.linked_name(definition) : unit_.private_name(definition);
  names_[definition->getCanonicalDecl()] = name;

  ir::Global& global = add_global(name, type, definition->getLocation());
  global.is_public = is_public;
  global.is_inline = is_shared;
  global.is_writable = is_writable;
  global.alignment = std::max(global.alignment, definition->getMaxAlignment() / 8);
  if (!is_dynamic && initializer_of(definition)) {
    write(global, 0, *definition->evaluateValue(), type, definition->getLocation());
  }
  return name;
}

ir::Name StaticData::guard(ir::Name guarded) {
  const ir::Global* variable = unit_.module.find_global(guarded);
  const ir::Name name =
      unit_.module.unique_symbol(fmt::format("guard.{}", unit_.module.text(guarded)));
  ir::Global& global = add_global(name, unit_.ast.BoolTy, {});
  global.is_public = global.is_inline = variable && variable->is_public;
  return name;
}

ir::Name StaticData::string(const StringLiteral* literal) {
  Bytes bytes(literal->getBytes().begin(), literal->getBytes().end());
  bytes.resize(unit_.object_size(literal->getType(), literal->getExprLoc()));
  ir::Name& name = strings_[{bytes, literal->getCharByteWidth()}];
  if (!name) {
    name = unit_.module.unique_symbol("string.literal");
    add_global(name, literal->getType().withConst(), literal->getExprLoc()).bytes = bytes;
  }
  return name;
}

ir::Name StaticData::temporary(const Expr* expr) {
  if (const ir::Name known = names_.lookup(expr)) return known;
  const SourceLocation location = expr->getExprLoc();
  ir::Global& global =
      add_global(unit_.module.unique_symbol("static.temporary"), expr->getType(), location);
  names_[expr] = global.name;

  Expr::EvalResult result;
  if (const auto* materialized = dyn_cast<MaterializeTemporaryExpr>(expr)) {
    const auto* owner = dyn_cast_or_null<VarDecl>(materialized->getExtendingDecl());
    const APValue* value = owner ? materialized->getOrCreateValue(false) : nullptr;
    if (!value || needs_initialization(owner)) {
      global.is_writable = true;
      return global.name;
    }
    result.Val = *value;
  } else if (const auto* literal = dyn_cast<CompoundLiteralExpr>(expr);
             !literal || !literal->getInitializer()->EvaluateAsConstantExpr(result, unit_.ast)) {
    unit_.refuse(location, "this kind of static data is not supported");
  }
  write(global, 0, result.Val, expr->getType(), location);
  return global.name;
}

ir::Name StaticData::constant(const APValue& value, QualType type, std::string_view name,
                              SourceLocation location) {
  ir::Global content{.bytes = Bytes(unit_.object_size(type, location))};
  write(content, 0, value, type, location);
  if (content.pointers.empty() && llvm::all_of(content.bytes, std::logical_not<>())) return {};
  ir::Global& global = add_global(unit_.module.unique_symbol(name), type, location);
  global.is_writable = false;
  global.bytes = std::move(content.bytes);
  global.pointers = std::move(content.pointers);
  return global.name;
}

void StaticData::write(ir::Global& global, uint64_t offset, const APValue& value, QualType type,
                       SourceLocation location) {
  switch (value.getKind()) {
    case APValue::None:
    case APValue::Indeterminate: return;
    case APValue::Int: return write_bits(global.bytes, offset * 8, value.getInt());
    case APValue::Float:
      return write_bits(global.bytes, offset * 8, value.getFloat().bitcastToAPInt());
    case APValue::LValue: return write_pointer(global, offset, value, type, location);
    case APValue::MemberPointer: {
      const ValueDecl* member = value.getMemberPointerDecl();
      const int64_t shift =
          member ? unit_.ast.getMemberPointerPathAdjustment(value).getQuantity() : 0;
      return store_bytes(&global.bytes[offset], unit_.member_pointer(member, shift, location));
    }
    case APValue::Vector: {
      const uint64_t stride = unit_.value_type(type, location).element().bytes();
      for (unsigned i = 0; i < value.getVectorLength(); ++i) {
        write(global, offset + i * stride, value.getVectorElt(i),
              type->castAs<VectorType>()->getElementType(), location);
      }
      return;
    }
    case APValue::Array: {
      const QualType element = unit_.ast.getAsArrayType(type)->getElementType();
      const uint64_t stride = unit_.size_of(element, location);
      if (offset + value.getArraySize() * stride > global.bytes.size()) {
        unit_.refuse(location, "a flexible array member cannot have an initializer");
      }
      for (unsigned i = 0; i < value.getArraySize(); ++i) {
        const bool is_listed = i < value.getArrayInitializedElts();
        write(global, offset + i * stride,
              is_listed ? value.getArrayInitializedElt(i) : value.getArrayFiller(), element,
              location);
      }
      return;
    }
    case APValue::Union:
      if (!value.getUnionField()) return;
      return write_field(global, offset, value.getUnionValue(), value.getUnionField(), location);
    case APValue::Struct: {
      const CXXRecordDecl* derived = type->getAsCXXRecordDecl();
      for (unsigned i = 0; i < value.getStructNumBases(); ++i) {
        const CXXBaseSpecifier& base = derived->bases_begin()[i];
        write(global, offset + unit_.base_offset(derived, base, location), value.getStructBase(i),
              base.getType(), location);
      }
      for (const FieldDecl* field : type->getAsRecordDecl()->fields()) {
        write_field(global, offset, value.getStructField(field->getFieldIndex()), field, location);
      }
      if (!derived) return;
      for (const auto [place, tag] : unit_.indirect.tags_of(derived, location)) {
        store_bytes(&global.bytes[offset + place], tag);
      }
      return;
    }
    default:
      unit_.value_type(type, location);  // Refuses most of the rest, by name.
      unit_.refuse(location, "this kind of constant is not supported");
  }
}

void StaticData::write_field(ir::Global& global, uint64_t record_offset, const APValue& value,
                             const FieldDecl* field, SourceLocation location) {
  const uint64_t first_bit = record_offset * 8 + unit_.ast.getFieldOffset(field);
  if (!field->isBitField()) return write(global, first_bit / 8, value, field->getType(), location);
  const unsigned width = bit_field_width(unit_.ast, field);
  if (value.isInt() && width > 0) {
    write_bits(global.bytes, first_bit, value.getInt().extOrTrunc(width));
  }
}

void StaticData::write_pointer(ir::Global& global, uint64_t offset, const APValue& value,
                               QualType type, SourceLocation location) {
  const APValue::LValueBase base = value.getLValueBase();
  const auto* decl = base.dyn_cast<const ValueDecl*>();
  const auto* expr = base.dyn_cast<const Expr*>();
  if (const auto* name = dyn_cast_or_null<PredefinedExpr>(expr)) expr = name->getFunctionName();

  uint64_t addend = value.getLValueOffset().getQuantity();
  ir::Name target;
  if (const auto* function = dyn_cast_or_null<FunctionDecl>(decl)) {
    addend = unit_.indirect.number_of(function, location);
  } else if (decl) {
    target = variable(decl, location);
  } else if (expr) {
    target = isa<StringLiteral>(expr) ? string(cast<StringLiteral>(expr)) : temporary(expr);
  } else if (base) {
    unit_.refuse(location, "this kind of constant address is not supported");
  }
  store_bytes(&global.bytes[offset], addend);
  if (!target) return;
  global.pointers.push_back({offset, target});
  if (const QualType pointee = type->getPointeeType(); !pointee.isNull()) {
    const ir::Global* object = unit_.module.find_global(target);
    unit_.note_pointer(pointee, llvm::MinAlign(object ? object->alignment : 64, addend));
  }
}

}  // namespace heddle::cxx
