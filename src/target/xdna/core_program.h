// What the core back end makes and the array planner places. It is plain data, so that neither
// depends on the other.
#pragma once

#include <string>
#include <vector>

#include "support/bits.h"
#include "support/error.h"
#include "support/symbols.h"

namespace heddle::xdna {

/// How one innermost loop was scheduled.
struct LoopReport {
  std::string function;
  Location location;
  /// The program address of the steady state.
  uint32_t address = 0;
  bool is_hardware_loop = false;
  /// Cycles from one iteration to the next.
  uint32_t initiation_interval = 0;
  /// No schedule of these instructions has a shorter interval.
  uint32_t lower_bound = 0;
  /// How many iterations are under way at once.
  uint32_t stages = 1;
  uint32_t instructions = 0;
  /// What sets the interval, such as "slot lda" or "a recurrence".
  std::string limit;
  /// How many trips of the source loop the vectorizer joined into one.
  uint32_t lanes = 1;
  /// What it did, or why it did not. Empty for a loop that it never saw.
  std::string vectorization;
};

struct InstructionCount {
  std::string mnemonic;
  uint32_t count = 0;
};

struct CoreProgram {
  /// For program address 0, where the start-up code sets `sp`, runs the entry and ends with `done`.
  /// A multiple of 16 bytes.
  Bytes program;
  /// The first content of memory at `data_address`. A multiple of 4 bytes.
  Bytes data;
  /// The first multiple of 64 after the data, and the most that any chain of calls takes from
  /// there.
  uint32_t stack_address = 0;
  uint32_t stack_bytes = 0;
  /// The part of that which a recursive program took only because it was free.
  uint32_t spare_bytes = 0;
  /// Values that had to be kept in memory for want of registers.
  uint32_t spills = 0;
  uint32_t bundles = 0;
  /// Without nops, the most frequent first.
  std::vector<InstructionCount> instruction_mix;
  std::vector<LoopReport> loops;
  ProgramSymbols symbols;
  /// In the vendor's syntax. Empty unless asked for.
  std::string assembly;

  /// What it takes of the region: data, padding and stack.
  uint32_t memory_bytes() const {
    return static_cast<uint32_t>(align_up(data.size(), 64)) + stack_bytes;
  }
};

}  // namespace heddle::xdna
