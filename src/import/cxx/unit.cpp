#include "import/cxx/unit.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "import/cxx/body.h"
#include "import/cxx/misalignment.h"
#include "ir/clone.h"
#include "ir/link.h"
#include "runtime/runtime.h"

namespace heddle::cxx {
namespace {

using namespace clang;

/// The most calls that an error lists.
constexpr size_t kMaxCallNotes = 12;
constexpr uint32_t kMaxUsefulAlignment = 64;

std::string operator_word(OverloadedOperatorKind kind) {
  switch (kind) {
#define OVERLOADED_OPERATOR(name, ...) \
  case OO_##name: return llvm::convertToSnakeFromCamelCase(#name);
#include <clang/Basic/OperatorKinds.def>
    default: return {};
  }
}

/// One part of a readable name. Empty for what the source does not name either.
std::string own_name(const NamedDecl* decl) {
  if (const auto* space = dyn_cast<NamespaceDecl>(decl); space && space->isInline()) return {};
  if (const auto* method = dyn_cast<CXXMethodDecl>(decl)) {
    if (isa<CXXConstructorDecl>(method)) return "construct";
    if (isa<CXXDestructorDecl>(method)) return "destroy";
    if (isa<CXXConversionDecl>(method)) return "convert";
    if (method->getParent()->isLambda()) return "lambda";
  }
  if (const auto* function = dyn_cast<FunctionDecl>(decl); function && !decl->getIdentifier()) {
    return "operator_" + operator_word(function->getOverloadedOperator());
  }
  return decl->getIdentifier() ? decl->getName().str() : std::string();
}

/// `a::B::f` is `a.B.f`.
std::string readable_name(const NamedDecl* decl) {
  std::string name = own_name(decl);
  if (name.empty()) name = "unnamed";
  for (const DeclContext* outer = decl->getDeclContext(); outer; outer = outer->getParent()) {
    const auto* named = dyn_cast<NamedDecl>(outer);
    const std::string part = named ? own_name(named) : std::string();
    if (!part.empty()) name = part + "." + name;
  }
  return name;
}

std::string source_name(const NamedDecl* decl) {
  const auto* method = dyn_cast<CXXMethodDecl>(decl);
  if (method && method->getParent()->isLambda()) return "a lambda";
  return "'" + decl->getQualifiedNameAsString() + "'";
}

}  // namespace

Location locate(const SourceManager& sources, SourceLocation location) {
  const PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(location));
  if (place.isInvalid()) return {};
  llvm::SmallString<128> file(place.getFilename());
  // Clang reaches the host's library by way of `gcc/12/../../../../include`.
  if (sources.isInSystemHeader(location)) llvm::sys::path::remove_dots(file, true);
  return {file.str().str(), place.getLine(), place.getColumn()};
}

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

Unit::Unit(ASTContext& context, ir::Module& output)
    : ast(context),
      module(output),
      statics(*this),
      indirect(*this),
      mangler_(context.createMangleContext()),
      source_digest_(llvm::xxh3_64bits(
          context.getSourceManager().getBufferData(context.getSourceManager().getMainFileID()))) {}

Unit::~Unit() = default;

Status Unit::import(const std::vector<const Decl*>& declarations) {
  try {
    import_all(declarations);
    return {};
  } catch (Refusal& refusal) {
    return std::move(refusal.error);
  }
}

void Unit::import_all(const std::vector<const Decl*>& declarations) {
  std::vector<const ValueDecl*> exported;
  for (const Decl* decl : declarations) find_definitions(decl, exported);
  for (const ValueDecl* decl : exported) {
    if (const auto* definition = dyn_cast<FunctionDecl>(decl)) {
      function(definition, decl->getLocation());
    } else {
      statics.variable(decl, decl->getLocation());
    }
  }
  ir::Function* startup = nullptr;
  if (!startup_variables_.empty()) {
    startup = &module.add_function(module.unique_symbol(ir::kInitializerName));
    startup->place = place(startup_variables_.front()->getLocation());
    BodyImporter(*this, *startup).import_startup();
  }
  // Importing a body adds its callees to the list.
  for (size_t i = 0; i < imports_.size(); ++i) {
    current_ = &imports_[i];
    if (!current_->decl->isDefined()) continue;
    BodyImporter(*this, *current_->function).import_function(current_->decl);
  }
  indirect.define_dispatchers();
  allow_misalignment(module, misaligned_sizes_);
  if (startup) call_from_public_functions(*startup);
}

void Unit::call_from_public_functions(ir::Function& startup) {
  // The initializers get private copies of the public functions that they call, or else the call
  // graph would have a cycle.
  SideTable<ir::Name, ir::Name> stand_ins;
  std::vector<ir::Function*> reached = {&startup};
  for (size_t i = 0; i < reached.size(); ++i) {
    ir::Function& caller = *reached[i];
    caller.walk([&](ir::Op op) {
      if (caller[op].opcode != ir::Opcode::kCall) return;
      const ir::Name name = caller[op].symbol;
      if (!stand_ins[name]) {
        ir::Function* callee = module.find_function(name);
        if (callee->is_public) {
          callee = &ir::clone_function(*callee, module, module.unique_symbol(module.text(name)));
          callee->is_public = false;
        }
        stand_ins[name] = callee->name;
        reached.push_back(callee);
      }
      caller[op].symbol = stand_ins[name];
    });
  }
  for (const auto& function : module.functions()) {
    if (function->is_public) {
      ir::Builder(*function, (*function)[function->entry()].first).call(startup.name, {});
    }
  }
}

void Unit::find_definitions(const Decl* decl, std::vector<const ValueDecl*>& exported) {
  if (decl->isTemplated() || is_in_system_header(decl->getLocation())) return;
  if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(decl)) {
    for (const Decl* inner : cast<DeclContext>(decl)->decls()) find_definitions(inner, exported);
  } else if (const auto* function = dyn_cast<FunctionDecl>(decl)) {
    if (!function->doesThisDeclarationHaveABody()) return;
    if (function->hasAttr<ConstructorAttr>()) {
      refuse(decl->getLocation(), "the attribute 'constructor' is not supported");
    }
    if (is_exported(function)) exported.push_back(function);
  } else if (const auto* variable = dyn_cast<VarDecl>(decl)) {
    if (variable->isThisDeclarationADefinition() == VarDecl::DeclarationOnly) return;
    if (statics.is_exported(variable)) exported.push_back(variable);
    if (statics.needs_initialization(variable) &&
        !llvm::is_contained(startup_variables_, variable)) {
      startup_variables_.push_back(variable);
    }
  } else if (isa<FileScopeAsmDecl>(decl)) {
    refuse(decl->getLocation(), "inline assembly is not supported");
  }
}

bool Unit::is_exported(const FunctionDecl* definition) const {
  const GVALinkage linkage = ast.GetGVALinkageForFunction(definition);
  return (linkage == GVA_StrongExternal || linkage == GVA_StrongODR) &&
         !is_in_system_header(definition->getLocation());
}

void Unit::refuse(SourceLocation location, const std::string& message,
                  const std::string& hint) const {
  const SourceManager& sources = ast.getSourceManager();
  const auto is_foreign = [&](SourceLocation at) {
    return at.isInvalid() || is_in_system_header(at);
  };
  // Climb out of the library, and remember the function through which the user entered it.
  const SourceLocation origin = location;
  const Import* frame = current_;
  const Import* library_entry = nullptr;
  for (; frame && is_foreign(location); frame = frame->caller) {
    location = frame->use;
    library_entry = frame;
  }
  Error error(locate(sources, location), "{}", message);
  if (library_entry) {
    error = std::move(error).note(
        locate(sources, origin),
        fmt::format("that is here, inside the call to {}", source_name(library_entry->decl)));
  }
  for (size_t count = 0; frame && frame->caller && count < kMaxCallNotes; frame = frame->caller) {
    if (is_foreign(frame->use)) continue;
    error = std::move(error).note(locate(sources, frame->use),
                                  fmt::format("in {}, called from {}", source_name(frame->decl),
                                              source_name(frame->caller->decl)));
    ++count;
  }
  throw Refusal{std::move(error).hint(hint)};
}

ir::Place Unit::place(SourceLocation location) {
  const Location found = locate(ast.getSourceManager(), location);
  if (found.file.empty()) return {};
  return {module.intern(found.file), found.line, found.column};
}

bool Unit::is_in_system_header(SourceLocation location) const {
  return location.isValid() && ast.getSourceManager().isInSystemHeader(location);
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

void Unit::set_signature(ir::Function& function, QualType type, bool has_this,
                         SourceLocation location) const {
  const auto [parameters, results] = signature(type, has_this, location);
  function.result_types = results;
  for (const ir::Type parameter : parameters) function.add_argument(function.entry(), parameter);
  const ir::Value* hidden = function.parameters().data();
  if (is_aggregate(type->castAs<FunctionType>()->getReturnType())) {
    function[*hidden++].name = module.intern("result");
  }
  if (has_this) function[*hidden].name = module.intern("this");
}

const ir::Function& Unit::function(const FunctionDecl* decl, SourceLocation use) {
  if (const Import* known = import_by_decl_.lookup(decl->getCanonicalDecl())) {
    return *known->function;
  }
  const FunctionDecl* definition = decl->getDefinition();
  if (definition) decl = definition;
  if (!definition && decl->getIdentifier() && is_in_system_header(decl->getLocation())) {
    const llvm::StringRef name = decl->getName();
    if (const FunctionDecl* replacement = find_library_function(name))
      return function(replacement, use);
    if (runtime::has_math_function(name)) return math_function(decl, name, use);
  }
  if (!definition) require_linkable(decl, use);
  const bool is_public = definition && is_exported(definition);
  ir::Function& function =
      module.add_function(is_public || !definition ? linked_name(decl) : private_name(decl));
  function.is_public = is_public;
  function.place = place(decl->getLocation());
  if (decl->hasAttr<AlwaysInlineAttr>()) function.inlining = ir::Inlining::kAlways;
  if (decl->hasAttr<NoInlineAttr>()) function.inlining = ir::Inlining::kNever;

  const auto* method = dyn_cast<CXXMethodDecl>(decl);
  set_signature(function, decl->getType(), method && method->isInstance(), use);
  const ir::Values& parameters = function.parameters();
  if (parameters.size() < decl->getNumParams()) refuse(use, "this function needs a prototype");
  for (unsigned i = 0; i < decl->getNumParams(); ++i) {
    const llvm::StringRef name = decl->getParamDecl(i)->getName();
    if (name.empty()) continue;
    function[parameters[parameters.size() - decl->getNumParams() + i]].name = module.intern(name);
  }
  imports_.push_back({decl, &function, current_, use});
  import_by_decl_[decl->getCanonicalDecl()] = &imports_.back();
  return function;
}

const FunctionDecl* Unit::find_library_function(llvm::StringRef name) const {
  const DeclarationName wanted(&ast.Idents.get("__heddle_" + name.str()));
  return ast.getTranslationUnitDecl()->lookup(wanted).find_first<FunctionDecl>();
}

const ir::Function& Unit::math_function(const FunctionDecl* decl, llvm::StringRef name,
                                        SourceLocation use) {
  const ir::Name symbol = module.intern(std::string(runtime::kMathPrefix) + name.str());
  if (const ir::Function* known = module.find_function(symbol)) return *known;
  ir::Function& function = module.add_function(symbol);
  function.place = place(use);
  set_signature(function, decl->getType(), false, use);
  return function;
}

void Unit::require_linkable(const ValueDecl* decl, SourceLocation use) const {
  const auto* function = dyn_cast<FunctionDecl>(decl);
  if (function && function->isReplaceableGlobalAllocationFunction()) {
    refuse(use, "heap allocation is not supported");
  }
  if (is_in_system_header(decl->getCanonicalDecl()->getLocation()) ||
      (function && function->getBuiltinID() != 0)) {
    refuse(use, fmt::format("{} is not available in a kernel", source_name(decl)));
  }
  if (!decl->isExternallyVisible()) {
    refuse(use, fmt::format("{} is used but never defined", source_name(decl)));
  }
}

bool Unit::has_plain_name(const NamedDecl* decl) const {
  if (!mangler_->shouldMangleDeclName(decl)) return true;
  const auto* function = dyn_cast<FunctionDecl>(decl);
  if (!function || !function->getIdentifier() || function->getPrimaryTemplate() ||
      !function->getDeclContext()->getRedeclContext()->isTranslationUnit()) {
    return false;
  }
  // A kernel called `select` or `round` is no overload to its author.
  return llvm::none_of(
      ast.getTranslationUnitDecl()->lookup(decl->getDeclName()), [&](const NamedDecl* other) {
        return other->getAsFunction() && !other->isImplicit() && !declaresSameEntity(other, decl) &&
               !is_in_system_header(other->getLocation());
      });
}

uint64_t Unit::digest(const NamedDecl* decl) const {
  std::string mangled;
  llvm::raw_string_ostream stream(mangled);
  if (const auto* record = dyn_cast<CXXRecordDecl>(decl)) {
    cast<ItaniumMangleContext>(*mangler_).mangleCXXVTable(record, stream);
  } else if (const auto* constructor = dyn_cast<CXXConstructorDecl>(decl)) {
    mangler_->mangleName(GlobalDecl(constructor, Ctor_Complete), stream);
  } else if (const auto* destructor = dyn_cast<CXXDestructorDecl>(decl)) {
    mangler_->mangleName(GlobalDecl(destructor, Dtor_Complete), stream);
  } else {
    mangler_->mangleName(GlobalDecl(decl), stream);
  }
  // Other sources may give the same name to something else.
  if (!decl->isExternallyVisible()) stream << source_digest_;
  return llvm::xxh3_64bits(stream.str());
}

std::string Unit::digest_name(const NamedDecl* decl) const {
  return fmt::format("{}.{:08x}", readable_name(decl), digest(decl) >> 32);
}

ir::Name Unit::linked_name(const NamedDecl* decl) {
  const std::string name = has_plain_name(decl) ? decl->getName().str() : digest_name(decl);
  const ir::Name symbol = module.intern(name);
  if (module.find_symbol(symbol)) {
    refuse(decl->getLocation(), fmt::format("two things here would be called '@{}'", name),
           "rename one of them");
  }
  return symbol;
}

ir::Name Unit::private_name(const NamedDecl* decl) {
  std::string name = readable_name(decl);
  // Leave a plain name to the linked entity that may come to need it.
  for (const NamedDecl* other : ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(name))) {
    if (isa<FunctionDecl, VarDecl>(other) && !declaresSameEntity(other, decl) &&
        other->isExternallyVisible() && has_plain_name(other)) {
      name += ".local";
      break;
    }
  }
  return module.unique_symbol(name);
}

}  // namespace heddle::cxx
