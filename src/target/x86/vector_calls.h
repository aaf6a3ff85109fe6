// Our functions pass a vector by its address, but System V passes one of 16 bytes in a register. So
// a public or declared function whose vectors are all of that size gets an adapter.
#pragma once

#include "ir/module.h"

namespace heddle::x86 {

class VectorAdapters {
 public:
  /// Before `scalarize`: our own code now knows each such function by a private name.
  explicit VectorAdapters(ir::Module& module);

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
