// The operations of Low IR. Most are one machine instruction, under its own mnemonic. The rest are
// short sequences that pass a value through SCC or vcc, so that no such value is ever live between
// two operations and the shared passes need not know of them.
//
// A truth value is a *mask*: a scalar register with one bit for each lane, in which only the bits
// of the running lanes mean anything.
#pragma once

#include "target/amdgpu/isa.h"

namespace heddle::amdgpu {

enum class Expansion : uint8_t {
  kPlain,
  kNegateFirst,
  kNegateSecond,
  kSignedByte,     ///< Extends the sign of the lowest 8 bits.
  kSignedHalf,     ///< Or of the lowest 16.
  kCompare,        ///< Turns SCC into a mask.
  kCompareBranch,  ///< Branches on SCC.
  kMaskBranch,     ///< Branches on a mask that is the same in all lanes.
  kSelect,         ///< Takes SCC from such a mask, its last operand.
  kTakeVcc,        ///< Takes vcc from its last operand.
  kCarry,          ///< On pairs: the opcode on the low halves, then its form with a carry.
  kWideConstant,   ///< Two moves.
  kLoad,           ///< The address, perhaps a scalar base, and an offset.
  kStore,          ///< The address, the data, perhaps a scalar base, and an offset.
  kPart,
  kJoin,
};

/// Whether a number for a pair is split between two instructions, and so may be any.
constexpr bool splits_number(Expansion expansion) {
  return expansion == Expansion::kCarry || expansion == Expansion::kWideConstant;
}

struct Form {
  std::string_view mnemonic;
  Opcode opcode = Opcode::kSEndpgm;
  Expansion expansion = Expansion::kPlain;
  Signature signature{":"};

  constexpr Form() = default;
  constexpr Form(std::string_view name, Opcode first, Expansion kind, std::string_view letters)
      : mnemonic(name), opcode(first), expansion(kind), signature(letters) {}
  constexpr Form(Opcode first, Expansion kind, std::string_view letters)
      : Form(info(first).mnemonic, first, kind, letters) {}
  /// The instruction as it is.
  constexpr Form(Opcode plain)  // NOLINT(*-explicit-*)
      : mnemonic(info(plain).mnemonic), opcode(plain), signature(info(plain).signature) {}
};

constexpr std::string_view kConstantMnemonic = "constant";
constexpr std::string_view kGlobalMnemonic = "address";

constexpr Form kScalarPart{"part", Opcode::kSMovB32, Expansion::kPart, "s:S"};
constexpr Form kVectorPart{"part", Opcode::kVMovB32, Expansion::kPart, "v:V"};
constexpr Form kScalarJoin{"join", Opcode::kSMovB32, Expansion::kJoin, "S:ss"};
constexpr Form kVectorJoin{"join", Opcode::kVMovB32, Expansion::kJoin, "V:vv"};
constexpr Form kScalarAdd64{"s_add_u64", Opcode::kSAddU32, Expansion::kCarry, "S:SS#"};
constexpr Form kScalarSub64{"s_sub_u64", Opcode::kSSubU32, Expansion::kCarry, "S:SS#"};
constexpr Form kVectorAdd64{"v_add_u64", Opcode::kVAddCoU32, Expansion::kCarry, "V:A#V"};
constexpr Form kScalarConstant64{"constant64", Opcode::kSMovB32, Expansion::kWideConstant, "S:S#"};
constexpr Form kVectorConstant64{"constant64", Opcode::kVMovB32, Expansion::kWideConstant, "V:V#"};
constexpr Form kScalarSelect{Opcode::kSCselectB32, Expansion::kSelect, "s:ss#s"};
constexpr Form kUniformBranch{"s_cbranch", Opcode::kSAndB32, Expansion::kMaskBranch, ":s"};
constexpr Form kExtendByte{"v_sext_i32_i8", Opcode::kVBfeI32, Expansion::kSignedByte, "v:v"};
constexpr Form kExtendHalf{"v_sext_i32_i16", Opcode::kVBfeI32, Expansion::kSignedHalf, "v:v"};
constexpr Form kSubF64{"v_sub_f64", Opcode::kVAddF64, Expansion::kNegateSecond, "V:A#A"};
/// `c - a * b`, rounded once.
constexpr Form kResidualF32{"v_fnma_f32", Opcode::kVFmaF32, Expansion::kNegateFirst, "v:vaa#"};
constexpr Form kResidualF64{"v_fnma_f64", Opcode::kVFmaF64, Expansion::kNegateFirst, "V:VAA#"};
constexpr Form kDivFmasF32{Opcode::kVDivFmasF32, Expansion::kTakeVcc, "v:vvvs"};
constexpr Form kDivFmasF64{Opcode::kVDivFmasF64, Expansion::kTakeVcc, "V:VVVs"};

constexpr Form scalar_compare(Opcode opcode) {
  return {opcode, Expansion::kCompare, opcode < Opcode::kSCmpEqU64 ? "s:ss#" : "s:SS#"};
}
constexpr Form compare_branch(Opcode opcode) {
  return {opcode, Expansion::kCompareBranch, opcode < Opcode::kSCmpEqU64 ? ":ss#" : ":SS#"};
}

constexpr Form scalar_load(Opcode opcode) {
  return {opcode, Expansion::kLoad, opcode == Opcode::kSLoadB64 ? "S:S" : "s:S"};
}

/// With a scalar base, the address is an unsigned 32-bit offset from it.
constexpr Form global_access(Opcode opcode, bool has_base) {
  if (opcode == Opcode::kGlobalLoadB64)
    return {opcode, Expansion::kLoad, has_base ? "V:vS" : "V:V"};
  if (opcode < Opcode::kGlobalLoadB64) return {opcode, Expansion::kLoad, has_base ? "v:vS" : "v:V"};
  if (opcode == Opcode::kGlobalStoreB64) {
    return {opcode, Expansion::kStore, has_base ? ":vVS" : ":VV"};
  }
  return {opcode, Expansion::kStore, has_base ? ":vvS" : ":Vv"};
}

}  // namespace heddle::amdgpu
