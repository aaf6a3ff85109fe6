// Both sides of a call: a function's entry and exit, and the passing of arguments.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

#include "import/cxx/body.h"

namespace heddle::cxx {

using namespace clang;
using ir::Opcode;
using ir::Value;

void BodyImporter::import_function(const FunctionDecl* decl) {
  const At at(*this, decl->getLocation());
  const auto* method = dyn_cast<CXXMethodDecl>(decl);
  return_type_ = decl->getReturnType();
  bind_parameters(decl);
  // Other sources leave the implicit virtual functions to the one that defines the others.
  if (method && method->isVirtual()) unit_.indirect.tags_of(method->getParent(), location_);
  if (method && method->isLambdaStaticInvoker()) {
    forward_to_lambda(method);
  } else {
    if (!decl->getBody()) refuse("a function without a body of its own is not supported");
    if (method && isLambdaCallOperator(method)) bind_captures(method);
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(decl)) {
      initialize_members(constructor);
    }
    with_cleanups([&] {
      if (const auto* destructor = dyn_cast<CXXDestructorDecl>(decl)) {
        set_tags(destructor);
        schedule_member_destruction(destructor);
      }
      statement(decl->getBody());
    });
  }

  const At end(*this, decl->getEndLoc());
  if (return_type_->isVoidType()) {
    builder_.return_values();
  } else if (!result_address_ && (decl->isMain() || !ast_.getLangOpts().CPlusPlus)) {
    builder_.return_values({zero_value(builder_, function_.result_types[0])});
  } else {
    builder_.create(Opcode::kUnreachable);
  }
  finish_draft(function_);
  if (!function_.is_public) return;
  builder_.move_to_start(function_.entry());
  ir::Values parameters = function_.parameters();
  const auto notes = note_convention(decl->getType(), parameters, /*is_call=*/false);
  if (!notes.empty()) function_[function_[builder_.constant(ir::kI1, 0)].op].attributes = notes;
}

void BodyImporter::import_startup() {
  builder_.place = function_.place;
  run_once(function_.name, [&] {
    for (const VarDecl* decl : unit_.startup_variables()) {
      const At at(*this, decl->getLocation());
      const ir::Name name = unit_.statics.variable(decl, location_);
      const auto initialize = [&] { initialize_static(decl); };
      // Another source may have initialized an inline variable.
      if (unit_.module.find_global(name)->is_public) {
        run_once(name, initialize);
      } else {
        initialize();
      }
    }
  });
  builder_.return_values();
  finish_draft(function_);
}

void BodyImporter::bind_parameters(const FunctionDecl* decl) {
  const ir::Values& parameters = function_.parameters();
  const size_t hidden = parameters.size() - decl->getNumParams();
  if (is_aggregate(return_type_)) result_address_ = parameters[0];
  if (const auto* method = dyn_cast<CXXMethodDecl>(decl); method && method->isInstance()) {
    this_ = parameters[hidden - 1];
  }
  arguments_ = parameters.from(hidden);

  std::vector<size_t> restricted;
  ir::Values pointers;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    if (!decl->getParamDecl(i)->getType().isRestrictQualified()) continue;
    restricted.push_back(i);
    pointers.push_back(arguments_[i]);
  }
  if (!pointers.empty()) pointers = builder_.assume_no_alias(pointers);
  for (size_t i = 0; i < restricted.size(); ++i) arguments_[restricted[i]] = pointers[i];

  for (size_t i = 0; i < arguments_.size(); ++i) {
    const ParmVarDecl* parameter = decl->getParamDecl(i);
    const QualType type = parameter->getType();
    if (is_aggregate(type)) {
      locals_[parameter] = object_at(arguments_[i], type);
      continue;
    }
    // An old-style C definition receives its arguments promoted.
    const QualType passed = decl->getType()->castAs<FunctionProtoType>()->getParamType(i);
    locals_[parameter] = allocate(type, parameter->getName());
    store(locals_[parameter], convert(arguments_[i], passed, type));
  }
}

void BodyImporter::bind_captures(const CXXMethodDecl* call_operator) {
  if (!call_operator->isInstance()) return;
  llvm::DenseMap<const ValueDecl*, FieldDecl*> fields;
  FieldDecl* captured_this = nullptr;
  call_operator->getParent()->getCaptureFields(fields, captured_this);
  const LValue closure = object_at(this_, call_operator->getThisType()->getPointeeType());
  // In the order of the source: that of `fields` changes from run to run.
  for (const LambdaCapture& capture : call_operator->getParent()->captures()) {
    if (!capture.capturesVariable()) continue;
    const ValueDecl* decl = capture.getCapturedVar();
    locals_[decl] = field(closure, fields.lookup(decl));
  }
  if (captured_this) {
    const LValue object = field(closure, captured_this);
    this_ = object.type->isPointerType() ? load(object) : object.address;
  }
}

void BodyImporter::initialize_members(const CXXConstructorDecl* constructor) {
  const CXXRecordDecl* record = constructor->getParent();
  if (record->getNumVBases() > 0) refuse("virtual base classes are not supported");
  const LValue self = object_at(this_, constructor->getThisType()->getPointeeType());
  bool has_tags = constructor->isDelegatingConstructor();
  for (const CXXCtorInitializer* initializer : constructor->inits()) {
    LValue object = self;
    if (!initializer->isBaseInitializer() && !std::exchange(has_tags, true)) set_tags(constructor);
    if (initializer->isBaseInitializer()) {
      const QualType base(initializer->getBaseClass(), 0);
      const CharUnits offset =
          ast_.getASTRecordLayout(record).getBaseClassOffset(base->getAsCXXRecordDecl());
      object = part(self, base, offset.getQuantity());
    } else if (initializer->isIndirectMemberInitializer()) {
      for (const NamedDecl* link : initializer->getIndirectMember()->chain()) {
        object = field(object, clang::cast<FieldDecl>(link));
      }
    } else if (initializer->isMemberInitializer()) {
      object = field(self, initializer->getMember());
    }
    with_cleanups([&] { initialize(object, initializer->getInit()); });
  }
  if (!has_tags) set_tags(constructor);
}

void BodyImporter::set_tags(const CXXMethodDecl* method) {
  for (const auto [offset, value] : unit_.indirect.tags_of(method->getParent(), location_)) {
    const Value tag = builder_.constant(ir::kI64, value);
    builder_.store(tag, builder_.advance(this_, static_cast<int64_t>(offset)));
  }
}

void BodyImporter::schedule_member_destruction(const CXXDestructorDecl* destructor) {
  const CXXRecordDecl* record = destructor->getParent();
  if (record->isUnion()) return;
  const LValue self = object_at(this_, destructor->getThisType()->getPointeeType());
  for (const CXXBaseSpecifier& base : record->bases()) {
    if (!base.getType().isDestructedType()) continue;
    cleanups_.push_back({part(self, base.getType(), unit_.base_offset(record, base, location_))});
  }
  for (const FieldDecl* decl : record->fields()) {
    if (decl->getType().isDestructedType() && !decl->isAnonymousStructOrUnion()) {
      cleanups_.push_back({field(self, decl)});
    }
  }
}

void BodyImporter::forward_to_lambda(const CXXMethodDecl* invoker) {
  const FunctionDecl* callee = invoker->getParent()->getLambdaCallOperator();
  if (FunctionTemplateDecl* generic = callee->getDescribedFunctionTemplate()) {
    void* position = nullptr;
    callee =
        generic->findSpecialization(invoker->getTemplateSpecializationArgs()->asArray(), position);
  }
  ir::Values arguments;
  if (result_address_) arguments.push_back(result_address_);
  arguments.push_back(zero_value(builder_, ir::kBuffer));  // The closure is empty.
  arguments.append(arguments_);
  const Value result = call_function(callee, arguments);
  builder_.return_values(result ? ir::Values{result} : ir::Values());
}

Value BodyImporter::argument(const Expr* expr) {
  if (expr->isGLValue()) return address_of(expr);
  return is_aggregate(expr->getType()) ? temporary(expr).address : scalar(expr);
}

void BodyImporter::append_arguments(ir::Values& values, CallExpr::const_arg_range exprs) {
  for (const Expr* expr : exprs) values.push_back(argument(expr));
}

Value BodyImporter::call(const CallExpr* expr, const LValue* result) {
  const Expr* callee = unwrap(expr->getCallee());
  if (const auto* ending = dyn_cast<CXXPseudoDestructorExpr>(callee)) {
    discard(ending->getBase());
    return {};
  }
  ir::Values arguments;
  if (result) arguments.push_back(result->address);
  if (const auto* through = dyn_cast<BinaryOperator>(callee); through && through->isPtrMemOp()) {
    return call_member_pointer(expr, through, arguments);
  }
  const FunctionDecl* direct = expr->getDirectCallee();
  if (!direct) {
    const Value pointer = scalar(callee);
    append_arguments(arguments, expr->arguments());
    return call_pointer(pointer, callee->getType()->getPointeeType(), false, arguments);
  }
  if (const auto* method = dyn_cast<CXXMethodDecl>(direct); method && method->isInstance()) {
    return call_method(expr, method, arguments);
  }
  if (const auto value = builtin(expr, direct, result)) return *value;
  // The object of `object.static_method()` is evaluated all the same.
  if (const auto* access = dyn_cast<MemberExpr>(callee->IgnoreParenImpCasts())) {
    discard(access->getBase());
  }
  if (const auto* infix = dyn_cast<CXXOperatorCallExpr>(expr); infix && infix->isAssignmentOp()) {
    // An assignment evaluates its right side first.
    const Value assigned = argument(expr->getArg(1));
    arguments.push_back(argument(expr->getArg(0)));
    arguments.push_back(assigned);
  } else {
    append_arguments(arguments, expr->arguments());
  }
  return call_function(direct, arguments);
}

Value BodyImporter::call_method(const CallExpr* expr, const CXXMethodDecl* method,
                                ir::Values arguments) {
  const auto* access = dyn_cast<MemberExpr>(expr->getCallee()->IgnoreParens());
  const auto* infix = dyn_cast<CXXOperatorCallExpr>(expr);
  const auto exprs = llvm::drop_begin(expr->arguments(), infix ? 1 : 0);
  const auto object = [&] {
    if (infix) return lvalue(expr->getArg(0));
    return access->isArrow() ? pointee(access->getBase()) : lvalue(access->getBase());
  };

  if (method->isTrivial() && isa<CXXDestructorDecl>(method)) {
    object();
    return {};
  }
  if (method->isTrivial() &&
      (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator())) {
    const LValue source = lvalue(*exprs.begin());
    const LValue target = object();
    copy(target, source);
    return target.address;
  }
  // An assignment evaluates its right side first.
  const Value assigned = infix && infix->isAssignmentOp() ? argument(*exprs.begin()) : Value();
  arguments.push_back(object().address);
  if (assigned) {
    arguments.push_back(assigned);
  } else {
    append_arguments(arguments, exprs);
  }
  const Expr* base = infix ? expr->getArg(0) : access->getBase();
  const bool is_direct =
      !method->isVirtual() || (access && access->hasQualifier()) ||
      declaresSameEntity(method->getDevirtualizedMethod(base, /*IsAppleKext=*/false), method);
  if (is_direct) return call_function(method, arguments);
  return emit_call(unit_.indirect.dispatcher(method, location_), arguments);
}

Value BodyImporter::call_pointer(Value pointer, QualType type, bool has_this,
                                 ir::Values arguments) {
  auto [parameters, results] = unit_.signature(type, has_this, location_);
  if (type->isFunctionNoProtoType()) parameters = function_.types(arguments);
  // A member function, or one with arguments for `...`, can only be ours.
  Notes notes;
  if (!has_this && arguments.size() == parameters.size()) {
    notes = note_convention(type, arguments, /*is_call=*/true);
    notes.push_back({unit_.module.intern("through_pointer"), 1});
  }
  while (arguments.size() > parameters.size()) arguments.pop_back();
  arguments.push_back(pointer);
  return emit_call(unit_.indirect.dispatcher(parameters, results, location_), arguments, notes);
}

Value BodyImporter::call_function(const FunctionDecl* callee, const ir::Values& arguments) {
  const ir::Function& function = unit_.function(callee, location_);
  // Arguments for `...` are dropped: `va_start` is refused, so nothing can read them.
  const size_t count = callee->isVariadic() ? function.parameters().size() : arguments.size();
  ir::Values passed(std::span(arguments.data(), count));
  const bool is_foreign = !callee->isDefined() && count == function.parameters().size();
  Notes notes;
  if (is_foreign) notes = note_convention(callee->getType(), passed, /*is_call=*/true);
  if (is_foreign && count < arguments.size()) notes.push_back({unit_.module.intern("variadic"), 1});
  return emit_call(function, passed, notes);
}

Value BodyImporter::emit_call(const ir::Function& callee, const ir::Values& arguments,
                              const Notes& notes) {
  if (function_.types(arguments) != callee.types(callee.parameters())) {
    refuse("the arguments do not match the function's parameters", "declare it with a prototype");
  }
  ir::OpData& op = function_[builder_.call(callee.name, arguments, callee.result_types)];
  op.attributes = notes;
  return op.results.empty() ? Value() : op.result();
}

}  // namespace heddle::cxx
