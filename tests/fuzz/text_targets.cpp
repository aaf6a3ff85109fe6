#include <numeric>
#include <random>

#include "common/random_program.h"
#include "compiler/compile.h"
#include "interp/interpreter.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "machine/core/assembler.h"
#include "sim/core/lone_core.h"
#include "targets.h"

namespace heddle::testing {
namespace {

constexpr uint64_t kMostSteps = 2000;
constexpr uint64_t kRandomSeeds = 16;
/// Low IR is for one target, which its types tell.
constexpr std::pair<std::string_view, const char*> kLowTargets[] = {
    {"reg<aie2p.", "npu2"}, {"reg<x86.", "x86-64"}, {"reg<amdgpu.", "amdgpu"}};
/// One alignment can pad a program to a megabyte, whose listing would only waste time.
constexpr size_t kMostListedBytes = 16384;

void add_low_ir(std::string_view high, const char* target, std::vector<Bytes>& seeds) {
  compiler::Program program;
  require(program.add_text("seed.loom", high).ok(), "the seed does not parse");
  const auto low = compiler::compile(program, {.target = target, .emit = compiler::Emit::kLow});
  if (low.ok()) seeds.emplace_back(low->begin(), low->end());
}

/// Whole files, random programs, and each case and each expected output of the file tests.
std::vector<Bytes> ir_seeds() {
  std::vector<Bytes> seeds = read_files("examples", ".loom");
  for (Bytes& file : read_files("tests/ir", ".loom")) seeds.push_back(std::move(file));
  for (const Bytes& file : read_files("tests/filetests", "-test")) {
    for (std::string_view rest = text_of(file); !rest.empty();) {
      const size_t end = std::min({rest.find("\n// ----"), rest.find("\n// ===="), rest.size()});
      const std::string_view part = rest.substr(0, end);
      if (part.find(".def ") != std::string_view::npos)
        seeds.emplace_back(part.begin(), part.end());
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  for (uint64_t seed = 0; seed < kRandomSeeds; ++seed) {
    for (const auto& module : {random_program(seed, 4), random_vector_program(seed, 3, true)}) {
      const std::string text = ir::print(*module);
      seeds.emplace_back(text.begin(), text.end());
      if (seed < std::size(kLowTargets)) add_low_ir(text, kLowTargets[seed].second, seeds);
    }
  }
  return seeds;
}

void interpret(const ir::Function& function) {
  std::vector<Bytes> buffers(function.parameters().size(), Bytes(256, 1));
  std::vector<interp::Argument> arguments;
  for (Bytes& buffer : buffers) arguments.push_back({buffer, 3});
  (void)interp::run(function, arguments, {.max_steps = kMostSteps, .max_depth = 50});
}

bool run_ir(ByteSpan input) {
  const auto module = ir::parse_module(text_of(input), "fuzz.loom");
  if (!module.ok()) return false;
  const std::string printed = ir::print(**module);
  if (!ir::verify(**module).ok()) return false;
  const auto again = ir::parse_module(printed, "printed.loom");
  require(again.ok() && ir::print(**again) == printed, "printed IR does not parse back");
  for (const auto& function : (*module)->functions()) {
    if (function->kind == ir::FunctionKind::kHigh) interpret(*function);
  }
  return true;
}

/// The bytes choose the target, the level and the entry, and open configuration values get one.
compiler::Options options_for(const ir::Module& module, ByteSpan input) {
  constexpr const char* kTargets[] = {"npu2",   "npu2",  "x86-64", "x86-64-v1",
                                      "amdgpu", "spirv", "llvm"};
  std::mt19937 random(std::accumulate(input.begin(), input.end(), 0U));
  compiler::Options options;
  options.target = kTargets[random() % std::size(kTargets)];
  for (const auto& [register_type, target] : kLowTargets) {
    if (text_of(input).find(register_type) != std::string_view::npos) options.target = target;
  }
  options.optimize = random() % 4 != 0;
  std::vector<ir::Name> entries;
  for (const auto& function : module.functions()) {
    if (function->kind == ir::FunctionKind::kPipeline || function->is_public) {
      entries.push_back(function->name);
    }
  }
  if (!entries.empty()) options.entry = module.text(entries[random() % entries.size()]);
  for (const ir::Config& config : module.configs) {
    if (!config.bits) options.configs.push_back({std::string(module.text(config.name)), "8"});
  }
  return options;
}

bool run_compile(ByteSpan input) {
  const auto module = ir::parse_module(text_of(input), "fuzz.loom");
  compiler::Program program;
  if (!module.ok() || !program.add_text("fuzz.loom", text_of(input)).ok()) return false;
  const compiler::Options options = options_for(**module, input);
  const Result<std::string> output = compiler::compile(program, options);
  if (output.ok()) return true;
  for (const char* our_fault : {"internal error", "broke the IR"}) {
    require(output.error().message().find(our_fault) == std::string::npos,
            output.error().message().c_str());
  }
  return false;
}

bool run_assembly(ByteSpan input) {
  // The same bytes may as well be tried as machine code.
  (void)machine::disassemble(input);
  const auto assembly = machine::assemble(text_of(input), "fuzz.s");
  if (!assembly.ok()) return false;
  if (assembly->bytes.size() > kMostListedBytes) return true;
  const auto listed = machine::disassemble(assembly->bytes);
  require(listed.ok(), "assembled bytes do not disassemble");
  const auto again = machine::assemble(*listed, "listed.s");
  require(again.ok() && again->bytes == assembly->bytes, "a listing does not assemble back");
  (void)sim::LoneCore(assembly->bytes).run(kMostSteps);
  return true;
}

}  // namespace

const FuzzTarget kIrTarget{"ir", run_ir, ir_seeds, 50};
const FuzzTarget kCompileTarget{"compile", run_compile, ir_seeds, 100};
const FuzzTarget kAssemblyTarget{"assembly", run_assembly, [] { return read_files("tests", ".s"); },
                                 50};

}  // namespace heddle::testing
