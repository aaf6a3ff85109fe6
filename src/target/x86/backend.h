// The x86-64 back end (docs/x86.md): from lowered High IR to a relocatable object.
#pragma once

#include "target/x86/object.h"
#include "transform/pass_manager.h"

namespace heddle::x86 {

/// Turns every High IR function of a lowered module into Low IR.
Status select_instructions(ir::Module& module, Level level, bool optimize,
                           const transform::PassOptions& passes);

/// Adds a private function of High IR that calls `low`, with the types that its classes stand for.
ir::Function& add_high_caller(ir::Module& module, const ir::Function& low);

/// Of every function and global of a module of Low IR, which is checked. If `listing` is not null,
/// it gets the same as text for the GNU assembler.
Result<Object> emit_object(const ir::Module& module, Level level, std::string* listing = nullptr);

}  // namespace heddle::x86
