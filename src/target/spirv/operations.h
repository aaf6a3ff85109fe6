// SPIR-V instructions for the operations that legalization leaves.
#pragma once

#include <span>

#include "ir/function.h"
#include "target/spirv/module_writer.h"

namespace heddle::spirv {

/// Appends instructions to a function's body.
class Code {
 public:
  explicit Code(ModuleWriter& module) : module_(module) {}

  Section& section() { return section_; }

  /// An instruction with a result of `type`.
  Id make(spv::Op opcode, ir::Type type, Operands operands);
  Id make(spv::Op opcode, Id type, Operands operands);

  /// Memory is reached by 64-bit addresses.
  Id load(ir::Type type, Id address, bool is_volatile = false);
  void store(ir::Type type, Id value, Id address, bool is_volatile = false);

  /// Any operation but a constant or a terminator. Gives its result, if it has one.
  Id translate(const ir::Function& function, const ir::OpData& op, std::span<const Id> operands);

 private:
  Id pointer_to(ir::Type type, Id address);
  Id glsl(uint32_t instruction, ir::Type type, Operands operands);
  Id cast(ir::Opcode opcode, ir::Type from, ir::Type to, Id operand);

  ModuleWriter& module_;
  Section section_;
};

}  // namespace heddle::spirv
