// The symbols of functions and variables: readable, and the same in every source that links to
// them.
#include <clang/AST/Mangle.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "import/cxx/unit.h"

namespace heddle::cxx {
namespace {

using namespace clang;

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

}  // namespace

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
