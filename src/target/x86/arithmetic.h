// Selects scalar arithmetic and conversions.
#pragma once

#include "target/x86/conditions.h"

namespace heddle::x86 {

class Arithmetic {
 public:
  Arithmetic(LowBuilder& low, Operands& operands, Conditions& conditions)
      : low_(low), operands_(operands), conditions_(conditions), function_(low.function) {}

  /// What stands for the result, which may be an operand. None if legalization should have left no
  /// such operation.
  ir::Value select(const ir::OpData& op);

 private:
  ir::Value select_integer(const ir::OpData& op, unsigned bytes);
  ir::Value select_float(const ir::OpData& op, unsigned bytes);
  ir::Value select_cast(const ir::OpData& op);

  ir::Value two_operands(Opcode opcode, const ir::OpData& op);
  ir::Value basic(Form form, const ir::OpData& op, unsigned bytes);
  ir::Value sum(const ir::OpData& op, unsigned bytes);
  ir::Value product(const ir::OpData& op, unsigned bytes);
  ir::Value conjunction(const ir::OpData& op, unsigned bytes);
  ir::Value rotation(const ir::OpData& op, unsigned bytes);
  ir::Value shift(const ir::OpData& op, unsigned bytes);
  ir::Value division(const ir::OpData& op, unsigned bytes);
  ir::Value quotient_by_constant(ir::Value dividend, uint64_t divisor, bool is_signed);
  ir::Value count_zeros(const ir::OpData& op, unsigned bytes);
  ir::Value extreme_float(const ir::OpData& op, unsigned bytes);

  LowBuilder& low_;
  Operands& operands_;
  Conditions& conditions_;
  ir::Function& function_;
};

/// `kAdd` for `addi`, and so on for `subi`, `andi`, `ori` and `xori`.
std::optional<Form> basic_form(ir::Opcode opcode);
constexpr Form with_immediate(Form basic) { return basic + 1; }
constexpr Form to_memory(Form basic) { return basic + 2; }

}  // namespace heddle::x86
