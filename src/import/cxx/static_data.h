// Static storage: variables, string literals and constant tables become globals, with the bytes
// that Clang's constant evaluator gives them.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/ExprCXX.h>

#include <map>

#include "ir/module.h"

namespace heddle::cxx {

class Unit;

/// The bits of an integer or a float of at most 64 bits.
std::optional<uint64_t> number_bits(const clang::APValue& value);

class StaticData {
 public:
  explicit StaticData(Unit& unit) : unit_(unit) {}

  /// The global of a static variable, of a local one with a constant value, or of a template
  /// argument of class type.
  ir::Name variable(const clang::ValueDecl* decl, clang::SourceLocation use);
  ir::Name string(const clang::StringLiteral* literal);
  /// A temporary or a compound literal that lives as long as the program.
  ir::Name temporary(const clang::Expr* expr);
  /// A read-only copy of `value`. None if all its bytes are zero.
  ir::Name constant(const clang::APValue& value, clang::QualType type, std::string_view name,
                    clang::SourceLocation location);
  /// A byte that says whether the initializer behind `guarded` has run.
  ir::Name guard(ir::Name guarded);

  /// Whether the definition's initial value is known only at run time.
  bool needs_initialization(const clang::VarDecl* definition) const;
  bool is_exported(const clang::VarDecl* definition) const;
  /// Whether an object of this type never changes once it is initialized.
  bool is_read_only(clang::QualType type) const;

 private:
  ir::Name define(const clang::VarDecl* definition);
  ir::Global& add_global(ir::Name name, clang::QualType type, clang::SourceLocation location);
  void write(ir::Global& global, uint64_t offset, const clang::APValue& value, clang::QualType type,
             clang::SourceLocation location);
  void write_field(ir::Global& global, uint64_t record_offset, const clang::APValue& value,
                   const clang::FieldDecl* field, clang::SourceLocation location);
  void write_pointer(ir::Global& global, uint64_t offset, const clang::APValue& value,
                     clang::QualType type, clang::SourceLocation location);

  Unit& unit_;
  uint64_t total_bytes_ = 0;
  /// By declaration or expression.
  llvm::DenseMap<const void*, ir::Name> names_;
  /// By content and character size.
  std::map<std::pair<Bytes, uint32_t>, ir::Name> strings_;
};

}  // namespace heddle::cxx
