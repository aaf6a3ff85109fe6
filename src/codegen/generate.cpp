#include "codegen/generate.h"

#include "codegen/checker.h"
#include "codegen/coalescer.h"
#include "codegen/flow.h"
#include "codegen/frame.h"
#include "codegen/pipeliner.h"
#include "codegen/schedule_checker.h"
#include "codegen/scheduler.h"
#include "ir/observer.h"

namespace heddle::codegen {
namespace {

Result<Allocation> allocate_and_check(Function& function, ClassSet classes) {
  Allocation allocation = allocate_registers(function, classes);
  if (!function.is_checked) return allocation;
  if (const Status checked = check_allocation(function, allocation); !checked.ok()) {
    return Error("internal error in register allocation: {}", checked.error().message());
  }
  return allocation;
}

}  // namespace

Status generate(const LowIr& low, const ir::Function& source, const Callees& callees, Effort effort,
                Function& function) {
  ir::Phase phase(source.module(), "lower-low");
  HEDDLE_TRY(lower(low, source, callees, function));
  phase.next("coalesce");
  coalesce(function);
  phase.next("pipeline");
  if (effort == Effort::kFast) pipeline_loops(function);
  phase.next("allocate");
  Result<Allocation> allocation = allocate_and_check(function, kAllClasses);
  if (!allocation.ok()) return allocation.take_error().at(source.location());
  if (Status built = build_frame(function, *allocation); !built.ok()) {
    return built.take_error().at(source.location());
  }
  phase.next("schedule");
  arrange_blocks(function, /*copies_tails=*/effort == Effort::kFast);
  if (!function.machine.has_exposed_pipeline) return {};
  schedule(function, /*is_serial=*/effort == Effort::kSerial);
  if (!function.is_checked) return {};
  if (const Status checked = check_schedule(function); !checked.ok()) {
    return Error(source.location(), "internal error in scheduling: {}", checked.error().message());
  }
  return {};
}

Result<Allocation> assign_registers(Function& function, ClassSet classes) {
  coalesce(function, classes);
  Allocation allocation = HEDDLE_TRY(allocate_and_check(function, classes));
  apply_allocation(function, allocation);
  return allocation;
}

}  // namespace heddle::codegen
