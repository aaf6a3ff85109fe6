// The lives of objects: their storage, their initialization and their destruction.
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/Support/SaveAndRestore.h>

#include "import/cxx/body.h"

namespace heddle::cxx {
namespace {

using namespace clang;
using ir::Opcode;
using ir::Value;
using llvm::SaveAndRestore;

/// A constant list of more bytes than this is copied from a table, and not stored piece by piece.
constexpr uint64_t kMaxStoredListBytes = 32;

bool needs_destruction(QualType type) {
  return type.isDestructedType() == QualType::DK_cxx_destructor;
}

uint64_t length_of(const ASTContext& ast, QualType array) {
  const ConstantArrayType* type = ast.getAsConstantArrayType(array);
  return type ? type->getZExtSize() : 0;
}

/// Whether some bits of such an object belong to no member, or share a byte with another member.
bool has_gaps(const ASTContext& ast, QualType type) {
  const RecordDecl* record = ast.getBaseElementType(type)->getAsRecordDecl();
  if (!record) return false;
  const auto* derived = dyn_cast<CXXRecordDecl>(record);
  if (derived && (derived->isLambda() || derived->isEmpty())) return false;

  llvm::SmallVector<QualType> parts;
  for (const FieldDecl* field : record->fields()) {
    if (field->isBitField()) return true;
    parts.push_back(field->getType());
  }
  if (derived) {
    for (const CXXBaseSpecifier& base : derived->bases()) {
      if (!base.getType()->getAsCXXRecordDecl()->isEmpty()) parts.push_back(base.getType());
    }
  }
  CharUnits covered;
  for (const QualType part : parts) {
    if (has_gaps(ast, part)) return true;
    covered += ast.getTypeSizeInChars(part);
  }
  return covered != ast.getASTRecordLayout(record).getSize();
}

}  // namespace

LValue BodyImporter::allocate(QualType type, std::string_view name, uint32_t alignment) {
  if (!is_aggregate(type)) value_type(type);  // Refuses a type that we lack.
  const uint64_t bytes = unit_.object_size(type, location_);
  alignment = std::max(alignment, unit_.object_alignment(type));
  ir::Builder builder = builder_;
  builder.move_to_start(statement_block_);
  const Value address = builder.local_buffer(bytes, alignment);
  if (!name.empty()) builder.named(address, name);
  const LValue object{address, type, alignment};
  // Gaps travel with each copy of the object, and the tile's old content must not.
  if (has_gaps(ast_, type)) clear_bytes(object, bytes);
  return object;
}

void BodyImporter::declare(const VarDecl* decl) {
  const At at(*this, decl->getLocation());
  if (decl->hasAttr<CleanupAttr>()) refuse("the attribute 'cleanup' is not supported");
  if (decl->hasLocalStorage()) {
    declare_automatic(decl);
  } else if (decl->isStaticLocal() && unit_.statics.needs_initialization(decl)) {
    run_once(unit_.statics.variable(decl, location_), [&] { initialize_static(decl); });
  }
  if (const auto* decomposition = dyn_cast<DecompositionDecl>(decl)) {
    for (const BindingDecl* binding : decomposition->bindings()) {
      if (const VarDecl* holder = binding->getHoldingVar()) declare(holder);
    }
  }
}

void BodyImporter::declare_automatic(const VarDecl* decl) {
  const QualType type = decl->getType();
  const Expr* init = decl->getInit();
  const uint64_t bytes = unit_.object_size(type, location_);
  const bool is_constant = init && !type->isReferenceType() && unit_.statics.is_read_only(type) &&
                           !type.isVolatileQualified() && !needs_destruction(type) &&
                           decl->evaluateValue();
  // It becomes a global if anything asks for its address.
  if (is_constant && !(result_address_ && decl->isNRVOVariable())) return;

  const LValue object = result_address_ && decl->isNRVOVariable()
                            ? object_at(result_address_, type)
                            : allocate(type, decl->getName(), decl->getMaxAlignment() / 8);
  locals_[decl] = object;
  if (!init) return;

  const SaveAndRestore extended(extended_cleanups_, {});
  const auto* list = dyn_cast<InitListExpr>(init);
  if (list && is_aggregate(type) && bytes > kMaxStoredListBytes && !list->hasArrayFiller() &&
      decl->evaluateValue()) {
    initialize_constant(object, *decl->evaluateValue());
  } else {
    with_cleanups([&] { initialize(object, init); });
  }
  llvm::append_range(cleanups_, extended_cleanups_);
  if (needs_destruction(type)) cleanups_.push_back({object});
}

void BodyImporter::initialize_static(const VarDecl* decl) {
  // The program never exits, so nothing static is destroyed.
  const Value address = builder_.global(unit_.statics.variable(decl, location_));
  with_cleanups([&] { initialize(object_at(address, decl->getType()), decl->getInit()); });
}

void BodyImporter::run_once(ir::Name guarded, Action content) {
  const LValue has_run = object_at(builder_.global(unit_.statics.guard(guarded)), ast_.BoolTy);
  branch(load(has_run), {}, [&] {
    store(has_run, builder_.constant(ir::kI1, 1));
    content();
  });
}

LValue BodyImporter::temporary(const Expr* expr) {
  const LValue object = allocate(expr->getType());
  initialize(object, expr);
  if (needs_destruction(object.type)) cleanups_.push_back(make_cleanup(object));
  return object;
}

LValue BodyImporter::materialize(const MaterializeTemporaryExpr* expr) {
  if (expr->getStorageDuration() == SD_FullExpression) return temporary(expr->getSubExpr());
  const bool is_automatic = expr->getStorageDuration() == SD_Automatic;
  const LValue object =
      is_automatic ? allocate(expr->getType())
                   : object_at(builder_.global(unit_.statics.temporary(expr)), expr->getType());
  initialize(object, expr->getSubExpr());
  if (is_automatic && needs_destruction(object.type)) {
    extended_cleanups_.push_back(make_cleanup(object));
  }
  return object;
}

void BodyImporter::initialize(const LValue& object, const Expr* expr) {
  if (object.type->isReferenceType()) return store(object, address_of(expr));
  if (!is_aggregate(object.type)) return store(object, scalar(expr));
  expr = unwrap(expr);
  const At at(*this, expr);
  initialize_aggregate(object, expr);
}

void BodyImporter::initialize_aggregate(const LValue& object, const Expr* expr) {
  if (const auto* node = dyn_cast<StringLiteral>(expr)) {
    const LValue text = find_lvalue(node);
    const uint64_t bytes = std::min(size_of(text.type), size_of(object.type));
    builder_.copy(object.address, text.address, builder_.constant(ir::kI32, bytes),
                  std::min(object.alignment, text.alignment));
    return clear_bytes(part(object, ast_.CharTy, bytes), size_of(object.type) - bytes);
  }
  if (const auto* node = dyn_cast<CompoundLiteralExpr>(expr)) {
    return initialize(object, node->getInitializer());
  }
  if (expr->isGLValue() || isa<MemberExpr, OpaqueValueExpr>(expr))
    return copy(object, lvalue(expr));
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expr)) return clear(object);
  if (const auto* node = dyn_cast<CXXConstructExpr>(expr)) return construct(object, node);
  if (const auto* node = dyn_cast<CastExpr>(expr)) return initialize_by_cast(object, node);
  if (const auto* node = dyn_cast<ConstantExpr>(expr)) {
    return initialize_constant(object, node->getAPValueResult());
  }
  // The operator of a floating literal takes a `long double`, which exists only in constants.
  const auto* literal = dyn_cast<UserDefinedLiteral>(expr);
  if (literal && literal->getLiteralOperatorKind() == UserDefinedLiteral::LOK_Floating) {
    if (const auto value = constant_value(expr)) return initialize_constant(object, *value);
  }
  if (const auto* node = dyn_cast<CallExpr>(expr)) {
    call(node, &object);
  } else if (const auto* list = dyn_cast<InitListExpr>(expr)) {
    const llvm::ArrayRef<const Expr*> values(list->getInits(), list->getNumInits());
    if (list->isStringLiteralInit()) return initialize(object, values[0]);
    if (object.type->isArrayType()) return initialize_array(object, values, list->getArrayFiller());
    initialize_record(object, values, list->getInitializedFieldInUnion());
  } else if (const auto* group = dyn_cast<CXXParenListInitExpr>(expr)) {
    const llvm::ArrayRef<const Expr*> values = group->getInitExprs();
    if (object.type->isArrayType())
      return initialize_array(object, values, group->getArrayFiller());
    initialize_record(object, values, group->getInitializedFieldInUnion());
  } else if (const auto* lambda = dyn_cast<LambdaExpr>(expr)) {
    initialize_fields(object, {lambda->capture_init_begin(), lambda->capture_init_end()});
  } else if (const auto* loop = dyn_cast<ArrayInitLoopExpr>(expr)) {
    const LValue source = lvalue(loop->getCommonExpr()->getSourceExpr());
    opaque_values_[loop->getCommonExpr()] = source;
    if (object.type.isTriviallyCopyableType(ast_)) return copy(object, source);
    repeat(0, length_of(ast_, object.type), [&](Value index) {
      const SaveAndRestore current(array_index_, index);
      initialize(element(object, index), loop->getSubExpr());
    });
  } else if (const auto* view = dyn_cast<CXXStdInitializerListExpr>(expr)) {
    const LValue array = lvalue(view->getSubExpr());
    const Value length = builder_.constant(ir::kI64, length_of(ast_, array.type));
    for (const FieldDecl* decl : object.type->getAsRecordDecl()->fields()) {
      store(field(object, decl), decl->getFieldIndex() == 0 ? array.address : length);
    }
  } else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(expr)) {
    ir::Values arguments = {object.address};
    arguments.append(arguments_);
    call_function(inherited->getConstructor(), arguments);
  } else {
    initialize_by_control(object, expr);
  }
}

void BodyImporter::initialize_by_control(const LValue& object, const Expr* expr) {
  const auto from = [&](const Expr* source) { initialize(object, source); };
  if (const auto* node = dyn_cast<ExprWithCleanups>(expr)) {
    return with_cleanups([&] { from(node->getSubExpr()); });
  }
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expr)) return choose(node, from);
  if (const auto* node = dyn_cast<StmtExpr>(expr)) return statement_expression(node, from);
  const auto* operation = dyn_cast<BinaryOperator>(expr);
  if (!operation) refuse_node(expr);
  switch (operation->getOpcode()) {
    case BO_Comma: discard(operation->getLHS()); return from(operation->getRHS());
    case BO_Cmp: return initialize_ordering(object, operation);
    case BO_Assign: return copy(object, assign_aggregate(operation));
    default: refuse_node(expr);
  }
}

LValue BodyImporter::assign_aggregate(const BinaryOperator* expr) {
  const auto* reading = dyn_cast<CastExpr>(unwrap(expr->getRHS()));
  const bool is_copy = reading && reading->getCastKind() == CK_LValueToRValue;
  const LValue source = lvalue(is_copy ? reading->getSubExpr() : expr->getRHS());
  const LValue target = lvalue(expr->getLHS());
  copy(target, source);
  return target;
}

void BodyImporter::initialize_by_cast(const LValue& object, const CastExpr* expr) {
  const Expr* operand = expr->getSubExpr();
  switch (expr->getCastKind()) {
    case CK_LValueToRValue: return initialize(object, operand);
    case CK_LValueToRValueBitCast: return copy(object, lvalue(operand));
    case CK_ToUnion: return initialize(field(object, expr->getTargetUnionField()), operand);
    default: refuse_node(expr);
  }
}

void BodyImporter::initialize_array(const LValue& array, llvm::ArrayRef<const Expr*> values,
                                    const Expr* filler) {
  const QualType type = ast_.getAsArrayType(array.type)->getElementType();
  const uint64_t stride = size_of(type);
  const uint64_t length = length_of(ast_, array.type);
  for (size_t i = 0; i < values.size(); ++i) initialize(part(array, type, i * stride), values[i]);
  if (values.size() >= length) return;
  if (!filler || isa<ImplicitValueInitExpr>(filler)) {
    return clear_bytes(part(array, type, values.size() * stride),
                       (length - values.size()) * stride);
  }
  repeat(values.size(), length, [&](Value index) { initialize(element(array, index), filler); });
}

void BodyImporter::initialize_record(const LValue& record, llvm::ArrayRef<const Expr*> values,
                                     const FieldDecl* union_member) {
  const RecordDecl* decl = record.type->getAsRecordDecl();
  // The bytes that no member covers are zero too, as they are for a table.
  if (decl->isUnion() || llvm::any_of(decl->fields(), std::mem_fn(&FieldDecl::isBitField))) {
    clear(record);
  }
  if (decl->isUnion()) {
    if (union_member && !values.empty()) initialize_field(record, union_member, values[0]);
    return;
  }
  if (const auto* derived = dyn_cast<CXXRecordDecl>(decl)) {
    for (const CXXBaseSpecifier& base : derived->bases()) {
      const uint64_t offset = unit_.base_offset(derived, base, location_);
      initialize(part(record, base.getType(), offset), values.front());
      values = values.drop_front();
    }
  }
  initialize_fields(record, values);
}

void BodyImporter::initialize_fields(const LValue& record, llvm::ArrayRef<const Expr*> values) {
  for (const FieldDecl* decl : record.type->getAsRecordDecl()->fields()) {
    if (decl->isUnnamedBitField() || decl->getType()->isIncompleteArrayType()) continue;
    if (values.empty()) return;
    if (!values.front()) refuse("arrays of variable length are not supported");
    initialize_field(record, decl, values.front());
    values = values.drop_front();
  }
}

void BodyImporter::initialize_field(const LValue& record, const FieldDecl* decl, const Expr* expr) {
  // A default member initializer speaks of the new object.
  const SaveAndRestore self(this_, isa<CXXDefaultInitExpr>(expr) ? record.address : this_);
  initialize(field(record, decl), expr);
}

void BodyImporter::initialize_ordering(const LValue& object, const BinaryOperator* expr) {
  const ComparisonCategoryInfo& category = ast_.CompCategories.getInfoForType(expr->getType());
  const LValue result = field(object, *category.Record->field_begin());
  const auto code = [&](const ComparisonCategoryInfo::ValueInfo* info) {
    return builder_.constant(value_type(result.type), info->getIntValue().getExtValue());
  };
  const Value left = scalar(expr->getLHS());
  const Value right = scalar(expr->getRHS());
  const auto when = [&](BinaryOperatorKind kind, Value if_true, Value if_false) {
    return builder_.select(compare(kind, left, right, expr->getLHS()->getType()), if_true,
                           if_false);
  };
  Value order = code(category.getGreater());
  if (category.isPartial()) order = when(BO_GT, order, code(category.getUnordered()));
  order = when(BO_LT, code(category.getLess()), order);
  store(result, when(BO_EQ, code(category.getEqualOrEquiv()), order));
}

void BodyImporter::initialize_constant(const LValue& object, const APValue& value) {
  const std::string_view name = unit_.module.text(function_[object.address].name);
  const ir::Name table = unit_.statics.constant(
      value, object.type,
      fmt::format("{}.{}", function_.name_text(), name.empty() ? "constant" : name), location_);
  if (!table) return clear(object);
  copy(object, {builder_.global(table), object.type, unit_.object_alignment(object.type)});
}

void BodyImporter::construct(const LValue& object, const CXXConstructExpr* expr) {
  const CXXConstructorDecl* constructor = expr->getConstructor();
  if (expr->requiresZeroInitialization()) clear(object);
  if (constructor->isTrivial()) {
    if (expr->getNumArgs() > 0) copy(object, lvalue(expr->getArg(0)));
  } else if (object.type->isArrayType()) {
    repeat(0, length_of(ast_, object.type),
           [&](Value index) { construct(element(object, index), expr); });
  } else {
    ir::Values arguments = {object.address};
    append_arguments(arguments, expr->arguments());
    call_function(constructor, arguments);
  }
}

Value BodyImporter::new_object(const CXXNewExpr* expr) {
  const FunctionDecl* allocator = expr->getOperatorNew();
  const bool is_placement = allocator->isReservedGlobalPlacementOperator();
  const Expr* init = expr->getInitializer();
  // The initializer of an array has the array's type, if the length is constant.
  const bool is_fixed =
      !expr->isArray() ||
      (is_placement && (!init || (init->getType()->isConstantArrayType() &&
                                  (*expr->getArraySize())->isIntegerConstantExpr(ast_))));
  if (is_placement && !is_fixed) refuse("arrays of variable length are not supported");
  if (!is_fixed || expr->passAlignment() || (!is_placement && expr->shouldNullCheckAllocation())) {
    refuse_node(expr);
  }
  ir::Values arguments;
  if (!is_placement)
    arguments.push_back(builder_.constant(ir::kI64, size_of(expr->getAllocatedType())));
  for (const Expr* placement : expr->placement_arguments())
    arguments.push_back(argument(placement));
  const Value address = is_placement ? arguments[0] : call_function(allocator, arguments);
  if (init)
    initialize(object_at(address, expr->isArray() ? init->getType() : expr->getAllocatedType()),
               init);
  return address;
}

void BodyImporter::delete_object(const CXXDeleteExpr* expr) {
  const FunctionDecl* deallocator = expr->getOperatorDelete();
  const QualType type = expr->getDestroyedType();
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const bool is_virtual = record && needs_destruction(type) && record->getDestructor()->isVirtual();
  if (expr->isArrayForm() || is_virtual || !deallocator->isDefined() ||
      deallocator->getNumParams() > 2) {
    refuse_node(expr);
  }
  const Value address = scalar(expr->getArgument());
  branch(convert(address, ast_.VoidPtrTy, ast_.BoolTy), [&] {
    if (needs_destruction(type)) destroy(object_at(address, type));
    ir::Values arguments = {address};
    if (deallocator->getNumParams() == 2)
      arguments.push_back(builder_.constant(ir::kI64, size_of(type)));
    call_function(deallocator, arguments);
  });
}

uint64_t BodyImporter::data_size(QualType type) const {
  // An empty class, and the padding at the end of a base, may share their bytes with other members.
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record) return size_of(type);
  return record->isEmpty() ? 0 : ast_.getASTRecordLayout(record).getDataSize().getQuantity();
}

void BodyImporter::clear(const LValue& object) { clear_bytes(object, data_size(object.type)); }

void BodyImporter::clear_bytes(const LValue& start, uint64_t bytes) {
  if (bytes == 0) return;
  const Value zero = builder_.constant(ir::kI8, 0);
  builder_.fill(start.address, zero, builder_.constant(ir::kI32, bytes), start.alignment);
}

void BodyImporter::copy(const LValue& to, const LValue& from) {
  const uint64_t bytes = data_size(to.type);
  if (bytes == 0) return;
  builder_.copy(to.address, from.address, builder_.constant(ir::kI32, bytes),
                std::min(to.alignment, from.alignment));
}

void BodyImporter::destroy(const LValue& object) {
  if (!object.type->isArrayType()) {
    call_function(object.type->getAsCXXRecordDecl()->getDestructor(), {object.address});
    return;
  }
  const uint64_t length = length_of(ast_, object.type);
  repeat(0, length, [&](Value count) {
    const Value last = builder_.constant(ir::kI32, length - 1);
    destroy(element(object, builder_.binary(Opcode::kSubI, last, count)));
  });
}

BodyImporter::Cleanup BodyImporter::make_cleanup(const LValue& object) {
  if (!conditional_) return {object};
  const LValue was_made = allocate(ast_.BoolTy, "was_made");
  ir::Builder before(function_, conditional_);
  before.store(before.constant(ir::kI1, 0), was_made.address);
  store(was_made, builder_.constant(ir::kI1, 1));
  return {object, was_made.address};
}

void BodyImporter::run_cleanups(size_t depth, Value except) {
  for (size_t i = cleanups_.size(); i-- > depth;) {
    const Cleanup cleanup = cleanups_[i];
    if (cleanup.was_made) {
      branch(builder_.load(ir::kI1, cleanup.was_made), [&] { destroy(cleanup.object); });
    } else if (cleanup.object.address != except) {
      destroy(cleanup.object);
    }
  }
}

void BodyImporter::with_cleanups(Action content) {
  const size_t depth = cleanups_.size();
  content();
  run_cleanups(depth);
  cleanups_.resize(depth);
}

}  // namespace heddle::cxx
