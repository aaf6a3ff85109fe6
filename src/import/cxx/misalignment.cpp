#include "import/cxx/misalignment.h"

namespace heddle::cxx {
namespace {

using ir::Opcode;

/// Whether the address is a variable's, moved only by multiples of `bytes`.
bool is_surely_aligned(const ir::Function& function, ir::Value address, uint64_t bytes) {
  while (const ir::OpData* step = function.defined_by(address, Opcode::kAdvance)) {
    const uint64_t count = function.constant_bits(step->operands[1]).value_or(1);
    if (count * step->immediates[0] % bytes != 0) return false;
    address = step->operands[0];
  }
  if (const ir::OpData* local = function.defined_by(address, Opcode::kAlloca)) {
    return local->immediates[0] % bytes == 0;
  }
  const ir::OpData* named = function.defined_by(address, Opcode::kGlobal);
  const ir::Global* global = named ? function.module().find_global(named->symbol) : nullptr;
  return global && global->alignment % bytes == 0;
}

void relax(ir::Function& function, ir::OpData& op, uint32_t sizes) {
  const auto is_in_doubt = [&](ir::Value address, uint64_t bytes) {
    return (bytes & sizes) != 0 && !is_surely_aligned(function, address, bytes);
  };
  if (op.opcode == Opcode::kLoad || op.opcode == Opcode::kStore) {
    const ir::Type type = function.type(op.opcode == Opcode::kLoad ? op.result() : op.operands[0]);
    if (is_in_doubt(op.operands.back(), type.element().bytes())) op.flags |= ir::kUnaligned;
  } else if (op.opcode == Opcode::kCopy || op.opcode == Opcode::kFill) {
    const ir::Value source = op.operands[op.opcode == Opcode::kCopy ? 1 : 0];
    if (is_in_doubt(op.operands[0], op.immediates[0]) || is_in_doubt(source, op.immediates[0])) {
      op.immediates[0] = 1;
    }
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
