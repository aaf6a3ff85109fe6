#include "target/spirv/operations.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace heddle::spirv {
namespace {

using namespace ir;
using enum Opcode;

spv::Op binary_instruction(Opcode opcode, bool on_truth_values) {
  switch (opcode) {
    case kAddI: return spv::OpIAdd;
    case kSubI: return spv::OpISub;
    case kMulI: return spv::OpIMul;
    case kDivSI: return spv::OpSDiv;
    case kDivUI: return spv::OpUDiv;
    case kRemUI: return spv::OpUMod;
    case kAndI: return on_truth_values ? spv::OpLogicalAnd : spv::OpBitwiseAnd;
    case kOrI: return on_truth_values ? spv::OpLogicalOr : spv::OpBitwiseOr;
    case kXorI: return on_truth_values ? spv::OpLogicalNotEqual : spv::OpBitwiseXor;
    case kShlI: return spv::OpShiftLeftLogical;
    case kShrSI: return spv::OpShiftRightArithmetic;
    case kShrUI: return spv::OpShiftRightLogical;
    case kAddF: return spv::OpFAdd;
    case kSubF: return spv::OpFSub;
    case kMulF: return spv::OpFMul;
    default: unreachable("an operation that legalization should have removed");
  }
}

spv::Op comparison(Predicate predicate, bool on_floats) {
  switch (predicate) {
    case Predicate::kEq: return spv::OpIEqual;
    case Predicate::kNe: return spv::OpINotEqual;
    case Predicate::kSlt: return spv::OpSLessThan;
    case Predicate::kSle: return spv::OpSLessThanEqual;
    case Predicate::kSgt: return spv::OpSGreaterThan;
    case Predicate::kSge: return spv::OpSGreaterThanEqual;
    case Predicate::kUlt: return on_floats ? spv::OpFUnordLessThan : spv::OpULessThan;
    case Predicate::kUle: return on_floats ? spv::OpFUnordLessThanEqual : spv::OpULessThanEqual;
    case Predicate::kUgt: return on_floats ? spv::OpFUnordGreaterThan : spv::OpUGreaterThan;
    case Predicate::kUge:
      return on_floats ? spv::OpFUnordGreaterThanEqual : spv::OpUGreaterThanEqual;
    case Predicate::kUeq: return spv::OpFUnordEqual;
    case Predicate::kUne: return spv::OpFUnordNotEqual;
    case Predicate::kOeq: return spv::OpFOrdEqual;
    case Predicate::kOne: return spv::OpFOrdNotEqual;
    case Predicate::kOlt: return spv::OpFOrdLessThan;
    case Predicate::kOle: return spv::OpFOrdLessThanEqual;
    case Predicate::kOgt: return spv::OpFOrdGreaterThan;
    case Predicate::kOge: return spv::OpFOrdGreaterThanEqual;
    default: unreachable("not one instruction");
  }
}

uint32_t access_mask(bool is_volatile) {
  return spv::MemoryAccessAlignedMask | (is_volatile ? uint32_t{spv::MemoryAccessVolatileMask} : 0);
}

}  // namespace

Id Code::make(spv::Op opcode, Type type, Operands operands) {
  return make(opcode, module_.type(type), operands);
}

Id Code::make(spv::Op opcode, Id type, Operands operands) {
  const Id result = module_.new_id();
  section_.add(opcode, {type, result}, {}, operands);
  return result;
}

Id Code::glsl(uint32_t instruction, Type type, Operands operands) {
  const Id result = module_.new_id();
  section_.add(spv::OpExtInst,
               {module_.type(type), result, module_.glsl_instructions(), instruction}, {},
               operands);
  return result;
}

Id Code::pointer_to(Type type, Id address) {
  return make(spv::OpConvertUToPtr,
              module_.pointer_type(spv::StorageClassPhysicalStorageBuffer, type), {address});
}

Id Code::load(Type type, Id address, bool is_volatile) {
  return make(spv::OpLoad, type,
              {pointer_to(type, address), access_mask(is_volatile), type.bytes()});
}

void Code::store(Type type, Id value, Id address, bool is_volatile) {
  section_.add(spv::OpStore,
               {pointer_to(type, address), value, access_mask(is_volatile), type.bytes()});
}

Id Code::cast(Opcode opcode, Type from, Type to, Id operand) {
  if (module_.type(from) == module_.type(to)) return operand;
  switch (opcode) {
    case kExtSI: return make(spv::OpSConvert, to, {operand});
    case kSIToFP: return make(spv::OpConvertSToF, to, {operand});
    case kUIToFP: return make(spv::OpConvertUToF, to, {operand});
    case kFPToSI: return make(spv::OpConvertFToS, to, {operand});
    case kFPToUI: return make(spv::OpConvertFToU, to, {operand});
    case kExtF:
    case kFPTrunc: return make(spv::OpFConvert, to, {operand});
    case kBitcast: return make(spv::OpBitcast, to, {operand});
    default: return make(spv::OpUConvert, to, {operand});
  }
}

Id Code::translate(const Function& function, const OpData& op, std::span<const Id> operands) {
  const Type from = function.type(op.operands.front());
  const Type to = op.results.empty() ? Type() : function.type(op.result());
  const Id left = operands.front();
  const Id right = operands.back();
  if (op.form() == Form::kCast) return cast(op.opcode, from, to, left);
  switch (op.opcode) {
    case kMinSI: return glsl(GLSLstd450SMin, to, {left, right});
    case kMaxSI: return glsl(GLSLstd450SMax, to, {left, right});
    case kMinUI: return glsl(GLSLstd450UMin, to, {left, right});
    case kMaxUI: return glsl(GLSLstd450UMax, to, {left, right});
    case kNegI: return make(spv::OpSNegate, to, {left});
    case kAbsI: return glsl(GLSLstd450SAbs, to, {left});
    // Both searches give -1 for zero.
    case kCtlzI:
      return make(spv::OpISub, to,
                  {module_.constant(to, 31), glsl(GLSLstd450FindUMsb, to, {left})});
    case kCttzI:
      return glsl(GLSLstd450UMin, to,
                  {module_.constant(to, 32), glsl(GLSLstd450FindILsb, to, {left})});
    case kCtpopI: return make(spv::OpBitCount, to, {left});
    case kCmpI:
    case kCmpF: {
      if (op.predicate != Predicate::kOrd && op.predicate != Predicate::kUno) {
        return make(comparison(op.predicate, from.is_float()), to, {left, right});
      }
      const Id unordered = make(spv::OpLogicalOr, to,
                                {make(spv::OpIsNan, to, {left}), make(spv::OpIsNan, to, {right})});
      return op.predicate == Predicate::kUno ? unordered : make(spv::OpLogicalNot, to, {unordered});
    }
    case kSelect: return make(spv::OpSelect, to, {operands[0], operands[1], operands[2]});
    case kLoad: return load(to, left, op.has_flag(kVolatile));
    case kStore: store(from, left, right, op.has_flag(kVolatile)); return 0;
    default: {
      const Id result = make(binary_instruction(op.opcode, to == kI1), to, {left, right});
      if (to.is_float()) module_.decorate(result, spv::DecorationNoContraction);
      return result;
    }
  }
}

}  // namespace heddle::spirv
