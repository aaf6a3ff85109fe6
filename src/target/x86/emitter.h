// Writes allocated functions into an object. Most operations are one instruction; the choices that
// depend on registers, such as `add` against `lea`, are made here.
#pragma once

#include <map>

#include "codegen/code.h"
#include "target/x86/machine.h"
#include "target/x86/object.h"

namespace heddle::x86 {

/// What the functions of one object share.
struct Output {
  const ir::Module& module;
  const X86Machine& machine;
  Object& object;
  /// Where their text goes, or null.
  std::string* listing = nullptr;
  SideTable<ir::Name, SymbolIndex> symbols{kNoSymbol};
  /// The floats and vectors that are loaded from read-only memory.
  std::map<Bytes, SymbolIndex> constants;
};

/// Adds the registers that its prologue and epilogue change to `function.clobbers`.
void emit_function(codegen::Function& function, const ir::Function& source, Output& output);

}  // namespace heddle::x86
