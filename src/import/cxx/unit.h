// One translation unit on its way into a module: which functions are imported, what they are called
// and how they are called. What other sources may refer to is imported at once, and everything else
// on first use, so a header costs only what is used of it and may hold anything.
//
// A scalar or a vector is an IR value. A struct or an array is always in memory: an argument is the
// address of the caller's copy, and a result is built at an address that comes before `this` and
// the arguments.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>

#include <deque>

#include "import/cxx/importer.h"
#include "import/cxx/indirect_calls.h"
#include "import/cxx/static_data.h"
#include "ir/module.h"

namespace clang {
class MangleContext;
}

namespace heddle::cxx {

constexpr char kNoHeap[] = "heap allocation is not supported";

/// The place in a file, after macro expansion.
Location locate(const clang::SourceManager& sources, clang::SourceLocation location);

inline bool is_aggregate(clang::QualType type) {
  return type->isRecordType() || type->isArrayType();
}

/// Whether it is `__int128`, signed or not, or an enumeration of that.
bool is_wide(clang::QualType type);

/// Pointers and `bool` count as unsigned, and a vector as its elements.
inline bool is_signed(clang::QualType type) { return type->hasSignedIntegerRepresentation(); }

/// Without the padding bits of one that is wider than its type.
unsigned bit_field_width(const clang::ASTContext& ast, const clang::FieldDecl* field);

class Unit {
 public:
  Unit(clang::ASTContext& context, ir::Module& output);
  ~Unit();

  clang::ASTContext& ast;
  ir::Module& module;
  StaticData statics;
  IndirectCalls indirect;

  /// `declarations` are those that Clang hands to a code generator, in order.
  Status import(const std::vector<const clang::Decl*>& declarations);

  /// After an import that succeeded.
  void list_pointees(Pointees& pointees) const;

  /// Ends the import with an error at the user's own line, and the calls that led there.
  [[noreturn]] void refuse(clang::SourceLocation location, const std::string& message,
                           const std::string& hint = {}) const;
  ir::Place place(clang::SourceLocation location);
  bool is_in_system_header(clang::SourceLocation location) const;

  // types.cpp

  /// A reference, and an aggregate as an argument, is a `buffer`.
  ir::Type value_type(clang::QualType type, clang::SourceLocation location) const;
  uint64_t size_of(clang::QualType type, clang::SourceLocation location) const;
  /// The size of a variable or temporary, which is limited.
  uint64_t object_size(clang::QualType type, clang::SourceLocation location) const;
  /// At most 64: Clang aligns a vector to its whole size, but no access needs that.
  uint32_t alignment_of(clang::QualType type) const;
  /// For a variable or a temporary, which may be given more than its type asks for.
  uint32_t object_alignment(clang::QualType type) const;
  uint64_t base_offset(const clang::CXXRecordDecl* derived, const clang::CXXBaseSpecifier& base,
                       clang::SourceLocation location) const;
  /// Notes that a pointer to `type` is made from an address that has only this alignment.
  void note_pointer(clang::QualType type, uint64_t alignment);
  /// The IR types of the parameters and results of a function type.
  std::pair<ir::Types, ir::Types> signature(clang::QualType type, bool has_this,
                                            clang::SourceLocation location) const;

  // names.cpp

  /// The name under which every source knows an entity with external linkage.
  ir::Name linked_name(const clang::NamedDecl* decl);
  ir::Name private_name(const clang::NamedDecl* decl);
  /// Stands for a function, variable or class, in the same way in every source that can name it.
  uint64_t digest(const clang::NamedDecl* decl) const;
  /// A readable name, and the digest.
  std::string digest_name(const clang::NamedDecl* decl) const;

  // unit.cpp

  /// Declares the function and, if it is defined here, imports its body later.
  const ir::Function& function(const clang::FunctionDecl* decl, clang::SourceLocation use);
  /// A function of the importer's own library (library.inc), or null.
  const clang::FunctionDecl* find_library_function(llvm::StringRef name) const;
  /// Declares a function of <cmath>, for the run-time library to define.
  const ir::Function& math_function(const clang::FunctionDecl* decl, llvm::StringRef name,
                                    clang::SourceLocation use);
  /// Refuses a use of something defined elsewhere that we cannot link with.
  void require_linkable(const clang::ValueDecl* decl, clang::SourceLocation use) const;
  /// The bits of a pointer to a member (members.cpp), of a class that starts `shift` bytes into the
  /// pointer's class.
  uint64_t member_pointer(const clang::ValueDecl* member, int64_t shift, clang::SourceLocation use);

  /// The variables outside functions whose initializers must run, in order.
  const std::vector<const clang::VarDecl*>& startup_variables() const { return startup_variables_; }

 private:
  struct Import {
    const clang::FunctionDecl* decl;
    ir::Function* function;
    /// The first use, if there is one. Following these never leads in a circle.
    const Import* caller;
    clang::SourceLocation use;
  };

  /// Thrown by `refuse`. Any node may be refused, and that fails the import, so no caller has
  /// anything to decide.
  struct Refusal {
    clang::SourceLocation location;
    std::string message;
    std::string hint;
    const Import* function;
  };

  Error explain(const Refusal& refusal) const;
  void note_use(Import& callee, clang::SourceLocation use);
  void import_bodies();
  void find_definitions(const clang::Decl* decl, std::vector<const clang::ValueDecl*>& exported);
  void import_all(const std::vector<const clang::Decl*>& declarations);
  bool is_exported(const clang::FunctionDecl* definition) const;
  bool has_plain_name(const clang::NamedDecl* decl) const;
  void set_signature(ir::Function& function, clang::QualType type, bool has_this,
                     clang::SourceLocation location) const;
  void call_from_public_functions(ir::Function& startup);

  std::unique_ptr<clang::MangleContext> mangler_;
  uint64_t source_digest_;
  std::deque<Import> imports_;
  llvm::DenseMap<const clang::FunctionDecl*, Import*> import_by_decl_;
  const Import* current_ = nullptr;
  uint32_t misaligned_sizes_ = 0;
  std::vector<const clang::VarDecl*> startup_variables_;
};

}  // namespace heddle::cxx
