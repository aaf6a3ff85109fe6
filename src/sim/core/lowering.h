// Gives instructions their meaning, by taking each apart into operations at the tabled cycles.
//
// `lda r0, [p0], #4` becomes a load and an addition into two temporaries in cycle 1, a landing in
// p0 at the end of cycle 1, and a landing in r0 at the end of cycle 7.
//
// Every access is made four cycles before it would reach memory, when it has all its operands. That
// keeps their order; hazards.h checks the distances to locks.
#pragma once

#include <string>
#include <vector>

#include "machine/core/bundle.h"
#include "machine/core/timing.h"
#include "sim/core/state.h"

namespace heddle::sim {

/// By how many cycles an access is made early.
constexpr unsigned kAccessLead = 4;

struct Step {
  /// The order within a cycle. A bypass is an early landing, which only its readers wait for.
  enum class Stage : uint8_t { kRead, kEarlyLand, kLateRead, kLand, kAfterLanding };
  /// Of data memory, at a + b + immediate.
  enum class Access : uint8_t { kNone, kScalar, kVector };

  bool lands() const { return stage == Stage::kEarlyLand || stage == Stage::kLand; }

  /// Its temporaries are those of the first frame.
  Operation operation;
  Stage stage = Stage::kRead;
  /// From 1.
  uint8_t cycle = 1;
  Access access = Access::kNone;
  /// It checks nothing that another step does not, so it can go if nothing reads its result.
  bool is_optional = false;
  /// That of its instruction; kNop if it has none.
  machine::Slot slot = machine::Slot::kNop;
};

struct TimedInstruction {
  machine::Instruction instruction;
  machine::Timing timing;

  const machine::FormInfo& form() const { return info(instruction.form); }
};

struct LoweredBundle {
  uint32_t address = 0;
  uint32_t length = 0;
  /// Why the bundle cannot run, if it cannot.
  std::string fault;
  /// Without the nops.
  std::vector<TimedInstruction> instructions;
  std::vector<Step> steps;
  bool branches = false;
  bool is_done = false;
  /// It writes le or lc, and so may move the end of a block.
  bool arms_loop = false;
};

LoweredBundle lower_bundle(ByteSpan program, uint32_t address);

}  // namespace heddle::sim
