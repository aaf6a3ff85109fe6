#include "harness.h"

#include <random>

#include "interp/interpreter.h"
#include "ir/builder.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "sim/core/lone_core.h"
#include "transform/pass_manager.h"

namespace heddle::testing {
namespace {

constexpr uint32_t kInputAddress = 0x7c000;
constexpr uint32_t kOutputAddress = 0x78000;
constexpr uint32_t kDataAddress = 0x70000;
constexpr uint64_t kMaxCycles = 20'000'000;

Bytes random_bytes(uint32_t seed, uint32_t first_word) {
  std::mt19937 random(seed);
  Bytes bytes;
  append_bytes(bytes, first_word);
  while (bytes.size() < kBufferBytes) append_bytes<uint32_t>(bytes, random());
  return bytes;
}

}  // namespace

void add_start(ir::Module& module, std::string_view kernel) {
  ir::Function& start = module.add_function(module.intern("start"));
  start.is_public = true;
  ir::Builder builder(start);
  const auto buffer = [&](uint32_t address) {
    return builder.cast(ir::Opcode::kFromAddress, builder.constant(ir::kI32, address), ir::kBuffer);
  };
  builder.call(module.intern(kernel), {buffer(kInputAddress), buffer(kOutputAddress)});
  builder.return_values();
}

Result<std::unique_ptr<ir::Module>> load_kernel(std::string_view text) {
  std::unique_ptr<ir::Module> module = HEDDLE_TRY(ir::parse_module(text, "kernel.loom"));
  HEDDLE_TRY(ir::verify(*module));
  HEDDLE_TRY(run_passes(*module, transform::kLower, transform::PassOptions()));
  add_start(*module);
  return module;
}

Result<xdna::CoreProgram> compile(const ir::Module& module, bool optimize) {
  const xdna::CoreOptions options{optimize, kDataAddress, kOutputAddress - kDataAddress, true,
                                  kRecursionBytes};
  return xdna::compile_core(module, module.find_function("start")->name, options);
}

Result<KernelRun> run_on_core(const ir::Module& module, bool optimize, ByteSpan input,
                              ByteSpan output) {
  KernelRun run{HEDDLE_TRY(compile(module, optimize))};
  sim::LoneCore core(run.program.program);
  HEDDLE_TRY(core.poke(kDataAddress, run.program.data));
  HEDDLE_TRY(core.poke(kInputAddress, input));
  HEDDLE_TRY(core.poke(kOutputAddress, output));
  // Nothing may write past the stack that the program admits to.
  const Bytes fence = random_bytes(3, 0);
  const uint32_t stack_end = run.program.stack_address + run.program.stack_bytes;
  HEDDLE_TRY(core.poke(stack_end, fence));
  if (Status ran = core.run(kMaxCycles); !ran.ok()) {
    return ran.take_error().hint(run.program.assembly);
  }
  if (HEDDLE_TRY(core.peek(stack_end, fence.size())) != fence) return Error("the stack overflowed");
  run.output = HEDDLE_TRY(core.peek(kOutputAddress, output.size()));
  run.cycles = core.core().busy_cycles();
  return run;
}

Result<KernelRun> run_and_compare(const ir::Module& module, bool optimize, uint32_t first_word) {
  Bytes input = random_bytes(1, first_word);
  Bytes expected = random_bytes(2, 0);
  KernelRun run = HEDDLE_TRY(run_on_core(module, optimize, input, expected));
  const interp::Argument arguments[] = {{input}, {expected}};
  HEDDLE_TRY(interp::run(*module.find_function("kernel"), arguments));
  if (run.output == expected) return run;
  const auto wrong = std::mismatch(expected.begin(), expected.end(), run.output.begin()).first;
  return Error("output byte {} differs", wrong - expected.begin()).hint(run.program.assembly);
}

}  // namespace heddle::testing
