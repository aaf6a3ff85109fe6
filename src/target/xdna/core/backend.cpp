#include "target/xdna/core/backend.h"

#include "codegen/generate.h"
#include "ir/clone.h"
#include "ir/observer.h"
#include "machine/array/geometry.h"
#include "runtime/runtime.h"
#include "target/xdna/core/call_graph.h"
#include "target/xdna/core/legalize.h"
#include "target/xdna/core/machine.h"
#include "target/xdna/core/refine.h"
#include "target/xdna/core/reports.h"
#include "target/xdna/core/selection.h"
#include "target/xdna/core/symbols.h"
#include "target/xdna/core/vector/modes.h"
#include "target/xdna/core/vector/order.h"
#include "transform/scalarize.h"

namespace heddle::xdna {
namespace {

using codegen::Effort;
using machine::kTileProgramBytes;

/// `sizes` are those of the graph's functions, in `unit`s. The user's own functions are blamed.
Error too_long(const CallGraph& graph, std::span<const size_t> sizes, size_t total,
               std::string_view unit, const CoreOptions& options) {
  size_t largest = 0;
  size_t of_library = 0;
  for (size_t index = 0; index < sizes.size(); ++index) {
    if (runtime::is_routine(*graph.functions[index])) {
      of_library += sizes[index];
    } else if (sizes[index] > sizes[largest]) {
      largest = index;
    }
  }
  const ir::Function& culprit = *graph.functions[largest];
  const std::string problem = fmt::format("the program takes {} {}, but a tile holds {} bytes",
                                          total, unit, kTileProgramBytes);
  if (2 * of_library > total) {
    return Error(culprit.location(), "{}; {} are the run-time library's", problem, of_library)
        .hint(
            "call fewer functions of <cmath>, all in one precision, or split the work into stages");
  }
  return Error(culprit.location(), "{}; its largest function is '{}'", problem, culprit.name_text())
      .hint(options.optimize ? "split the work into stages, or drop requests to unroll and inline"
                             : "compile with -O2");
}

/// Refuses at once what could not fit even at one byte an instruction.
Status check_length(const CallGraph& graph, const CoreOptions& options) {
  std::vector<size_t> counts;
  size_t total = 0;
  for (const ir::Function* function : graph.functions) {
    size_t count = 0;
    function->walk([&](ir::Op op) { count += (*function)[op].opcode == ir::Opcode::kInstruction; });
    total += counts.emplace_back(count);
  }
  if (total <= kTileProgramBytes) return {};
  return too_long(graph, counts, total, "instructions", options);
}

/// The functions of a program, generated at one level of effort.
struct Code {
  std::deque<codegen::Function> storage;
  /// In the order of `CallGraph::functions`.
  std::vector<const codegen::Function*> functions;
};

Status generate_all(const codegen::LowIr& low, const CallGraph& graph, Effort effort, Code& code) {
  codegen::Callees callees;
  code.storage.clear();
  code.functions.resize(graph.functions.size());
  for (size_t index = graph.functions.size(); index-- > 0;) {
    codegen::Function& function = code.storage.emplace_back(low.machine());
    function.is_entry = index == 0;
    function.has_static_locals = !graph.is_recursive[index];
    HEDDLE_TRY(generate(low, *graph.functions[index], callees, effort, function));
    code.functions[index] = callees[function.name] = &function;
  }
  return {};
}

/// If `origins` is given, accesses refer to what it is filled with.
Status select_all(ir::Module& module, const codegen::LowIr& low, bool optimize, Origins* origins) {
  const ir::Phase phase(module, "legalize");
  HEDDLE_TRY(legalize(module, optimize));
  ir::show_after("legalize", module);
  phase.next("select");
  if (origins) *origins = note_origins(module);
  for (const std::unique_ptr<ir::Function>& function : module.functions()) {
    if (function->kind != ir::FunctionKind::kHigh) continue;
    if (function->name_text() == kDivideFunction) {
      write_division(*function);
    } else if (!function->is_declaration()) {
      const bool has_vectors = transform::mentions_vectors(*function);
      HEDDLE_TRY(select_function(*function, optimize));
      remove_dead_code(low, *function);
      if (has_vectors) order_for_registers(low, *function);
      if (optimize) refine(low, *function);
      if (has_vectors) complete_modes(low, *function);
    }
  }
  ir::show_after("select", module);
  return {};
}

/// Selects what `entry` reaches, and finds every error but that of size.
Result<CallGraph> prepare(ir::Module& module, ir::Name entry, const codegen::LowIr& low,
                          const CoreOptions& options, Origins& origins) {
  HEDDLE_TRY(select_all(module, low, options.optimize, &origins));
  const ir::Phase phase(module, "verify");
  CallGraph graph = HEDDLE_TRY(find_call_graph(module, entry));
  if (const ir::Function& first = *graph.functions.front(); !first.parameters().empty()) {
    return Error(first.location(), "'{}' starts a core, so it cannot take parameters",
                 first.name_text());
  }
  if (graph.is_recursive.front()) {
    return Error(graph.functions.front()->location(), "'{}' starts a core, so nothing can call it",
                 module.text(entry));
  }
  for (const ir::Function* function : graph.functions) HEDDLE_TRY(low.verify(*function));
  return graph;
}

Result<CoreProgram> fit_into_tile(const ir::Module& module, const codegen::LowIr& low,
                                  const CallGraph& graph, const CoreOptions& options,
                                  const Origins& origins) {
  const ir::Phase phase(module, "encode");
  HEDDLE_TRY(check_length(graph, options));

  Code code;
  HEDDLE_TRY(generate_all(low, graph, options.optimize ? Effort::kFast : Effort::kSerial, code));
  Layout layout(code.functions);
  if (layout.bytes() > kTileProgramBytes) {
    HEDDLE_TRY(generate_all(low, graph, Effort::kCompact, code));
    layout = Layout(code.functions);
  }
  if (layout.bytes() > kTileProgramBytes) {
    std::vector<size_t> sizes;
    for (const codegen::Function* each : code.functions)
      sizes.push_back(layout.function_bytes(*each));
    return too_long(graph, sizes, layout.bytes(), "bytes", options);
  }

  MemoryPlan memory = HEDDLE_TRY(plan_memory(module, graph, code.functions, options));
  CoreProgram program{
      .program = layout.encode(memory),
      .data = std::move(memory.data),
      .stack_address = memory.stack_address,
      .stack_bytes = memory.stack_bytes,
      .spare_bytes = memory.spare_bytes,
      .bundles = static_cast<uint32_t>(layout.bundles().size()),
      .instruction_mix = count_instructions(layout),
      .symbols = describe_program(module, layout, memory, options.data_address, origins)};
  for (const codegen::Function* function : code.functions) {
    program.spills += function->spills;
    for (LoopReport& loop : report_loops(module, *function, layout)) {
      program.loops.push_back(std::move(loop));
    }
  }
  if (options.wants_assembly) program.assembly = write_assembly(module, layout, program.program);
  return program;
}

}  // namespace

Status select_instructions(ir::Module& module, bool optimize) {
  const CoreMachine machine;
  return select_all(module, codegen::LowIr(module, machine), optimize, nullptr);
}

CoreAttempt attempt_core(ir::Module& module, ir::Name entry, const CoreOptions& options) {
  const CoreMachine machine;
  const codegen::LowIr low(module, machine);
  Origins origins;
  Result<CallGraph> graph = prepare(module, entry, low, options, origins);
  if (!graph.ok()) return {graph.take_error()};
  Result<CoreProgram> program = fit_into_tile(module, low, *graph, options, origins);
  const bool overflows = !program.ok();
  return {std::move(program), overflows};
}

Result<CoreProgram> compile_core(const ir::Module& module, ir::Name entry,
                                 const CoreOptions& options) {
  const std::unique_ptr<ir::Module> copy = clone_reachable(module, entry);
  return attempt_core(*copy, carry_over(entry, module, *copy), options).program;
}

}  // namespace heddle::xdna
