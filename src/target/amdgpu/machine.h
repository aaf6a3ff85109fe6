// gfx1151 as the shared code generator sees it. The table of operations is made from forms.h.
#pragma once

#include "codegen/machine.h"
#include "ir/module.h"
#include "target/amdgpu/forms.h"

namespace heddle::amdgpu {

enum RegisterClass : codegen::ClassIndex { kScalar, kScalarPair, kVector, kVectorPair };

constexpr codegen::ClassSet kScalarClasses = 1 << kScalar | 1 << kScalarPair;
constexpr codegen::ClassSet kVectorClasses = 1 << kVector | 1 << kVectorPair;

/// The highest vector registers are never allocated, so that spilled scalars have lanes to go to.
constexpr uint32_t kSpillVectorRegisters = 16;

// Physical registers: the scalar ones, vcc, exec, the vector ones, and then the pairs.
constexpr codegen::Register kVcc = kScalarRegisters;
constexpr codegen::Register kExec = kVcc + 1;
constexpr codegen::Register kFirstVector = kExec + 1;

Operand operand_of(codegen::Register physical);

ir::Type register_type(ir::Module& module, RegisterClass register_class);

/// What a row of the table stands for.
struct Recipe {
  Opcode opcode = Opcode::kSEndpgm;
  Expansion expansion = Expansion::kPlain;
  /// Which source its immediate is, or -1.
  int8_t number = -1;
  bool has_wide_number = false;
};

const Recipe& recipe_of(codegen::OperationIndex operation);
/// The row of a plain instruction whose sources are all registers.
codegen::OperationIndex operation_for(Opcode opcode);

/// A row that, without operands, marks its result as holding anything. It makes no code.
codegen::OperationIndex undefined_operation();

class GpuMachine final : public codegen::Machine {
 public:
  GpuMachine();

  codegen::Variants variants(const codegen::Function& function,
                             const codegen::Instruction& instruction) const override;

  bool allows_immediate(codegen::OperationIndex operation, size_t index,
                        int64_t value) const override;
  std::string describe_immediate(codegen::OperationIndex operation, size_t index) const override;
};

}  // namespace heddle::amdgpu
