#include "target/xdna/core/vector/modes.h"

#include "machine/core/register.h"

namespace heddle::xdna {

void complete_modes(const codegen::LowIr& low, ir::Function& function) {
  for (const ir::Block block : function.blocks) {
    std::optional<int64_t> rounding;
    for (ir::Op op = function[block].first; op && !rounding; op = function[op].next) {
      rounding = function.attribute(op, kRoundingMode);
    }
    for (const ir::Op op : function.ops(block)) {
      if (function[op].opcode != ir::Opcode::kInstruction) continue;
      for (const codegen::Register reg : low.operation(function, op).implicit_reads) {
        const std::string_view name = low.machine().find_mode(reg)->name;
        const std::optional<int64_t> given = function.attribute(op, name);
        if (name == kRoundingMode && given) rounding = given;
        if (given) continue;
        function.set_attribute(op, name,
                               name == kRoundingMode
                                   ? rounding.value_or(0)
                                   : number_of(static_cast<machine::Register>(reg)));
      }
    }
  }
}

}  // namespace heddle::xdna
