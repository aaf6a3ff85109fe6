// Schedules straight-line code: the instruction with the longest path after it goes first, into the
// earliest cycle that has room, which may be a hole among those placed already.
#pragma once

#include "codegen/dependence.h"
#include "codegen/scoreboard.h"

namespace heddle::codegen {

struct ListRequest {
  /// Whether the last instruction is a branch. All others then issue by its last delay slot.
  bool ends_in_branch = false;
  /// Whether everything must have settled by the block's end.
  bool must_settle = false;
  int least_length = 0;
  /// Each instruction waits for the one before it to settle, and delay slots stay empty.
  bool is_serial = false;
};

/// Sets the cycle and the variant of each instruction, adds them to `state`, and returns the
/// length.
int schedule_list(const Function& function, std::span<Instruction> instructions,
                  const ListRequest& request, Scoreboard& state);

}  // namespace heddle::codegen
