// Our functions pass a vector by its address, but System V passes one that fills a register in it.
// The pass `system-v` has left no other kind, so a public or declared function gets an adapter.
#pragma once

#include "ir/module.h"
#include "target/x86/forms.h"

namespace heddle::x86 {

class VectorAdapters {
 public:
  /// Before `scalarize`: our own code now knows each such function by a private name.
  VectorAdapters(ir::Module& module, Level level);

  /// After it: joins the two names.
  void write() const;

 private:
  struct Boundary {
    /// What other objects know it by, and its signature before `scalarize`.
    ir::Name name;
    ir::Types parameters;
    ir::Types results;
    ir::Function* inner;
  };

  std::vector<Boundary> boundaries_;
};

}  // namespace heddle::x86
