// What operations exist (ops.def) and how each keeps its operands.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace heddle::ir {

enum class Opcode : uint8_t {
#define HEDDLE_OP(opcode, ...) opcode,
#include "ir/ops.def"
#undef HEDDLE_OP
};

/// The layout and syntax that several operations share. Operands are stored in the order in which
/// they are written; `#n` is `immediates[n]`.
enum class Form : uint8_t {
  kNothing,
  kConstant,      ///< #0: the value's bits, extended with zeros.
  kIntUnary,      ///< `%a : T`
  kIntBinary,     ///< `%a, %b : T`
  kIntCompare,    ///< `slt, %a, %b : T`
  kFloatUnary,    ///< As for integers.
  kFloatBinary,   ///< As for integers.
  kFloatCompare,  ///< As for integers.
  kCast,          ///< `%a : T to U`. An address is an `i32` or an `i64`.
  kIndexScale,    ///< `%count, %bytes : index, offset -> offset`
  kSelect,        ///< `%condition, %a, %b : T`

  kIf,          ///< Operand: the condition. Regions: then and else, both always present.
  kFor,         ///< Operands: lower, upper, step > 0 (`index`, signed), then the initial values.
                ///< The region's arguments: the counter, then the carried values.
  kWhile,       ///< Operands: initial values. Region 0 ends in `scf.condition %c, values...`, which
                ///< passes its values to region 1 or to the results. Region 1 yields to region 0.
  kSwitch,      ///< Operand: an integer. #n: the rising signed key of region n. Then the default.
  kScope,       ///< One region, run once. An `scf.leave` at any depth inside ends it with results:
                ///< that is `break`, `continue` and a forward jump. Its successor is the region.
  kValueList,   ///< `%a, %b : T, U`
  kBranch,      ///< `^target(%a: T)`
  kCondBranch,  ///< `%condition, ^yes, ^no`. The targets have no arguments.
  kCall,        ///< `@f(%a) : (T) -> (U)`

  kAlloca,   ///< `align(#0) %bytes`. One slot for each run of the function; the size is constant.
  kAdvance,  ///< `%buffer[%count * #0] : T`, #0 in bytes. The count is any integer, read as signed.
  kLoad,     ///< `%buffer : T`. Aligned to one element of T, unless flagged `unaligned`.
  kStore,    ///< `%value, %buffer : T`. Likewise.
  kCopy,     ///< `%to, %from, %bytes align(#0) : T`. Partial overlap needs the flag `overlap`.
  kFill,     ///< `%to, %byte, %bytes align(#0) : T`
  kAssumeAlignment,  ///< `%buffer {minimum_alignment = #0}`; gives the buffer back.
  kAssumeNoAlias,  ///< `%a, %b`; gives each back. Memory that is written through a pointer derived
                   ///< from one result is not accessed through one derived from another.
  kSymbolValue,    ///< `@name : T`

  kView,       ///< Operands: buffer, byte offset, then the dynamic extents.
  kViewLoad,   ///< Operands: view, dynamic indexes, dynamic extents. #n: index n, or kDynamic.
  kViewStore,  ///< As kViewLoad, after the value.

  kVectorConstant,  ///< #n: the bits of lane n; or one number for all lanes.
  kSplat,           ///< `%element : W`
  kLanes,           ///< #0: a scalar opcode, applied to each lane. A bitcast may change the lanes.
  kLaneSelect,      ///< `%mask, %a, %b : W`
  kShuffle,         ///< One or two vectors of a type. #n: which of their lanes becomes lane n.
  kExtract,         ///< `%vector[index]`. #0: the index, or kDynamic for a last, integer operand.
  kInsert,          ///< `%element into %vector[index]`, likewise.
  kReduceLanes,     ///< `%vector, %start`. #0: the scalar opcode that takes in each lane in turn.
  kFlushed,         ///< `%a, %b : W`, of f32. #0: `addf`, `subf` or `mulf`. See evaluate_flushed.
  kGather,          ///< `%table[%indexes] : W -> W2`. The indexes are unsigned, and count elements.
  kFragment,       ///< `%vector shape [%rows, %columns]`; gives it back. #0: which operand it is of
  kMatrixProduct,  ///< `%left, %right, %sums`: row-major, signed. See matrix_shape.

  kGroupCreate,  ///< `%lanes`
  kScatter,      ///< `%view across %group`, then the view's and the flow's dynamic extents.
  kBroadcast,    ///< `%view on %group`, likewise.
  kSplit,        ///< `%view`, then both views' dynamic extents.
  kArrange,      ///< `%view [# step #, ...] from [#, ...]`, likewise. A pair for each dimension of
                 ///< the result, then any starts; a step or start is kDynamic for an operand.
  kStage,        ///< `@f on %group(%flows and numbers...)`, then dynamic extents.
  kCapacity,     ///< `%flow capacity %slots`, then dynamic extents.
  kFold,         ///< `%flow`, then dynamic extents. #0: the opcode that combines.
  kReduce,       ///< `@f from %g(%x...) to %h(%y...)`, then dynamic extents. #0: how many %x.
  kWriteFlow,    ///< `%flow to %view`, then dynamic extents.

  kLock,     ///< `%lock, %value`, both `i32`, as the core's `acq` and `rel` take them.
  kMessage,  ///< `"format", %a, %b : T, U`. The format is printf's, and is kept in `mnemonic`.

  /// `mnemonic %registers..., immediates..., @symbol, ^blocks... : result types`. The target gives
  /// the meaning. One with successors ends its block.
  kInstruction,
};

enum Trait : uint8_t {
  /// The results depend on the operands alone, and nothing else changes.
  kPure = 1 << 0,
  kCommutative = 1 << 1,
  /// Must not run where the program would not have run it.
  kMayFault = 1 << 2,
  kReads = 1 << 3,
  kWrites = 1 << 4,
  kTerminator = 1 << 5,
  kHasRegions = 1 << 6,
  kPipelineOnly = 1 << 7,
  /// No trait: an unused allocation can go, but two are never the same.
  kAllocates = 0,
};

/// Written after the operation's name: `scalar.addi<nsw>`.
enum Flag : uint8_t {
  kNoSignedWrap = 1 << 0,
  kNoUnsignedWrap = 1 << 1,
  kVolatile = 1 << 2,
  kUnaligned = 1 << 3,
  kOverlap = 1 << 4,
  kPrivate = 1 << 5,
  kSized = 1 << 6,
  kStaged = 1 << 7,
};

/// `kUlt` to `kUge` mean unsigned on integers, and "or unordered" on floats.
enum class Predicate : uint8_t {
  kNone,
  kEq,
  kNe,
  kSlt,
  kSle,
  kSgt,
  kSge,
  kUlt,
  kUle,
  kUgt,
  kUge,
  kUeq,
  kUne,
  kUno,
  kOeq,
  kOne,
  kOlt,
  kOle,
  kOgt,
  kOge,
  kOrd,
};

struct OpInfo {
  std::string_view name;
  /// The spelling on `index` and `offset`, where that differs. The opcode is the same.
  std::string_view index_name;
  Form form;
  uint8_t traits;
};

inline constexpr OpInfo kOps[] = {
#define HEDDLE_OP(opcode, name, index_name, form, traits) {name, index_name, Form::form, traits},
#include "ir/ops.def"
#undef HEDDLE_OP
};

constexpr const OpInfo& info(Opcode opcode) { return kOps[static_cast<size_t>(opcode)]; }

constexpr bool is_vector_form(Form form) {
  return form >= Form::kVectorConstant && form <= Form::kMatrixProduct;
}

/// Whether a scalar operation can be applied to each lane, and the opcode that does so.
constexpr bool has_lane_form(Opcode scalar) {
  return scalar > Opcode::kConstant && scalar <= Opcode::kBitcast;
}
constexpr Opcode lanes_opcode(Opcode scalar) {
  return info(scalar).traits & kMayFault ? Opcode::kDivideLanes : Opcode::kLanes;
}

/// Finds an operation by either of its names.
std::optional<Opcode> find_opcode(std::string_view name);

std::string_view predicate_name(Predicate predicate);
std::optional<Predicate> find_predicate(std::string_view name);

/// The integer predicate that holds exactly when `predicate` does not.
Predicate negated(Predicate predicate);
/// The integer predicate that gives the same answer with the operands exchanged.
Predicate swapped(Predicate predicate);

constexpr bool is_signed(Predicate predicate) {
  return predicate >= Predicate::kSlt && predicate <= Predicate::kSge;
}

/// The same order, of unsigned numbers.
constexpr Predicate as_unsigned(Predicate predicate) {
  constexpr int kDistance = static_cast<int>(Predicate::kUlt) - static_cast<int>(Predicate::kSlt);
  return is_signed(predicate) ? static_cast<Predicate>(static_cast<int>(predicate) + kDistance)
                              : predicate;
}

/// Flag `1 << n` is called `kFlagNames[n]`.
inline constexpr std::string_view kFlagNames[] = {"nsw",     "nuw",     "volatile", "unaligned",
                                                  "overlap", "private", "sized",    "staged"};

/// The flags that mean something on this operation.
uint8_t allowed_flags(Opcode opcode);

}  // namespace heddle::ir
