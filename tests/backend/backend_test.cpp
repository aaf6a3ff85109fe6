#include <cstdlib>

#include "codegen/checker.h"
#include "codegen/coalescer.h"
#include "codegen/generate.h"
#include "codegen/live_ranges.h"
#include "codegen/schedule_checker.h"
#include "common/random_program.h"
#include "common/seeds.h"
#include "common/testing.h"
#include "harness.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "machine/core/assembler.h"
#include "stress_program.h"
#include "support/text.h"
#include "target/xdna/core/machine.h"
#include "transform/pass_manager.h"

namespace heddle::testing {
namespace {

TEST(RandomPrograms, StressfulOnesAgreeWithTheInterpreter) {
  uint32_t spills = 0;
  uint32_t most_stages = 0;
  for (const uint32_t seed : seeds(50)) {
    const std::unique_ptr<ir::Module> module = make_stress_program(seed);
    add_start(*module);
    must(ir::verify(*module));
    for (const bool optimize : {false, true}) {
      const Result<KernelRun> run = run_and_compare(*module, optimize, seed);
      ASSERT_TRUE(run.ok()) << "seed " << seed << (optimize ? " -O2: " : " -O0: ")
                            << run.error().text();
      spills += run->program.spills;
      for (const auto& loop : run->program.loops) most_stages = std::max(most_stages, loop.stages);
    }
  }
  EXPECT_GT(spills, 0);
  EXPECT_GT(most_stages, 3);
}

/// Returns whether the program fitted a tile, and so was compared.
bool compare_with_interpreter(ir::Module& module, uint32_t seed, bool optimize) {
  const Bytes expected = must(interpret_random_program(module, seed));
  must(transform::run_passes(module, optimize ? transform::kOptimize : transform::kLower));
  add_start(module, "main");
  const auto run = run_on_core(module, optimize, random_buffer(seed), random_buffer(seed + 1));
  if (fails_with(run, "but a tile holds")) return false;
  if (run.ok()) {
    EXPECT_EQ(run->output, expected) << "seed " << seed;
  } else {
    ADD_FAILURE() << "seed " << seed << ": " << run.error().text();
  }
  return true;
}

TEST(RandomPrograms, OptimizedOnesAgreeWithTheInterpreter) {
  int compared = 0;
  for (const uint32_t seed : seeds(12)) {
    compared += compare_with_interpreter(*random_program(seed, 15), seed, true);
  }
  EXPECT_GT(compared, 0);
}

TEST(RandomPrograms, VectorOnesAgreeWithTheInterpreter) {
  int compared = 0;
  for (const uint32_t seed : seeds(20)) {
    compared += compare_with_interpreter(*random_vector_program(seed, 8), seed, seed % 3 != 0);
  }
  EXPECT_GT(compared, 0);
}

TEST(RandomPrograms, LowTextAndAssemblyGiveTheSameBytes) {
  for (const uint32_t seed : seeds(6)) {
    const std::unique_ptr<ir::Module> module = make_stress_program(seed);
    add_start(*module);
    must(xdna::select_instructions(*module, true));
    const xdna::CoreProgram direct = must(compile(*module));
    const auto parsed = must(ir::parse_module(ir::print(*module), "low.loom"));
    must(ir::verify(*parsed));
    EXPECT_EQ(must(compile(*parsed)).program, direct.program) << "seed " << seed;
    EXPECT_EQ(must(machine::assemble(direct.assembly, "a.s")).bytes, direct.program)
        << "seed " << seed;
  }
}

/// A kernel whose loop runs `in[0]` times. `body` makes `%result` from `%from`, `%to` and `%x`.
std::unique_ptr<ir::Module> loop_kernel(std::string_view body, std::string_view hint = "") {
  return must(load_kernel(fmt::format(R"(
func.def public @kernel(%a: buffer, %b: buffer) {{
  %in, %out = buffer.assume.noalias %a, %b : buffer, buffer
  %zero = scalar.constant 0 : i32
  %one = scalar.constant 1 : i32
  %less = scalar.constant -1 : i32
  %mask = scalar.constant 63 : i32
  %shift = scalar.constant 25 : i32
  %step = scalar.constant 77777777 : i32
  %trips = buffer.load %in : i32
  cfg.br ^body(%trips: i32, %in: buffer, %out: buffer, %zero: i32)
^body(%count: i32, %from: buffer, %to: buffer, %x: i32):
  {}
  buffer.store %result, %to : i32
  %next_from = buffer.advance %from[%one * 4] : i32
  %next_to = buffer.advance %to[%one * 4] : i32
  %next_x = scalar.addi %x, %step : i32
  %left = scalar.addi %count, %less : i32
  %again = scalar.cmpi ne, %left, %zero : i32
  cfg.cond_br %again, ^latch, ^exit
^latch:
  cfg.br ^body(%left: i32, %next_from: buffer, %next_to: buffer, %next_x: i32) {}
^exit:
  func.return
}})",
                                      body, hint)));
}

/// The report of the version for long runs, once every version has been seen to be right.
xdna::LoopReport check_loop(const ir::Module& module) {
  for (uint32_t trips = 1; trips <= 12; ++trips) must(run_and_compare(module, true, trips));
  const KernelRun shorter = must(run_and_compare(module, true, 100));
  const KernelRun longer = must(run_and_compare(module, true, 200));
  const auto& loops = longer.program.loops;
  const xdna::LoopReport fastest = *std::min_element(
      loops.begin(), loops.end(),
      [](auto& left, auto& right) { return left.initiation_interval < right.initiation_interval; });
  EXPECT_EQ(longer.cycles - shorter.cycles, 100 * fastest.initiation_interval);
  EXPECT_TRUE(fastest.is_hardware_loop);
  EXPECT_EQ(longer.program.spills, 0);
  return fastest;
}

constexpr std::string_view kTwoLookUps = R"(
  %texel = scalar.shrui %x, %shift : i32
  %first = buffer.advance %in[%texel * 1] : i32
  %byte = buffer.load %first : i8
  %colour = scalar.extui %byte : i8 to i32
  %second = buffer.advance %in[%colour * 1] : i32
  %lit = buffer.load %second : i8
  %result = scalar.extui %lit : i8 to i32)";

TEST(Loops, AChainOfLoadsRunsAtTheRateOfTheLoadSlot) {
  const xdna::LoopReport loop = check_loop(*loop_kernel(kTwoLookUps));
  EXPECT_EQ(loop.initiation_interval, 2);
  EXPECT_EQ(loop.lower_bound, 2);
  EXPECT_EQ(loop.limit, "slot lda");
  EXPECT_EQ(loop.location.line, 27);
}

TEST(Loops, ARunTooShortForThePipelineStillOverlaps) {
  const auto module = loop_kernel(kTwoLookUps);
  const uint64_t four = must(run_and_compare(*module, true, 4)).cycles;
  EXPECT_LE(must(run_and_compare(*module, true, 8)).cycles - four, 4 * 7);
}

TEST(Loops, PipeliningCanBeDeclined) {
  const auto module = loop_kernel(kTwoLookUps, "{pipeline = 0}");
  EXPECT_EQ(check_loop(*module).stages, 1);
  EXPECT_EQ(must(compile(*module)).loops.size(), 1);
}

TEST(Loops, AValueThatOutlivesTheIntervalIsCopied) {
  EXPECT_LE(check_loop(*loop_kernel(R"(
  %word = buffer.load %from : i32
  %index = scalar.andi %word, %mask : i32
  %entry = buffer.advance %in[%index * 4] : i32
  %found = buffer.load %entry : i32
  %result = scalar.addi %found, %word : i32)"))
                .initiation_interval,
            4);
}

TEST(Loops, SelectsOnEitherSideOfALoadShareTheirRegister) {
  const xdna::LoopReport loop = check_loop(*loop_kernel(R"(
  %word = buffer.load %from : i32
  %is_small = scalar.cmpi ult, %word, %mask : i32
  %index = scf.select %is_small, %word, %mask : i32
  %entry = buffer.advance %in[%index * 4] : i32
  %found = buffer.load %entry : i32
  %is_negative = scalar.cmpi slt, %found, %zero : i32
  %result = scf.select %is_negative, %zero, %found : i32)"));
  EXPECT_EQ(loop.initiation_interval, 5);
  EXPECT_EQ(loop.limit, "slot alu");
}

TEST(Loops, AnUpdateInPlaceIsNoRecurrence) {
  EXPECT_EQ(check_loop(*loop_kernel(R"(
  %word = buffer.load %to : i32
  %result = scalar.xori %word, %mask : i32)"))
                .initiation_interval,
            1);
}

TEST(Loops, AStoreThatALaterTripLoadsIsARecurrence) {
  const xdna::LoopReport loop = check_loop(*loop_kernel(R"(
  %word = buffer.load %to : i32
  %result = scalar.xori %word, %step : i32
  %ahead = buffer.advance %to[%one * 12] : i32
  buffer.store %result, %ahead : i32)"));
  EXPECT_EQ(loop.lower_bound, 3);  // Nine cycles in three trips.
  EXPECT_TRUE(contains(loop.limit, "recurrence through memory"));
}

TEST(Programs, AStepThatIsWorkedOutLateStillJoinsItsStore) {
  const auto module = must(load_kernel(R"(
func.def public @kernel(%in: buffer, %out: buffer) {
  %mask = buffer.load %out : i32
  %word = buffer.load %in : i32
  buffer.store<volatile> %word, %out : i32
  %some = scalar.andi %word, %mask : i32
  %rest = scalar.xori %some, %mask : i32
  %bytes = scalar.addi %rest, %some : i32
  %next = buffer.advance %out[%bytes * 1] : i32
  %address = buffer.address %next : buffer to i32
  buffer.store %address, %in : i32
  buffer.store %word, %next : i32
  func.return
})"));
  must(xdna::select_instructions(*module, true));
  must(ir::verify(*module));
  EXPECT_TRUE(contains(ir::print(*module), "st.post"));
}

TEST(Programs, EditedLowIrRunsAtBothLevels) {
  const auto module = must(load_kernel(R"(
low.func.def public @kernel(%in: reg<aie2p.ep>, %out: reg<aie2p.ep>) asm {
  %n = lda %in, 0 : reg<aie2p.er>
  low.br ^idle
^idle:
  loop %n, ^idle, ^start
^start:
  low.br ^fill(%out: reg<aie2p.ep>, %n: reg<aie2p.er>)
^fill(%to: reg<aie2p.ep>, %x: reg<aie2p.er>):
  %next = st.s8.post %x, %to, 1 : reg<aie2p.ep>
  %more = add %x, 1 : reg<aie2p.er>
  loop %n, ^again, ^done
^again:
  low.br ^fill(%next: reg<aie2p.ep>, %more: reg<aie2p.er>)
^done:
  return
})"));
  for (const bool optimize : {false, true}) {
    EXPECT_EQ(must(run_on_core(*module, optimize, Bytes{3, 0, 0, 0}, Bytes(4))).output,
              (Bytes{3, 4, 5, 0}));
  }
}

TEST(Programs, GlobalsPointAtEachOther) {
  const auto module = must(load_kernel(R"(
global.rodata.def @unused = align(4) bytes("ffffffff")
global.rodata.def @words = align(16) bytes("0100000002000000")
global.rodata.def @pointer = align(8) bytes("0400000000000000")
func.def public @kernel(%in: buffer, %out: buffer) {
  %slot = global.load @pointer : buffer
  %second = buffer.load %slot : buffer
  %word = buffer.load %second : i32
  buffer.store %word, %out : i32
  func.return
})"));
  module->find_global(module->intern("pointer"))->pointers = {{0, module->intern("words")}};
  const KernelRun run = must(run_and_compare(*module, true, 0));
  EXPECT_EQ(run.output[0], 2);
  EXPECT_EQ(run.program.data.size(), 24);
}

TEST(Programs, CalleesThatNeverMeetShareTheirLocals) {
  const auto helper = [](std::string_view name) {
    return fmt::format(R"(
func.def @{}(%out: buffer) {{
  %bytes = scalar.constant 10000 : i32
  %local = buffer.alloca align(4) %bytes : buffer
  buffer.store<volatile> %bytes, %local : i32
  func.return
}})",
                       name);
  };
  const auto module = must(load_kernel(helper("left") + helper("right") + R"(
func.def public @kernel(%in: buffer, %out: buffer) {
  func.call @left(%out) : (buffer)
  func.call @right(%out) : (buffer)
  func.return
})"));
  EXPECT_EQ(must(run_and_compare(*module, true, 0)).program.stack_bytes, 64 + 10000);
}

TEST(Programs, AnAddressLeadsBackToItsLine) {
  const xdna::CoreProgram program = must(compile(*loop_kernel(kTwoLookUps), false));
  const size_t store = program.assembly.find("st r");
  const size_t digits = program.assembly.find("// ", store) + 3;
  const int64_t address = *parse_integer(std::string_view(program.assembly).substr(digits, 6));
  EXPECT_EQ(program.symbols.lines.find(address).text(), "kernel.loom:21:3");
}

/// `@ping` and `@pong` call each other, and each keeps a word in `bytes` of local memory meanwhile.
/// `@ping` also calls `@leaf`, whose local memory is static.
std::unique_ptr<ir::Module> recursive_kernel(int bytes) {
  const auto define = [&](std::string_view name, std::string_view callee, std::string_view last) {
    return fmt::format(R"(
func.def noinline @{0}(%n: i32) -> (i32) {{
  %bytes = scalar.constant {3} : i32
  %local = buffer.alloca align(4) %bytes : buffer
  %zero = scalar.constant 0 : i32
  %one = scalar.constant 1 : i32
  buffer.store<volatile> %n, %local : i32
  %done = scalar.cmpi eq, %n, %zero : i32
  cfg.cond_br %done, ^stop, ^go
^stop:
  func.return %one : i32
^go:
  %less = scalar.subi %n, %one : i32
  %inner = func.call @{1}(%less) : (i32) -> (i32)
  %leaf = func.call @{2}(%one) : (i32) -> (i32)
  %kept = buffer.load<volatile> %local : i32
  %product = scalar.muli %inner, %kept : i32
  %sum = scalar.addi %product, %leaf : i32
  func.return %sum : i32
}})",
                       name, callee, last, bytes);
  };
  return must(load_kernel(define("ping", "pong", "leaf") + define("pong", "ping", "leaf") + R"(
func.def noinline @leaf(%n: i32) -> (i32) {
  %bytes = scalar.constant 100 : i32
  %local = buffer.alloca align(4) %bytes : buffer
  buffer.store<volatile> %n, %local : i32
  %kept = buffer.load<volatile> %local : i32
  func.return %kept : i32
}
func.def public @kernel(%in: buffer, %out: buffer) {
  %n = buffer.load %in : i32
  %result = func.call @ping(%n) : (i32) -> (i32)
  buffer.store %result, %out : i32
  func.return
})"));
}

TEST(Recursion, EachCallHasItsOwnLocals) {
  for (const bool optimize : {false, true}) {
    must(run_and_compare(*recursive_kernel(4), optimize, 100));
    must(run_and_compare(*recursive_kernel(3000), optimize, 4));
  }
}

TEST(Recursion, TheStackIsWhatIsAskedForOrWhatIsLeft) {
  const auto module = recursive_kernel(1000);
  const auto compile_with = [&](uint32_t capacity, uint32_t stack_bytes) {
    return xdna::compile_core(*module, module->intern("start"),
                              {.data_capacity = capacity, .stack_bytes = stack_bytes});
  };
  EXPECT_EQ(must(compile_with(30000, 8192)).stack_bytes, 8192 + 100);
  EXPECT_EQ(must(compile_with(30000, 0)).stack_bytes, (30000 - 100) / 64 * 64 + 100);
  EXPECT_TRUE(fails_with(compile_with(30000, 512), "a stack of 512 bytes is too small"));
  EXPECT_TRUE(fails_with(compile_with(3000, 0), "do not fit in the 3000 bytes"));
}

TEST(Limits, LocalsMustFitTheRegion) {
  const auto module = must(load_kernel(R"(func.def public @kernel(%in: buffer, %out: buffer) {
  %bytes = scalar.constant 40000 : i32
  %local = buffer.alloca align(4) %bytes : buffer
  buffer.store<volatile> %bytes, %local : i32
  func.return
})"));
  EXPECT_TRUE(fails_with(compile(*module), "kernel.loom:1:"));
  EXPECT_TRUE(fails_with(compile(*module), "stack (40000 bytes) do not fit in the 32768 bytes"));
}

/// Loads `count` words, and stores each: at once, or after all have been loaded.
std::unique_ptr<ir::Module> copying_kernel(int count, bool holds_all) {
  std::string loads;
  std::string stores;
  for (int i = 0; i < count; ++i) {
    loads += fmt::format("%v{} = buffer.load<volatile> %in : i32\n", i);
    (holds_all ? stores : loads) += fmt::format("buffer.store<volatile> %v{}, %out : i32\n", i);
  }
  return must(load_kernel("func.def public @kernel(%in: buffer, %out: buffer) {\n" + loads +
                          stores + "func.return }"));
}

TEST(Limits, UnoptimizedCodeIsScheduledIfItWouldNotFit) {
  std::string text =
      "func.def public @kernel(%in: buffer, %out: buffer) {\n%v0 = buffer.load %in : i32\n";
  for (int i = 1; i <= 900; ++i) {
    text += fmt::format("%w{0} = buffer.load %in : i32\n%v{0} = scalar.addi %v{1}, %w{0} : i32\n",
                        i, i - 1);
  }
  const auto module = must(load_kernel(text + "buffer.store %v900, %out : i32\nfunc.return }"));
  EXPECT_LT(must(run_and_compare(*module, false, 3)).cycles, 2000);
}

TEST(Limits, AProgramMustFitTheTile) {
  EXPECT_TRUE(fails_with(compile(*copying_kernel(1000, false)),
                         "but a tile holds 16384 bytes; its largest function is 'kernel'"));
}

TEST(Limits, ManyValuesWaitOnTheStack) {
  EXPECT_GT(must(run_and_compare(*copying_kernel(100, true), true, 3)).program.spills, 60);
}

TEST(Limits, SlotsBeyondTheReachOfASpillAreReached) {
  // The stack pointer moves to the caller's frame for the arguments, which lie past the locals.
  const auto module = must(load_kernel(R"(
func.def noinline @deep(%n: i32, %a: i32, %b: i32, %c: i32, %d: i32, %e: i32, %f: i32, %g: i32,
                        %h: i32, %i: i32) -> (i32) {
  %bytes = scalar.constant 5000 : i32
  %local = buffer.alloca align(4) %bytes : buffer
  %zero = scalar.constant 0 : i32
  buffer.store<volatile> %h, %local : i32
  %done = scalar.cmpi eq, %n, %zero : i32
  cfg.cond_br %done, ^stop, ^go
^stop:
  func.return %i : i32
^go:
  %inner = func.call @deep(%zero, %i, %a, %b, %c, %d, %e, %f, %g, %h)
      : (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> (i32)
  %kept = buffer.load<volatile> %local : i32
  %product = scalar.muli %inner, %kept : i32
  %sum = scalar.addi %product, %i : i32
  func.return %sum : i32
}
func.def public @kernel(%in: buffer, %out: buffer) {
  %n = buffer.load %in : i32
  %h = scalar.constant 1234 : i32
  %result = func.call @deep(%n, %n, %n, %n, %n, %n, %n, %n, %h, %n)
      : (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> (i32)
  buffer.store %result, %out : i32
  func.return
})"));
  for (const bool optimize : {false, true}) must(run_and_compare(*module, optimize, 7));
}

TEST(Checker, CatchesEveryRegisterSharedByLiveValues) {
  const auto module = loop_kernel(kTwoLookUps);
  must(xdna::select_instructions(*module, true));
  const xdna::CoreMachine machine;
  codegen::Function function(machine);
  function.is_checked = true;
  must(lower({*module, machine}, *module->find_function("kernel"), codegen::Callees(), function));
  coalesce(function);
  const codegen::Allocation right = allocate_registers(function);
  must(check_allocation(function, right));

  const codegen::LiveRanges live(function, codegen::Liveness(function));
  const auto meet = [&](const codegen::VirtualRegister& left,
                        const codegen::VirtualRegister& other) {
    for (const codegen::Segment& first : live.ranges[left.first_unit]) {
      for (const codegen::Segment& second : live.ranges[other.first_unit]) {
        if (first.begin < second.end && second.begin < first.end) return true;
      }
    }
    return false;
  };
  int tried = 0;
  for (size_t reg = 0; reg < function.virtuals.size(); ++reg) {
    for (size_t neighbour = 0; neighbour < function.virtuals.size(); ++neighbour) {
      if (reg == neighbour || !meet(function.virtuals[reg], function.virtuals[neighbour]) ||
          function.virtuals[reg].register_class != function.virtuals[neighbour].register_class) {
        continue;
      }
      codegen::Allocation wrong = right;
      wrong.locations[reg] = right.locations[neighbour];
      EXPECT_TRUE(fails_with(check_allocation(function, wrong), "may read the wrong value"));
      ++tried;
    }
  }
  EXPECT_GT(tried, 20);
}

/// A scheduled kernel with a pipelined loop, for a test to break.
struct Scheduled {
  explicit Scheduled(std::string_view body) : module(loop_kernel(body)) {
    must(xdna::select_instructions(*module, true));
    function.is_checked = true;
    must(generate({*module, machine}, *module->find_function("kernel"), codegen::Callees(),
                  codegen::Effort::kFast, function));
  }

  /// The verdicts on moving each instruction of the chosen blocks, alone, by `cycles`.
  std::string faults_of_moves(bool in_loops, int cycles) {
    std::string faults;
    for (codegen::Block& block : function.blocks) {
      if (block.is_hardware_loop() != in_loops) continue;
      for (codegen::Instruction& instruction : block.instructions) {
        instruction.cycle += cycles;
        if (Status status = check_schedule(function); !status.ok()) faults += status.error().text();
        instruction.cycle -= cycles;
      }
    }
    return faults;
  }

  std::unique_ptr<ir::Module> module;
  const xdna::CoreMachine machine;
  codegen::Function function{machine};
};

TEST(Checker, RefusesInstructionsOutOfTheirCycles) {
  Scheduled scheduled(kTwoLookUps);
  const std::string faults = scheduled.faults_of_moves(false, -1) +
                             scheduled.faults_of_moves(false, 1) +
                             scheduled.faults_of_moves(false, 3);
  for (const char* fault : {"read before its value lands", "need one resource", "last delay slot",
                            "outside the block", "has a stray instruction"}) {
    EXPECT_NE(faults.find(fault), std::string::npos) << fault;
  }
  must(check_schedule(scheduled.function));
  for (codegen::Block& block : scheduled.function.blocks) {
    for (codegen::Instruction& instruction : block.instructions) {
      if (instruction.operation == codegen::kSetLoopEnd) instruction.cycle = block.length - 1;
    }
  }
  EXPECT_TRUE(fails_with(check_schedule(scheduled.function), "not set up in time"));
}

TEST(Checker, RefusesALoopThatMissesARecurrenceThroughMemory) {
  Scheduled scheduled("%result = buffer.load %from : i32");
  // The schedule relied on the promise that the two buffers are apart.
  for (codegen::Access& access : scheduled.function.accesses) access = {};
  EXPECT_TRUE(fails_with(check_schedule(scheduled.function), "may overlap are out of order"));
}

TEST(Checker, RefusesALoopWhoseValuesMeetInARegister) {
  Scheduled scheduled(kTwoLookUps);
  codegen::Function& function = scheduled.function;
  // With every scalar in one register, program order still has a meaning, but the overlap does not.
  const codegen::Register only = function.machine.classes[xdna::kScalar].members[0];
  for (codegen::Block& block : function.blocks) {
    for (codegen::Instruction& instruction : block.instructions) {
      if (!block.is_hardware_loop() && !instruction.is_of_loop) continue;
      instruction.for_each_register([&](codegen::Register& reg) {
        if (function.machine.registers.contains(xdna::kScalar, reg)) reg = only;
      });
    }
  }
  EXPECT_TRUE(fails_with(check_schedule(function), "register"));
}

}  // namespace
}  // namespace heddle::testing
