#include "compiler/targets.h"
#include "image/image.h"
#include "ir/clone.h"
#include "ir/high_caller.h"
#include "target/xdna/array/planner.h"
#include "target/xdna/core/backend.h"
#include "target/xdna/core/vector/support.h"
#include "transform/messages.h"
#include "transform/operations.h"

namespace heddle::compiler {
namespace {

/// The room for printf's arguments, unless the user chooses: the first of these that fits. Only a
/// plain function, which has a tile to itself, tries the largest.
constexpr uint32_t kLogSizes[] = {32 << 10, 16 << 10, 4 << 10, 512};

/// An optimized program of more operations than this is many tiles' worth, however it is shrunk.
constexpr unsigned kHopelessSize = 50'000;

Status select(ir::Module& module, const Options& options) {
  HEDDLE_TRY(
      transform::lower_messages(module, options.log_bytes != 0 ? options.log_bytes : kLogSizes[2]));
  HEDDLE_TRY(lower(module, kXdnaTarget, options));
  return xdna::select_instructions(module, options.optimize);
}

/// The planner passes arguments by their High IR types, so a Low IR entry gets a caller that has
/// them: a buffer for each pointer register and an `i32` for each other.
ir::Function& add_high_caller(ir::Module& module, const ir::Function& low) {
  return ir::add_high_caller(module, low, [&](ir::Type type) {
    return type == module.register_type("aie2p.ep") ? ir::kBuffer : ir::kI32;
  });
}

/// A program that overflows its tile first loses inlining and unrolling, and then is made as small
/// as can be. So does one at -O0: optimized code serves better than none.
Result<xdna::CoreProgram> compile_to_fit(const ir::Function& root, Options options,
                                         xdna::CoreOptions core) {
  const ir::Phase phase(root.module(), "other");
  for (Target target = kXdnaTarget;; target.preferences.program_budget = 0) {
    const auto part = ir::clone_reachable(root.module(), root.name);
    HEDDLE_TRY(lower(*part, target, options));
    // Nothing is copied past the budget, so copies are not why a much larger program overflows.
    const unsigned budget = target.preferences.program_budget;
    const unsigned size = transform::size_of(*part);
    const bool may_have_grown = options.optimize && size < 4 * budget;
    const bool is_last = options.shrinks || (options.optimize && size > kHopelessSize);
    xdna::CoreAttempt attempt = xdna::attempt_core(*part, part->intern(root.name_text()), core);
    if (!attempt.overflows || is_last) return std::move(attempt.program);
    if (!may_have_grown) options.shrinks = options.optimize = core.optimize = true;
  }
}

Result<std::string> plan_and_emit(ir::Module& module, ir::Function& entry, const Options& options) {
  const bool wants_assembly = options.emit == Emit::kAssembly;
  std::vector<xdna::CoreProgram> compiled;
  const auto compile_core = [&](const ir::Function& root, uint32_t data_address,
                                uint32_t data_capacity) -> Result<xdna::CoreProgram> {
    xdna::CoreProgram program = HEDDLE_TRY(compile_to_fit(
        root, options,
        {options.optimize, data_address, data_capacity, wants_assembly, options.stack_bytes}));
    if (wants_assembly) compiled.push_back(program);
    return program;
  };

  const ir::Phase phase(module, "plan");
  const bool is_low = entry.kind == ir::FunctionKind::kLow;
  const Executable executable =
      HEDDLE_TRY(xdna::plan(module, is_low ? add_high_caller(module, entry) : entry, compile_core));
  phase.next("image");
  if (!wants_assembly) return std::string(text_of(image::write_image(executable)));

  // The planner may have tried layouts that it did not keep.
  std::string assembly;
  for (const Executable::Program& kept : executable.programs) {
    const auto found = std::ranges::find(compiled, kept.code, &xdna::CoreProgram::program);
    assembly +=
        fmt::format("{}// {}\n{}", assembly.empty() ? "" : "\n", kept.name, found->assembly);
  }
  return assembly;
}

Result<std::string> emit(ir::Module& module, ir::Function& entry, const Options& options) {
  if (!transform::has_messages(module)) return plan_and_emit(module, entry, options);
  std::span<const uint32_t> sizes = kLogSizes;
  if (entry.kind == ir::FunctionKind::kPipeline) sizes = sizes.subspan(1);
  if (options.log_bytes != 0) sizes = {&options.log_bytes, 1};
  for (;; sizes = sizes.subspan(1)) {
    const auto copy = ir::clone_module(module);
    HEDDLE_TRY(transform::lower_messages(*copy, sizes.front()));
    Result<std::string> output =
        plan_and_emit(*copy, *copy->find_function(entry.name_text()), options);
    if (output.ok() || sizes.size() == 1) return output;
  }
}

}  // namespace

const Target kXdnaTarget{.name = "npu2",
                         .preferences = {.vector_unit = &xdna::kVectorUnit, .may_store_back = true},
                         .select = select,
                         .emit = emit};

}  // namespace heddle::compiler
