#include "codegen/generate.h"

#include "codegen/checker.h"
#include "codegen/flow.h"
#include "codegen/frame.h"
#include "codegen/interference.h"
#include "codegen/pipeliner.h"
#include "codegen/scheduler.h"

namespace heddle::codegen {

Status generate(const LowIr& low, const ir::Function& source, const Callees& callees, Effort effort,
                Function& function) {
  HEDDLE_TRY(lower(low, source, callees, function));
  coalesce(function);
  if (effort == Effort::kFast) pipeline_loops(function);
  const Allocation allocation = allocate_registers(function);
#ifndef NDEBUG
  if (const Status checked = check_allocation(function, allocation); !checked.ok()) {
    return Error(source.location(), "internal error in register allocation: {}",
                 checked.error().message());
  }
#endif
  if (Status built = build_frame(function, allocation); !built.ok()) {
    return built.take_error().at(source.location());
  }
  arrange_blocks(function, /*copies_tails=*/effort == Effort::kFast);
  schedule(function, /*is_serial=*/effort == Effort::kSerial);
  return {};
}

}  // namespace heddle::codegen
