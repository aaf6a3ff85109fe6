// Function pointers and virtual functions, without an indirect jump. A pointer to a function is a
// number, and so is the word of an object where other compilers point at a table. A call goes to a
// dispatcher: a switch over all the functions that it could reach. The call graph thus stays known,
// stacks can be sized, and the optimizer inlines a call whose target it can tell.
//
// Numbers are digests of mangled names, so all sources agree on them, and the linker joins their
// dispatchers (ir/link.h).
#pragma once

#include <clang/AST/DeclCXX.h>

#include <map>

#include "ir/module.h"

namespace heddle::cxx {

class Unit;

class IndirectCalls {
 public:
  explicit IndirectCalls(Unit& unit) : unit_(unit) {}

  /// The value of a pointer to the function. One to a virtual function calls its final overrider.
  uint64_t number_of(const clang::FunctionDecl* decl, clang::SourceLocation use);
  /// Takes the function's own parameters and then the pointer.
  const ir::Function& dispatcher(const ir::Types& parameters, const ir::Types& results,
                                 clang::SourceLocation use);
  /// Takes the method's own parameters.
  const ir::Function& dispatcher(const clang::CXXMethodDecl* method, clang::SourceLocation use);

  /// The eight bytes at an offset in an object that tell its class, and which base lies there.
  struct Tag {
    uint64_t offset;
    uint64_t value;
  };

  /// Also imports the class's virtual functions, since calls may now reach them.
  const std::vector<Tag>& tags_of(const clang::CXXRecordDecl* record, clang::SourceLocation use);

  /// Once every body is imported.
  void define_dispatchers();

 private:
  struct Case {
    const ir::Function* callee;
    uint64_t digest;
    /// In bytes: how far `this` and a covariant result move.
    int64_t object_shift = 0;
    int64_t result_shift = 0;
  };

  struct Dispatcher {
    ir::Function* function = nullptr;
    /// For a virtual function: which parameter is `this`.
    std::optional<size_t> object;
    std::map<uint64_t, Case> cases;
  };

  /// A class on the way from a whole object down to one of its bases.
  struct Step {
    const clang::CXXRecordDecl* record;
    uint64_t offset;
  };

  Dispatcher& find_dispatcher(const std::string& name, const ir::Types& parameters,
                              const ir::Types& results, clang::SourceLocation use);
  Dispatcher& pointer_dispatcher(ir::Types parameters, const ir::Types& results,
                                 clang::SourceLocation use);
  Dispatcher& virtual_dispatcher(const clang::CXXMethodDecl* method, clang::SourceLocation use);
  void add_overriders(std::vector<Step>& path, std::vector<Tag>& tags, clang::SourceLocation use);
  int64_t result_shift(const clang::CXXMethodDecl* overrider, const clang::CXXMethodDecl* method,
                       clang::SourceLocation use) const;
  static void define(const Dispatcher& dispatcher);

  Unit& unit_;
  std::map<std::string, Dispatcher> dispatchers_;
  std::map<const clang::CXXRecordDecl*, std::vector<Tag>> tags_;
};

}  // namespace heddle::cxx
