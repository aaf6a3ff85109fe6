// Compiles one entry function, and all that it calls, into the program and data of one AIE2P core.
//
//   High IR --legalize, select--> Low IR --pipeline, allocate, schedule, lay out--> bytes
//
// The two halves can be called apart, so that a user can print Low IR, edit it and go on.
#pragma once

#include "ir/module.h"
#include "target/xdna/core/origins.h"
#include "target/xdna/core_program.h"

namespace heddle::xdna {

struct CoreOptions {
  /// Without it, each instruction has a bundle of its own, and finishes before the next begins.
  bool optimize = true;
  /// The part of data memory, as the core addresses it, that holds the static data and then the
  /// stack. The address is a multiple of 64.
  uint32_t data_address = 0x70000;
  uint32_t data_capacity = 64 * 1024;
  bool wants_assembly = false;
  /// The size of a recursive program's stack, or 0 for all that is left. That of any other program
  /// is computed.
  uint32_t stack_bytes = 0;
};

/// Turns every High IR function of `module`, which has had its structure lowered, into Low IR, in
/// place. Functions that are Low IR already, and pipelines, stay as they are.
Status select_instructions(ir::Module& module, bool optimize);

struct CoreAttempt {
  Result<CoreProgram> program;
  /// Whether it failed only because its code, data or stack do not fit.
  bool overflows = false;
};

/// Both halves, in place. The entry takes no parameters. Functions may be High or Low IR, in any
/// mix.
CoreAttempt attempt_core(ir::Module& module, ir::Name entry, const CoreOptions& options);

/// The same on a copy of what `entry` reaches.
Result<CoreProgram> compile_core(const ir::Module& module, ir::Name entry,
                                 const CoreOptions& options);

}  // namespace heddle::xdna
