// The 880 instruction forms of AIE2P. The assembler, the encoder, the decoder, the compiler and the
// simulator all read this one table. A row of scalar_forms.inc or vector_forms.inc is:
//
//   HEDDLE_FORM(kLdaPostIncrement, "lda $a, [$b], #$c", kLda, "bbb cccc 11 aaaaaaa 1101",
//       kLoad, kPostIncrement, kLoads, out(kSpillable), inout(kP), in(kSigned4Times4))
//
// That is the name, the vendor's syntax, the slot, the slot's bits, the itinerary, the addressing,
// the traits, and the operands a, b, c... In the bits, the most significant is on the left, a
// letter is a bit of that operand's field and a dot means nothing. The operands that the syntax
// shows come first. The implied ones follow: a fixed register, as in `out(kSrCarry)`, or one that
// another operand's field selects, as in `out(kDc, 'c')`.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "machine/core/operand_class.h"

namespace heddle::machine {

enum class Form : uint16_t {
#define HEDDLE_FORM(name, ...) name,
#include "machine/core/scalar_forms.inc"
#include "machine/core/vector_forms.inc"
#undef HEDDLE_FORM
  kEnd
};

constexpr unsigned kFormCount = static_cast<unsigned>(Form::kEnd);

/// kLng takes the place of kAlu and kMv together. kNop is the two-byte bundle's only slot.
enum class Slot : uint8_t { kLda, kLdb, kSt, kAlu, kMv, kLng, kVec, kNop };

constexpr unsigned kSlotCount = 8;
constexpr std::array<uint8_t, kSlotCount> kSlotBits = {20, 17, 20, 20, 22, 42, 26, 1};
constexpr std::array<std::string_view, kSlotCount> kSlotNames = {"lda", "ldb", "st",  "alu",
                                                                 "mv",  "lng", "vec", "nop"};

/// Forms that go through the pipeline alike; timing.cpp and vector_timing.cpp say how.
enum class Itinerary : uint8_t {
  /// Sparse products, the cascade, and FIFO accesses to sparse data or blocks of 16.
  kUntabled,
  kSimple,
  kSelect,
  kDivide,
  kMultiply,
  kMultiplyAdd,
  kFloatToFix,
  kNonlinear,
  kNonlinearToFix,
  kMove,
  kMoveA,
  kMoveS,
  kMoveConstant,
  kMoveExponent,
  kMoveDelayed1,
  kMoveDelayed2,
  kMoveDelayed3,
  kMoveDelayed4,
  kMoveDelayed5,
  kMoveDelayed6,
  kAddMove,
  kAddMoveImmediate,
  kPointerAddA,
  kLoad,
  kTileLoad,
  kStore,
  kPartStore,
  kTileStore,
  kCall,
  kCallIndirect,
  kJumpIndirect,
  kJumpTraced,
  kLock,
  kConditionalLock,
  kDone,
  kReceive,
  kSend,
  kSendHeader,
  kSendControlHeader,

  kLoadB,
  kTableLoad,
  kUpshiftLoad,
  kRoundFloatStore,
  kShiftRoundStore,
  kFifoLoad,
  kFifoStore,
  kVectorMove,
  kVectorMoveLowBypass,
  kExtractShuffle,
  kUpshift,
  kShiftRound,
  kRoundFloat,
  kRoundBlock,
  kFloor,
  kPack,
  kUnpack,
  kAccumulate,
};

enum class Addressing : uint8_t {
  kNone,
  kIndexed,        ///< [p0, dj0]
  kOffset,         ///< [p0, #4]
  kPostModify,     ///< [p0], m0
  kPostIncrement,  ///< [p0], #4
  kWalk2d,         ///< [p0], d0: steps dn0 times by dj0, then once by m0.
  kWalk3d,         ///< [p0], d0: as kWalk2d, but the first dn4 long steps are by dj4.
  kStack,          ///< [sp, #-4]
};

enum Trait : uint16_t {
  kLoads = 1 << 0,
  kStores = 1 << 1,
  kSideEffect = 1 << 2,
  kBranches = 1 << 3,
  kDoesNothing = 1 << 4,
  kByte = 1 << 5,
  kHalfWord = 1 << 6,
  kSignExtends = 1 << 7,
  /// Reaches the tile's registers, not its data memory.
  kTileAccess = 1 << 8,
  kAcquires = 1 << 9,
  kReleases = 1 << 10,
  kNonBlocking = 1 << 11,
  kEndsPacket = 1 << 12,
};

constexpr unsigned kMaxShownOperands = 5;
constexpr unsigned kMaxOperands = 12;

struct OperandInfo {
  /// Means nothing for a fixed register.
  OperandClass operand_class{};
  bool is_read = false;
  bool is_written = false;
  /// The shown operand whose field selects this one, usually itself. Negative for a fixed register.
  int8_t field = -1;
  Register fixed{};
};

struct FormInfo {
  std::string_view syntax;
  /// The slot's bits are of this form if `(bits & mask) == match` and every field holds a code.
  uint64_t mask = 0;
  uint64_t match = 0;
  std::array<uint64_t, kMaxShownOperands> field_masks{};
  std::array<OperandInfo, kMaxOperands> operands{};
  uint8_t shown_count = 0;
  uint8_t operand_count = 0;
  Slot slot{};
  Itinerary itinerary{};
  Addressing addressing{};
  uint16_t traits = 0;

  /// Whether the form has any of these traits.
  bool has(unsigned wanted) const { return (traits & wanted) != 0; }
  std::string_view mnemonic() const { return syntax.substr(0, syntax.find(' ')); }
};

const FormInfo& info(Form form);

}  // namespace heddle::machine
