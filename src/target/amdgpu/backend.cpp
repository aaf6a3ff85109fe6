#include "target/amdgpu/backend.h"

#include <algorithm>

#include "codegen/generate.h"
#include "codegen/list_scheduler.h"
#include "ir/observer.h"
#include "runtime/runtime.h"
#include "target/amdgpu/arithmetic.h"
#include "target/amdgpu/code_object.h"
#include "target/amdgpu/expansion.h"
#include "target/amdgpu/masks.h"
#include "target/amdgpu/selection.h"
#include "target/amdgpu/waits.h"
#include "target/dispatch/dispatch.h"
#include "transform/scalarize.h"

namespace heddle::amdgpu {
namespace {

constexpr std::string_view kPlanSymbol = "heddle.dispatch";

constexpr int32_t kUnplaced = -1;

const ir::Global* find_plan(const ir::Module& module) {
  for (const auto& global : module.globals()) {
    if (module.text(global->name) == kPlanSymbol) return global.get();
  }
  return nullptr;
}

Status verify_kernel(const codegen::LowIr& low, const ir::Function& kernel) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter != '"' && letter != '\\';
  };
  if (!std::ranges::all_of(kernel.name_text(),
                           [&](char each) { return each < 0 || is_plain(each); })) {
    return Error(kernel.location(), "a kernel's name cannot hold quotes or control characters");
  }
  constexpr RegisterClass kParameters[] = {kVector, kScalarPair, kScalar};
  const auto class_of = [&](ir::Value value) { return low.find_class(kernel.type(value)); };
  if (kernel.kind != ir::FunctionKind::kLow || kernel.is_declaration() ||
      !kernel.result_types.empty() ||
      !std::ranges::equal(kernel.parameters(), kParameters, std::equal_to(), class_of)) {
    return Error(kernel.location(), "'{}' is not a kernel in Low IR", kernel.name_text())
        .hint("one takes (reg<amdgpu.v>, reg<amdgpu.s2>, reg<amdgpu.s>), and returns nothing");
  }
  return low.verify(kernel);
}

Status place_globals(const ir::Function& kernel, Constants& constants, GlobalOffsets& offsets) {
  for (const ir::Block block : kernel.blocks) {
    for (const ir::Op op : kernel.ops(block)) {
      const ir::Name symbol = kernel[op].symbol;
      if (!symbol || offsets[symbol] != kUnplaced) continue;
      const ir::Global* global = kernel.module().find_global(symbol);
      const std::string_view name = kernel.module().text(symbol);
      if (!global || global->is_writable || !global->pointers.empty()) {
        return Error(kernel.location(op), "'{}' must be constant data that holds no addresses",
                     name);
      }
      const uint64_t offset = align_up(constants.bytes.size(), global->alignment);
      if (global->alignment > kPageBytes || offset + global->bytes.size() > ir::kMaxObjectBytes) {
        return Error(kernel.location(op), "'{}' does not fit in the constant data", name)
            .hint("it holds 64 MiB in all, aligned to at most 4096 bytes");
      }
      constants.alignment = std::max(constants.alignment, global->alignment);
      constants.bytes.resize(offset);
      constants.bytes.insert(constants.bytes.end(), global->bytes.begin(), global->bytes.end());
      offsets[symbol] = static_cast<int32_t>(offset);
    }
  }
  return {};
}

/// Lets the loads of a block overlap each other and the work around them. It comes before
/// allocation, and takes a few instructions at a time so as not to run out of registers.
void schedule_loads(codegen::Function& function) {
  constexpr size_t kWindow = 48;
  const auto is_load = [&](const codegen::Instruction& each) {
    return info(recipe_of(each.operation).opcode).format == Format::kGlobal &&
           function.operation(each).is(codegen::kLoads);
  };
  for (codegen::Block& block : function.blocks) {
    std::span rest(block.instructions.data(), block.instructions.size() - 1);
    while (!rest.empty()) {
      const auto window = rest.first(std::min(kWindow, rest.size()));
      rest = rest.subspan(window.size());
      // Only a load that stands apart from the one before it can gain.
      const auto first_gap =
          std::find_if_not(std::ranges::find_if(window, is_load), window.end(), is_load);
      if (std::none_of(first_gap, window.end(), is_load)) continue;
      codegen::Scoreboard state(function.machine);
      schedule_list(function, window, {}, state);
      std::ranges::stable_sort(window, {}, &codegen::Instruction::cycle);
    }
  }
}

Status generate(const codegen::LowIr& low, const ir::Function& source, bool optimize,
                const GlobalOffsets& globals, Kernel& kernel) {
  ir::Phase phase(source.module(), "lower-low");
  codegen::Function function(low.machine());
  function.is_entry = true;
  HEDDLE_TRY(lower(low, source, codegen::Callees(), function));

  phase.next("schedule");
  if (optimize) schedule_loads(function);

  phase.next("allocate");
  kernel.private_bytes = HEDDLE_TRY(assign_registers(function, kVectorClasses)).spill_bytes;
  kernel.vector_spills = std::exchange(function.spills, 0);
  const std::vector<codegen::BlockIndex> order = HEDDLE_TRY(insert_masks(function));
  HEDDLE_TRY(assign_registers(function, kScalarClasses));
  kernel.scalar_spills = function.spills;

  phase.next("encode");
  expand(function, order, globals, kernel);
  if (kernel.vector_registers > kVectorRegisters) {
    return Error("'{}' keeps more scalars than the {} spare vector registers can hold", kernel.name,
                 kSpillVectorRegisters);
  }
  insert_waits(kernel.code);
  return {};
}

}  // namespace

Status select_instructions(ir::Module& module, DispatchPlan& plan, bool optimize,
                           const transform::PassOptions& passes) {
  ir::Phase phase(module, "legalize");
  const bool had_vectors = !transform::scalarize(module).empty();
  runtime::replace_by_calls(module, lacks_operation);
  HEDDLE_TRY(dispatch::inline_into_kernels(module, plan));
  if (optimize && had_vectors) HEDDLE_TRY(transform::run_passes(module, "promote", passes));
  dispatch::report_traps(module, plan);
  HEDDLE_TRY(dispatch::move_to_scratch(module, plan));

  const GpuMachine machine;
  const codegen::LowIr low(module, machine);
  for (const Dispatch& dispatch : plan.dispatches) {
    phase.next("legalize");
    ir::Function& kernel = *module.find_function(dispatch.kernel);
    HEDDLE_TRY(dispatch::check_scratch_size(plan, kernel.location()));
    dispatch::expand_block_moves(kernel, sizeof(uint64_t));
    if (optimize)
      HEDDLE_TRY(transform::run_passes(kernel, "canonicalize,simplify-cfg,cse,licm", passes));
    phase.next("select");
    HEDDLE_TRY(select_kernel(kernel, dispatch.lanes));
    remove_dead_code(low, kernel);
    ir::show_after("select", kernel);
  }
  return {};
}

void store_plan(ir::Module& module, const DispatchPlan& plan) {
  ir::Global& global = module.add_global(module.intern(kPlanSymbol));
  global.is_public = true;
  global.bytes = encode_plan(plan);
}

bool has_plan(const ir::Module& module) { return find_plan(module) != nullptr; }

Result<DispatchPlan> load_plan(const ir::Module& module) {
  const ir::Global& global = *find_plan(module);
  const Location location = module.location(global.place);
  Result<DispatchPlan> plan = decode_plan(global.bytes);
  if (!plan.ok()) return plan.take_error().at(location);
  for (const Dispatch& dispatch : plan->dispatches) {
    if (module.find_function(dispatch.kernel)) continue;
    return Error(location, "the plan runs '{}', which is not defined", dispatch.kernel);
  }
  return plan;
}

Result<std::string> emit_kernels(const ir::Module& module, const DispatchPlan& plan,
                                 const EmitOptions& options) {
  if (plan.dispatches.empty()) return Error("'{}' has no stage to run", plan.entry);
  const GpuMachine machine;
  const codegen::LowIr low(module, machine);
  Constants constants;
  GlobalOffsets globals(kUnplaced);
  std::vector<Kernel> kernels;
  for (const Dispatch& dispatch : plan.dispatches) {
    const ir::Function& source = *module.find_function(dispatch.kernel);
    if (options.may_be_edited || codegen::kChecksByDefault) HEDDLE_TRY(verify_kernel(low, source));
    HEDDLE_TRY(place_globals(source, constants, globals));
    kernels.push_back({dispatch.kernel, workgroup_size(dispatch.lanes)});
    if (Status made = generate(low, source, options.optimize, globals, kernels.back());
        !made.ok()) {
      return made.take_error().at(source.location());
    }
  }
  const ir::Phase phase(module, "image");
  if (options.wants_assembly) return write_assembly(kernels, constants, plan);
  return std::string(text_of(write_code_object(kernels, constants, plan)));
}

}  // namespace heddle::amdgpu
