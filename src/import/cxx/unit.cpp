#include "import/cxx/unit.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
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
  } catch (const Refusal& refusal) {
    return explain(refusal);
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
  import_bodies();
  indirect.define_dispatchers();
  allow_misalignment(module, misaligned_sizes_);
  if (startup) call_from_public_functions(*startup);
}

void Unit::import_bodies() {
  std::optional<Refusal> first;
  // Importing a body adds its callees to the list.
  for (size_t i = 0; i < imports_.size(); ++i) {
    current_ = &imports_[i];
    if (!current_->decl->isDefined()) continue;
    try {
      BodyImporter(*this, *current_->function).import_function(current_->decl);
    } catch (const Refusal& refusal) {
      // The import goes on, since the callers of a public function may be still to come. And the
      // heap explains why a container is refused better than its other needs do.
      const bool explains_more = first && first->message != kNoHeap && refusal.message == kNoHeap &&
                                 is_in_system_header(first->location) &&
                                 is_in_system_header(refusal.location);
      if (!first || explains_more) first = refusal;
    }
  }
  if (first) throw Refusal(*first);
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
  throw Refusal{location, message, hint, current_};
}

Error Unit::explain(const Refusal& refusal) const {
  const SourceManager& sources = ast.getSourceManager();
  const auto is_foreign = [&](SourceLocation at) {
    return at.isInvalid() || is_in_system_header(at);
  };
  // Climb out of the library, and remember the function through which the user entered it.
  SourceLocation location = refusal.location;
  const Import* frame = refusal.function;
  const Import* library_entry = nullptr;
  for (; frame && is_foreign(location); frame = frame->caller) {
    location = frame->use;
    library_entry = frame;
  }
  Error error(locate(sources, location), "{}", refusal.message);
  if (library_entry) {
    error = std::move(error).note(
        locate(sources, refusal.location),
        fmt::format("that is here, inside the call to {}", source_name(library_entry->decl)));
  }
  for (size_t count = 0; frame && frame->caller && count < kMaxCallNotes; frame = frame->caller) {
    if (is_foreign(frame->use)) continue;
    error = std::move(error).note(locate(sources, frame->use),
                                  fmt::format("in {}, called from {}", source_name(frame->decl),
                                              source_name(frame->caller->decl)));
    ++count;
  }
  return std::move(error).hint(refusal.hint);
}

ir::Place Unit::place(SourceLocation location) {
  const Location found = locate(ast.getSourceManager(), location);
  if (found.file.empty()) return {};
  return {module.intern(found.file), found.line, found.column};
}

bool Unit::is_in_system_header(SourceLocation location) const {
  return location.isValid() && ast.getSourceManager().isInSystemHeader(location);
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

void Unit::note_use(Import& callee, SourceLocation use) {
  if (callee.caller || !current_) return;
  for (const Import* outer = current_; outer; outer = outer->caller) {
    if (outer == &callee) return;
  }
  callee.caller = current_;
  callee.use = use;
}

const ir::Function& Unit::function(const FunctionDecl* decl, SourceLocation use) {
  if (Import* known = import_by_decl_.lookup(decl->getCanonicalDecl())) {
    note_use(*known, use);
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
    refuse(use, kNoHeap);
  }
  if (is_in_system_header(decl->getCanonicalDecl()->getLocation()) ||
      (function && function->getBuiltinID() != 0)) {
    refuse(use, fmt::format("{} is not available in a kernel", source_name(decl)));
  }
  if (!decl->isExternallyVisible()) {
    refuse(use, fmt::format("{} is used but never defined", source_name(decl)));
  }
}

}  // namespace heddle::cxx
