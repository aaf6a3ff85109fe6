// AIE2P as the shared code generator sees it.
//
// A Low IR instruction says what to do, not in which slot: `mov 5` can issue as `mova`, `movx` or
// `mov`, and `add` in the ALU or in the move unit. The table in machine.cpp lists the forms that
// can stand for each operation. Their operands, cycles and ports come from src/machine/core.
#pragma once

#include <deque>
#include <unordered_map>

#include "codegen/code.h"
#include "machine/core/instruction.h"

namespace heddle::xdna {

enum RegisterClass : codegen::ClassIndex {
  kScalar,    ///< r0 to r31
  kPointer,   ///< p0 to p7
  kModifier,  ///< m0 to m7: what a pointer is stepped by
  kIndex,     ///< dj0 to dj7: what is added to a pointer for one access
  kMask,      ///< r16 to r31: a bit for each lane of 16 or 32 bits
  kPair,      ///< r1:r0 to r31:r30: a bit for each byte
  kShift,     ///< s0 to s3
  kW,         ///< The halves of x registers
  kX,         ///< x0 to x11, of 64 bytes
  kY,         ///< Their pairs
  kBm,        ///< The quarters of dm registers
  kCm,        ///< Their halves
  kDm,        ///< dm0 to dm4: accumulators of 256 bytes
  kIdle,      ///< The dn and dc registers, where p, m and dj wait when theirs are full.
};

/// The type of Low IR values of a class.
ir::Type register_type(ir::Module& module, RegisterClass register_class);

/// Whether a load or store of `bytes` can hold `offset` as its offset or increment.
bool is_short_offset(int64_t offset, unsigned bytes);
/// Whether `add` can hold it.
bool is_short_addend(int64_t addend);
/// Whether `padd` can hold it.
bool is_short_pointer_step(int64_t step);

class CoreMachine final : public codegen::Machine {
 public:
  CoreMachine();

  codegen::Variants variants(const codegen::Function& function,
                             const codegen::Instruction& instruction) const override;
  bool allows_immediate(codegen::OperationIndex operation, size_t index,
                        int64_t value) const override;
  std::string describe_immediate(codegen::OperationIndex operation, size_t index) const override;
  std::string describe_resource(unsigned bit) const override;

 private:
  // Found when first asked for, since a program uses few.
  mutable std::deque<codegen::Variant> variants_;
  mutable std::unordered_map<uint64_t, codegen::Variants> variants_by_shape_;
};

/// A scheduled instruction, with `immediate` in place of its own.
machine::Instruction to_machine(const codegen::Instruction& instruction, int32_t immediate);

}  // namespace heddle::xdna
