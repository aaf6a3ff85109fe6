// Compiles one entry function, and all that it calls, into the program and data of one AIE2P core.
//
//   High IR --legalize, select--> Low IR --pipeline, allocate, schedule, lay out--> bytes
//
// The two halves can be called apart, so that a user can print Low IR, edit it and go on.
#pragma once

#include <string>
#include <vector>

#include "ir/module.h"
#include "support/bits.h"
#include "support/error.h"

namespace heddle::xdna {

struct CoreOptions {
  /// Without it, each instruction has a bundle of its own, and finishes before the next begins.
  bool optimize = true;
  /// The part of data memory, as the core addresses it, that holds the static data and then the
  /// stack. The address is a multiple of 64.
  uint32_t data_address = 0x70000;
  uint32_t data_capacity = 64 * 1024;
  bool wants_assembly = false;
};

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
};

struct InstructionCount {
  std::string mnemonic;
  uint32_t count = 0;
};

/// The bundles from `address` up to the next row's come from `location`.
struct SourceRow {
  uint32_t address = 0;
  Location location;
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
  /// Values that had to be kept in memory for want of registers.
  uint32_t spills = 0;
  uint32_t bundles = 0;
  /// Without nops, the most frequent first.
  std::vector<InstructionCount> instruction_mix;
  std::vector<LoopReport> loops;
  /// By rising address.
  std::vector<SourceRow> source_map;
  /// In the vendor's syntax. Empty unless asked for.
  std::string assembly;

  /// What it takes of the region: data, padding and stack.
  uint32_t memory_bytes() const {
    return static_cast<uint32_t>(align_up(data.size(), 64)) + stack_bytes;
  }
};

/// Turns every High IR function of `module`, which has had its structure lowered, into Low IR, in
/// place. Functions that are Low IR already, and pipelines, stay as they are.
Status select_instructions(ir::Module& module, bool optimize);

/// Checks the Low IR that `entry` reaches and makes it a program. The entry takes no parameters.
/// Fails on recursion, and where the program or its data do not fit.
Result<CoreProgram> emit_program(const ir::Module& module, ir::Name entry,
                                 const CoreOptions& options);

/// Both steps, on a copy of what `entry` reaches. Functions may be High or Low IR, in any mix.
Result<CoreProgram> compile_core(const ir::Module& module, ir::Name entry,
                                 const CoreOptions& options);

}  // namespace heddle::xdna
