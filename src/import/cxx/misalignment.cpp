#include "import/cxx/misalignment.h"

namespace heddle::cxx {
namespace {

using ir::Opcode;

/// Whether the address is computed from a variable's, so that its type told the truth.
bool is_in_variable(const ir::Function& function, ir::Value address) {
  while (const ir::OpData* step = function.defined_by(address, Opcode::kAdvance)) {
    address = step->operands[0];
  }
  return function.defined_by(address, Opcode::kAlloca) ||
         function.defined_by(address, Opcode::kGlobal);
}

void relax(ir::Function& function, ir::OpData& op, uint32_t sizes) {
  if (op.opcode == Opcode::kLoad || op.opcode == Opcode::kStore) {
    const ir::Type type = function.type(op.opcode == Opcode::kLoad ? op.result() : op.operands[0]);
    if ((type.element().bytes() & sizes) != 0 && !is_in_variable(function, op.operands.back())) {
      op.flags |= ir::kUnaligned;
    }
  } else if ((op.opcode == Opcode::kCopy || op.opcode == Opcode::kFill) &&
             (op.immediates[0] & sizes) != 0) {
    const bool is_known = is_in_variable(function, op.operands[0]) &&
                          (op.opcode == Opcode::kFill || is_in_variable(function, op.operands[1]));
    if (!is_known) op.immediates[0] = 1;
  }
}

}  // namespace

void allow_misalignment(ir::Module& module, uint32_t sizes) {
  if (sizes == 0) return;
  for (const auto& function : module.functions()) {
    function->walk([&](ir::Op op) { relax(*function, (*function)[op], sizes); });
  }
}

}  // namespace heddle::cxx
