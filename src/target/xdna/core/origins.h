// Finds, for each load and store, the one object that its pointer is derived from, so that a
// debugger can hold the access to that object's bounds.
//
// It follows pointers through branches and into calls, but not through memory or integers. It runs
// on the optimized program, so no pass has to keep what it finds.
#pragma once

#include "ir/module.h"
#include "support/symbols.h"

namespace heddle::xdna {

struct Origin {
  ProgramSymbols::Object::Kind kind;
  ir::Name name;
  /// For a local: its function and its `buffer.alloca`.
  const ir::Function* function = nullptr;
  ir::Op local;
  /// As in ProgramSymbols::Object, for what the memory plan does not place.
  uint32_t address = 0;
  uint32_t bytes = 0;
};

using Origins = std::vector<Origin>;

/// Selection sets this on a `buffer.alloca`: where it lies among its function's locals.
constexpr std::string_view kLocalOffsetAttribute = "local_offset";

/// Gives each access of legal High IR whose origin is known an attribute: its index, plus one.
Origins note_origins(ir::Module& module);

}  // namespace heddle::xdna
