// No gfx1151 is at hand, so each program has two witnesses. llvm-mc must make the same bytes of our
// assembly, and of llvm-objdump's; and the emulator, which reads only llvm-objdump's, must give the
// interpreter's results. tests/targets runs the programs that all targets share.
#include <cmath>
#include <regex>

#include "amdgpu/batch.h"
#include "common/dice.h"
#include "common/process.h"
#include "common/random_program.h"
#include "common/seeds.h"
#include "common/testing.h"
#include "differential/subjects.h"
#include "ir/text.h"
#include "planner/pipeline_text.h"
#include "support/file.h"
#include "target/amdgpu/isa.h"

namespace heddle::testing {
namespace {

using compiler::Emit;

/// Each instruction of the table, with operands of each kind that its signature allows.
TEST(Encoding, LlvmReadsEveryInstructionAsItWasMeant) {
  using amdgpu::Format;
  using amdgpu::Operand;
  Dice dice(1);
  Bytes bytes;
  std::string text;
  for (size_t step = 0; step < 12 * std::size(amdgpu::kOpcodes); ++step) {
    amdgpu::Instruction instruction{static_cast<amdgpu::Opcode>(step / 12)};
    const auto& [mnemonic, format, number, signature] = info(instruction.opcode);
    const auto any_register = [&](char letter) {
      const bool is_vector =
          std::tolower(letter) == 'a' ? dice.one_in(2) : std::tolower(letter) == 'v';
      return is_vector ? Operand::vector(dice.below(255)) : Operand::scalar(2 * dice.below(54));
    };
    for (size_t i = 0; i < signature.result_count; ++i) {
      instruction.results[i] = any_register(signature.results[i]);
    }
    for (int i = 0; i < signature.source_count; ++i) {
      Operand& source = instruction.sources[instruction.is_vector_access() ? 1 : i];
      source = any_register(signature.sources[i]);
      if (i != signature.number || dice.one_in(2)) continue;
      source =
          amdgpu::is_pair(signature.sources[i])
              ? Operand::pair_number(dice.among({dice.below(81) - 16, uint64_t{0x3fe} << 52}))
              : Operand::number(dice.among<uint64_t>({dice.number(32), 0xc0800000, 0x3e22f983}));
    }
    if (instruction.is_vector_access()) {
      instruction.immediate = sign_extend(dice.number(13), 13);
      if (format == Format::kGlobal) instruction.sources[0] = any_register('v');
      if (dice.one_in(2)) instruction.sources[2] = any_register('s');
    }
    if (format == Format::kSmem) instruction.immediate = 4 * dice.below(2) * dice.below(1 << 18);
    if (mnemonic == "s_waitcnt")
      instruction = amdgpu::make_wait(dice.below(63), 63 * dice.below(2));
    if (instruction.is_branch()) instruction.immediate = dice.below(1 << 16);
    encode(instruction, bytes);
    text += to_text(instruction);
    text += instruction.is_branch() ? fmt::format(" {}\n", instruction.immediate) : "\n";
  }
  const Bytes object = assemble(text, /*links=*/false);
  EXPECT_TRUE(section_of(object, ".text") == bytes);
  const std::vector<Listing> listings = disassemble({object});
  std::string read_back;
  for (const Listing::Line& line : listings[0].lines) read_back += line.text + "\n";
  EXPECT_EQ(read_back, text);
}

TEST(Lanes, PartAndMeetOnAnyGraph) {
  Batch batch;
  for (const uint32_t seed : seeds(150)) {
    batch.add(std::to_string(seed), random_branches(seed, seed % 8 == 0 ? 37 : 12), seed % 3 == 0);
  }
  batch.add("a path that the wave never takes bypasses a definition", random_branches(2080, 12),
            false);
  batch.check();
}

TEST(Lanes, RunRandomPrograms) {
  Batch batch;
  for (const uint32_t seed : seeds(30)) {
    batch.add(std::to_string(seed), random_on_lanes(ir::print(*random_program(seed, 20)), 6, seed),
              seed % 3 != 0);
  }
  batch.check();
}

TEST(Lanes, RunRandomVectorPrograms) {
  Batch batch;
  for (const uint32_t seed : seeds(8)) {
    const auto program = random_vector_program(seed, 6, seed % 2 == 0);
    batch.add(std::to_string(seed), random_on_lanes(ir::print(*program), 3, seed), seed % 3 != 0);
  }
  batch.check();
}

/// Each lane has its own globals, so nearly every branch must be taken to be divergent.
TEST(Lanes, RunCsmithPrograms) {
  if (csmith_include_path().empty()) GTEST_SKIP() << "Csmith is not installed";
  constexpr uint32_t kLanes = 2;
  const LaneProgram caller = on_lanes(R"(
    func.def @work(%in: buffer, %out: buffer) {
      %zero = scalar.constant 0 : i64
      buffer.store %zero, %out : i64
      func.call @checksum(%in, %out) : (buffer, buffer) -> ()
      func.return
    })",
                                      kLanes, Bytes(8 * kLanes), 8);
  const std::vector<uint32_t> numbers = seeds(4);
  Batch batch;
  for (const Subject& subject : must(csmith_subjects(numbers[0], numbers.size()))) {
    compiler::Program program = program_of(caller.text);
    program.include_paths = {csmith_include_path()};
    must(program.add_text(subject.file, subject.text));
    Bytes sums;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      append_bytes<uint64_t>(sums, load_bytes<uint32_t>(subject.expected_output.data()));
    }
    for (const bool optimize : {false, true}) {
      batch.add(Batch::Case{subject.file, {caller.in, Bytes(caller.out_bytes)}, {caller.in, sums}},
                program, optimize);
    }
  }
  batch.check();
}

/// A loop that each lane leaves by the exit that its input names, with `work` additions on the way.
LaneProgram loop_with_exits(int exits, int work) {
  std::string text = R"(
    func.def @work(%in: buffer, %out: buffer) {
      %x = buffer.load %in : i64
      %one = scalar.constant 1 : i64
      cfg.br ^loop(%one: i64)
    ^done(%result: i64):
      buffer.store %result, %out : i64
      func.return
    ^loop(%n0: i64):
)";
  for (int exit = 1; exit <= exits; ++exit) {
    text += fmt::format(
        "%n{0} = scalar.addi %n{1}, %one : i64\n%c{0} = scalar.cmpi eq, %n{0}, %x : i64\n"
        "cfg.cond_br %c{0}, ^out{0}, ^on{0}\n^out{0}:\n%r{0}_0 = scalar.muli %n{0}, %n{1} : i64\n",
        exit, exit - 1);
    for (int step = 1; step <= work; ++step) {
      text += fmt::format("%r{0}_{1} = scalar.addi %r{0}_{2}, %x : i64\n", exit, step, step - 1);
    }
    text += fmt::format("cfg.br ^done(%r{0}_{1}: i64)\n^on{0}:\n", exit, work);
  }
  text += fmt::format("cfg.br ^loop(%n{}: i64)\n}}", exits);
  Bytes in;
  for (const uint64_t target : {2, 77, 300, 301, 1000}) append_bytes(in, target);
  return on_lanes(text, 5, in, 8);
}

TEST(Lanes, LeaveALoopByManyExits) {
  Batch batch;
  batch.add("short", loop_with_exits(120, 0), false);
  EXPECT_FALSE(contains(batch.check(), "v_writelane_b32"));
  batch.add("long", loop_with_exits(120, 16), false);
  EXPECT_TRUE(contains(batch.check(), "v_writelane_b32"));
  EXPECT_TRUE(fails_with(compile(program_of(loop_with_exits(520, 16).text), Emit::kImage, false),
                         "lanes may wait in 520 places"));
}

TEST(Lanes, SpillBothKindsOfRegister) {
  Batch batch;
  batch.add("both", under_pressure(120, 200, 1), false);
  const std::string text = batch.check();
  EXPECT_TRUE(contains(text, "v_readlane_b32"));
  EXPECT_TRUE(contains(text, "scratch_load_b32"));
}

TEST(Lanes, SpillBeyondTheReachOfAnOffset) {
  Batch batch;
  batch.add("far", under_pressure(0, 1000, 1), false);
  EXPECT_TRUE(contains(batch.check(), "off, vcc_lo"));
}

TEST(Lanes, BranchBeyond128KiB) {
  Batch batch;
  batch.add("far", under_pressure(0, 3, 1500), false);
  EXPECT_TRUE(contains(batch.check(), "s_setpc_b64"));
}

TEST(Examples, GiveTheInterpretersResults) {
  Dice dice(1);
  const auto noise = [&](size_t size) {
    Bytes bytes;
    while (bytes.size() < size) append_bytes<uint16_t>(bytes, (dice.bits() & 0x83ff) | 0x3c00);
    return bytes;
  };
  const auto example = [](const char* path) { return must(read_text_file(source_path(path))); };
  const std::string gate_up =
      std::regex_replace(example("examples/gate_up/gate_up.loom"), std::regex("= 256"), "= 64");
  Batch batch;
  for (const bool optimize : {false, true}) {
    batch.add("stream_i8", program_of(example("examples/stream_i8/stream_i8.loom")), "stream_i8",
              {noise(4096), noise(4096), Bytes(16384)}, optimize);
    batch.add("gate_up", program_of(gate_up), "gate_up",
              {noise(1024), noise(8192), noise(8192), Bytes(1024)}, optimize);
  }
  batch.check();
}

/// Each of our waits is there for a reason, at least on the path that first meets it.
TEST(Emulator, CatchesAMissingOrALaxWait) {
  const LaneProgram program = under_pressure(2, 6, 1);
  const Bytes object = object_of(program_of(program.text));
  const Listing listing = disassemble({object})[0];
  const std::vector<Bytes> buffers = {program.in, Bytes(program.out_bytes)};
  must(emulate(object, listing, buffers));
  int waits = 0;
  for (size_t index = 0; index < listing.lines.size(); ++index) {
    if (!listing.lines[index].text.starts_with("s_waitcnt")) continue;
    ++waits;
    for (const char* weaker : {"s_nop 0", "s_waitcnt vmcnt(40) lgkmcnt(1)"}) {
      Listing damaged = listing;
      damaged.lines[index].text = weaker;
      EXPECT_TRUE(fails_with(emulate(object, damaged, buffers), "outstanding")) << index;
    }
  }
  EXPECT_GE(waits, 3);
}

TEST(Emulator, CatchesUnsetRegistersAndWhatItCannotVouchFor) {
  const Bytes object = object_of(program_of("void f(int* out) { *out = 7; }", "f.cpp"));
  const Listing listing = disassemble({object})[0];
  const auto with_first = [&](const char* text) {
    Listing damaged = listing;
    damaged.lines[0].text = text;
    return emulate(object, damaged, {Bytes(4)});
  };
  EXPECT_TRUE(fails_with(with_first("v_mov_b32_e32 v0, v1"), "unset"));
  EXPECT_TRUE(fails_with(with_first("s_cbranch_scc0 0"), "SCC is not set"));
  EXPECT_TRUE(fails_with(with_first("v_mov_b32_e32 v8, 0"), "too few registers"));
  EXPECT_TRUE(fails_with(with_first("scratch_store_b32 off, v0, off"), "outside private memory"));
  EXPECT_TRUE(fails_with(emulate(object, listing, {Bytes(3)}), "outside every buffer"));
  EXPECT_THROW(static_cast<void>(with_first("v_cmpx_eq_u32_e32 v0, v0")), std::runtime_error);
}

/// LLVM's own code for the inexact instructions checks the emulator's reading of them. It also
/// shows that these, the only ones we use that have a hazard on gfx1100, have none on gfx1151.
TEST(Emulator, RunsWhatLlcMakes) {
  const ScratchFolder folder;
  const std::string source = folder.write("k.ll", R"(
    target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @k(ptr addrspace(1) %data) #0 {
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %first = getelementptr <2 x float>, ptr addrspace(1) %data, i32 %lane
      %both = load <2 x float>, ptr addrspace(1) %first
      %a = extractelement <2 x float> %both, i32 0
      %b = extractelement <2 x float> %both, i32 1
      %quotient = fdiv float %a, %b
      %root = call float @llvm.sqrt.f32(float %quotient)
      store float %root, ptr addrspace(1) %first
      ret void
    }
    attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr"
                      "amdgpu-no-dispatch-id" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" })");
  const auto llc = [&](const char* processor) {
    return run_process({"llc-19", processor, "-amdgpu-enable-vopd=0", "-amdgpu-enable-delay-alu=0",
                        source, "-o", "-"})
        .out;
  };
  EXPECT_TRUE(contains(llc("-mcpu=gfx1100"), "s_waitcnt_depctr"));
  const std::string assembly = llc("-mcpu=gfx1151");
  EXPECT_FALSE(contains(assembly, "s_waitcnt_depctr"));

  const Listing listing = disassemble({assemble(assembly, /*links=*/true)})[0];
  Dice dice(1);
  for (int round = 0; round < 100; ++round) {
    Bytes data;
    while (data.size() < 256) append_bytes<uint32_t>(data, 1 + dice.below(0x7f7fffff));
    const Bytes before = data;
    GpuMemory memory;
    Bytes arguments;
    append_bytes(arguments, memory.map(data));
    must(Gpu(listing).dispatch("k", 1, 32, arguments, memory));
    for (size_t at = 0; at < data.size(); at += 8) {
      ASSERT_EQ(load_bytes<float>(&data[at]),
                std::sqrt(load_bytes<float>(&before[at]) / load_bytes<float>(&before[at + 4])));
    }
  }
}

constexpr std::string_view kManyParameters = R"(
  extern "C" long f(int* data, char n, short, float y, double* more, long, int, int, int, int, int,
                    int, int, int, int, int a_name_that_is_longer_than_31_letters) {
    for (int i = 0; i < n; ++i) data[i] = more[i] / y;
    return a_name_that_is_longer_than_31_letters;
  })";

TEST(CodeObject, IsWhatLlvmMakesOfOurAssembly) {
  for (const compiler::Program& program :
       {program_of(kManyParameters, "f.cpp"), program_of(under_pressure(110, 190, 1).text),
        program_of(random_pipeline(3).text())}) {
    const Bytes ours = object_of(program, false);
    const Bytes theirs = assemble(must(compile(program, Emit::kAssembly, false)), /*links=*/true);

    EXPECT_EQ(text_of(section_of(ours, ".note")), text_of(section_of(theirs, ".note")));

    // The header up to where its tables lie, and the flags.
    EXPECT_EQ(to_hex({ours.data(), 40}), to_hex({theirs.data(), 40}));
    EXPECT_EQ(to_hex({&ours[48], 4}), to_hex({&theirs[48], 4}));
    const std::vector<Listing> listings = disassemble({ours, theirs});
    ASSERT_EQ(section_of(ours, ".text").size(), section_of(theirs, ".text").size());
    ASSERT_EQ(listings[0].lines.size(), listings[1].lines.size());
    EXPECT_EQ(listings[0].constants, listings[1].constants);
    for (size_t line = 1; line < listings[0].lines.size(); ++line) {
      // The linker puts constant data at another distance.
      const std::string& before = listings[0].lines[line - 1].text;
      ASSERT_EQ(before, listings[1].lines[line - 1].text);
      if (before.starts_with("s_getpc_b64 s")) line += 1;
    }
    EXPECT_EQ(listings[0].descriptors, listings[1].descriptors);
    Bytes descriptors[] = {section_of(ours, ".rodata"), section_of(theirs, ".rodata")};
    size_t index = 0;
    for (const auto& [kernel, entry] : listings[0].entries) {
      EXPECT_EQ(entry, listings[0].symbols.at(kernel));
      EXPECT_EQ(entry % 256, 0u);
      for (Bytes& bytes : descriptors) store_bytes<uint64_t>(&bytes[64 * index + 16], 0);
      ++index;
    }
    EXPECT_EQ(to_hex(descriptors[0]), to_hex(descriptors[1]));
  }
}

TEST(CodeObject, HasTheSegmentsAndSymbolsThatALoaderReads) {
  const ScratchFolder folder;
  const Bytes object = object_of(program_of(kManyParameters, "f.cpp"));
  const ProcessResult read =
      run_process({"llvm-readobj-19", "--elf-output-style=GNU", "--segments", "--hash-symbols",
                   "--dynamic", "--notes", folder.write("f.hsaco", text_of(object))});
  EXPECT_EQ(read.err, "");
  for (const char* pattern :
       {R"(LOAD .* R   0x1000\s+LOAD .* R E 0x1000\s+LOAD .* RW  0x1000\s+DYNAMIC .*\s+NOTE)",
        R"(01 +\.note \.dynsym \.hash \.dynstr \.rodata( \.rodata1)?\s+02 +\.text\s+03 +\.dynamic)",
        R"(FUNC +GLOBAL PROTECTED +7 f_call\n)", R"(64 OBJECT +GLOBAL PROTECTED +5 f_call\.kd\n)",
        R"(\.offset: +8\s+\.size: +1\s+\.value_kind: +by_value)"}) {
    EXPECT_TRUE(std::regex_search(read.out, std::regex(pattern))) << pattern << "\n" << read.out;
  }
  EXPECT_FALSE(contains(read.out, "Invalid"));
}

TEST(CodeObject, ReachesItsConstantsHoweverItIsLinked) {
  const compiler::Program program = program_of(R"(
    static const char kSmall[] = {3, 1, 2};
    alignas(1024) static const int kLarge[300] = {5, 6, 7, 8};
    extern "C" long f(int i) { return kLarge[kSmall[i]] + long(kLarge) % 1024; })",
                                               "f.cpp");
  const Bytes ours = object_of(program, false);
  const Bytes theirs = assemble(must(compile(program, Emit::kAssembly, false)), /*links=*/true);
  for (const Listing& listing : disassemble({ours, theirs})) {
    EXPECT_EQ(must(launch(ours, listing, {.values = {0}})).results.at(0), 8u);
  }
}

TEST(CodeObject, TakesValuesAndGivesResults) {
  const Bytes object = object_of(program_of(kManyParameters, "f.cpp"));
  Bytes data(4);
  Bytes more;
  append_bytes(more, 9.0);
  LaunchArguments arguments{{data, more}, {1, 0, std::bit_cast<uint32_t>(2.0F)}};
  arguments.values.resize(14, uint32_t(-5));
  EXPECT_EQ(must(launch(object, disassemble({object})[0], arguments)).results.at(0), uint64_t(-5));
  EXPECT_EQ(load_bytes<int>(data.data()), 4);
}

TEST(CodeObject, ReportsAFailedAssertion) {
  const Bytes object =
      object_of(program_of("#include <cassert>\nvoid f(int n) {\n  assert(n > 3);\n}", "f.cpp"));
  const Listing listing = disassemble({object})[0];
  must(launch(object, listing, {.values = {4}}));
  EXPECT_TRUE(fails_with(launch(object, listing, {.values = {3}}), "f.cpp:3:"));
}

TEST(LowIr, ParsesBackToTheSameCode) {
  for (const uint32_t seed : seeds(6)) {
    const compiler::Program program =
        program_of(seed % 2 == 0 ? random_branches(seed, 40).text : random_pipeline(seed).text());
    const compiler::Program low = program_of(must(compile(program, Emit::kLow)));
    EXPECT_TRUE(object_of(low) == object_of(program)) << seed;
  }
}

TEST(LowIr, MistakesAreRefusedAtTheirLine) {
  const std::string low =
      must(compile(program_of("void f(int* p) { *p *= 3; }", "f.cpp"), Emit::kLow));
  const auto edited = [&](const char* pattern, const char* replacement) {
    const std::string text = std::regex_replace(low, std::regex(pattern), replacement);
    return compile(program_of(text), Emit::kImage);
  };
  EXPECT_TRUE(fails_with(edited("global_load_b32", "ds_load_b32"), "unknown instruction"));
  EXPECT_TRUE(fails_with(edited("%slots, 0", "%slots, 2"), "a multiple of 4"));
  EXPECT_TRUE(fails_with(edited("%slots, 0", "%item, 0"), "does not take these operands"));
  EXPECT_TRUE(fails_with(edited(", %group: reg<amdgpu.s>", ""), "not a kernel"));
  EXPECT_TRUE(fails_with(edited("@f_call", "@other"), "'f_call', which is not defined"));
  EXPECT_TRUE(fails_with(edited("bytes\\(\"01", "bytes(\"77"), "test.loom:"));
}

// `int f(int x) { return 3 * x + 1; }`
TEST(CodeObject, Version1StillRuns) {
  const Bytes object = must(read_file(source_path("tests/amdgpu/version-1.hsaco"), 1 << 20));
  const LaunchReport report = must(launch(object, disassemble({object})[0], {.values = {5}}));
  EXPECT_EQ(static_cast<uint32_t>(report.results.at(0)), 16U);
}

TEST(Refusals, NameTheSourceLine) {
  const auto refusal = [](const char* source) {
    return compile(program_of(source, "f.cpp"), Emit::kImage);
  };
  const auto recursion = refusal("int f(int n) {\n  return n < 2 ? n : f(n - 1) + f(n - 2);\n}");
  EXPECT_TRUE(fails_with(recursion, "f.cpp:2:"));
  EXPECT_TRUE(fails_with(recursion, "recursive"));
  EXPECT_TRUE(fails_with(refusal("int g();\nint f() {\n  return g();\n}"), "f.cpp:3:"));
}

}  // namespace
}  // namespace heddle::testing
