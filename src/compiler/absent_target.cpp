// Stands in while the build lacks a part of the XDNA target.

#include "target/xdna/array/planner.h"
#include "target/xdna/core/backend.h"

namespace heddle::xdna {

Status select_instructions(ir::Module&, bool) { return Error("the npu2 target is not built"); }

Result<CoreProgram> compile_core(const ir::Module&, ir::Name, const CoreOptions&) {
  return Error("the npu2 target is not built");
}

Result<Executable> plan(ir::Module&, const ir::Function&, const CoreCompiler&) {
  return Error("the npu2 target is not built");
}

}  // namespace heddle::xdna
